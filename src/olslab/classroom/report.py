"""One page that tells the instructor what to teach again."""

import os
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from olslab.classroom import markup
from olslab.classroom.outline import Outline, outline
from olslab.course.simulation import SIMULATED_PREFIX
from olslab.errors import CourseError
from olslab.execution.verdict import PASSED, STATUSES
from olslab.grading.lesson import Lesson
from olslab.grading.marks import LOWERED, Result

_EXERCISES_SHOWN = 3
_MISTAKES_SHOWN = 12

Counted = TypeVar("Counted")


@dataclass(frozen=True)
class Mistake:
    exercise: str
    id: str
    count: int
    advice: str


class Summary:
    """One lesson's figures. They count the exercises' marks, with any change made by hand."""

    def __init__(self, lesson: Lesson, results: Sequence[Result]) -> None:
        self.lesson, self.results = lesson, results
        self.outline: Outline = outline(lesson)
        self.graded = [result for result in results if result.marks]
        self.unmarked = [result for result in self.graded if result.total is None]
        self.attention = [(result, notes) for result in results if (notes := _notes(result))]
        self.is_simulated = any(result.name.startswith(SIMULATED_PREFIX) for result in results)

        tests = [[mark for mark in result.marks if mark.verdict] for result in self.graded]
        self.out_of = max((sum(mark.points for mark in marks) for marks in tests), default=0)
        scores = [min(sum(mark.score or 0 for mark in marks), self.out_of) for marks in tests]
        self.median = statistics.median(scores or [0])
        counts = Counter(max(int(score), 0) for score in scores)
        self.spread = [counts[score] for score in range(int(self.out_of) + 1)]

        self.statuses: dict[str, Counter[str]] = {}
        for result in self.graded:
            for exercise, marks in result.by_exercise.items():
                if statuses := [mark.status for mark in marks if mark.status]:
                    worst = next((each for each in statuses if each != PASSED), PASSED)
                    self.statuses.setdefault(exercise, Counter())[worst] += 1
        failures = {name: each.total() - each[PASSED] for name, each in self.statuses.items()}
        self.hardest = _commonest(+Counter(failures), _EXERCISES_SHOWN)
        self.mistakes = list(self._mistakes())
        shared = Counter({each: each.count for each in self.mistakes if each.count > 1})
        self.n_common = len(_commonest(shared, _MISTAKES_SHOWN)) or len(self.mistakes)

    def _mistakes(self) -> Iterator[Mistake]:
        counts: Counter[tuple[str, str]] = Counter()
        advice: dict[tuple[str, str], str] = {}
        for result in self.graded:
            made = {
                (mark.exercise, mark.verdict.mistake): mark.verdict.advice
                for mark in result.marks
                if mark.verdict and mark.verdict.mistake and mark.status != PASSED
            }
            counts.update(made.keys())
            advice |= {key: text for key, text in made.items() if text}
        for key, count in counts.most_common():
            yield Mistake(*key, count, advice.get(key, ""))


def report_page(results: Mapping[Lesson, Sequence[Result]], folder: Path, jupyter: str) -> bytes:
    """`folder` is where the page will be, and `jupyter` is the address of JupyterLab."""
    if not jupyter.startswith(("http://", "https://")):
        raise CourseError(f"{jupyter!r} is not an address such as http://localhost:8888.")

    def feedback_link(lesson: Lesson, result: Result) -> str:
        page = lesson.course.feedback(result.student, lesson.name) / f"{lesson.name}.html"
        if page.resolve().drive != folder.resolve().drive:
            return page.resolve().as_uri()
        return quote(Path(os.path.relpath(page.resolve(), folder.resolve())).as_posix())

    return markup.page(
        "report.html",
        summaries=[Summary(lesson, rows) for lesson, rows in results.items()],
        statuses=[*STATUSES, LOWERED],
        feedback_link=feedback_link,
        formgrader=f"{jupyter.rstrip('/').removesuffix('/lab')}/formgrader",
    )


def _commonest(counts: Counter[Counted], n: int) -> list[Counted]:
    """The first n, and any that tie with the last of them."""
    least = min((count for _, count in counts.most_common(n)), default=0)
    return [key for key, count in counts.most_common() if count >= least]


def _notes(result: Result) -> list[str]:
    if not result.marks:
        return [f"Not graded. {result.problem}"]
    return [
        *result.flags,
        *result.waiting_notes,
        *(result.late_notes if result.late_penalty else []),
    ]
