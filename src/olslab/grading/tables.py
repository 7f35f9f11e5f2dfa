"""What nbgrader's tables have no place for. It is committed together with the marks."""

from collections.abc import Mapping
from typing import Any

from nbgrader import api
from sqlalchemy import JSON, String, inspect
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from olslab.course import cells


class OurTable(DeclarativeBase):
    lesson: Mapped[str] = mapped_column(String(128), primary_key=True)
    student: Mapped[str] = mapped_column(String(128), primary_key=True)


class Record(OurTable):
    """What grading found in a submission."""

    __tablename__ = "olslab_record"

    # Of what was last tried, whether or not it could be graded.
    fingerprint: Mapped[str] = mapped_column(String(160), default="")
    # Why that could not be graded. The other columns are from the last grading that gave marks.
    problem: Mapped[str | None]
    verdicts: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    answers: Mapped[dict[str, str | None]] = mapped_column(JSON, default=dict)
    repairs: Mapped[list[str]] = mapped_column(JSON, default=list)
    flags: Mapped[list[str]] = mapped_column(JSON, default=list)
    # See shelf.py.
    set_aside: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)

    def answer_of(self, grade_id: str) -> str:
        """The id of the answer cell that a test, a written answer or a comment is about."""
        return grade_id if grade_id in self.answers else cells.exercise_of(grade_id)


class Grading(OurTable):
    """The terms on which marks were given, so that they mean the same when the lesson changes.

    A submission has marks exactly if it has one of these.
    """

    __tablename__ = "olslab_grading"

    # See basis.py.
    basis: Mapped[dict[str, str]] = mapped_column(JSON)
    # Pairs of a grade id and its points, in the lesson's order.
    points: Mapped[list[Any]] = mapped_column(JSON)
    # Each regrade that changed a mark, as a sentence, and how many `olslab grade` has listed.
    changes: Mapped[list[str]] = mapped_column(JSON, default=list)
    n_changes_listed: Mapped[int] = mapped_column(default=0)
    is_flagged_by_hand: Mapped[bool] = mapped_column(default=False)


def lessons_with_records(book: api.Gradebook) -> set[str]:
    if not inspect(book.engine).has_table(Record.__tablename__):
        return set()
    return {lesson for (lesson,) in book.db.query(Record.lesson).distinct()}


def records(book: api.Gradebook, lesson: str) -> dict[str, Record]:
    return _by_student(book, Record, lesson)


def gradings(book: api.Gradebook, lesson: str, known: Mapping[str, Record]) -> dict[str, Grading]:
    """Those of format 1 are worked out from its records. Only grading stores them."""
    found: dict[str, Grading] = _by_student(book, Grading, lesson)
    if older := [each for each in known.values() if each.student not in found and not each.problem]:
        marked = book.db.query(api.GradeCell).join(api.Notebook).filter(api.Notebook.name == lesson)
        points = {cell.name: cell.max_score for cell in marked}
        for record in older:
            order = [name for name in (*record.verdicts, *record.answers) if name in points]
            found[record.student] = Grading(
                lesson=lesson,
                student=record.student,
                basis={"work": record.fingerprint.split(":")[1]},
                points=[[name, points[name]] for name in order],
                changes=[],
            )
    return found


def _by_student(book: api.Gradebook, table: Any, lesson: str) -> dict[str, Any]:
    if not inspect(book.engine).has_table(table.__tablename__):
        return {}
    return {each.student: each for each in book.db.query(table).filter_by(lesson=lesson)}
