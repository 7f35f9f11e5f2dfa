"""Running a test cell in the judge, against a handle on the student's function."""

import contextlib
import functools
import io
import warnings
from dataclasses import dataclass
from types import CodeType
from typing import Any

from nbformat import NotebookNode

from olslab.checks.failures import CheckFailed, Crashed
from olslab.checks.link import Crash, Handle
from olslab.checks.visible import NOT_THE_LEARNERS
from olslab.course import cells
from olslab.course.cells import Role
from olslab.errors import BrokenSetup, Ungradable
from olslab.execution import limits
from olslab.execution.lacks import LACKS
from olslab.execution.outputs import storable
from olslab.execution.shell import Shell
from olslab.execution.verdict import PASSED, Verdict


@dataclass(frozen=True)
class Attempt:
    """How far one try at one test got."""

    verdict: Verdict
    # Whether it got past the visible check. If so, the message is wholly ours.
    has_ticked: bool = False
    # The verdict's message, less whatever came from the worker.
    own_words: str = ""
    # What the check printed, such as its tick.
    printed: str = ""
    # For the instructor, because it may quote a secret.
    private: str = ""
    # Whether the answer crashed for want of a file, a package or the like.
    lacked: bool = False
    was_stopped: bool = False

    @property
    def passed(self) -> bool:
        return self.verdict.status == PASSED


def failed_attempt(exercise: str, message: str, *, has_ticked: bool = False) -> Attempt:
    """One that ended without a check's say. The message must be our own."""
    text = str(Crashed(exercise, message))
    return Attempt(Verdict(Crashed.status, text), has_ticked, text)


class Examiner:
    """One lesson's tests, and the namespace that they run in."""

    def __init__(self, template: NotebookNode, solutions: dict[str, str]) -> None:
        self.setup = cells.with_role(template, Role.SETUP)[0].source
        self.solutions = solutions
        answers, tests = (
            cells.with_role(template, Role.ANSWER),
            cells.with_role(template, Role.TEST),
        )
        self.placeholders = {cells.grade_id(cell): cell.source for cell in answers}
        slow = [cell for cell in tests if cells.has_tag(cell, cells.SLOW_TAG)]
        self._slow = {cells.exercise_of(cells.grade_id(cell)) for cell in slow}
        self._namespace: dict[str, Any] = {"__name__": "grader"}
        try:
            exec(Shell.instance().transform_cell(self.setup), self._namespace)
        except Exception as error:
            raise BrokenSetup(f"The set-up cell failed with {_described(error)}") from None
        for solution in solutions.values():
            exec(solution, self._namespace)

    def seconds(self, exercise: str = "") -> float:
        """With no exercise, the limit for a statement, which may try out any answer."""
        is_slow = exercise in self._slow if exercise else bool(self._slow)
        return limits.SLOW_STEP_SECONDS if is_slow else limits.STEP_SECONDS

    def visible(self, test: NotebookNode, function: Handle | None) -> Attempt:
        return self._run(test, cells.visible_part(test.source), function, is_hidden=False)

    def hidden(self, test: NotebookNode, function: Handle | None) -> Attempt:
        return self._run(test, cells.hidden_part(test.source), function, is_hidden=True)

    def _run(
        self, test: NotebookNode, code: str, function: Handle | None, *, is_hidden: bool
    ) -> Attempt:
        exercise = cells.exercise_of(cells.grade_id(test))
        if function is None:
            return failed_attempt(exercise, "the answer cell does not define this function.")
        printed = io.StringIO()
        try:
            with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
                exec(_compiled(test.id, code), {**self._namespace, exercise: function})
        except CheckFailed as failure:
            return _from_failure(failure, is_hidden=is_hidden)
        except NOT_THE_LEARNERS as error:
            name = cells.grade_id(test)
            raise Ungradable(f"The test {name} could not be run: {_described(error)}") from None
        except Exception as error:
            # Such as a bare assert, whose text may quote expected values.
            kind = "an error in the answer" if isinstance(error, Crash) else type(error).__name__
            stopped = Crashed(exercise, f"the test stopped with {kind}.")
            stopped.private = f"{kind}: {error}"
            return _from_failure(stopped, is_hidden=is_hidden)
        return Attempt(Verdict(PASSED), has_ticked=True, printed=printed.getvalue())


@functools.lru_cache(maxsize=1024)
def _compiled(cell_id: str, code: str) -> CodeType:
    return compile(code, f"<{cell_id}>", "exec")


def _from_failure(failure: CheckFailed, *, is_hidden: bool) -> Attempt:
    what = failure.advice or _BY_STATUS[failure.status]
    own_words = f"{failure.symbol} {failure.exercise}: {what}"
    # A failure with a private part has already been put in our own words.
    message = own_words if is_hidden and not failure.private else str(failure)
    return Attempt(
        Verdict(failure.status, storable(message), failure.mistake, failure.advice),
        has_ticked=is_hidden,
        own_words=message if is_hidden else own_words,
        private=storable(failure.private or str(failure) * is_hidden),
        lacked=bool(failure.crash and failure.crash.is_a(*LACKS)),
    )


_BY_STATUS = {
    "wrong": "the result is not what was expected.",
    "crashed": "it crashed.",
    "not attempted": "not attempted yet.",
}


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
