"""Keeping the gradebook's list of a lesson's cells in step with `source/`."""

import json
from collections.abc import Mapping
from typing import Any

from nbgrader import api, utils

from olslab.course import cells
from olslab.errors import CourseError
from olslab.grading import shelf
from olslab.grading.lesson import Lesson
from olslab.grading.tables import Grading, Record

_ENTRIES = {api.GradeCell: api.Grade, api.SolutionCell: api.Comment}


def register(book: api.Gradebook, lesson: Lesson, records: Mapping[str, Record]) -> api.Notebook:
    """Unlike nbgrader's SaveCells, this adds and removes cells once there are submissions.

    The marks of a cell that is removed go on the shelf, and return if it does.
    """
    wanted = _cells_of(lesson)
    assignment = book.update_or_create_assignment(lesson.name)
    notebook = next((each for each in assignment.notebooks if each.name == lesson.name), None)
    if notebook is None:
        notebook = api.Notebook(name=lesson.name, assignment=assignment)
        book.db.add(notebook)
    notebook.kernelspec = json.dumps(lesson.template.metadata.get("kernelspec", {}))

    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
    present = {(type(row), row.name): row for row in rows}
    for (kind, name), fields in wanted.items():
        if (row := present.pop((kind, name), None)) is None:
            book.db.add(row := kind(name=name, notebook=notebook, **fields))
            _restore_entries(book, row, records)
        for field, value in fields.items():
            setattr(row, field, value)
    for row in present.values():
        _shelve_entries(book, row, records)
        book.db.delete(row)
    book.db.commit()
    return notebook


def _cells_of(lesson: Lesson) -> dict[tuple[Any, str], dict[str, Any]]:
    wanted: dict[tuple[Any, str], dict[str, Any]] = {}
    for cell in lesson.template.cells:
        name = cells.grade_id(cell)
        if utils.is_grade(cell):
            wanted[api.GradeCell, name] = {
                "max_score": cells.points(cell),
                "cell_type": cell.cell_type,
            }
        if utils.is_solution(cell):
            wanted[api.SolutionCell, name] = {}
        if name:
            wanted[api.SourceCell, name] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": cell.metadata.nbgrader.get("checksum"),
            }
    return wanted


def _shelve_entries(book: api.Gradebook, cell: Any, records: Mapping[str, Record]) -> None:
    kind = _ENTRIES.get(type(cell))
    for row in book.db.query(kind).filter_by(cell_id=cell.id).all() if kind else ():
        if record := records.get(row.student.id):
            entry = shelf.entry_of(record, row, cell.name, _points_as_graded(book, record))
            entry |= {"auto_score": row.auto_score} if kind is api.Grade else {}
            shelf.put(record, type(row), cell.name, entry)
        elif shelf.given_by_hand(row):
            # Work that only stock nbgrader has graded has no record, and so no shelf.
            raise CourseError(
                f"The cell {cell.name} is no longer in the lesson, but {row.student.id} has a "
                "manual mark or comment on it. Put its id back, or clear those in Formgrader first."
            )
        book.db.delete(row)


def _restore_entries(book: api.Gradebook, cell: Any, records: Mapping[str, Record]) -> None:
    """For those who have not been regraded since it was removed. A regrade sees to the rest."""
    kind = _ENTRIES.get(type(cell))
    for submitted in cell.notebook.submissions if kind else ():
        record = records.get(submitted.student.id)
        if kind and record and cell.name in {*_points_as_graded(book, record), *record.answers}:
            entry = shelf.take(record, kind, cell.name)
            entry.pop("points", None)
            if kind is api.Grade:
                scores = entry.get("auto_score"), entry.get("manual_score")
                entry["needs_manual_grade"] = scores == (None, None)
            book.db.add(kind(cell=cell, notebook=submitted, **entry))


def _points_as_graded(book: api.Gradebook, record: Record) -> dict[str, float]:
    grading = book.db.get(Grading, (record.lesson, record.student))
    return dict(grading.points) if grading else {}
