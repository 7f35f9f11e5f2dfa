"""What `nbgrader_config.py` plugs into nbgrader, whose own feedback quotes the hidden tests."""

from typing import Any

from nbconvert import Exporter
from traitlets.config import Config

from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.grading.gradebook import open_gradebook
from olslab.grading.lesson import Lesson
from olslab.grading.results import load_results


def configure(config: Config) -> None:
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = FeedbackExporter


class FeedbackExporter(Exporter):
    def from_filename(self, filename: str, resources: Any = None, **_options: Any) -> Any:
        # Imported here because every nbgrader command loads this module.
        from olslab.classroom.feedback import feedback_page

        ids = resources["nbgrader"]
        lesson = Lesson(Course.here(), ids["assignment"])
        with open_gradebook(lesson.course) as book:
            [result] = load_results(book, lesson, only=ids["student"])
        if result.problem:
            raise CourseError(f"{result.student}: {result.problem}")
        return feedback_page(lesson, result).decode(), {**resources, "output_extension": ".html"}
