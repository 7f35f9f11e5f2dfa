"""The second run: each test where it stands, with model solutions for the earlier exercises.

It is why one mistake costs once. Nothing that its worker says is shown to the student.
"""

import contextlib
from collections.abc import Sequence

from nbformat import NotebookNode

from olslab.execution import substitutes
from olslab.execution.plan import Plan
from olslab.execution.remote import StartAgain, Worker
from olslab.execution.replay import Replay
from olslab.execution.trial import Trial


class HelpedRun:
    def __init__(self, plan: Plan, trials: Sequence[Trial], replay: Replay) -> None:
        self._plan, self._replay = plan, replay
        self._solutions = replay.examiner.solutions
        self._trials = {trial.test.id: trial for trial in trials}
        self._last_test = {trial.exercise: trial.test.id for trial in trials}
        self._waiting = {
            trial.test.id
            for trial in trials
            if not trial.passed and not trial.helped
            if trial.has_ticked or (self._solutions and plan.earlier_used(trial.exercise))
        }

    @property
    def is_needed(self) -> bool:
        return bool(self._waiting)

    def __call__(self, worker: Worker) -> None:
        self._run(worker, self._plan.cells)

    def after_first_run(self, worker: Worker) -> None:
        """Where the cells only define things, running them again would change nothing."""
        # A worker that has failed a hidden test could use what it saw to guess better.
        self._waiting -= {cell_id for cell_id, trial in self._trials.items() if trial.hidden}
        if self._waiting:
            with contextlib.suppress(StartAgain):
                self._run(worker, [trial.test for trial in self._trials.values()])

    def _run(self, worker: Worker, cells: Sequence[NotebookNode]) -> None:
        worker.order(substitutes.prepare, self._replay.examiner.setup)
        # A worker gets a solution only when that exercise has no test left to pass with it.
        given: dict[str, str] = {}
        for cell in cells:
            if not self._waiting:
                return
            if (trial := self._trials.get(cell.id)) is None:
                self._replay.run_cell(worker, cell.source)
                continue
            if cell.id in self._waiting:
                # Again, because a cell in between may have bound one of these names.
                worker.order(substitutes.substitute, given)
                self._attempt(worker, trial)
            if self._last_test[trial.exercise] == cell.id and trial.exercise in self._solutions:
                given[trial.exercise] = self._solutions[trial.exercise]
                worker.order(substitutes.substitute, given)

    def _attempt(self, worker: Worker, trial: Trial) -> None:
        worker.remembered.clear()
        function = self._replay.look_up(worker, trial.exercise)
        trial.helped = self._replay.attempt(
            worker, trial.test, function, self._plan.names_in_source
        )
        self._waiting.remove(trial.test.id)
        if trial.helped.was_stopped:
            raise StartAgain
