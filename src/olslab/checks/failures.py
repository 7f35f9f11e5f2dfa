"""The ways in which a check ends other than by passing."""

import textwrap


class CheckFailed(AssertionError):
    """A verdict that a notebook shows as a message, without our own frames."""

    status = "wrong"
    symbol = "✗"

    def __init__(
        self, exercise: str, message: str, detail: str = "", mistake: str | None = None
    ) -> None:
        self.exercise, self.message, self.detail, self.mistake = exercise, message, detail, mistake
        # What only the instructor may see, because it quotes a hidden test's data.
        self.private = ""
        lines = [f"{self.symbol} {exercise}: {message}", textwrap.indent(detail, "    ")]
        super().__init__("\n".join(lines).rstrip())

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


class Wrong(CheckFailed):
    """The answer ran and gave the wrong result."""


class Rigged(Wrong):
    """The answer returned an object built to pass any comparison."""


class Crashed(CheckFailed):
    """The answer raised an exception."""

    status = "crashed"
    symbol = "!"


class NotAttempted(CheckFailed):
    """The answer still holds its placeholder."""

    status = "not attempted"
    symbol = "○"
