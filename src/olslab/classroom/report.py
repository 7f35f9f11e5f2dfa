"""One page that tells the instructor what to teach again."""

import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from olslab.classroom import markup
from olslab.classroom.outline import Outline, outline
from olslab.course.simulation import SIMULATED_PREFIX
from olslab.execution.verdict import PASSED, STATUSES
from olslab.grading.lesson import Lesson
from olslab.grading.results import Result

_MISTAKES_SHOWN = 12


@dataclass(frozen=True)
class Mistake:
    exercise: str
    id: str
    count: int
    message: str


class Summary:
    """One lesson's figures. They count the automatic marks of graded submissions."""

    def __init__(self, lesson: Lesson, results: Sequence[Result]) -> None:
        self.outline: Outline = outline(lesson)
        self.n_submitted = len(results)
        self.graded = [result for result in results if not result.problem]
        self.unmarked = [result for result in self.graded if result.total is None]
        self.attention = [(result, notes) for result in results if (notes := _notes(result))]
        self.is_simulated = any(result.name.startswith(SIMULATED_PREFIX) for result in results)

        automatic = [[mark for mark in result.marks if mark.verdict] for result in self.graded]
        self.scores = [sum(mark.score or 0 for mark in marks) for marks in automatic]
        self.out_of = sum(mark.points for mark in automatic[0]) if automatic else 0
        self.median = statistics.median(self.scores or [0])
        counts = Counter(min(max(int(score), 0), int(self.out_of)) for score in self.scores)
        self.spread = [counts[score] for score in range(int(self.out_of) + 1)]

        self.statuses: dict[str, Counter[str]] = {}
        for result in self.graded:
            for exercise, marks in result.by_exercise.items():
                if statuses := [mark.verdict.status for mark in marks if mark.verdict]:
                    worst = next((each for each in statuses if each != PASSED), PASSED)
                    self.statuses.setdefault(exercise, Counter())[worst] += 1
        self.hardest = sorted(self.statuses, key=lambda name: self.statuses[name][PASSED])[:3]
        self.mistakes = list(self._mistakes())

    def _mistakes(self) -> Iterator[Mistake]:
        counts: Counter[tuple[str, str]] = Counter()
        messages: dict[tuple[str, str], str] = {}
        for result in self.graded:
            made = {
                (mark.exercise, mark.verdict.mistake): mark.verdict.message
                for mark in result.marks
                if mark.verdict and mark.verdict.mistake
            }
            counts.update(made.keys())
            messages = made | messages
        for key, count in counts.most_common(_MISTAKES_SHOWN):
            yield Mistake(*key, count, messages[key].partition("\n")[0].partition(": ")[2])


def report_page(results: Mapping[Lesson, Sequence[Result]]) -> bytes:
    summaries = [Summary(lesson, rows) for lesson, rows in results.items()]
    return markup.page("report.html", summaries=summaries, statuses=STATUSES)


def _notes(result: Result) -> list[str]:
    if result.problem:
        return [f"Not graded. {result.problem}"]
    return result.flags + result.late_notes + ["Waiting for a regrade."] * result.awaits_regrade
