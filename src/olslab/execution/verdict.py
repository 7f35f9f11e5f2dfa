"""What became of one test cell."""

import re
from dataclasses import dataclass

PASSED = "passed"
STATUSES = (PASSED, "wrong", "crashed", "not attempted")


@dataclass(frozen=True)
class Verdict:
    status: str
    # Safe to show to the student: it is our own text, or from a worker that knew no secret.
    message: str = ""
    mistake: str | None = None
    # What the check says of that mistake, to whoever makes it.
    advice: str = ""

    @property
    def summary(self) -> str:
        """What went wrong, in one sentence."""
        text = self.advice or self.message.partition("\n")[0].partition(": ")[2]
        return re.split(r"(?<=[.?]) ", text[:1].upper() + text[1:])[0][:300]


@dataclass(frozen=True)
class Outcome:
    """What became of one notebook."""

    # By the grade id of each test cell.
    verdicts: dict[str, Verdict]
    # What a person should look at.
    flags: list[str]
