"""What the grader needs to know about one lesson, read once."""

import functools
from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.layout import Course
from olslab.course.recognition import Recogniser
from olslab.course.release import template_edition
from olslab.course.saved import SavedCell
from olslab.errors import CourseError
from olslab.grading.basis import Basis, lesson_basis
from olslab.grading.exam import Exam, confirm_lesson
from olslab.locations import HELD_BACK


class Lesson:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.source = course.read_source(name)
        answers = cells.with_role(self.source, cells.Role.ANSWER)
        self.solutions = {cells.grade_id(cell): cell.source for cell in answers}
        self._hidden_tests = "".join(cells.hidden_part(cell.source) for cell in self.source.cells)

    @functools.cached_property
    def template(self) -> NotebookNode:
        try:
            return template_edition(self.source, self.course.config)
        except CourseError as error:
            raise CourseError(f"source/{self.name} needs mending:\n{error}") from error

    @functools.cached_property
    def exam(self) -> Exam:
        if "held_back(" in self._hidden_tests and not self._held_back:
            raise CourseError(f"{self.name} is graded on rows in {HELD_BACK}, which are missing.")
        root = self.course.root.resolve()
        return Exam(self.name, root, self.template, self.solutions, self._recognisers)

    @functools.cached_property
    def points(self) -> dict[str, float]:
        """By the grade id of each test and written answer, in the lesson's order."""
        marked = cells.with_role(self.source, cells.Role.TEST, cells.Role.WRITTEN)
        return {cells.grade_id(cell): cells.points(cell) for cell in marked}

    @functools.cached_property
    def basis(self) -> Basis:
        return lesson_basis(self.source, self._held_back)

    def confirm(self, saved: Sequence[SavedCell], file_name: str) -> None:
        confirm_lesson(saved, file_name, self.name, self._recognisers)

    @property
    def _held_back(self) -> list[Path]:
        files = (self.course.root / HELD_BACK).glob("*")
        return [file for file in files if file.name in self._hidden_tests]

    @functools.cached_property
    def _recognisers(self) -> dict[str, Recogniser]:
        return {name: Recogniser(self.course.read_source(name)) for name in self.course.lessons()}
