"""What `nbgrader_config.py` plugs into nbgrader, whose own feedback quotes the hidden tests."""

import shutil
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash
from traitlets.config import Config

from olslab.classroom import formgrader
from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.execution.outputs import storable
from olslab.grading.hooks import Step
from olslab.grading.lesson import Lesson
from olslab.grading.results import current_results
from olslab.grading.submission import SECRET_FILE


def configure(config: Config) -> None:
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = WriteOurPages
    config.ExchangeFactory.release_feedback = ReleaseToWhoeverCanFetch
    formgrader.configure(config)


class WriteOurPages(Step):
    def act(self, lesson: Lesson, students: list[str]) -> None:
        if failures := _write_pages(lesson, students):
            raise CourseError("\n".join(failures.values()))
        self.converter.log.info("Wrote the feedback of %d.", len(students))


class ReleaseToWhoeverCanFetch(ExchangeReleaseFeedback):
    """nbgrader stops at a student from an LMS, and files a page under the lesson's name only."""

    def copy_files(self) -> None:
        course, name = Course(Path(self.coursedir.root)), self.coursedir.assignment_id
        left_out = self.coursedir.student_id_exclude.split(",")
        pages = course.root.glob(f"feedback/{self.coursedir.student_id or '*'}/{name}/{name}.html")
        students = sorted({page.parents[1].name for page in pages}.difference(left_out))
        # A mark may have been changed since the page was generated.
        failures = _write_pages(Lesson(course, name), students) if students else {}
        for student in (each for each in students if each not in failures):
            secret = course.autograded(student, name).with_name(SECRET_FILE)
            if not secret.is_file():
                self.log.warning("%s did not use the exchange. Send their page yourself.", student)
                continue
            # Fetch Feedback asks for a page under the name of each notebook that was sent.
            sent = {name, *(file.stem for file in course.submitted(student, name).glob("*.ipynb"))}
            code = secret.read_text(encoding="ascii", errors="replace") or "?"
            for notebook in map(storable, sent):
                key = notebook_hash(secret=code, notebook_id=notebook)
                partial = Path(self.dest_path, f"{key}-tmp.html")
                shutil.copy(course.feedback(student, name) / f"{name}.html", partial)
                partial.replace(partial.with_name(f"{key}.html"))
            self.log.info("Released the feedback of %s on %s.", student, name)
        if failures:
            self.fail("\n".join(failures.values()))


def _write_pages(lesson: Lesson, students: list[str]) -> dict[str, str]:
    """Returns why any student has no page, by their id."""
    # Imported here because every nbgrader command loads this module.
    from olslab.classroom.feedback import write_pages

    failures = {}
    for result in current_results(lesson, only=students):
        if not result.marks:
            failures[result.student] = f"{result.student} is {result.why_no_total}"
        for failure in write_pages({lesson: [result]}):
            failures[result.student] = failure
    return failures
