"""Opening nbgrader's gradebook, and keeping its list of cells in step with `source/`."""

import contextlib
import json
import sys
from collections.abc import Iterator
from typing import Any

import filelock
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import JSON, NullPool, String, create_engine, inspect
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from olslab.course import cells
from olslab.course.layout import Course
from olslab.errors import CourseError


class _Base(DeclarativeBase):
    pass


class Record(_Base):
    """What nbgrader's tables have no place for. It is committed together with the marks."""

    __tablename__ = "olslab_record"

    lesson: Mapped[str] = mapped_column(String(128), primary_key=True)
    student: Mapped[str] = mapped_column(String(128), primary_key=True)
    fingerprint: Mapped[str] = mapped_column(String(160), default="")
    # Why the submission could not be graded.
    problem: Mapped[str | None]
    verdicts: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    answers: Mapped[dict[str, str | None]] = mapped_column(JSON, default=dict)
    repairs: Mapped[list[str]] = mapped_column(JSON, default=list)
    flags: Mapped[list[str]] = mapped_column(JSON, default=list)
    # Manual marks and comments that were given to an answer which has since changed.
    set_aside: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """Creates it if need be. One command has it at a time, and another waits."""
    lock = filelock.FileLock(course.root / "gradebook.db.lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        print("Waiting for another olslab command to finish with the gradebook.", file=sys.stderr)
        lock.acquire()
    try:
        settings = CourseDirectory(config=course.config, root=str(course.root))
        try:
            _stamp_if_new(settings.db_url)
            book = api.Gradebook(settings.db_url, settings.course_id or "default_course")
        except DatabaseError as error:
            raise CourseError(f"The gradebook cannot be opened: {error.orig}.") from error
        with book:
            _Base.metadata.create_all(book.engine)
            yield book
    finally:
        lock.release()


def records(book: api.Gradebook, lesson: str) -> dict[str, Record]:
    return {each.student: each for each in book.db.query(Record).filter_by(lesson=lesson)}


def register(book: api.Gradebook, lesson: str, template: NotebookNode) -> api.Notebook:
    """Unlike nbgrader's SaveCells, this also adds and removes cells once there are submissions."""
    assignment = book.update_or_create_assignment(lesson)
    notebook = next((each for each in assignment.notebooks if each.name == lesson), None)
    if notebook is None:
        notebook = api.Notebook(name=lesson, assignment=assignment)
        book.db.add(notebook)
    notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))

    wanted: dict[tuple[Any, str], dict[str, Any]] = {}
    for cell in template.cells:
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
    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
    present = {(type(row), row.name): row for row in rows}
    for (kind, name), fields in wanted.items():
        row = present.pop((kind, name), None) or _add_cell(book, notebook, kind(name=name))
        for field, value in fields.items():
            setattr(row, field, value)
    for row in present.values():
        _remove_cell(book, row)
    book.db.commit()
    return notebook


def _stamp_if_new(url: str) -> None:
    """nbgrader would start the `alembic` program for this, which is slow and must be on PATH."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")


def _add_cell(book: api.Gradebook, notebook: api.Notebook, row: Any) -> Any:
    with book.db.no_autoflush:
        book.db.add(row)
        row.notebook = notebook
        if entry := {api.GradeCell: api.Grade, api.SolutionCell: api.Comment}.get(type(row)):
            book.db.add_all([entry(cell=row, notebook=each) for each in notebook.submissions])
    return row


def _remove_cell(book: api.Gradebook, row: Any) -> None:
    grades = book.db.query(api.Grade).filter_by(cell_id=row.id).all()
    comments = book.db.query(api.Comment).filter_by(cell_id=row.id).all()
    by_hand = [grade for grade in grades if grade.manual_score is not None or grade.extra_credit]
    by_hand += [comment for comment in comments if comment.manual_comment]
    if by_hand:
        raise CourseError(
            f"The cell {row.name} is no longer in the lesson, but {by_hand[0].student.id} has a "
            "manual mark or comment on it. Put its id back, or clear those in Formgrader first."
        )
    for each in (*grades, *comments, row):
        book.db.delete(each)
