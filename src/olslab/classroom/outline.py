"""Where each exercise stands in its lesson: its wording, and the sections that teach it."""

import functools
import re
from dataclasses import dataclass

from olslab.course import cells
from olslab.course.cells import Role
from olslab.grading.lesson import Lesson


@dataclass(frozen=True)
class Outline:
    title: str
    # Both by the id of the answer cell. One that has left the lesson is in neither.
    wording: dict[str, str]
    sections: dict[str, list[str]]


@functools.lru_cache(maxsize=1)
def outline(lesson: Lesson) -> Outline:
    wording, sections = {}, {}
    latest, seen = "", list[str]()
    for cell in lesson.template.cells:
        if cells.role(cell) in (Role.ANSWER, Role.WRITTEN):
            wording[cells.grade_id(cell)] = latest
            sections[cells.grade_id(cell)] = cells.to_revisit(cell) or seen[-1:]
        elif cell.cell_type == "markdown":
            seen += cells.sections(cell)
            exercise = re.split(r"(?m)^### .*", cell.source)[-1]
            latest = re.sub(r"(?s)<details>.*?</details>", "", exercise).strip()
    return Outline(cells.title(lesson.template), wording, sections)
