"""The first run: the student's cells and the visible checks, and only then the hidden tests."""

from collections.abc import Sequence

from nbformat import NotebookNode

from olslab.checks.link import Handle
from olslab.course import cells
from olslab.course.cells import Role
from olslab.execution import outputs
from olslab.execution.examiner import failed_attempt
from olslab.execution.plan import Plan
from olslab.execution.remote import StartAgain, Worker
from olslab.execution.replay import Replay
from olslab.execution.run_helped import HelpedRun
from olslab.execution.trial import Trial


class FirstRun:
    def __init__(
        self,
        plan: Plan,
        trials: Sequence[Trial],
        replay: Replay,
        *,
        figures: bool,
    ) -> None:
        self._plan, self._replay, self._allowance = plan, replay, outputs.Allowance()
        self._trials = {trial.test.id: trial for trial in trials}
        self._figures = figures

    def __call__(self, worker: Worker) -> None:
        functions = {}
        for cell in self._plan.cells:
            if trial := self._trials.get(cell.id):
                functions[cell.id] = self._check(worker, trial)
            else:
                self._show(worker, cell)

        # From here on the worker knows hidden inputs, and nothing that it says is shown. A later
        # cell may have spoilt an answer by now, so a failure here is tried again in the second run.
        for cell_id, trial in self._trials.items():
            if trial.has_ticked:
                trial.hidden = self._replay.attempt(
                    worker, trial.test, functions[cell_id], visible=False
                )
                if trial.hidden.was_stopped:
                    return
        if not self._replay.has_failed_statement and self._plan.only_defines:
            HelpedRun(self._plan, list(self._trials.values()), self._replay).after_first_run(worker)

    def _show(self, worker: Worker, cell: NotebookNode) -> None:
        role, name = cells.role(cell), cells.grade_id(cell)
        is_shown = role is not Role.TEACHING
        label = f"the cell of {name}" if role is Role.ANSWER else "a cell"
        stops = self._replay.run_cell(
            worker, cell.source, label, figures=self._figures and is_shown
        )
        shown = self._replay.take_outputs(worker, cell.source)
        for reason in stops:
            shown.append(outputs.error_output("Stopped", f"A statement was stopped, as {reason}"))
        if is_shown:
            self._allowance.store(cell, shown)

    def _check(self, worker: Worker, trial: Trial) -> Handle | None:
        figures = self._figures and trial.visible is None
        function = self._replay.look_up(worker, trial.exercise, figures=figures)
        if trial.visible is None and (stopped := self._stopped_earlier(trial)):
            # It would most likely have to be waited for, and stopped, all over again.
            trial.visible = failed_attempt(
                trial.exercise, f"it calls `{stopped}`, which was stopped."
            )
            trial.was_put_off = True
        elif trial.visible is None:
            trial.visible = self._replay.attempt(
                worker, trial.test, function, self._plan.names_in_source, hidden=False
            )
            if trial.visible.was_stopped:
                raise StartAgain
            self._allowance.store(trial.test, self._replay.take_outputs(worker, trial.test.id))
        return function

    def _stopped_earlier(self, trial: Trial) -> str | None:
        """An exercise that this one uses, and for which the second run has a model solution."""
        stopped = {t.exercise for t in self._trials.values() if t.visible and t.visible.was_stopped}
        replaceable = stopped & self._replay.examiner.solutions.keys()
        return min(replaceable & self._plan.earlier_used(trial.exercise), default=None)
