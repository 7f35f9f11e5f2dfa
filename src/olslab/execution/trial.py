"""One test cell's attempts across the runs, and what the student is told of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from olslab.course import cells
from olslab.execution import outputs
from olslab.execution.examiner import Attempt
from olslab.execution.verdict import PASSED, Verdict

_WITH_SOLUTIONS = "with right versions of the earlier exercises that it uses"


@dataclass
class Trial:
    test: NotebookNode
    # The first run. Only `visible` comes from a worker that knew no secret.
    visible: Attempt | None = None
    hidden: Attempt | None = None
    was_put_off: bool = False
    # The second run and the third.
    helped: Attempt | None = None
    as_handed_in: Attempt | None = None
    n_ticks_tried: int = 0
    # Cells that the third run ran, and that the repaired notebook does not have.
    unseen_code: Sequence[str] = ()

    @property
    def name(self) -> str:
        return cells.grade_id(self.test)

    @property
    def exercise(self) -> str:
        return cells.exercise_of(self.name)

    @property
    def has_ticked(self) -> bool:
        return bool(self.visible and self.visible.passed)

    @property
    def passed(self) -> bool:
        return any(each and each.passed for each in (self.hidden, self.helped, self.as_handed_in))

    def verdict(self, answer_error: str | None) -> Verdict:
        """`answer_error` is what went wrong when the answer's own cell was run."""
        if self.passed:
            return Verdict(PASSED)
        telling = self._most_telling()
        status, message = telling.verdict.status, telling.verdict.message
        if telling is not self.visible:
            message = telling.own_words
        if telling is self.helped and not telling.has_ticked:
            message += f"\n    It was tried {_WITH_SOLUTIONS}."
        if status == "crashed" and answer_error:
            message += f"\n    running the answer cell gave {answer_error}"
        return Verdict(status, message, telling.verdict.mistake, telling.verdict.advice)

    def outputs(self, verdict: Verdict) -> list[NotebookNode]:
        """What the visible check showed, and then the verdict, for the instructor's copy."""
        assert self.visible
        stored = [each for each in self.test.outputs if each.output_type != "error"]
        texts = [self.visible.printed]
        if self.passed and not self.has_ticked:
            how = "with the notebook run as it was handed in" if self.as_handed_in else ""
            texts.append(f"✓ {self.exercise}: right {how or _WITH_SOLUTIONS}.\n")
        elif not self.passed:
            telling = self._most_telling()
            told_less = telling is not self.visible and not telling.has_ticked
            if private := telling.private or telling.verdict.message * told_less:
                texts.append(f"For the instructor only:\n{private}\n")
        if self.passed and self.as_handed_in and self.unseen_code:
            texts.append("\n\n".join(["These cells were run too:", *self.unseen_code]))
        stored += [outputs.text_output(text) for text in texts if text]
        return stored + [outputs.error_output("CheckFailed", verdict.message)] * (not self.passed)

    def _most_telling(self) -> Attempt:
        """The failure that got furthest, and that is least the fault of an earlier answer."""
        assert self.visible
        for attempt in (self.helped, self.as_handed_in, self.hidden):
            if attempt and attempt.has_ticked:
                return attempt
        if self.helped and _diagnosis(self.helped) != _diagnosis(self.visible):
            return self.helped
        return self.visible


def _diagnosis(attempt: Attempt) -> tuple[str, str | None]:
    return attempt.verdict.status, attempt.verdict.mistake
