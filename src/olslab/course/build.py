"""Regenerating `release/` and `notebooks/`, and telling when they are stale."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from olslab.course.layout import Course
from olslab.course.release import release_edition
from olslab.course.worked import executed, worked_edition
from olslab.errors import CourseError
from olslab.files import write_whole


def build(course: Course, lessons: Sequence[str]) -> None:
    """Nothing is written until every lesson has passed."""
    for path, text in built_files(course, lessons).items():
        write_whole(path, text)
    for path in _orphans(course):
        path.unlink()


def built_files(course: Course, lessons: Sequence[str]) -> dict[Path, str]:
    def worked_text(lesson: str) -> str:
        with _naming(lesson):
            notebook = executed(course.read_source(lesson), course.source(lesson).parent)
        return nbformat.writes(worked_edition(notebook)) + "\n"

    files = {course.release(lesson): _release_text(course, lesson) for lesson in lessons}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        files |= zip(map(course.worked, lessons), pool.map(worked_text, lessons), strict=True)
    return files


def stale_files(course: Course, lessons: Sequence[str]) -> list[Path]:
    """Stored outputs are not compared here: nbval does that, by running them."""
    worked = [
        course.worked(lesson)
        for lesson in lessons
        if _inputs_in(course.worked(lesson)) != _inputs(worked_edition(course.read_source(lesson)))
    ]
    return stale_releases(course, lessons) + worked + _orphans(course)


def stale_releases(course: Course, lessons: Sequence[str]) -> list[Path]:
    expected = {course.release(lesson): _release_text(course, lesson) for lesson in lessons}
    return [
        path
        for path, text in expected.items()
        if not path.is_file() or path.read_bytes() != text.encode()
    ]


def _release_text(course: Course, lesson: str) -> str:
    source = course.read_source(lesson)
    with _naming(lesson):
        return nbformat.writes(release_edition(source, course.config)) + "\n"


def _orphans(course: Course) -> list[Path]:
    """Generated notebooks whose lesson is gone."""
    generated = [*course.root.glob("release/*/*.ipynb"), *course.root.glob("notebooks/*.ipynb")]
    return sorted(path for path in generated if path.stem not in course.lessons())


def _inputs(notebook: nbformat.NotebookNode) -> list[object]:
    return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def _inputs_in(path: Path) -> list[object] | None:
    try:
        return _inputs(nbformat.read(path, as_version=4))
    except (OSError, ValueError, nbformat.ValidationError):
        return None


@contextlib.contextmanager
def _naming(lesson: str) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise CourseError(f"{lesson} cannot be built:\n{error}") from error
