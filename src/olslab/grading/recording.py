"""Writing one submission's outcome into the gradebook, in a single transaction."""

import dataclasses
from typing import Any

from nbgrader import api

from olslab.course import cells
from olslab.execution.outputs import storable
from olslab.grading.exam import Graded
from olslab.grading.gradebook import Record, register
from olslab.grading.lesson import Lesson
from olslab.grading.submission import Submission


class Recorder:
    def __init__(self, book: api.Gradebook, lesson: Lesson) -> None:
        self._db, self._lesson = book.db, lesson.name
        notebook = register(book, lesson.name, lesson.template)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self._grade_cells = {cell.id: cell.name for cell in notebook.grade_cells}
        self._answer_cells = {cell.id: cell.name for cell in notebook.solution_cells}

    def record(self, submission: Submission, graded: Graded) -> None:
        record = self._record_of(submission)
        submitted = self._submitted(submission.student) or self._add(submission.student)
        submitted.assignment.timestamp = graded.timestamp
        flags = list(graded.flags)

        def follow_answer(row: Any, name: str, *fields: str) -> None:
            """A person's marks belong to the answer that they read, and return if it does."""
            answer = name if name in graded.answers else cells.exercise_of(name)
            now = graded.answers[answer]
            if (before := record.answers.get(answer, now)) == now:
                return
            shelf, key = dict(record.set_aside), f"{type(row).__name__}:{name}"
            given = {field: getattr(row, field) for field in fields}
            if any(value is not None for value in given.values()):
                shelf[f"{key}:{before}"] = given
                quoted = ", ".join(repr(value) for value in given.values() if value is not None)
                flags.append(f"{answer} has changed since it was given {quoted}. Mark it again.")
            returning = shelf.pop(f"{key}:{now}", {})
            for field in fields:
                setattr(row, field, returning.get(field))
            record.set_aside = shelf

        for grade in submitted.grades:
            name = self._grade_cells[grade.cell_id]
            follow_answer(grade, name, "manual_score", "extra_credit")
            grade.auto_score = graded.scores[name]
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        for comment in submitted.comments:
            name = self._answer_cells[comment.cell_id]
            follow_answer(comment, name, "manual_comment")
            is_blank = not graded.answers[name] and graded.scores.get(name, 0) is not None
            comment.auto_comment = "No response." if is_blank else None

        submitted.flagged = submitted.flagged or bool(set(flags) - set(record.flags))
        record.problem, record.answers = None, graded.answers
        record.verdicts = {name: dataclasses.asdict(v) for name, v in graded.verdicts.items()}
        record.repairs, record.flags = graded.repairs, flags
        self._db.commit()

    def record_problem(self, submission: Submission, problem: str) -> None:
        """Leave no automatic score that could be read as this submission's."""
        self._record_of(submission).problem = storable(problem)
        if submitted := self._submitted(submission.student):
            for grade in submitted.grades:
                grade.auto_score, grade.needs_manual_grade = None, True
            by_hand = [
                submitted.assignment.extension,
                *(comment.manual_comment for comment in submitted.comments),
                *(g.manual_score for g in submitted.grades),
                *(g.extra_credit for g in submitted.grades),
            ]
            if all(entry is None for entry in by_hand):
                # nbgrader would count a submission with no scores as a zero.
                rows = (*submitted.grades, *submitted.comments, submitted, submitted.assignment)
                for row in rows:
                    self._db.delete(row)
        self._db.commit()

    def _record_of(self, submission: Submission) -> Record:
        record: Record | None = self._db.get(Record, (self._lesson, submission.student))
        if record is None:
            record = Record(lesson=self._lesson, student=submission.student)
            record.answers, record.set_aside, record.flags = {}, {}, []
            self._db.add(record)
        record.fingerprint = submission.fingerprint
        return record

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
            notebook_id=self._notebook_id,
            assignment=assignment or api.SubmittedAssignment(**key),
            grades=[api.Grade(cell_id=cell) for cell in self._grade_cells],
            comments=[api.Comment(cell_id=cell) for cell in self._answer_cells],
        )
        self._db.add(submitted)
        return submitted
