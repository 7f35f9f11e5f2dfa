"""The student's working copy of the lessons."""

import itertools
import shutil
from pathlib import Path

import nbformat

from olslab.course import cells, fetching
from olslab.course.layout import lessons_in
from olslab.course.recognition import Recogniser, which_lesson
from olslab.course.repair import Repaired, repair
from olslab.course.saved import is_untouched, read_saved
from olslab.errors import CourseError
from olslab.files import write_whole
from olslab.locations import PACKAGE, RELEASE

WELCOME_PAGE = "Welcome.md"
REFERENCE_PAGE = "Notation.md"
_FETCH_FIRST = ". To get it, choose Nbgrader > Assignment List, then Fetch"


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
    lessons, is_fetched = Lessons(), fetching.uses_exchange(folder)
    missing, links = [], []
    for name, file in lessons.files.items():
        own, fetched = folder / f"{name}.ipynb", folder / name / f"{name}.ipynb"
        if is_fetched:
            _leave_one_copy(own, fetched)
        elif not own.exists() and not fetched.exists():
            missing.append(name)
            write_whole(own, file.read_bytes())
        target = (own if own.exists() else fetched).relative_to(folder).as_posix()
        advice = "" if (folder / target).exists() else _FETCH_FIRST
        links.append(f"- [Lesson {cells.title(lessons.notebooks[name])}]({target}){advice}\n")
    for page in (WELCOME_PAGE, REFERENCE_PAGE):
        text = (PACKAGE / "course" / "pages" / page).read_text(encoding="utf-8")
        # The list of lessons is kept current, unless the student has written on the page.
        if not (folder / page).exists() or _without_links(folder / page) == text.splitlines():
            write_whole(
                folder / page, text.replace("## Lessons\n", "## Lessons\n" + "".join(links))
            )
    return missing


def _leave_one_copy(own: Path, fetched: Path) -> None:
    """Submit sends only the fetched folder, so any work that is outside it moves in."""
    if not own.exists():
        return
    if is_untouched(own.read_bytes()):
        own.unlink()
    elif not fetched.exists() or is_untouched(fetched.read_bytes()):
        fetched.parent.mkdir(exist_ok=True)
        own.replace(fetched)
    else:
        raise CourseError(
            f"Both {own} and {fetched} have work in them, and Submit sends only the second. Put "
            "the answers that count there, move the first out of its folder, and start again."
        )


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
