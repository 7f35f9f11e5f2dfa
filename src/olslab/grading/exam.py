"""What a judge is told about a lesson, and what it sends back about a submission."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbformat import NotebookNode

from olslab.course.recognition import Recogniser, which_lesson
from olslab.course.saved import SavedCell
from olslab.errors import OtherLesson, WrongLesson
from olslab.execution.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Exam:
    name: str
    # Tests run in this folder, and find the held-back rows from there.
    folder: Path
    # The lesson with every hidden test, and with placeholders for answers.
    template: NotebookNode
    solutions: dict[str, str]
    recognisers: Mapping[str, Recogniser]


@dataclass(frozen=True)
class Graded:
    # As it is stored in autograded/.
    notebook_text: str
    # By grade id. None is a written answer that a person must mark.
    scores: dict[str, float | None]
    verdicts: dict[str, Verdict]
    # By the grade id of each answer cell: a digest of the answer, or None if it is untouched.
    answers: dict[str, str | None]
    repairs: list[str]
    flags: list[str]
    timestamp: datetime | None = None


def confirm_lesson(
    saved: Sequence[SavedCell], file_name: str, lesson: str, recognisers: Mapping[str, Recogniser]
) -> None:
    found = which_lesson(saved, recognisers)
    if found is None:
        raise WrongLesson(f"{file_name} is none of the course's lessons, not {lesson}.")
    if found != lesson:
        raise OtherLesson(f"{file_name} is lesson {found}, not {lesson}.")
