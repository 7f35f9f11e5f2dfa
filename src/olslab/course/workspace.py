"""The student's working copy of the lessons."""

import itertools
import shutil
from pathlib import Path

import nbformat

from olslab.course import cells
from olslab.course.layout import lessons_in
from olslab.course.recognition import Recogniser, which_lesson
from olslab.course.repair import Repaired, repair
from olslab.course.saved import read_saved
from olslab.errors import CourseError
from olslab.files import write_whole
from olslab.locations import PACKAGE, RELEASE

WELCOME_PAGE = "Welcome.md"
REFERENCE_PAGE = "Notation.md"


class Lessons:
    """The student editions that came with the package."""

    def __init__(self) -> None:
        self.files = {name: RELEASE / name / f"{name}.ipynb" for name in lessons_in(RELEASE)}
        self.notebooks = {name: cells.read_notebook(file) for name, file in self.files.items()}
        self._recognisers = {name: Recogniser(each) for name, each in self.notebooks.items()}

    def repaired(self, path: Path) -> tuple[str, Repaired]:
        """Which lesson a student's notebook is, and a clean copy with their work in it."""
        saved = read_saved(path)
        lesson = which_lesson(saved, self._recognisers)
        if lesson is None:
            raise CourseError(f"{path.name} is not one of the course's lessons.")
        return lesson, repair(self.notebooks[lesson], saved)


def copy_missing(folder: Path) -> list[str]:
    """Add the lessons and pages that `folder` lacks, and return the lessons' names."""
    lessons = Lessons()
    missing = [name for name in lessons.files if not (folder / f"{name}.ipynb").exists()]
    for name in missing:
        write_whole(folder / f"{name}.ipynb", lessons.files[name].read_bytes())
    links = "\n".join(
        f"- [Lesson {cells.title(each)}]({name}.ipynb)" for name, each in lessons.notebooks.items()
    )
    for page in (WELCOME_PAGE, REFERENCE_PAGE):
        text = (PACKAGE / "course" / "pages" / page).read_text(encoding="utf-8")
        # The list of lessons is kept current, unless the student has written on the page.
        if not (folder / page).exists() or _without_links(folder / page) == text.splitlines():
            write_whole(folder / page, text.replace("## Lessons\n", f"## Lessons\n{links}\n"))
    return missing


def refresh(path: Path) -> Path:
    """Rewrite a notebook as the current lesson with the student's work in it.

    Returns where the old file was saved.
    """
    _, repaired = Lessons().repaired(path)
    backups = (path.parent / "backups" / f"{path.stem}-{n}.ipynb" for n in itertools.count(1))
    backup = next(candidate for candidate in backups if not candidate.exists())
    backup.parent.mkdir(exist_ok=True)
    shutil.copy2(path, backup)
    write_whole(path, nbformat.writes(repaired.notebook) + "\n")
    return backup


def _without_links(page: Path) -> list[str]:
    lines = page.read_text(encoding="utf-8", errors="replace").splitlines()
    return [line for line in lines if not line.startswith("- [Lesson ")]
