"""Writing one submission's outcome into the gradebook, in a single transaction."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from nbgrader import api

from olslab.execution.outputs import storable
from olslab.grading import shelf, tables
from olslab.grading.changes import change_between
from olslab.grading.exam import Graded
from olslab.grading.lesson import Lesson
from olslab.grading.register import register
from olslab.grading.results import Reader
from olslab.grading.submission import Submission
from olslab.grading.tables import Grading, Record

_BLANK_AFTER_WORK = "This submission is blank, and the one that it replaces was not."


class Recorder:
    def __init__(self, book: api.Gradebook, lesson: Lesson) -> None:
        self._db, self._lesson = book.db, lesson
        self._reader, known = Reader(book, lesson), tables.records(book, lesson.name)
        # Format 1 has only the gradebook's cells to say what its marks were out of.
        self._db.add_all(tables.gradings(book, lesson.name, known).values())
        notebook = register(book, lesson, known)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._cells = {
            api.Grade: {cell.id: cell.name for cell in notebook.grade_cells},
            api.Comment: {cell.id: cell.name for cell in notebook.solution_cells},
        }

    def record(self, submission: Submission, graded: Graded) -> None:
        submitted = self._submitted(submission.student)
        record, grading = self._record_of(submission), self._db.get(Grading, self._key(submission))
        before = self._reader.result(submission, submitted, record, grading)
        submitted = submitted or self._add(submission.student)
        grading = grading or self._add_grading(submission)
        rows = list(self._rows(submitted))
        # The same work has the same answers, however a later olslab digests them.
        work = {part: submission.basis[part] for part in ("work", "documents")}
        is_new_work = any(grading.basis.get(part, now) != now for part, now in work.items())
        had_answers = any(record.answers.values())

        # A person's entries belong to the answer that they read, and return if it does.
        staying = {
            row: shelf.entry_of(record, row, name, dict(grading.points)) for row, name in rows
        }
        for row, name in rows:
            if is_new_work and record.answer_of(name) in record.answers:
                shelf.put(record, type(row), name, staying.pop(row))
        record.answers = graded.answers
        for row, name in rows:
            returning = shelf.take(record, type(row), name)
            entry = staying.get(row) or returning
            self._fill(row, name, entry, graded)
            if isinstance(row, api.Grade) and self._lesson.points[name] == 0:
                shelf.put(record, api.Grade, name, entry)

        flags = [*graded.flags, *filter(None, (shelf.reminder(record, *each) for each in rows))]
        if not any(graded.answers.values()) and (had_answers or _BLANK_AFTER_WORK in record.flags):
            flags.append(_BLANK_AFTER_WORK)
        _set_flags(submitted, record, grading, list(dict.fromkeys(flags)), is_new_work=is_new_work)
        submitted.assignment.timestamp = graded.timestamp
        record.problem, record.repairs = None, graded.repairs
        record.verdicts = {name: dataclasses.asdict(v) for name, v in graded.verdicts.items()}
        grading.basis, grading.points = submission.basis, list(self._lesson.points.items())
        if before.marks:
            self._db.flush()
            after = self._reader.result(submission, submitted, record, grading)
            if change := change_between(before, after):
                grading.changes = [*grading.changes, change]
        self._db.commit()

    def record_problem(self, submission: Submission, problem: str) -> None:
        """Any earlier marks stay, and wait for a regrade."""
        self._record_of(submission).problem = storable(problem)
        self._db.commit()

    def _rows(self, submitted: api.SubmittedNotebook) -> Iterator[tuple[Any, str]]:
        """Its Grade or Comment for each of the lesson's cells, with the cell's grade id."""
        for kind, rows in ((api.Grade, submitted.grades), (api.Comment, submitted.comments)):
            present = {row.cell_id for row in rows}
            rows.extend(kind(cell_id=cell) for cell in self._cells[kind] if cell not in present)
            yield from ((row, self._cells[kind][row.cell_id]) for row in rows)

    def _fill(self, row: Any, name: str, entry: dict[str, Any], graded: Graded) -> None:
        for field in shelf.BY_HAND[type(row)]:
            setattr(row, field, entry.get(field))
        if isinstance(row, api.Comment):
            row.auto_comment = None if graded.answers[name] else "No response."
            return
        if row.manual_score is not None:
            row.manual_score = _rescaled(
                row.manual_score, entry.get("points"), self._lesson.points[name]
            )
        row.auto_score = graded.scores[name] if self._lesson.points[name] else 0
        row.needs_manual_grade = row.auto_score is None and row.manual_score is None

    def _key(self, submission: Submission) -> dict[str, str]:
        return {"lesson": self._lesson.name, "student": submission.student}

    def _record_of(self, submission: Submission) -> Record:
        record: Record | None = self._db.get(Record, self._key(submission))
        if record is None:
            record = Record(**self._key(submission), answers={}, set_aside={}, flags=[])
            self._db.add(record)
        record.fingerprint = submission.fingerprint
        return record

    def _add_grading(self, submission: Submission) -> Grading:
        grading = Grading(**self._key(submission), basis={"work": ""}, points=[], changes=[])
        self._db.add(grading)
        return grading

    def _submitted(self, student: str) -> api.SubmittedNotebook | None:
        query = self._db.query(api.SubmittedNotebook).filter_by(notebook_id=self._notebook_id)
        query = query.join(api.SubmittedAssignment)
        return query.filter_by(assignment_id=self._assignment_id, student_id=student).one_or_none()

    def _add(self, student: str) -> api.SubmittedNotebook:
        """Gradebook.add_submission commits, which would leave a zero behind an interruption."""
        if self._db.get(api.Student, student) is None:
            self._db.add(api.Student(id=student))
        key = {"assignment_id": self._assignment_id, "student_id": student}
        assignment = self._db.query(api.SubmittedAssignment).filter_by(**key).one_or_none()
        submitted = api.SubmittedNotebook(
            notebook_id=self._notebook_id, assignment=assignment or api.SubmittedAssignment(**key)
        )
        self._db.add(submitted)
        return submitted


def _rescaled(score: float, old_points: float | None, points: float) -> float:
    """A manual mark keeps its share of the points when they change."""
    if old_points and old_points != points:
        score = round(score * points / old_points, 12)
    return min(score, points)


def _set_flags(
    submitted: api.SubmittedNotebook,
    record: Record,
    grading: Grading,
    flags: list[str],
    *,
    is_new_work: bool,
) -> None:
    """A flag that a person has settled stays so, and one that a person has set stays too."""
    was_flagged = bool(submitted.flagged)
    grading.is_flagged_by_hand = was_flagged and bool(
        grading.is_flagged_by_hand or not record.flags
    )
    unseen = flags if is_new_work or was_flagged else set(flags) - set(record.flags)
    submitted.flagged, record.flags = grading.is_flagged_by_hand or bool(unseen), flags
