"""Marks as a plain CSV file."""

import csv
import io
from collections.abc import Mapping, Sequence

from olslab.grading.marks import Result, number


def plain_csv(results: Mapping[str, Sequence[Result]]) -> bytes:
    """A row per student. A mark that does not exist yet is an empty cell, never a zero."""
    columns = {"student": None, "name": None}
    rows: dict[str, dict[str, str]] = {}
    for lesson, students in results.items():
        # Students who were graded on different editions can have different exercises.
        marked = [mark for result in students for mark in result.marks]
        summary = ("late_penalty", "total", "out_of", "status")
        parts = (*dict.fromkeys(mark.exercise for mark in marked), *summary)
        columns |= dict.fromkeys(f"{lesson}:{part}" for part in parts)
        for result in students:
            identity = {"student": _as_text(result.student), "name": _as_text(result.name)}
            row = rows.setdefault(result.student, identity)
            row |= {f"{lesson}:{part}": value for part, value in _cells(result).items()}
    statuses = {f"{lesson}:status": "not submitted" for lesson in results}
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns))
    writer.writeheader()
    writer.writerows(statuses | rows[student] for student in sorted(rows))
    # Excel reads accents correctly only after a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cells(result: Result) -> dict[str, str]:
    status = result.why_no_total or ("late" if result.is_late else "marked")
    cells = {"status": _as_text(status + " (waiting for a regrade)" * bool(result.outdated_by))}
    for exercise, marks in result.by_exercise.items():
        if all(mark.score is not None for mark in marks):
            cells[exercise] = number(sum(mark.score or 0 for mark in marks))
    if result.total is not None:
        cells["late_penalty"] = number(result.late_penalty)
        cells["total"], cells["out_of"] = number(result.total), number(result.out_of)
    return cells


def _as_text(text: str) -> str:
    """A spreadsheet would evaluate a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
