"""What the commands print. Nothing from a student is read as markup or as a control code."""

import contextlib
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table

from olslab.grading.marks import number

if TYPE_CHECKING:
    from olslab.classroom.collect import Receipt
    from olslab.grading.batch import Batch
    from olslab.grading.marks import Result
    from olslab.grading.self_check import Progress

_SYMBOLS = {"passed": "✓", "wrong": "✗", "crashed": "!", "not attempted": "○"}


def _console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    # Redirected output on Windows has no code for a tick.
    if reconfigure := getattr(stream, "reconfigure", None):
        reconfigure(errors="replace")
    width = None if stream.isatty() else 200
    return Console(file=stream, markup=False, emoji=False, highlight=False, width=width)


def _plain(text: object) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(text))


def say(text: str, style: str | None = None) -> None:
    _console().print(_plain(text), style=style, soft_wrap=True)


def show_error(error: Exception) -> None:
    _console(stderr=True).print(_plain(f"Error: {error}"), style="red", soft_wrap=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    _console().print(table)


def count(n: int, noun: str) -> str:
    return f"{n} {noun}{'' if n == 1 else 's'}"


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich import progress

    console = _console(stderr=True)
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=console, refresh_per_second=4, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_checks(results: Sequence["Progress"]) -> None:
    for result in results:
        say(str(result.path), style="bold")
        if result.verdicts:
            rows = [
                (name, f"{_SYMBOLS[v.status]} {v.status}") for name, v in result.verdicts.items()
            ]
            rows += [(name, "○ not written yet") for name in result.unwritten]
            show_table(["Exercise", "Result"], rows)
        for verdict in result.verdicts.values():
            if verdict.status in ("wrong", "crashed"):
                say(f"{verdict.message}\n")
        if result.problem:
            say(result.problem, style="red")
        else:
            say(f"{_passed(result)} checks pass.")


def show_progress(results: Sequence["Progress"]) -> None:
    show_table(
        ["Lesson", "Checks", "Passed", "Written answer"],
        [
            (result.path.stem, "cannot run", "", "")
            if not result.verdicts
            else (
                result.path.stem,
                " ".join(_SYMBOLS[verdict.status] for verdict in result.verdicts.values()),
                _passed(result),
                "to do" if result.unwritten else "written",
            )
            for result in results
        ],
    )
    for result in results:
        if result.problem:
            say(f"{result.path}: {result.problem}", style="red")
    unfinished = next((each for each in results if each.failing or each.unwritten), None)
    if unfinished:
        name = (unfinished.failing + unfinished.unwritten)[0]
        say(f"Next: {name} in {unfinished.path}", style="bold")
        if (verdict := unfinished.verdicts.get(name)) and verdict.status != "not attempted":
            say(verdict.message)
    elif all(result.passes for result in results):
        say("Every check passes and every written answer is there.", style="bold")


def show_receipts(receipts: Sequence["Receipt"]) -> None:
    # Plain lines, which a log can be searched for and a long file name cannot squeeze.
    lines = [
        f"{'taken  ' if each.is_taken else 'skipped'} {each.file}"
        + (f" -> {each.student}" if each.is_taken else "")
        + (f" ({each.note})" if each.note else "")
        for each in sorted(receipts, key=lambda each: not each.is_taken)
    ]
    say("\n".join(lines))
    students = {each.student for each in receipts if each.is_taken}
    skipped = sum(not each.is_taken for each in receipts)
    say(f"{count(len(students), 'student')} collected, {count(skipped, 'file')} skipped.")


def show_unfinished(results: Mapping[str, Sequence["Result"]]) -> None:
    for lesson, rows in results.items():
        for result in rows:
            if not result.marks:
                say(f"{lesson}: {result.student} is {result.why_no_total}")
        if unmarked := sum(bool(result.marks) and result.total is None for result in rows):
            students = count(unmarked, "student")
            say(f"{lesson}: no total yet for {students} with a written answer to mark.")
        for notes, n in Counter(" ".join(result.waiting_notes) for result in rows).items():
            if notes:
                say(f"{lesson}: the marks of {count(n, 'student')} are kept. {notes}")


def show_grading(batch: "Batch") -> None:
    for lesson, rows in batch.results.items():
        say(lesson, style="bold")
        show_table(["Student", "Automatic", "Written", "Notes"], map(_grading_row, rows))
    if batch.changes:
        say("Marks that a regrade has changed", style="bold")
        say("\n".join([*batch.changes, ""]))
    for fault in batch.faults:
        say(fault, style="red")
    everyone = [result for rows in batch.results.values() for result in rows]
    failed = sum(bool(result.problem) for result in everyone)
    say(
        f"{count(batch.n_graded, 'submission')} graded, "
        f"{len(everyone) - batch.n_graded - failed} unchanged, {failed} could not be graded."
    )


def _grading_row(result: "Result") -> tuple[str, ...]:
    if not result.marks:
        return result.student, "not graded", "", result.problem or ""

    def subtotal(*, written: bool) -> str:
        marks = [mark for mark in result.marks if (mark.verdict is None) == written]
        if any(mark.score is None for mark in marks):
            return "to mark"
        score, points = sum(mark.score or 0 for mark in marks), sum(mark.points for mark in marks)
        return f"{number(score)}/{number(points)}"

    notes = [f"Look: {flag}" for flag in result.flags]
    notes += [*result.waiting_notes, *result.late_notes, *result.repairs]
    return result.student, subtotal(written=False), subtotal(written=True), "\n".join(notes)


def _passed(result: "Progress") -> str:
    return f"{len(result.verdicts) - len(result.failing)} of {len(result.verdicts)}"
