"""What `nbgrader_config.py` plugs into nbgrader, so that its commands mark as ours do."""

import functools
import os
import sys
from pathlib import Path
from typing import Any

import nbgrader.apps.api
import nbgrader.apps.zipcollectapp
import nbgrader.coursedir
import nbgrader.exchange.default.collect
import nbgrader.utils
from nbconvert import NotebookExporter
from nbgrader.converters import BaseConverter, NbGraderException
from traitlets.config import Config

from olslab.course import cells, release
from olslab.course.layout import Course
from olslab.errors import BadTime, CourseError
from olslab.grading.batch import grade_class
from olslab.grading.exchange import CollectWithoutLinks
from olslab.grading.lesson import Lesson
from olslab.grading.panel import StandingPanel
from olslab.grading.times import in_utc

_STANDING_PANEL = StandingPanel()


def configure(config: Config) -> None:
    config.GenerateAssignment.exporter_class = RefuseWhatBuildRefuses
    config.GenerateAssignment.preprocessors = [*release.TO_TEMPLATE, *release.TEMPLATE_TO_RELEASE]
    config.ExchangeFactory.collect = CollectWithoutLinks
    config.Autograde.exporter_class = GradeAsOlslab
    _read_times_rightly()


class Step(NotebookExporter):
    """Our way into one of nbgrader's converters.

    A converter deletes its earlier output before it calls any hook, and again if it fails. But it
    makes its exporter first of all, so an exporter can act while nothing has been changed.
    """

    # Whether `act` does all of the converter's work.
    takes_over = True

    def __init__(self, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.converter = parent
        if self.takes_over:
            parent.convert_notebooks = lambda: None
        course, folders = Course(Path(parent.coursedir.root)), map(Path, parent.assignments)
        left_out = parent.coursedir.student_id_exclude.split(",")
        wanted: dict[str, list[str]] = {}
        for folder in (each for each in folders if each.parent.name not in left_out):
            wanted.setdefault(folder.name, []).append(folder.parent.name)
        try:
            for lesson, students in wanted.items():
                self.act(Lesson(course, lesson), students)
        except (CourseError, OSError) as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def act(self, lesson: Lesson, students: list[str]) -> None:
        raise NotImplementedError


class RefuseWhatBuildRefuses(Step):
    takes_over = False

    def act(self, lesson: Lesson, students: list[str]) -> None:
        # Imported here because every nbgrader command loads this module.
        from olslab.course.build import built_files

        for notebook in lesson.course.source(lesson.name).parent.glob("*.ipynb"):
            release.release_edition(cells.read_notebook(notebook), lesson.course.config)
        built_files(lesson.course, [lesson.name])


class GradeAsOlslab(Step):
    def act(self, lesson: Lesson, students: list[str]) -> None:
        with _STANDING_PANEL.for_lesson(lesson) as panel:
            batch = grade_class(
                lesson.course,
                [lesson.name],
                panel,
                jobs=os.cpu_count() or 1,
                force=self.converter.force,
                students=students,
            )
        results, log = batch.results[lesson.name], self.converter.log
        log.info("Graded %d of %d.", batch.n_graded, len(results))
        for result in results:
            for note in (*result.flags, *result.late_notes, *result.repairs):
                log.warning("%s: %s", result.student, note)
        for change in batch.changes:
            log.warning("%s", change)
        problems = [f"{each.student}: {each.problem}" for each in results if each.problem]
        if not batch.is_complete:
            raise CourseError("\n".join(batch.faults + problems))


@functools.cache
def _read_times_rightly() -> None:
    """nbgrader has no setting for this, so its function is replaced wherever it is imported."""
    for module in (
        nbgrader.utils,
        nbgrader.coursedir,
        nbgrader.apps.api,
        nbgrader.apps.zipcollectapp,
        nbgrader.exchange.default.collect,
    ):
        module.parse_utc = in_utc
    show_traceback = sys.excepthook

    def show(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        if isinstance(error, BadTime):
            print(f"Error: {error}", file=sys.stderr)
        else:
            show_traceback(kind, error, traceback)

    sys.excepthook = show
