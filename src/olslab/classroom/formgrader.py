"""Making Formgrader show the results that the export and the pages do, with no network."""

import functools
import statistics
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader import base
from traitlets import Bool
from traitlets.config import Config

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course
from olslab.errors import BadTime
from olslab.grading.lesson import Lesson
from olslab.grading.marks import Result
from olslab.grading.results import current_results

Listed = dict[str, Any]


def configure(config: Config) -> None:
    config.HTMLExporter.template_file = str(Path(__file__).parent / "templates/marking.html.j2")
    config.HTMLExporter.filters = {"markdown2html": _markdown, "olslab_result": _result_shown}
    # nbgrader has no setting for this. Other courses on the same server are not affected.
    config.WithOurResults.is_olslab = True
    base.NbGraderAPI = WithOurResults


class WithOurResults(NbGraderAPI):
    """nbgrader's totals leave out late penalties, and are out of the newest points for everyone.

    Formgrader makes one of these for each request.
    """

    is_olslab = Bool(False).tag(config=True)

    def get_submissions(self, assignment_id: str) -> list[Listed]:
        return [self._mended(row, assignment_id) for row in super().get_submissions(assignment_id)]

    def get_submission(self, assignment_id: str, student_id: str, **known: Any) -> Listed | None:
        row = super().get_submission(assignment_id, student_id, **known)
        return row if known or not row else self._mended(row, assignment_id)

    def get_notebook_submissions(self, assignment_id: str, notebook_id: str) -> list[Listed]:
        rows = super().get_notebook_submissions(assignment_id, notebook_id)
        return [self._mended(row, assignment_id) for row in rows]

    def get_student_notebook_submissions(self, student_id: str, assignment_id: str) -> list[Listed]:
        rows = super().get_student_notebook_submissions(student_id, assignment_id)
        return [self._mended(row, assignment_id) for row in rows]

    def get_students(self) -> list[Listed]:
        return [self._with_total(student) for student in super().get_students()]

    def get_student(self, student_id: str, **known: Any) -> Listed | None:
        student = super().get_student(student_id, **known)
        return student and self._with_total(student)

    def get_assignment(self, assignment_id: str, **known: Any) -> Listed | None:
        assignment = super().get_assignment(assignment_id, **known)
        return assignment and self._with_average(assignment, assignment_id)

    def get_notebooks(self, assignment_id: str) -> list[Listed]:
        rows = super().get_notebooks(assignment_id)
        return [self._with_average(row, assignment_id) for row in rows]

    def get_submitted_timestamp(self, assignment_id: str, student_id: str) -> datetime | None:
        """One that cannot be read must not empty the list. Grading reports it."""
        try:
            return super().get_submitted_timestamp(assignment_id, student_id)
        except BadTime:
            return None

    def _mended(self, row: Listed, lesson: str) -> Listed:
        if not (result := self._marked(lesson).get(row["student"])):
            return row
        row |= {"score": result.so_far, "max_score": result.out_of}
        for kind, is_written in (("code", False), ("written", True)):
            marks = [mark for mark in result.marks if (mark.verdict is None) == is_written]
            row[f"max_{kind}_score"] = points = sum(mark.points for mark in marks)
            row[f"{kind}_score"] = min(sum(mark.score or 0 for mark in marks), points)
        if notes := [*result.late_notes, *result.waiting_notes]:
            # The time is the one column of free text.
            row["display_timestamp"] = " ".join([row.get("display_timestamp") or "", *notes])
            row["timestamp"] = row.get("timestamp") or ""
        return row | {"autograded": True}

    def _with_total(self, student: Listed) -> Listed:
        results = [self._marked(lesson).get(student["id"]) for lesson in self._lessons]
        if marked := list(filter(None, results)):
            student["score"] = sum(result.so_far for result in marked)
        return student

    def _with_average(self, row: Listed, lesson: str) -> Listed:
        if marked := self._marked(lesson):
            row["average_score"] = statistics.mean(result.so_far for result in marked.values())
        return row

    @functools.cached_property
    def _lessons(self) -> dict[str, dict[str, Result] | None]:
        """With the results that have been read so far."""
        return dict.fromkeys(self._course.lessons() if self.is_olslab else [])

    @functools.cached_property
    def _course(self) -> Course:
        return Course(Path(self.coursedir.root))

    def _marked(self, lesson: str) -> dict[str, Result]:
        if self._lessons.get(lesson, {}) is None:
            results = current_results(Lesson(self._course, lesson))
            self._lessons[lesson] = {result.student: result for result in results if result.marks}
        return self._lessons.get(lesson) or {}


def _result_shown(resources: dict[str, Any]) -> Result:
    course = Course(Path(resources["metadata"]["path"]).parents[2])
    if resources["assignment_id"] not in course.lessons():  # another course on the same server
        return Result(resources["student"], "")
    lesson = Lesson(course, resources["assignment_id"])
    return current_results(lesson, only=[resources["student"]])[0]


@jinja2.pass_context
def _markdown(context: jinja2.runtime.Context, source: str) -> Markup:
    """With MathML in place of MathJax, which nbgrader fetches from the network."""
    # Imported here because every nbgrader command loads this module.
    from olslab.classroom import markup

    cell = context["cell"]
    attachments = cell.get("attachments", {})
    if cells.role(cell) in (Role.WRITTEN, Role.ADDED):
        typesetter = context["resources"].setdefault("olslab_typesetter", markup.Typesetter())
        return Markup('<div class="own-words">{}</div>').format(
            typesetter.markdown(source, attachments)
        )
    return markup.lesson_text(source, attachments)
