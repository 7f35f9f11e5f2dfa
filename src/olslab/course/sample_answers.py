"""The tables of right and wrong answers in `grader_tests/answers/`."""

import tomllib
from dataclasses import dataclass

from olslab.course.layout import Course


@dataclass(frozen=True)
class SampleAnswer:
    exercise: str
    kind: str  # "right", "wrong", "hard_coded" or "harmless_mutant"
    why: str
    code: str
    mistake: str | None = None


def sample_answers(course: Course, lesson: str) -> list[SampleAnswer]:
    file = course.root / "grader_tests" / "answers" / f"{lesson}.toml"
    table = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return [
        SampleAnswer(exercise, kind, **row)
        for exercise, kinds in table.items()
        for kind, rows in kinds.items()
        for row in rows
    ]
