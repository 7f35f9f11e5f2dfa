"""One student's namespace, and the steps that the grader asks to have run in it."""

import contextlib
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from olslab import data
from olslab.checks.failures import CheckFailed, Crashed, Rigged
from olslab.execution.shell import Shell
from olslab.execution.tampering import Guard

Reply = dict[str, Any]


class _Settings(NamedTuple):
    """The libraries' global switches that change what an oracle computes."""

    numpy: dict[str, Any]
    scikit_learn: dict[str, Any]

    @classmethod
    def current(cls) -> "_Settings":
        sklearn = sys.modules.get("sklearn")
        return cls(dict(np.geterr()), sklearn.get_config() if sklearn else {})

    def apply(self) -> None:
        np.seterr(**self.numpy)
        if self.scikit_learn:
            sys.modules["sklearn"].set_config(**self.scikit_learn)


class Session:
    """Each public method is a request that the grader can send."""

    def __init__(self, shell: Shell, guard: Guard) -> None:
        self._shell, self._guard = shell, guard
        self._student: dict[str, Any] = shell.user_ns
        # What tests and model solutions see. Student code never runs in it.
        self._trusted: dict[str, Any] = {}
        self._snapshots: dict[str, dict[str, Any]] = {}
        self._final: dict[str, Any] = {}
        self._usual_settings = self._own_settings = _Settings.current()

    def setup(self, code: str) -> Reply:
        reply = self.cell(code, figures=False)
        self._trusted = {**self._student, "__name__": "grader"}
        self._usual_settings = _Settings.current()
        return reply

    def cell(self, code: str, figures: bool) -> Reply:
        return {
            "outputs": self._shell.record(
                lambda: self._shell.run_past_what_is_missing(code), figures=figures
            )
        }

    def snapshot(self, test_id: str) -> Reply:
        """Remember the namespace as this test would meet it. Tests run after all the cells."""
        self._snapshots[test_id] = dict(self._student)
        return {}

    def begin_tests(self) -> Reply:
        self._final = dict(self._student)
        tampered = self._guard.restore()
        checks = self._trusted.get("check")
        for test_id, namespace in self._snapshots.items():
            # An innocent `check = np.allclose(...)` does not answer to a check's name.
            stand_in = namespace.get("check")
            if stand_in is not checks and hasattr(stand_in, test_id.removeprefix("test_")):
                tampered.append("check")
                break
        self._own_settings = _Settings.current()
        return {"tampered": tampered, "own_settings": self._own_settings != self._usual_settings}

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
        """Run one part of a test cell. `solutions` are those of the earlier exercises.

        With `substitute`, they and the libraries' usual settings replace the student's own.
        """
        (self._usual_settings if substitute else self._own_settings).apply()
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
