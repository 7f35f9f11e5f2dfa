"""`olslab check`: a student's own run of the visible checks."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.repair import Repaired
from olslab.course.syntax import imports
from olslab.course.workspace import Lessons
from olslab.errors import BrokenSetup, CourseError
from olslab.execution.judges import Judges
from olslab.execution.verdict import PASSED, Verdict
from olslab.grading.exam import Exam


@dataclass
class Progress:
    path: Path
    # By exercise, or `exercise__aspect`.
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    unwritten: list[str] = field(default_factory=list)
    # What is wrong with the notebook as a whole.
    problem: str | None = None

    @property
    def failing(self) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.status != PASSED]

    @property
    def passes(self) -> bool:
        return not self.problem and not self.failing


def notebooks_in(folder: Path) -> list[Path]:
    """The lessons in a student's folder, as `olslab start` or nbgrader's fetch lays them out."""
    names = Lessons().files
    for home in (folder / "work", folder):
        places = [home / each / f"{name}.ipynb" for name in names for each in ("", name)]
        if found := [place for place in places if place.is_file()]:
            return found
    raise CourseError("There are no lessons here. Run `olslab start`, or name a notebook.")


def check(paths: Sequence[Path]) -> list[Progress]:
    lessons = Lessons()
    results = [Progress(path) for path in paths]
    to_run: list[tuple[Progress, Exam, Repaired]] = []
    for progress in results:
        try:
            lesson, repaired = lessons.repaired(progress.path)
        except CourseError as error:
            progress.problem = str(error)
            continue
        blank = {cell.id: cell.source for cell in lessons.notebooks[lesson].cells}
        touched = [c for c in repaired.notebook.cells if c.source != blank.get(c.id)]
        written = cells.with_role(repaired.notebook, Role.WRITTEN)
        progress.unwritten = [cells.grade_id(cell) for cell in written if cell not in touched]
        tests = map(cells.grade_id, cells.with_role(repaired.notebook, Role.TEST))
        progress.verdicts = {test.removeprefix("test_"): Verdict("not attempted") for test in tests}
        if any(each.cell_type == "code" and not each.untouched for each in repaired.saved):
            exam = Exam(lesson, progress.path.resolve().parent, lessons.notebooks[lesson], {}, {})
            to_run.append((progress, exam, repaired))
    if to_run:
        with ThreadPoolExecutor(os.cpu_count()) as pool, Judges(contained=False) as judges:
            for _, exam, _ in to_run:
                judges.preload(imports(cells.with_role(exam.template, Role.SETUP)[0].source))
            list(pool.map(lambda task: _run(judges, *task), to_run))
    return results


def _run(judges: Judges, progress: Progress, exam: Exam, repaired: Repaired) -> None:
    # The student's own set-up cell, because that is the one that JupyterLab runs.
    setup = cells.with_role(repaired.notebook, Role.SETUP)[0]
    is_changed = setup.source != repaired.own_setup.strip()
    setup.source = repaired.own_setup
    try:
        outcome, setup_error = judges.ask("olslab.grading.scoring:check", exam, repaired)
    except CourseError as error:
        advice = "\nIs the course fully installed?" if isinstance(error, BrokenSetup) else ""
        progress.verdicts, progress.problem = {}, f"{error}{advice}"
        return
    progress.verdicts = {test.removeprefix("test_"): v for test, v in outcome.verdicts.items()}
    if is_changed and any("NameError" in each.message for each in outcome.verdicts.values()):
        fault = f"failed with {setup_error}" if setup_error else "was changed or deleted"
        progress.problem = (
            f"A name is missing, and the set-up cell {fault}.\n"
            f"`olslab refresh {progress.path}` restores it and keeps your answers."
        )
