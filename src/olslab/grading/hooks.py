"""What `nbgrader_config.py` plugs into nbgrader, so that its commands mark as ours do."""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbconvert import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import AssignLatePenalties, NbGraderPreprocessor
from traitlets.config import Config

from olslab.course import release
from olslab.course.layout import Course
from olslab.course.release import Resources
from olslab.errors import CourseError
from olslab.grading.exchange import CollectWithoutLinks
from olslab.grading.gradebook import open_gradebook, register
from olslab.grading.lesson import Lesson
from olslab.grading.panel import StandingPanel
from olslab.grading.recording import Recorder
from olslab.grading.submission import Submission

_STANDING_PANEL = StandingPanel()


def configure(config: Config) -> None:
    config.GenerateAssignment.preprocessors = [
        *release.TO_TEMPLATE,
        RegisterCells,
        *release.TEMPLATE_TO_RELEASE,
    ]
    config.ExchangeFactory.collect = CollectWithoutLinks
    config.Autograde.pre_convert_hook = prepare_submission
    config.Autograde.exporter_class = LeaveSubmissionUnread
    config.Autograde.sanitize_preprocessors = [GradeSubmission]
    config.Autograde.autograde_preprocessors = [AssignLatePenalties]


# nbgrader's converters work in the course's top folder, so `Course.here` finds it.


class RegisterCells(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        with open_gradebook(Course.here()) as book:
            register(book, resources["nbgrader"]["assignment"], nb)
        return nb, resources


def prepare_submission(notebooks: list[str], **_ids: str) -> None:
    """Stop nbgrader from giving up on a renamed file, or on a lesson not yet in the gradebook."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]
    lesson = Lesson(Course.here(), folder.name)
    with open_gradebook(lesson.course) as book:
        register(book, lesson.name, lesson.template)


class LeaveSubmissionUnread(NotebookExporter):
    """`GradeSubmission` reads the folder itself, and copes with files that nbformat refuses."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        if Path(filename).parents[2].name == "submitted":
            return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **options)
        return super().from_filename(filename, resources, **options)


class GradeSubmission(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        lesson = Lesson(Course.here(), resources["nbgrader"]["assignment"])
        submission = Submission(lesson, resources["nbgrader"]["student"])
        with open_gradebook(lesson.course) as book:
            recorder = Recorder(book, lesson)
            try:
                with _STANDING_PANEL.for_lesson(lesson) as panel:
                    graded = panel.grade(submission)
            except (CourseError, OSError) as problem:
                # nbgrader has already added rows, which it would count as a zero.
                recorder.record_problem(submission, str(problem))
                raise
            recorder.record(submission, graded)
        for note in graded.repairs + graded.flags:
            self.log.warning("%s: %s", submission.student, note)
        return nbformat.from_dict(json.loads(graded.notebook_text)), resources
