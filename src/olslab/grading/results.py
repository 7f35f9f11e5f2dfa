"""Reading results from the gradebook. Nothing here changes it."""

from collections.abc import Collection, Sequence

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import joinedload, selectinload

from olslab.course.layout import Course
from olslab.execution.outputs import storable
from olslab.execution.verdict import Verdict
from olslab.grading import basis, shelf, tables
from olslab.grading.gradebook import has_gradebook, read_gradebook, taking_turns
from olslab.grading.lesson import Lesson
from olslab.grading.marks import Mark, Result
from olslab.grading.submission import Submission
from olslab.grading.tables import Grading, Record

_NOT_GRADED_YET = "It is waiting for `olslab grade`."


def class_results(course: Course, wanted: Sequence[str] | None) -> dict[Lesson, list[Result]]:
    """For those of the wanted lessons that have a submission or a mark."""
    if not has_gradebook(course):
        return {
            Lesson(course, name): [Result(s, "", _NOT_GRADED_YET) for s in course.students(name)]
            for name in course.submitted_lessons(wanted)
        }
    with taking_turns(course), read_gradebook(course) as book:
        names = course.submitted_lessons(wanted, tables.lessons_with_records(book))
        lessons = [Lesson(course, name) for name in names]
        return {lesson: Reader(book, lesson).results() for lesson in lessons}


def current_results(lesson: Lesson, only: Collection[str] | None = None) -> list[Result]:
    """Does not wait for a command that is grading, so that a web page need not."""
    with read_gradebook(lesson.course) as book:
        return Reader(book, lesson).results(only)


class Reader:
    """Marks are read as they were given. The lesson says only whether they are out of date."""

    def __init__(self, book: api.Gradebook, lesson: Lesson) -> None:
        self._book, self._db, self._lesson = book, book.db, lesson
        config = lesson.course.config
        self._late_policy = AssignLatePenalties(config=config).plugin_class(config=config)

    def rows(self, only: Collection[str] | None = None) -> dict[str, api.SubmittedNotebook]:
        query = self._db.query(api.SubmittedNotebook).join(api.Notebook)
        query = query.filter(api.Notebook.name == self._lesson.name)
        if only is not None:
            query = query.join(api.SubmittedNotebook.assignment)
            query = query.filter(api.SubmittedAssignment.student_id.in_(list(map(storable, only))))
        query = query.options(
            joinedload(api.SubmittedNotebook.assignment),
            selectinload(api.SubmittedNotebook.grades).selectinload(api.Grade.cell),
            selectinload(api.SubmittedNotebook.comments).selectinload(api.Comment.cell),
        )
        return {row.assignment.student_id: row for row in query}

    def results(self, only: Collection[str] | None = None) -> list[Result]:
        """One for each student with a submission or a mark, in the order of their ids."""
        rows = self.rows(only)
        people = self._db.query(api.Student.id, api.Student.first_name, api.Student.last_name)
        names = {student: " ".join(filter(None, name)) for student, *name in people}
        records = tables.records(self._book, self._lesson.name)
        gradings = tables.gradings(self._book, self._lesson.name, records)
        everyone = only or {*self._lesson.course.students(self._lesson.name), *rows}
        return [
            self.result(
                Submission(self._lesson, student),
                rows.get(student),
                records.get(student),
                gradings.get(student),
                names.get(student, ""),
            )
            for student in sorted(everyone)
        ]

    def result(
        self,
        submission: Submission,
        row: api.SubmittedNotebook | None,
        record: Record | None,
        grading: Grading | None,
        name: str = "",
    ) -> Result:
        student = submission.student
        is_tried = record and record.problem and record.fingerprint == submission.fingerprint
        problem = record.problem if record and is_tried else None
        if not (record and grading and row):
            return Result(student, name, problem or _NOT_GRADED_YET)

        marks = _marks(row, record, grading)
        is_late, penalty = self._lateness(submission, row, grading, Result("", "", marks=marks))
        return Result(
            student,
            name,
            problem,
            marks,
            comments=_comments(row, record),
            repairs=record.repairs,
            flags=(record.flags or ["Flagged by hand in Formgrader."]) if row.flagged else [],
            settled_flags=[] if row.flagged else record.flags,
            is_late=is_late,
            late_penalty=penalty,
            outdated_by=basis.differences(grading.basis, submission.basis),
            is_archived=not submission.folder.is_dir(),
            changes=grading.changes,
            marking_id=row.id,
        )

    def _lateness(
        self, submission: Submission, row: api.SubmittedNotebook, grading: Grading, marked: Result
    ) -> tuple[bool, float]:
        """Worked out afresh, since due dates and manual marks change after grading."""
        handed_in = row.assignment
        # Format 1 kept the LMS's marker only in the submission's folder.
        marker = grading.basis.get("late marker", submission.is_marked_late)
        is_marked_late = bool(marker) and not handed_in.extension
        if handed_in.assignment.duedate is None:
            return is_marked_late, 0
        # The marker gives no time, so it counts as the shortest lateness.
        if not (seconds := handed_in.total_seconds_late or float(is_marked_late)):
            return False, 0
        score = marked.before_penalty
        penalty = self._late_policy.late_submission_penalty(submission.student, score, seconds)
        return True, min(max(penalty or 0, 0), score)


def _marks(row: api.SubmittedNotebook, record: Record, grading: Grading) -> list[Mark]:
    grades = {grade.cell.name: grade for grade in row.grades}
    marks = []
    for name, points in grading.points:
        if grade := grades.get(name):
            given = shelf.given_by_hand(grade) | {"auto_score": grade.auto_score}
        else:
            given = shelf.look(record, api.Grade, name)
        automatic = given.get("auto_score")
        # Format 1 could keep a mark beside points that had since been lowered.
        automatic = automatic and min(automatic, points)
        if (score := given.get("manual_score", automatic)) is not None:
            score = min(float(score), points) + float(given.get("extra_credit") or 0)
        verdict = Verdict(**record.verdicts[name]) if name in record.verdicts else None
        marks.append(Mark(name, record.answer_of(name), points, score, verdict, automatic))
    return marks


def _comments(row: api.SubmittedNotebook, record: Record) -> dict[str, str]:
    shelved = {n: shelf.look(record, api.Comment, n).get("manual_comment") for n in record.answers}
    comments = shelved | {comment.cell.name: comment.manual_comment for comment in row.comments}
    return {name: comment for name, comment in comments.items() if comment}
