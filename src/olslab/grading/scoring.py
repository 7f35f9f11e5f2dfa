"""The tasks that a judge is given: grading a submission, up to but not including the gradebook."""

import functools
import json
import os
from collections.abc import Sequence
from pathlib import Path

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.repair import Repaired
from olslab.course.saved import readable
from olslab.execution import probe
from olslab.execution.examiner import Examiner
from olslab.execution.outputs import first_error
from olslab.execution.remote import Workers
from olslab.execution.runs import run_notebook
from olslab.execution.verdict import PASSED, Outcome
from olslab.grading.answers import answer_digests
from olslab.grading.choosing import chosen_work
from olslab.grading.exam import Exam, Graded
from olslab.grading.prose import make_showable


def rehearse(workers: Workers, exam: Exam, secrets: list[Path]) -> None:
    """Raise if this machine, or the lesson's set-up cell, is not fit for grading."""
    probe.prove_walls(workers, secrets)
    probe.prove_setup(workers, _examiner(exam).setup)


def grade(
    workers: Workers, exam: Exam, folder: Path, files: Sequence[Path], documents: Sequence[Path]
) -> Graded:
    repaired = chosen_work(exam, folder, files)
    repaired.other_writing.extend(f"{file.name} was handed in too" for file in documents[:3])
    return score(workers, exam, repaired, [*documents, *(files if len(files) > 1 else [])])


def score(
    workers: Workers, exam: Exam, repaired: Repaired, other_files: Sequence[Path] = ()
) -> Graded:
    notebook = repaired.notebook
    outcome = run_notebook(notebook, repaired.saved, _examiner(exam), workers)
    answers = answer_digests(exam.template, repaired, readable(other_files))
    placeholders = {cell.id: cell.source for cell in exam.template.cells}
    scores: dict[str, float | None] = {}
    flags = list(repaired.doubts)
    for cell in cells.with_role(notebook, Role.TEST, Role.WRITTEN):
        name = cells.grade_id(cell)
        if cells.role(cell) is Role.TEST:
            scores[name] = cells.points(cell) if outcome.verdicts[name].status == PASSED else 0.0
        elif cell.source != placeholders[cell.id]:
            scores[name] = None
        else:
            # Only a notebook with none of the student's words in it is a zero without a reading.
            scores[name] = None if repaired.other_writing else 0.0
            flags += [f"{name} is blank, but {place}." for place in repaired.other_writing]
    for cell in cells.with_role(notebook, Role.ADDED, Role.WRITTEN):
        if cell.cell_type == "markdown":
            make_showable(cell)
    # nbformat.writes would validate and copy what is valid by construction.
    text = json.dumps(notebook, ensure_ascii=False) + "\n"
    return Graded(text, scores, outcome.verdicts, answers, repaired.repairs, flags + outcome.flags)


def check(workers: Workers, exam: Exam, repaired: Repaired) -> tuple[Outcome, str]:
    """A student's own run, beside their files. Also gives the error in their set-up cell."""
    notebook = repaired.notebook
    outcome = run_notebook(
        notebook, repaired.saved, _examiner(exam), workers, figures=False, folder=exam.folder
    )
    setup = cells.with_role(notebook, Role.SETUP)[0]
    return outcome, first_error(setup.outputs) or ""


@functools.lru_cache(maxsize=1)
def _examiner(exam: Exam) -> Examiner:
    os.chdir(exam.folder)
    return Examiner(exam.template, exam.solutions)
