"""One self-contained page per student."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode, from_dict

from olslab.classroom import markup
from olslab.classroom.outline import outline
from olslab.course import cells
from olslab.course.cells import Role
from olslab.files import write_whole
from olslab.grading.lesson import Lesson
from olslab.grading.marks import Result


@dataclass
class _Work:
    """One of the student's cells, or the figures that a visible check drew with their code."""

    code: Markup | None = None
    prose: Markup | None = None
    text: str = ""
    figures: list[str] = field(default_factory=list)


def write_pages(results: Mapping[Lesson, Sequence[Result]]) -> list[str]:
    """Returns why any page could not be made. One that cannot does not hold up the others."""
    failures = []
    for lesson, rows in results.items():
        for result in (result for result in rows if result.marks):
            try:
                page = lesson.course.feedback(result.student, lesson.name) / f"{lesson.name}.html"
                write_whole(page, feedback_page(lesson, result))
            except Exception as error:
                cause = f"{type(error).__name__}: {error}"
                failures.append(
                    f"{lesson.name}: no page could be made for {result.student} ({cause})."
                )
    return failures


def feedback_page(lesson: Lesson, result: Result) -> bytes:
    """Built only from the student's own cells and the verdicts, so no test can show through."""
    file = lesson.course.autograded(result.student, lesson.name)
    # It may have been archived with the submission. The marks and their reasons are still known.
    notebook = json.loads(file.read_bytes()) if file.is_file() else {"cells": []}
    work: dict[str, list[_Work]] = {name: [] for name in result.by_exercise}
    other: list[_Work] = []
    exercise, typesetter = "", markup.Typesetter()
    for cell in from_dict(notebook["cells"]):
        role = cells.role(cell)
        if role in (Role.ANSWER, Role.WRITTEN):
            exercise = cells.grade_id(cell)
        elif role is Role.TEACHING:
            exercise = ""
        if role in (Role.ANSWER, Role.WRITTEN, Role.ADDED):
            work.get(exercise, other).append(_students_cell(cell, typesetter))
        elif role is Role.TEST:
            tested = cells.exercise_of(cells.grade_id(cell))
            work.get(tested, []).append(_Work(figures=list(_figures(cell))))
    return markup.page(
        "feedback.html", outline=outline(lesson), result=result, work=work, other=other
    )


def _students_cell(cell: NotebookNode, typesetter: markup.Typesetter) -> _Work:
    source = _joined(cell.source)
    if cell.cell_type == "markdown":
        return _Work(prose=typesetter.markdown(source, cell.get("attachments", {})))
    printed = [
        "\n".join(output.traceback) if "traceback" in output else _joined(output.get("text", ""))
        for output in cell.outputs
    ]
    return _Work(code=typesetter.code(source), text="".join(printed), figures=list(_figures(cell)))


def _figures(cell: NotebookNode) -> Iterator[str]:
    return (_joined(output.data["image/png"]) for output in cell.outputs if "data" in output)


def _joined(text: Any) -> str:
    """nbformat stores text as one string or as a list of lines."""
    return "".join(text)
