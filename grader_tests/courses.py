"""Throwaway copies of the course, and students' notebooks to hand in to them."""

import contextlib
import csv
import io
import json
import os
import shutil
import site
import subprocess
import sys

import bench
import pytest
from nbgrader.api import Gradebook

from olslab.course import cells
from olslab.course.layout import Course
from olslab.grading.results import class_results

LESSON = "03_sklearn"
WRITTEN = "explain_model_comparison"
WRONG_MSE = "def mse(y_true, y_pred):\n    return 0.0"

needs_containment = pytest.mark.skipif(
    bench.why_uncontained() is not None, reason=f"no containment here: {bench.why_uncontained()}"
)


def copy_course(folder, lessons=(LESSON, "04_gradient_descent")):
    for lesson in lessons:
        for edition in ("source", "release"):
            shutil.copytree(bench.ROOT / edition / lesson, folder / edition / lesson)
    (folder / "notebooks").mkdir()
    for lesson in lessons:
        shutil.copy(bench.COURSE.worked(lesson), folder / "notebooks")
    for part in ("grader_tests/held_back", "grader_tests/answers", "data"):
        shutil.copytree(bench.ROOT / part, folder / part)
    for name in ("nbgrader_config.py", "pyproject.toml", "requirements.txt", "environment.yml"):
        shutil.copy(bench.ROOT / name, folder)
    shutil.copy(bench.ROOT / "Makefile", folder)
    return Course(folder)


def run(program, folder, *arguments, status=0, env=None):
    """Run a command as a user would, and return all that it printed."""
    done = subprocess.run(
        [sys.executable, "-m", program, *map(str, arguments)],
        cwd=folder.root if isinstance(folder, Course) else folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def olslab(folder, *arguments, **options):
    output = run("olslab", folder, *arguments, **options)
    assert "Traceback (most recent call last)" not in output, output
    return output


def wheel_of(project, folder):
    run("hatchling", project, "build", "--target", "wheel", "--directory", folder)
    [wheel] = folder.glob("*.whl")
    return wheel


def installed(project, folder):
    """The Python of a new environment. It borrows this one's libraries, so needs no network."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    python, wheel = folder / "bin/python", wheel_of(project, folder / "dist")
    subprocess.run([python, "-m", "pip", "install", "--no-index", "--no-deps", wheel], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text("\n".join(site.getsitepackages()))
    for shared in ("share", "etc"):  # JupyterLab's own files, and nbgrader's extensions
        (folder / shared).symlink_to(os.path.join(sys.prefix, shared))
    return python


def results(course, lesson=LESSON):
    [rows] = class_results(course, [lesson]).values()
    return {result.student: result for result in rows}


def lost(result):
    """The exercises whose automatic points were not all earned."""
    assert result.problem is None
    return {mark.exercise for mark in result.marks if mark.verdict and mark.score != mark.points}


def gradebook(course):
    return Gradebook(f"sqlite:///{course.root / 'gradebook.db'}", "olslab")


def mark_by_hand(course, student, score, comment=None, *, cell=WRITTEN, extra=None):
    with gradebook(course) as book:
        grade = book.find_grade(cell, LESSON, LESSON, student)
        grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
        answer = cells.exercise_of(cell)
        book.find_comment(answer, LESSON, LESSON, student).manual_comment = comment
        book.db.commit()


def toggle_flag(course, student):
    with gradebook(course) as book:
        submitted = book.find_submission_notebook(LESSON, LESSON, student)
        submitted.flagged = not submitted.flagged
        book.db.commit()


def exported(course):
    olslab(course, "export")
    return rows_of((course.root / "grades.csv").read_bytes())


def rows_of(content):
    """By student, with the lesson's name taken off the headings."""
    text = content.decode("utf-8-sig").replace(f"{LESSON}:", "")
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text, newline=""))}


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None} | {
        "source": source
    }


class Notebook:
    """A notebook file as plain JSON, so that it can be damaged in any way."""

    def __init__(self, path):
        self.json = json.loads(path.read_bytes())
        self.cells = self.json["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
            cell["id"] = cell["metadata"].get("nbgrader", {}).get("grade_id", cell.get("id"))

    @classmethod
    def blank(cls, lesson=LESSON):
        return cls(bench.COURSE.release(lesson))

    @classmethod
    def solved(cls, lesson=LESSON, **answers):
        notebook = cls.blank(lesson)
        for name, code in bench.solutions(lesson).items():
            notebook[name]["source"] = cells.without_solution_markers(code)
        for cell in cells.with_role(bench.source(lesson), cells.Role.WRITTEN):
            notebook[cells.grade_id(cell)]["source"] = "My own words."
        for name, code in answers.items():
            notebook[name]["source"] = code
        return notebook

    def index(self, cell_id):
        return [cell.get("id") for cell in self.cells].index(cell_id)

    def __getitem__(self, cell_id):
        return self.cells[self.index(cell_id)]

    def pop(self, cell_id):
        return self.cells.pop(self.index(cell_id))

    def insert(self, cell, *, before=None, after=None):
        cell = code_cell(cell) if isinstance(cell, str) else cell
        self.cells.insert(self.index(before) if before else self.index(after) + 1, cell)
        return self

    def copy_of(self, cell_id, **changes):
        return json.loads(json.dumps(self[cell_id])) | {"id": f"{cell_id}-copy"} | changes

    def to_bytes(self):
        return json.dumps(self.json).encode()

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.to_bytes())
        return path

    def hand_in(self, course, student, lesson=LESSON, name=None):
        return self.save(course.submitted(student, lesson) / (name or f"{lesson}.ipynb"))


@contextlib.contextmanager
def editing_source(course, lesson=LESSON):
    notebook = Notebook(course.source(lesson))
    yield notebook
    notebook.save(course.source(lesson))
