"""A copy of the course with a simulated Canvas class, for trying the instructor's commands."""

import csv
import shutil
import zipfile
from pathlib import Path

import nbformat

from olslab.classroom.handout import SET_UP_FILES
from olslab.course import cells
from olslab.course.layout import Course
from olslab.course.simulation import SIMULATED_PREFIX, simulated_notebooks
from olslab.errors import CourseError
from olslab.locations import HELD_BACK

DOWNLOAD = "simulated-submissions.zip"
SHEET = "simulated-gradebook.csv"


def make_demo(course: Course, lesson: str, folder: Path, n_students: int) -> None:
    """The copy has its own gradebook, so simulated marks never mix with real ones."""
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Remove it, or name another folder.")
    for part in ("source", "release", "data", HELD_BACK):
        shutil.copytree(course.root / part, folder / part)
    for name in ("nbgrader_config.py", *SET_UP_FILES):
        shutil.copy(course.root / name, folder)

    marked = cells.with_role(course.read_source(lesson), cells.Role.TEST, cells.Role.WRITTEN)
    rows = [
        ["Student", "ID", "Section", f"{lesson} (1)"],
        ["    Points Possible", "", "", f"{sum(map(cells.points, marked)):.2f}"],
    ]
    with zipfile.ZipFile(folder / DOWNLOAD, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, notebook in enumerate(simulated_notebooks(course, lesson, n_students), 1):
            name, student = f"{SIMULATED_PREFIX}{number:02}", 1000 + number
            late = "_LATE" if number % 11 == 0 else ""
            file_name = f"{name}{late}_{student}_{500_000 + number}_{lesson}.ipynb"
            archive.writestr(file_name, nbformat.writes(notebook))
            rows.append([name, str(student), "Simulated", ""])
    with (folder / SHEET).open("w", newline="", encoding="utf-8") as sheet:
        csv.writer(sheet).writerows(rows)
