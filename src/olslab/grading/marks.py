"""One student's result in one lesson. Every page, sheet and list shows this, and adds nothing."""

from dataclasses import dataclass, field

from olslab.execution.verdict import PASSED, Verdict

# The status of a test that passed, and whose mark a person has lowered.
LOWERED = "lowered by hand"


def number(value: float) -> str:
    """A mark as it is shown everywhere, to two decimals at most, as in Formgrader."""
    return f"{round(value, 2) + 0.0:g}"


@dataclass(frozen=True)
class Mark:
    """One test cell or written answer."""

    grade_id: str
    # The id of the answer cell that it marks.
    exercise: str
    points: float
    # With any manual mark and extra credit. None while a written answer is unmarked.
    score: float | None
    # None for a written answer.
    verdict: Verdict | None
    # What the grader gave. None for a written answer, unless it is blank.
    automatic: float | None = None

    @property
    def is_changed_by_hand(self) -> bool:
        return self.automatic is not None and self.score != self.automatic

    @property
    def has_lost_points(self) -> bool:
        return self.score is not None and self.score < self.points

    @property
    def status(self) -> str | None:
        """The verdict's, unless a person has overruled it."""
        if self.verdict is None or not self.is_changed_by_hand:
            return self.verdict.status if self.verdict else None
        if not self.has_lost_points:
            return PASSED
        return LOWERED if self.verdict.status == PASSED else self.verdict.status


@dataclass(frozen=True)
class Result:
    student: str
    name: str
    # Why what is now in submitted/ has no marks. Earlier marks are kept all the same.
    problem: str | None = None
    marks: list[Mark] = field(default_factory=list)
    # The instructor's, by the id of the answer cell.
    comments: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    # What a person should look at, and what a person has looked at.
    flags: list[str] = field(default_factory=list)
    settled_flags: list[str] = field(default_factory=list)
    is_late: bool = False
    late_penalty: float = 0
    # What has changed since these marks were given, such as "the tests changed".
    outdated_by: list[str] = field(default_factory=list)
    # Its folder in submitted/ is gone, so it cannot be graded again.
    is_archived: bool = False
    # Each regrade that changed a mark.
    changes: list[str] = field(default_factory=list)
    # Formgrader's id for its marking page.
    marking_id: str = ""

    @property
    def before_penalty(self) -> float:
        """Extra credit makes up for lost points, as far as the maximum."""
        return min(sum(mark.score or 0 for mark in self.marks), self.out_of)

    @property
    def so_far(self) -> float:
        """The total, with nothing for an answer that is not marked yet."""
        return self.before_penalty - self.late_penalty

    @property
    def total(self) -> float | None:
        """The final mark, or None until there is one."""
        return None if self.why_no_total else self.so_far

    @property
    def why_no_total(self) -> str | None:
        if not self.marks:
            return f"not graded. {self.problem}"
        if any(mark.score is None for mark in self.marks):
            return "a written answer is not marked yet."
        return None

    @property
    def out_of(self) -> float:
        return sum(mark.points for mark in self.marks)

    @property
    def by_exercise(self) -> dict[str, list[Mark]]:
        grouped: dict[str, list[Mark]] = {}
        for mark in self.marks:
            grouped.setdefault(mark.exercise, []).append(mark)
        return grouped

    @property
    def late_notes(self) -> list[str]:
        if self.late_penalty:
            return [f"Late, with a penalty of {number(self.late_penalty)}."]
        return ["Late."] * self.is_late

    @property
    def waiting_notes(self) -> list[str]:
        if not self.outdated_by:
            return []
        notes = [f"Waiting for a regrade, since {' and '.join(self.outdated_by)}."]
        if self.is_archived:
            notes.append("To regrade it, put its folder back in submitted/.")
        if self.problem:
            notes.append(f"The earlier marks are kept, because it cannot be graded: {self.problem}")
        return notes
