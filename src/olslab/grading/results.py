"""Each student's standing in a lesson, as feedback, sheets and reports need it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import joinedload, selectinload

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course
from olslab.execution.verdict import Verdict
from olslab.grading.gradebook import Record, open_gradebook, records, register
from olslab.grading.lesson import Lesson
from olslab.grading.submission import Submission

_CHANGED = "It or the lesson has changed since it was graded. Run `olslab grade`."
_GONE = "The lesson's tests or points have changed, and its folder in submitted/ is gone."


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
    is_late: bool = False
    late_penalty: float = 0
    # The lesson or olslab has changed since these marks were given, and it can be graded again.
    awaits_regrade: bool = False

    @property
    def total(self) -> float | None:
        """The final mark, or None until there is one."""
        if self.why_no_total:
            return None
        return sum(mark.score or 0 for mark in self.marks) - self.late_penalty

    @property
    def why_no_total(self) -> str | None:
        if self.problem:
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
        return [f"Late, with a penalty of {self.late_penalty:g}."] if self.is_late else []


def load_results(book: api.Gradebook, lesson: Lesson, only: str | None = None) -> list[Result]:
    """One for each student who has submitted the lesson, in the order of their ids.

    Late penalties are worked out afresh, since due dates and manual marks change after grading.
    """
    notebook = register(book, lesson.name, lesson.template)
    cell_names = {cell.id: cell.name for cell in (*notebook.grade_cells, *notebook.solution_cells)}
    query = book.db.query(api.SubmittedNotebook).filter_by(notebook_id=notebook.id)
    if only:
        query = query.join(api.SubmittedAssignment).filter_by(student_id=only)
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
    tests = set(map(cells.grade_id, cells.with_role(lesson.template, Role.TEST)))
    config = lesson.course.config
    late_policy = AssignLatePenalties(config=config).plugin_class(config=config)

    def result_of(student: str) -> Result:
        name, record, row = names.get(student, ""), known.get(student), submitted.get(student)
        submission = Submission(lesson, student)
        problem = _problem(submission, record)
        if problem or not record or not row:
            return Result(student, name, problem or "It is waiting for `olslab grade`.")
        grades = {cell_names[grade.cell_id]: grade for grade in row.grades}
        marks = [_mark(grades[each], each, points, record) for each, points in marked_cells]
        is_current = _is_current(submission, record)
        if not is_current and not all(
            _still_fits(grades[mark.grade_id], mark, mark.grade_id in tests) for mark in marks
        ):
            return Result(student, name, _CHANGED if submission.folder.is_dir() else _GONE)
        score = sum(mark.score or 0 for mark in marks)
        # The LMS's marker gives no time, so it counts as the shortest lateness.
        is_marked_late = submission.is_marked_late and not row.assignment.extension
        seconds = row.assignment.total_seconds_late or float(is_marked_late)
        penalty = late_policy.late_submission_penalty(student, score, seconds) if seconds else None
        row.late_submission_penalty = penalty and min(max(penalty, 0), score)
        comments = {cell_names[each.cell_id]: each.manual_comment for each in row.comments}
        return Result(
            student,
            name,
            marks=marks,
            comments={cell: comment for cell, comment in comments.items() if comment},
            repairs=record.repairs,
            flags=record.flags,
            is_late=seconds > 0,
            late_penalty=row.late_submission_penalty or 0,
            awaits_regrade=not is_current and submission.folder.is_dir(),
        )

    everyone = [only] if only else sorted({*lesson.course.students(lesson.name), *submitted})
    results = [result_of(student) for student in everyone]
    book.db.commit()
    return results


def class_results(course: Course, wanted: Sequence[str] | None) -> dict[Lesson, list[Result]]:
    lessons = [Lesson(course, name) for name in course.submitted_lessons(wanted)]
    with open_gradebook(course) as book:
        return {lesson: load_results(book, lesson) for lesson in lessons}


def _problem(submission: Submission, record: Record | None) -> str | None:
    if record is None:
        return None
    if (
        submission.folder.is_dir()
        and record.fingerprint.split(":")[1] != submission.work_fingerprint
    ):
        return _CHANGED
    return record.problem


def _is_current(submission: Submission, record: Record) -> bool:
    if submission.folder.is_dir():
        return record.fingerprint == submission.fingerprint
    return record.fingerprint.startswith(submission.lesson.fingerprint)


def _still_fits(grade: api.Grade, mark: Mark, is_test: bool) -> bool:
    """Whether a mark from an earlier version of the lesson can stand for the present one."""
    if is_test and (mark.verdict is None or grade.auto_score not in (0, mark.points)):
        return False
    return (grade.manual_score or 0) <= mark.points


def _mark(grade: api.Grade, grade_id: str, points: float, record: Record) -> Mark:
    is_marked = grade.auto_score is not None or grade.manual_score is not None
    score = grade.score if is_marked else None
    if verdict := record.verdicts.get(grade_id):
        return Mark(grade_id, cells.exercise_of(grade_id), points, score, Verdict(**verdict))
    return Mark(grade_id, grade_id, points, score, None)
