"""Grading one submission, up to but not including the gradebook."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.execution import containment
from olslab.execution.launcher import Launcher
from olslab.execution.plan import lesson_imports
from olslab.execution.replies import PASSED, Verdict
from olslab.execution.run import run_notebook
from olslab.grading.lesson import Lesson
from olslab.grading.submission import Submission

OPT_OUT_VARIABLE = "OLSLAB_NO_CONTAINMENT"


@dataclass(frozen=True)
class Graded:
    notebook: NotebookNode
    timestamp: datetime | None
    # By grade id. None is a written answer that a person must mark.
    scores: dict[str, float | None]
    verdicts: dict[str, Verdict]
    # By the grade id of each answer cell: a digest of the answer, or None if it is untouched.
    answers: dict[str, str | None]
    repairs: list[str]
    flags: list[str]

    def notebook_text(self) -> str:
        # nbformat.writes would validate and copy what is valid by construction.
        return json.dumps(self.notebook, indent=1, ensure_ascii=False) + "\n"


def launcher_for(course: Course, lessons: Sequence[Lesson], *, contained: bool = True) -> Launcher:
    """Refuses to go on without containment, unless the instructor has opted out."""
    contained = contained and os.environ.get(OPT_OUT_VARIABLE) != "1"
    if contained and (reason := containment.why_unavailable()):
        raise CourseError(
            f"Student code cannot be contained here: {reason}. Grade on a Linux host, or let it "
            "run with all of your own rights: `olslab grade --no-containment`, or for nbgrader's "
            f"own commands set {OPT_OUT_VARIABLE}=1."
        )
    for readable in containment.readable_paths() if contained else ():
        if course.root.resolve().is_relative_to(readable):
            raise CourseError(f"Student code can read {readable}. Move the course out of it.")
    imports = [statement for lesson in lessons for statement in lesson_imports(lesson.template)]
    return Launcher(imports, contained=contained, figures=True)


def grade(submission: Submission, launcher: Launcher) -> Graded:
    lesson = submission.lesson
    timestamp = submission.timestamp()
    repaired = submission.repaired()
    notebook = repaired.notebook
    outcome = run_notebook(notebook, launcher, lesson.solutions, lesson.held_back)

    placeholders = {cell.id: cell.source for cell in lesson.template.cells}
    answers = {
        cells.grade_id(cell): None
        if cell.source == placeholders[cell.id]
        else cells.digest(cell.source + str(cell.get("attachments", "")))
        for cell in cells.with_role(notebook, Role.ANSWER, Role.WRITTEN)
    }
    scores: dict[str, float | None] = {}
    for cell in cells.with_role(notebook, Role.TEST, Role.WRITTEN):
        name = cells.grade_id(cell)
        if cells.role(cell) is Role.WRITTEN:
            scores[name] = None if answers[name] else 0.0
        else:
            scores[name] = cells.points(cell) if outcome.verdicts[name].status == PASSED else 0.0
    for cell in cells.with_role(notebook, Role.ADDED, Role.WRITTEN):
        if cell.cell_type == "markdown":
            # Formgrader renders markdown as it is. A space keeps `a<b` and stops `<script>`.
            cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", cell.source)
    flags = repaired.doubts + outcome.flags
    return Graded(notebook, timestamp, scores, outcome.verdicts, answers, repaired.repairs, flags)
