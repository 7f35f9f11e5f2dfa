"""Where each exercise stands in its lesson: its wording, and the section that teaches it."""

import functools
import re
from dataclasses import dataclass

from olslab.course import cells
from olslab.course.cells import Role
from olslab.grading.lesson import Lesson


@dataclass(frozen=True)
class Outline:
    title: str
    # Both by the id of the answer cell.
    wording: dict[str, str]
    section: dict[str, str]


@functools.lru_cache(maxsize=1)
def outline(lesson: Lesson) -> Outline:
    wording, sections = {}, {}
    section = latest = ""
    for cell in lesson.template.cells:
        if cells.role(cell) in (Role.ANSWER, Role.WRITTEN):
            wording[cells.grade_id(cell)], sections[cells.grade_id(cell)] = latest, section
        elif cell.cell_type == "markdown":
            section = [section, *re.findall(r"(?m)^## +(.+)", cell.source)][-1]
            exercise = re.split(r"(?m)^### .*", cell.source)[-1]
            latest = re.sub(r"(?s)<details>.*?</details>", "", exercise).strip()
    return Outline(cells.title(lesson.template), wording, sections)
