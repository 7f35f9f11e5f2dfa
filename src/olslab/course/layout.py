"""The folders of a course."""

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import nbformat
from traitlets.config import Config, PyFileConfigLoader

from olslab.course.cells import read_notebook
from olslab.errors import CourseError


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        course = cls(Path.cwd())
        if not (course.root / "nbgrader_config.py").is_file() or not course.lessons():
            raise CourseError(
                f"{course.root} is not a course. Run this command in the folder that holds "
                "source/ and nbgrader_config.py."
            )
        return course

    @functools.cached_property
    def config(self) -> Config:
        """nbgrader's settings for this course."""
        return PyFileConfigLoader("nbgrader_config.py", path=str(self.root)).load_config()

    def lessons(self, wanted: Sequence[str] | None = None) -> list[str]:
        """The full names of the wanted lessons, or of all."""
        return choose_lessons(lessons_in(self.root / "source"), wanted)

    def submitted_lessons(
        self, wanted: Sequence[str] | None = None, marked: Collection[str] = ()
    ) -> list[str]:
        """Those of the wanted lessons that are handed in or `marked`. There must be one."""
        names = [name for name in self.lessons(wanted) if name in marked or self.students(name)]
        if not names:
            raise CourseError(
                "There is nothing in submitted/<student>/<lesson>/ for "
                f"{', '.join(wanted or ['any lesson'])}. Run `olslab collect` first."
            )
        return names

    def source(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def read_source(self, lesson: str) -> nbformat.NotebookNode:
        return read_notebook(self.source(lesson))

    def release(self, lesson: str) -> Path:
        return self.root / "release" / lesson / f"{lesson}.ipynb"

    def worked(self, lesson: str) -> Path:
        return self.root / "notebooks" / f"{lesson}.ipynb"

    def submitted(self, student: str, lesson: str) -> Path:
        """The folder of one submission, whatever the notebook in it is called."""
        return self.root / "submitted" / student / lesson

    def students(self, lesson: str) -> list[str]:
        """Everyone with a submission folder for the lesson."""
        folders = self.root.glob(f"submitted/*/{lesson}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root / "feedback" / student / lesson


def lessons_in(folder: Path) -> list[str]:
    """The lessons in a folder laid out like `source/` or `release/`."""
    return sorted(file.stem for file in folder.glob("*/*.ipynb") if file.stem == file.parent.name)


def choose_lessons(known: Iterable[str], wanted: Sequence[str] | None) -> list[str]:
    """Resolve what a user typed: a full name, a number such as 4, or a path that ends in a name."""
    known = list(known)
    chosen = []
    for typed in wanted or known:
        name = Path(typed).stem
        found = [each for each in known if name.zfill(2) in (each, each.partition("_")[0])]
        if len(found) != 1:
            raise CourseError(f"There is no one lesson {typed!r}. Choose from {', '.join(known)}.")
        chosen += found
    return list(dict.fromkeys(chosen))
