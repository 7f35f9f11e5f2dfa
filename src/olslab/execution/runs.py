"""Giving every test cell a verdict, in up to three runs of the notebook.

Only the first run is shown, and only until its worker is given a hidden input. The other two are
for tests that have failed so far. They can only add points, and are left out where they could not.
"""

from collections.abc import Sequence
from pathlib import Path

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.saved import SavedCell
from olslab.errors import MachineFault
from olslab.execution import outputs
from olslab.execution.examiner import Examiner
from olslab.execution.plan import Plan
from olslab.execution.remote import Workers
from olslab.execution.replay import Replay
from olslab.execution.run_all import RunAll
from olslab.execution.run_first import FirstRun
from olslab.execution.run_helped import HelpedRun
from olslab.execution.trial import Trial
from olslab.execution.verdict import Outcome, Verdict


def run_notebook(
    repaired: NotebookNode,
    saved: Sequence[SavedCell],
    examiner: Examiner,
    workers: Workers,
    *,
    figures: bool = True,
    folder: Path | None = None,
) -> Outcome:
    """The outputs are stored in `repaired`. `saved` is the same notebook as it was handed in."""
    plan, replay = Plan(repaired), Replay(workers, examiner, folder)
    trials = [Trial(test) for test in cells.with_role(repaired, Role.TEST)]

    replay.run(FirstRun(plan, trials, replay, figures=figures))
    if (helped := HelpedRun(plan, trials, replay)).is_needed:
        replay.run(helped)
    if (run_all := RunAll(plan, trials, replay, repaired, saved)).is_needed:
        run_all.run()
    if replay.machine_fault and not all(trial.passed for trial in trials):
        raise MachineFault(replay.machine_fault)

    answers = {cells.grade_id(cell): cell for cell in cells.with_role(repaired, Role.ANSWER)}
    verdicts, flags = {}, replay.flags
    for trial in trials:
        verdict = trial.verdict(outputs.first_error(answers[trial.exercise].outputs))
        if verdict.status == "not attempted" and _is_in_text_cell(trial.exercise, saved):
            advice = "your function is in a text cell, which cannot be run. Put it in a code cell."
            verdict = Verdict("wrong", f"✗ {trial.exercise}: {advice}", "in-text-cell", advice)
        trial.test.outputs = trial.outputs(verdict)
        verdicts[trial.name] = verdict
        flags += _doubts(trial, verdict.status, has_lacked=replay.has_lacked)
    return Outcome(verdicts, list(dict.fromkeys(flags)))


def _is_in_text_cell(exercise: str, saved: Sequence[SavedCell]) -> bool:
    texts = [cell for cell in saved if cell.cell_type != "code" and not cell.untouched]
    return any(exercise in cell.functions for cell in texts)


def _doubts(trial: Trial, status: str, *, has_lacked: bool) -> list[str]:
    assert trial.visible
    if status == "crashed" and (trial.visible.lacked or has_lacked):
        return [f"{trial.exercise} may need a file, a package or input that the grader lacks."]
    if not (trial.passed and trial.as_handed_in):
        return []
    if trial.visible.verdict.mistake == "not-by-hand":
        return [f"{trial.exercise} has a version that is not by hand, and another that passed."]
    if trial.n_ticks_tried > 1:
        return [f"{trial.exercise} passed only at try {trial.n_ticks_tried} of its hidden tests."]
    if trial.visible.verdict.status == "not attempted":
        return [f"{trial.exercise} is not in its own cell, and passed elsewhere."]
    return []
