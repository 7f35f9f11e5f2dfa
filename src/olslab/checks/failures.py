"""The ways in which a check ends other than by passing."""

import textwrap

from olslab.checks.link import Crash


class CheckFailed(AssertionError):
    """A verdict that a notebook shows as a message, without our own frames."""

    status = "wrong"
    symbol = "✗"

    def __init__(
        self, exercise: str, message: str, detail: str = "", mistake: str | None = None
    ) -> None:
        self.exercise, self.message, self.detail, self.mistake = exercise, message, detail, mistake
        # What the check's author wrote about the mistake. It quotes nothing from the answer.
        self.advice = ""
        self.crash: Crash | None = None
        # Of a hidden test: the full failure, which quotes its data and so is for the instructor.
        self.private = ""
        lines = [f"{self.symbol} {exercise}: {message}", textwrap.indent(detail, "    ")]
        super().__init__("\n".join(lines).rstrip())

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class Wrong(CheckFailed):
    """The answer ran and gave the wrong result."""


class Crashed(CheckFailed):
    """The answer raised an exception."""

    status = "crashed"
    symbol = "!"


class NotAttempted(CheckFailed):
    """The answer still holds its placeholder."""

    status = "not attempted"
    symbol = "○"
