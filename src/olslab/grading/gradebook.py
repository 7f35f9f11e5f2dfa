"""Opening nbgrader's gradebook, to read it or to change it."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, event, inspect, make_url
from sqlalchemy.exc import DatabaseError

from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.grading.tables import OurTable


def has_gradebook(course: Course) -> bool:
    url = make_url(_settings(course).db_url)
    return url.get_backend_name() != "sqlite" or Path(url.database or "").is_file()


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """To change it. Creates it if need be."""
    with taking_turns(course), _opened(course) as book:
        OurTable.metadata.create_all(book.engine)
        yield book


@contextlib.contextmanager
def read_gradebook(course: Course) -> Iterator[api.Gradebook]:
    """SQLite itself refuses any change that is made through this."""

    def forbid_changes(connection: Any, _record: object) -> None:
        connection.execute("PRAGMA query_only = ON")

    with _opened(course) as book:
        if book.engine.name == "sqlite":
            book.close()
            event.listen(book.engine, "connect", forbid_changes)
        yield book


@contextlib.contextmanager
def taking_turns(course: Course) -> Iterator[None]:
    """One command has the gradebook at a time, and another waits."""
    lock = filelock.FileLock(course.root / "gradebook.db.lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        print("Waiting for another olslab command to finish with the gradebook.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def _opened(course: Course) -> Iterator[api.Gradebook]:
    settings = _settings(course)
    try:
        _stamp_if_new(settings.db_url)
        with api.Gradebook(settings.db_url, settings.course_id or "default_course") as book:
            yield book
    except (DatabaseError, api.InvalidEntry) as error:
        cause = str(getattr(error, "orig", error))
        is_locked = "is locked" in cause
        advice = "Close the program that has it open" if is_locked else "Restore it from a backup"
        raise CourseError(f"The gradebook cannot be used: {cause}. {advice}.") from error


def _settings(course: Course) -> CourseDirectory:
    return CourseDirectory(config=course.config, root=str(course.root))


def _stamp_if_new(url: str) -> None:
    """nbgrader would start the `alembic` program for this, which is slow and must be on PATH."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
