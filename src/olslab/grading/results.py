"""Each student's standing in a lesson, as feedback, sheets and reports need it."""

from dataclasses import dataclass, field

from nbgrader import api
from sqlalchemy.orm import joinedload, selectinload

from olslab.course import cells
from olslab.course.cells import Role
from olslab.execution.replies import Verdict
from olslab.grading.gradebook import Record, apply_late_penalties, records, register
from olslab.grading.lesson import Lesson
from olslab.grading.submission import Submission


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


@dataclass(frozen=True)
class Result:
    student: str
    name: str
    # Why there are no marks: it could not be graded, or has not been since it changed.
    problem: str | None = None
    marks: list[Mark] = field(default_factory=list)
    # The instructor's, by the id of the answer cell.
    comments: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    seconds_late: float = 0
    late_penalty: float = 0

    @property
    def total(self) -> float | None:
        """The final mark, or None until there is one."""
        if self.problem or any(mark.score is None for mark in self.marks):
            return None
        return sum(mark.score or 0 for mark in self.marks) - self.late_penalty


def load_results(book: api.Gradebook, lesson: Lesson) -> list[Result]:
    """One for each student who has submitted the lesson, in the order of their ids."""
    notebook = register(book, lesson.name, lesson.template)
    apply_late_penalties(book, lesson.course, lesson.name)
    cell_names = {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.solution_cells)}
    query = book.db.query(api.SubmittedNotebook).filter_by(notebook_id=notebook.id)
    query = query.options(
        joinedload(api.SubmittedNotebook.assignment),
        selectinload(api.SubmittedNotebook.grades),
        selectinload(api.SubmittedNotebook.comments),
    )
    submitted = {each.assignment.student_id: each for each in query}
    names = {s.id: " ".join(filter(None, [s.first_name, s.last_name])) for s in book.students}
    known = records(book, lesson.name)
    marked_cells = [
        (cells.grade_id(cell), cells.points(cell))
        for cell in cells.with_role(lesson.template, Role.TEST, Role.WRITTEN)
    ]

    def result_of(student: str) -> Result:
        name, record, row = names.get(student, ""), known.get(student), submitted.get(student)
        problem = _problem(Submission(lesson, student), record)
        if problem or not record or not row:
            return Result(student, name, problem or "It has not been graded. Run `olslab grade`.")
        grades = {cell_names[grade.cell_id]: grade for grade in row.grades}
        return Result(
            student,
            name,
            marks=[_mark(grades[each], each, points, record) for each, points in marked_cells],
            comments={
                cell_names[c.cell_id]: c.manual_comment for c in row.comments if c.manual_comment
            },
            repairs=record.repairs,
            flags=record.flags,
            seconds_late=row.assignment.total_seconds_late,
            late_penalty=row.late_submission_penalty or 0,
        )

    return [result_of(each) for each in sorted({*lesson.course.students(lesson.name), *submitted})]


def _problem(submission: Submission, record: Record | None) -> str | None:
    if record is None:
        return None
    if not submission.folder.is_dir():
        # Archived submissions keep their marks, but only for the tests that gave them.
        is_current = record.fingerprint.startswith(submission.lesson.fingerprint)
        return record.problem if is_current else "Its folder in submitted/ is gone."
    if record.fingerprint != submission.fingerprint:
        return "It or the lesson has changed since it was graded. Run `olslab grade`."
    return record.problem


def _mark(grade: api.Grade, grade_id: str, points: float, record: Record) -> Mark:
    is_marked = grade.auto_score is not None or grade.manual_score is not None
    score = grade.score if is_marked else None
    if verdict := record.verdicts.get(grade_id):
        return Mark(grade_id, cells.exercise_of(grade_id), points, score, Verdict(**verdict))
    return Mark(grade_id, grade_id, points, score, None)
