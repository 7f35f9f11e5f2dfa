"""What became of one test cell."""

from dataclasses import dataclass

PASSED = "passed"
STATUSES = (PASSED, "wrong", "crashed", "not attempted")


@dataclass(frozen=True)
class Verdict:
    status: str
    # Safe to show to the student: it is our own text, or from a worker that knew no secret.
    message: str = ""
    mistake: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What became of one notebook."""

    # By the grade id of each test cell.
    verdicts: dict[str, Verdict]
    # What a person should look at.
    flags: list[str]
