"""What the grader needs to know about one lesson, read once."""

import functools
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.layout import Course
from olslab.course.recognition import Recogniser
from olslab.course.release import template_edition
from olslab.course.saved import SavedCell
from olslab.errors import CourseError
from olslab.grading.exam import Exam, confirm_lesson
from olslab.locations import DATA, HELD_BACK, PACKAGE


class Lesson:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.source = course.read_source(name)
        answers = cells.with_role(self.source, cells.Role.ANSWER)
        self.solutions = {cells.grade_id(cell): cell.source for cell in answers}

    @functools.cached_property
    def template(self) -> NotebookNode:
        try:
            return template_edition(self.source, self.course.config)
        except CourseError as error:
            raise CourseError(f"source/{self.name} needs mending:\n{error}") from error

    @functools.cached_property
    def exam(self) -> Exam:
        root = self.course.root.resolve()
        return Exam(self.name, root, self.template, self.solutions, self._recognisers)

    @functools.cached_property
    def held_back(self) -> list[Path]:
        """The held-back files that this lesson's hidden tests name."""
        hidden = "".join(cells.hidden_part(cell.source) for cell in self.source.cells)
        files = [file for file in (self.course.root / HELD_BACK).glob("*") if file.name in hidden]
        if "held_back(" in hidden and not files:
            raise CourseError(f"{self.name} is graded on rows in {HELD_BACK}, which are missing.")
        return files

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with anything of the instructor's that could change a mark."""
        tests = cells.with_role(self.source, cells.Role.SETUP, cells.Role.TEST)
        code = "".join(cell.source for cell in tests)
        checks = [
            file
            for file in (PACKAGE / "checks").glob("*.py")
            if not file.stem.startswith("lesson") or file.stem in code
        ]
        data = [file for file in DATA.glob("*.?sv*") if file.name in code]
        return fingerprint([self.course.source(self.name), *checks, *data, *self.held_back])

    def confirm(self, saved: Sequence[SavedCell], file_name: str) -> None:
        confirm_lesson(saved, file_name, self.name, self._recognisers)

    @functools.cached_property
    def _recognisers(self) -> dict[str, Recogniser]:
        return {name: Recogniser(self.course.read_source(name)) for name in self.course.lessons()}


def fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        with file.open("rb") as content:
            digest.update(file.name.encode(errors="replace"))
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
