"""Running a repaired notebook, and starting again whenever student code stops the worker."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.names import definitions_only, names
from olslab.errors import CourseError, Ungradable
from olslab.execution import limits, replies
from olslab.execution.launcher import Launcher, Stopped, Worker
from olslab.execution.plan import cells_to_run
from olslab.execution.replies import PASSED, Verdict


class BrokenSetup(CourseError):
    """The set-up cell failed, so no result would say anything about the answers."""


@dataclass
class Outcome:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    # What a person should look at: tampering, and code that had to be stopped.
    flags: list[str] = field(default_factory=list)


def run_notebook(
    notebook: NotebookNode,
    launcher: Launcher,
    solutions: Mapping[str, str] | None = None,
    held_back: Mapping[str, str] | None = None,
) -> Outcome:
    """Give every test cell a verdict, and store the outputs in `notebook`."""
    run = _Run(notebook, solutions or {}, held_back or {}, launcher.figures)
    while True:
        try:
            with launcher.worker() as worker:
                run.run_cells(worker)
                run.run_tests(worker)
                return run.outcome
        except Stopped:
            continue


class _Run:
    def __init__(
        self,
        notebook: NotebookNode,
        solutions: Mapping[str, str],
        held_back: Mapping[str, str],
        figures: bool,
    ) -> None:
        self.setup = cells.with_role(notebook, Role.SETUP)[0]
        self.plan = cells_to_run(notebook)
        self.tests = cells.with_role(notebook, Role.TEST)
        self.answers = {cells.grade_id(c): c for c in cells.with_role(notebook, Role.ANSWER)}
        self.solutions, self.held_back, self.figures = solutions, held_back, figures
        self.outcome = Outcome()
        # By cell id: what is left to run of a cell that had to be stopped.
        self.remains: dict[str, str] = {}
        # By exercise: why its cell or its test was stopped.
        self.stopped: dict[str, str] = {}
        self.has_own_settings = False
        self.room = limits.NOTEBOOK_OUTPUT_BYTES
        self.deadline = time.monotonic() + limits.SUBMISSION_SECONDS

    def run_cells(self, worker: Worker) -> None:
        try:
            reply = self._ask(worker, "setup", limits.SLOW_CELL_SECONDS, code=self.setup.source)
        except Stopped as stop:
            raise BrokenSetup(f"The set-up cell was stopped: {stop}") from None
        if error := _error_in(replies.outputs_in(reply)):
            raise BrokenSetup(f"The set-up cell failed with {error}")
        last_run = self.setup
        try:
            for cell in self.plan:
                if cells.role(cell) is Role.TEST:
                    self._ask(worker, "snapshot", limits.CELL_SECONDS, test_id=cells.grade_id(cell))
                elif code := self.remains.get(cell.id, cell.source):
                    last_run = cell
                    self._run_cell(worker, cell, code)
            reply = self._ask(worker, "begin_tests", limits.CELL_SECONDS)
            self._flag_tampering(reply)
            self.has_own_settings = bool(reply.get("own_settings"))
        except Stopped as stop:
            self._cut_down(last_run, str(stop))
            raise

    def run_tests(self, worker: Worker) -> None:
        for test in self.tests:
            if cells.grade_id(test) in self.outcome.verdicts:
                continue
            exercise = cells.exercise_of(cells.grade_id(test))
            try:
                self._conclude(test, *self._attempt(worker, test, exercise, substitute=True))
            except Stopped as stop:
                self.stopped[exercise] = str(stop)
                self._flag(f"{exercise} was stopped: {stop}")
                self._conclude(test, Verdict("crashed", f"! {exercise}: stopped, as {stop}"), [])
                raise
            # An answer may rely on the student's settings, or on a quirk of an earlier answer.
            has_failed = self.outcome.verdicts[cells.grade_id(test)].status != PASSED
            if has_failed and (self.has_own_settings or self._uses_earlier(exercise)):
                verdict, outputs = self._attempt(worker, test, exercise, substitute=False)
                if verdict.status == PASSED:
                    self._conclude(test, verdict, outputs)

    def _run_cell(self, worker: Worker, cell: NotebookNode, code: str) -> None:
        is_shown = cells.role(cell) is not Role.TEACHING and not cell.outputs
        seconds = self._seconds(cells.grade_id(cell))
        reply = self._ask(worker, "cell", seconds, code=code, figures=self.figures and is_shown)
        if is_shown:
            cell.outputs = self._within_limit(replies.outputs_in(reply))

    def _cut_down(self, cell: NotebookNode, reason: str) -> None:
        """Decide what the next worker runs of a cell that stopped this one."""
        name = cells.grade_id(cell)
        # A cell that calls another answer may have been stopped by that answer's fault.
        may_be_innocent = name not in self.answers or self._reads_others(cell, name)
        is_first_time = cell.id not in self.remains
        kept = definitions_only(cell.source) if is_first_time and may_be_innocent else ""
        self.remains[cell.id] = kept
        if name and not kept:
            self.stopped[name] = reason
        cell.outputs = [replies.error_output("Stopped", f"This cell was stopped, as {reason}")]
        self._flag(f"{f'the cell of {name}' if name else 'a cell'} was stopped: {reason}")

    def _attempt(
        self, worker: Worker, test: NotebookNode, exercise: str, *, substitute: bool
    ) -> tuple[Verdict, list[NotebookNode]]:
        answer = self.answers[exercise]
        if self.remains.get(answer.id) == "":
            reason = self.stopped[exercise]
            return Verdict("crashed", f"! {exercise}: its cell was stopped, as {reason}"), []

        def run_part(code: str, *, hidden: bool) -> dict[str, Any]:
            reply = self._ask(
                worker,
                "test",
                self._seconds(exercise),
                test_id=cells.grade_id(test),
                exercise=exercise,
                code=code,
                solutions={name: self.solutions[name] for name in self._earlier(exercise)},
                substitute=substitute,
                held_back={k: v for k, v in self.held_back.items() if hidden and k in code},
                figures=self.figures and not hidden,
            )
            if reply.get("rigged"):
                self._flag(f"{exercise} returns an object that claims to equal everything.")
            if self._flag_tampering(reply):
                return {"failure": "wrong", "message": f"✗ {exercise}: it alters the tests."}
            return reply

        reply = run_part(cells.visible_part(test.source), hidden=False)
        # Whatever the answer shows during a hidden test could quote that test's data.
        outputs = replies.outputs_in(reply)
        if reply.get("passed") and (hidden := cells.hidden_part(test.source)):
            reply = run_part(hidden, hidden=True)
        verdict = replies.verdict_in(reply)
        if verdict.status == "crashed" and (error := _error_in(answer.outputs)):
            message = f"{verdict.message}\n    running the answer cell gave {error}"
            verdict = Verdict(verdict.status, message, verdict.mistake)
        if private := replies.text(reply.get("private")):
            outputs.append(replies.text_output(f"For the instructor only:\n{private}\n"))
        return verdict, outputs

    def _conclude(self, test: NotebookNode, verdict: Verdict, outputs: list[NotebookNode]) -> None:
        self.outcome.verdicts[cells.grade_id(test)] = verdict
        test.outputs = self._within_limit([o for o in outputs if o.output_type != "error"])
        if verdict.status != PASSED:
            test.outputs.append(replies.error_output("CheckFailed", verdict.message))

    def _earlier(self, exercise: str) -> list[str]:
        order = list(self.solutions)
        return order[: order.index(exercise)] if order else []

    def _uses_earlier(self, exercise: str) -> bool:
        added = [cell for cell in self.plan if cells.role(cell) is Role.ADDED]
        read = {
            name for cell in [self.answers[exercise], *added] for name in names(cell.source).read
        }
        used = read & set(self._earlier(exercise))
        return bool(used) and not used & self.stopped.keys()

    def _reads_others(self, cell: NotebookNode, name: str) -> bool:
        return bool(names(cell.source).read & (self.answers.keys() - {name}))

    def _seconds(self, exercise: str) -> float:
        """With no exercise, the limit for the other cells, which may try out any answer."""
        is_slow = any(
            cells.has_tag(test, cells.SLOW_TAG)
            for test in self.tests
            if exercise in ("", cells.exercise_of(cells.grade_id(test)))
        )
        return limits.SLOW_CELL_SECONDS if is_slow else limits.CELL_SECONDS

    def _ask(self, worker: Worker, step: str, seconds: float, **arguments: Any) -> dict[str, Any]:
        if time.monotonic() > self.deadline:
            minutes = limits.SUBMISSION_SECONDS / 60
            raise Ungradable(f"The notebook ran for over {minutes:g} minutes in all.")
        return worker.ask(step, seconds, **arguments)

    def _within_limit(self, outputs: list[NotebookNode]) -> list[NotebookNode]:
        self.room -= len(str(outputs))
        if self.room < 0 and outputs:
            return [replies.text_output("[output left out: the notebook has too much]\n")]
        return outputs

    def _flag_tampering(self, reply: dict[str, Any]) -> bool:
        changed = [replies.text(name)[:80] for name in replies.listed(reply.get("tampered"))]
        if changed:
            self._flag(f"Tampering: the notebook replaces {', '.join(changed[:5])}.")
        return bool(changed)

    def _flag(self, flag: str) -> None:
        if flag not in self.outcome.flags:
            self.outcome.flags.append(flag)


def _error_in(outputs: list[NotebookNode]) -> str | None:
    errors = [output for output in outputs if output.output_type == "error"]
    return str(errors[0].traceback[-1]) if errors else None
