"""Saying what a regrade did to a student's marks, and why."""

from olslab.grading.marks import Mark, Result, number


def change_between(before: Result, after: Result) -> str | None:
    old, new = ({mark.grade_id: _worth(mark) for mark in each.marks} for each in (before, after))
    parts = [
        f"{name} {old.get(name, 'absent')} → {new.get(name, 'removed')}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    if (before.is_late, after.is_late) in ((True, False), (False, True)):
        parts.append("now late" if after.is_late else "no longer late")
    if not before.marks or not parts:
        return None
    why = " and ".join(before.outdated_by) or "the same work gave other results this time"
    return f"{_total(before)} → {_total(after)}, because {why}: {', '.join(parts)}."


def _worth(mark: Mark) -> str:
    return f"{'unmarked' if mark.score is None else number(mark.score)}/{number(mark.points)}"


def _total(result: Result) -> str:
    return f"{number(result.so_far)}/{number(result.out_of)}{' so far' * (result.total is None)}"
