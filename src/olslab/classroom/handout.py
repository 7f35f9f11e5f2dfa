"""One zip with all that a student needs. Only what is listed here can get into it."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from olslab.course import fetching
from olslab.course.build import stale_releases
from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.locations import PACKAGE

SET_UP_FILES = ("pyproject.toml", "requirements.txt", "environment.yml", "Makefile")


def handout(course: Course, lessons: Sequence[str]) -> bytes:
    # An edited release could hold anything, a solution included.
    if stale := stale_releases(course, lessons):
        names = ", ".join(path.stem for path in stale)
        raise CourseError(f"release/ is stale for {names}. Run `olslab build` first.")
    data = (course.root / "data").rglob("*")
    files = [*(course.root / name for name in SET_UP_FILES), *map(course.release, lessons)]
    files += [file for file in data if file.is_file() and _is_wanted(file.relative_to(course.root))]
    contents = {file.relative_to(course.root): file for file in files}
    for file in PACKAGE.rglob("*"):
        inside = file.relative_to(PACKAGE)
        if file.is_file() and _is_wanted(inside):
            contents["src" / Path("olslab") / inside] = file
    contents[Path("README.md")] = PACKAGE / "classroom" / "templates" / "handout.md"

    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in sorted(contents.items()):
            archive.write(file, f"olslab/{name.as_posix()}")
        if settings := fetching.students_settings(course.config):
            archive.writestr(f"olslab/{fetching.SETTINGS}", settings)
    return zipped.getvalue()


def _is_wanted(path: Path) -> bool:
    is_clutter = any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    return not is_clutter and path.parts[0] != "bundled" and path.suffix != ".ipynb"
