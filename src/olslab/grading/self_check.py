"""`olslab check`: a student's own run of the visible checks."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.repair import Repaired
from olslab.course.workspace import Lessons
from olslab.errors import CourseError
from olslab.execution.launcher import Launcher
from olslab.execution.plan import lesson_imports
from olslab.execution.replies import PASSED, Verdict
from olslab.execution.run import BrokenSetup, run_notebook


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
    to_run: list[tuple[Progress, Repaired]] = []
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
        if any(cell.cell_type == "code" for cell in touched):
            to_run.append((progress, repaired))

    imports = [each for _, repaired in to_run for each in lesson_imports(repaired.notebook)]
    with (
        ThreadPoolExecutor(os.cpu_count()) as pool,
        Launcher(imports, contained=False, figures=False) as launcher,
    ):
        list(pool.map(lambda pair: _run(pair[0], pair[1], launcher), to_run))
    return results


def _run(progress: Progress, repaired: Repaired, launcher: Launcher) -> None:
    # The student's own set-up cell, because that is the one that JupyterLab runs.
    setup = cells.with_role(repaired.notebook, Role.SETUP)[0]
    is_changed = setup.source != repaired.own_setup.strip()
    setup.source = repaired.own_setup
    mend = f"`olslab refresh {progress.path}` restores it and keeps your answers."
    try:
        verdicts = run_notebook(repaired.notebook, launcher).verdicts
    except BrokenSetup as error:
        progress.verdicts = {}
        progress.problem = f"{error}\n{mend if is_changed else 'Is the course fully installed?'}"
        return
    except CourseError as error:
        progress.verdicts, progress.problem = {}, str(error)
        return
    progress.verdicts = {test.removeprefix("test_"): each for test, each in verdicts.items()}
    if is_changed and any("NameError" in each.message for each in verdicts.values()):
        progress.problem = f"The set-up cell was changed or deleted, and a name is missing. {mend}"
