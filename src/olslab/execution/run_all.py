"""The third run: every cell as it was handed in, with a test wherever its check ticks.

It is what the student's own Run All does, and so is why grading is never harsher than that.
Nothing that its worker says is shown to the student.
"""

import re
from collections import Counter
from collections.abc import Sequence

from nbformat import NotebookNode

from olslab.checks.link import Handle
from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.saved import SavedCell
from olslab.execution import limits
from olslab.execution.lacks import AfterError
from olslab.execution.plan import Plan
from olslab.execution.remote import StartAgain, Worker
from olslab.execution.replay import Replay
from olslab.execution.trial import Trial


class RunAll:
    def __init__(
        self,
        plan: Plan,
        trials: Sequence[Trial],
        replay: Replay,
        repaired: NotebookNode,
        saved: Sequence[SavedCell],
    ) -> None:
        self._plan, self._replay = plan, replay
        self._code = [c.source for c in saved if c.cell_type == "code" and c.source.strip()]
        # For each test, how many of its ticks have been followed up.
        self._tried: Counter[str] = Counter()
        self._after_error = AfterError.GO_ON

        handed_in = [source.strip() for source in self._code]
        planned = list(map(_as_handed_out, plan.cells))
        known = {_as_handed_out(cell) for cell in repaired.cells if cell.cell_type == "code"}
        skipped = known - set(planned)
        # Repair leaves out a set-up or check cell that was edited but binds no name.
        may_check_anything = plan.runs_own_checks or not known.issuperset(handed_in)
        has_differed = replay.went_past_error or planned != [
            source for source in handed_in if source not in skipped
        ]
        answers = {cells.grade_id(c): c.source for c in cells.with_role(repaired, Role.ANSWER)}

        def may_tick(trial: Trial) -> bool:
            assert trial.visible
            if may_check_anything:
                return True
            if answers[trial.exercise] == replay.examiner.placeholders[trial.exercise]:
                return False
            # The second run did not try this answer with the student's own earlier ones.
            was_helped = trial.was_put_off or (
                trial.has_ticked and bool(plan.earlier_used(trial.exercise))
            )
            is_exposed = trial.visible.lacked or not plan.stands_alone(trial.exercise)
            return has_differed or was_helped or is_exposed

        self._trials = [trial for trial in trials if not trial.passed and may_tick(trial)]
        for trial in self._trials:
            trial.unseen_code = [source for source in handed_in if source not in known]
        if not may_check_anything:
            checks = {_as_handed_out(trial.test) for trial in self._trials}
            ends = [index + 1 for index, source in enumerate(handed_in) if source in checks]
            del self._code[max(ends, default=0) :]

    @property
    def is_needed(self) -> bool:
        return bool(self._code) and not all(trial.passed for trial in self._trials)

    def run(self) -> None:
        """Going on after an error makes up for what the grader lacks, but can also do harm."""
        for after_error in AfterError:
            self._after_error, self._tried = after_error, Counter()
            self._replay.went_past_error = False
            self._replay.run(self)
            if not (self.is_needed and self._replay.went_past_error):
                return

    def __call__(self, worker: Worker) -> None:
        ticks: Counter[str] = Counter()
        tried_here: set[str] = set()

        def on_tick(check: str, function: Handle) -> None:
            for trial in self._trials:
                if trial.passed or check not in _checks_in(trial):
                    continue
                ticks[trial.name] += 1
                is_new = ticks[trial.name] > self._tried[trial.name]
                if not is_new or trial.n_ticks_tried >= limits.TICKS_TRIED:
                    continue
                # A worker that has failed a hidden test could use what it saw to guess better.
                if trial.name in tried_here:
                    raise StartAgain
                tried_here.add(trial.name)
                self._tried[trial.name] += 1
                trial.n_ticks_tried += 1
                self._attempt(worker, trial, function)

        for code in self._code:
            if self.is_needed:
                self._replay.run_cell(worker, code, on_tick=on_tick, after_error=self._after_error)

    def _attempt(self, worker: Worker, trial: Trial, function: Handle) -> None:
        worker.remembered.clear()
        is_the_answer = function is self._replay.look_up(worker, trial.exercise)
        in_source = self._plan.names_in_source if is_the_answer else lambda exercise: set[str]()
        trial.as_handed_in = self._replay.attempt(worker, trial.test, function, in_source)
        if trial.as_handed_in.was_stopped:
            raise StartAgain


def _as_handed_out(cell: NotebookNode) -> str:
    is_test = cells.role(cell) is Role.TEST
    return (cells.visible_part(cell.source) if is_test else str(cell.source)).strip()


def _checks_in(trial: Trial) -> set[str]:
    words = re.findall(r"(?<=\.)\w+", cells.visible_part(trial.test.source))
    return {word for word in words if word.partition("__")[0] == trial.exercise}
