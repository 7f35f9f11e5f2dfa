"""One student's namespace, and the steps that the grader asks to have run in it."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

from olslab import data
from olslab.checks.failures import CheckFailed, Crashed, Rigged
from olslab.execution.shell import Shell
from olslab.execution.tampering import Guard

Reply = dict[str, Any]


class Session:
    """Each public method is a request that the grader can send."""

    def __init__(self, shell: Shell, guard: Guard) -> None:
        self._shell, self._guard = shell, guard
        self._student: dict[str, Any] = shell.user_ns
        # What tests and model solutions see. Student code never runs in it.
        self._trusted: dict[str, Any] = {}
        self._snapshots: dict[str, dict[str, Any]] = {}
        self._final: dict[str, Any] = {}

    def setup(self, code: str) -> Reply:
        reply = self.cell(code, figures=False)
        self._trusted = {**self._student, "__name__": "grader"}
        return reply

    def cell(self, code: str, figures: bool) -> Reply:
        return {"outputs": self._shell.record(lambda: self._shell.run_cell(code), figures=figures)}

    def snapshot(self, test_id: str) -> Reply:
        """Remember the namespace as this test would meet it. Tests run after all the cells."""
        self._snapshots[test_id] = dict(self._student)
        return {}

    def begin_tests(self) -> Reply:
        self._final = dict(self._student)
        tampered = self._guard.restore()
        checks = self._trusted.get("check")
        if any(each.get("check") is not checks for each in self._snapshots.values()):
            tampered.append("check")
        return {"tampered": tampered}

    def test(
        self,
        test_id: str,
        exercise: str,
        code: str,
        solutions: dict[str, str],
        substitute: bool,
        held_back: dict[str, str],
        figures: bool,
    ) -> Reply:
        """Run one part of a test cell. `solutions` are those of the earlier exercises."""
        for name in [name for name in solutions if name not in self._trusted]:
            exec(compile(solutions[name], "<solution>", "exec"), self._trusted)
        # A helper that the student defined further down is still found.
        self._student.clear()
        self._student.update(self._final | self._snapshots[test_id])
        if substitute:
            self._student.update({name: self._trusted[name] for name in solutions})

        reply: Reply = {}

        def attempt() -> None:
            with warnings.catch_warnings(action="ignore"), _verdict_into(reply, exercise):
                if exercise not in self._student:
                    raise Crashed(exercise, "the answer cell does not define this function.")
                data.delivered.update(held_back)
                namespace = {**self._trusted, exercise: self._student[exercise]}
                exec(compile(code, "<test>", "exec"), namespace)

        reply["outputs"] = self._shell.record(attempt, figures=figures)
        data.delivered.clear()
        reply["tampered"] = self._guard.restore()
        return reply


@contextlib.contextmanager
def _verdict_into(reply: Reply, exercise: str) -> Iterator[None]:
    try:
        try:
            yield
        except CheckFailed:
            raise
        except BaseException as error:
            # Such as a bare assert in a hidden test, whose text may quote expected values.
            failure = Crashed(exercise, f"the test stopped with {type(error).__name__}.")
            failure.private = str(error)
            raise failure from None
    except CheckFailed as failure:
        reply["failure"], reply["mistake"] = failure.status, failure.mistake
        reply["message"], reply["private"] = str(failure), failure.private
        reply["rigged"] = isinstance(failure, Rigged)
    else:
        reply["passed"] = True
