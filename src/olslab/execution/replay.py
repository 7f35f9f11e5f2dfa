"""Running cells and tests with a worker, and starting again without whatever stopped it."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode

from olslab.checks.link import Handle
from olslab.course import cells
from olslab.errors import Ungradable
from olslab.execution import machine, outputs
from olslab.execution import worker as steps
from olslab.execution.examiner import Attempt, Examiner, failed_attempt
from olslab.execution.lacks import AfterError
from olslab.execution.remote import StartAgain, Stopped, Worker, Workers

_MOST_STARTS = 60
# Stands for a statement's place when a cell stops a worker and no statement can be blamed.
_WHOLE_CELL = ""


class Replay:
    """One submission's runs. A statement that stopped one is left out of the later ones too."""

    def __init__(self, workers: Workers, examiner: Examiner, folder: Path | None) -> None:
        self._workers, self.examiner, self._folder = workers, examiner, folder
        # Why each statement was stopped. A cell is known by its code and which copy of that it is.
        self._stopped: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
        self._copies: Counter[str] = Counter()
        self._undrawable: set[str] = set()
        self.flags: list[str] = []
        self.has_failed_statement = self.went_past_error = self.has_lacked = False
        self.machine_fault: str | None = None

    def run(self, script: Callable[[Worker], None]) -> None:
        """`script` is called with one fresh worker after another, until it runs to its end."""
        for _ in range(_MOST_STARTS):
            self._copies.clear()
            with self._workers.fresh(self._folder) as worker:
                try:
                    return script(worker)
                except StartAgain:
                    self._look_at_machine()
                finally:
                    self.flags += worker.flags
        raise Ungradable(f"The notebook had to be stopped {_MOST_STARTS} times.")

    def run_cell(
        self,
        worker: Worker,
        code: str,
        label: str = "a cell",
        *,
        figures: bool = False,
        on_tick: Callable[[str, Handle], None] | None = None,
        after_error: AfterError = AfterError.GO_ON,
    ) -> list[str]:
        """Returns why any of its statements had to be left out.

        With `on_tick`, the cell pauses whenever a check ticks.
        """
        self._copies[code] += 1
        stopped = self._stopped[code, self._copies[code]]
        running = _WHOLE_CELL

        def on_statement(place: str) -> None:
            nonlocal running
            running = _WHOLE_CELL if place in stopped else place[:100]

        if _WHOLE_CELL not in stopped:
            worker.remembered.clear()
            worker.seconds = self.examiner.seconds()
            worker.on_statement, worker.on_tick = on_statement, on_tick
            figures = figures and code not in self._undrawable
            try:
                events = str(
                    worker.order(
                        steps.run_cell,
                        code,
                        skipped=list(stopped),
                        figures=figures,
                        reports_ticks=on_tick is not None,
                        after_error=after_error,
                    )
                )
            except Stopped as stop:
                stopped[running], self.has_failed_statement = str(stop), True
                self.flags.append(f"{label} was stopped: {stop}")
                raise
            self.went_past_error |= "went on" in events
            self.has_lacked |= "lacked" in events
            if "failed" in events:
                self.has_failed_statement = True
                self._look_at_machine()
        return list(dict.fromkeys(stopped.values()))

    def take_outputs(self, worker: Worker, key: str) -> list[NotebookNode]:
        """What has been shown since the last call. Failing to draw it, once per key, is free."""
        try:
            return outputs.outputs_in(worker.order(steps.take_outputs))
        except Stopped:
            self._undrawable.add(key)
            raise

    def look_up(self, worker: Worker, name: str, *, figures: bool = False) -> Handle | None:
        match worker.order(steps.look_up, name, figures):
            case [int(), list()] as reference:
                return worker.handle(reference)
        return None

    def attempt(
        self,
        worker: Worker,
        test: NotebookNode,
        function: Handle | None,
        names_in_source: Callable[[str], set[str]] = lambda exercise: set(),
        *,
        visible: bool = True,
        hidden: bool = True,
    ) -> Attempt:
        """Run a test cell's visible check, its hidden tests, or one and then the other."""
        exercise = cells.exercise_of(cells.grade_id(test))
        worker.seconds = self.examiner.seconds(exercise)
        worker.names_in_source = lambda: names_in_source(exercise)
        has_ticked = not visible
        try:
            if visible:
                attempt = self.examiner.visible(test, function)
                has_ticked = attempt.passed
            if hidden and has_ticked:
                attempt = self.examiner.hidden(test, function)
        except Stopped as stop:
            self.flags.append(f"{exercise} was stopped: {stop}")
            attempt = failed_attempt(exercise, f"stopped, as {stop}", has_ticked=has_ticked)
            attempt = dataclasses.replace(attempt, was_stopped=True)
        if not attempt.passed:
            self._look_at_machine()
        return attempt

    def _look_at_machine(self) -> None:
        """Straight after a failure, while its cause is still there to be seen."""
        self.machine_fault = self.machine_fault or machine.disk_fault(self._workers.folder)
