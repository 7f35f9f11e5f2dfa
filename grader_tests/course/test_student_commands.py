import subprocess
import sys

import bench
import pytest
from courses import LESSON, WRONG_MSE, Notebook, olslab

from olslab.course.workspace import Lessons, copy_missing, refresh


@pytest.fixture
def work(tmp_path):
    copy_missing(tmp_path / "work")
    return tmp_path / "work"


def test_start_copies_what_is_missing_and_keeps_work(tmp_path):
    n_lessons = len(bench.COURSE.lessons())
    assert f"Copied {n_lessons} lessons" in olslab(tmp_path, "start", "--no-lab")
    work = tmp_path / "work"
    for name in (f"{LESSON}.ipynb", "Notation.md"):
        (work / name).write_text("mine")
    (work / "01_concepts.ipynb").unlink()
    assert "Copied 1 lesson " in olslab(tmp_path, "start", "--no-lab")
    assert [(work / name).read_text() for name in (f"{LESSON}.ipynb", "Notation.md")] == [
        "mine"
    ] * 2
    assert (work / "Welcome.md").read_text(encoding="utf-8").count(".ipynb)") == n_lessons


def test_check_tells_the_four_states_apart(work):
    blank = Notebook.blank()["r2"]["source"]
    notebook = Notebook.solved(mse=WRONG_MSE, mae="def mae(a, b):\n    return a / c", r2=blank)
    printed = olslab(work, "check", notebook.save(work / "renamed.ipynb"), status=1)
    rows = {" ".join(line.split()) for line in printed.splitlines()}
    assert {"mse ✗ wrong", "mae ! crashed", "r2 ○ not attempted", "adjusted_r2 ✓ passed"} <= rows
    assert "in mae, line 2: return a / c" in rows


def test_check_alone_shows_progress_and_what_is_next(work):
    Notebook.solved("01_concepts").save(work / "01_concepts.ipynb")
    printed = olslab(work.parent, "check", status=1)
    assert "Next: design_matrix in work/02_manual_ols.ipynb" in printed
    for lesson in bench.COURSE.lessons():
        Notebook.solved(lesson).save(work / f"{lesson}.ipynb")
    assert "Every check passes" in olslab(work, "check")


@pytest.mark.parametrize("setup", ["import numpyy", "import numpy as np", None])
def test_check_points_to_a_broken_setup_cell_and_refresh_mends_it(work, setup):
    notebook = Notebook.solved()
    if setup:
        notebook["setup"]["source"] = setup
    else:
        notebook.pop("setup")
    file = notebook.save(work / f"{LESSON}.ipynb")
    printed = olslab(work, "check", file, status=1)
    assert "set-up cell" in printed
    assert "olslab refresh" in printed
    olslab(work, "refresh", file)
    olslab(work, "check", file)
    assert (work / f"backups/{LESSON}-1.ipynb").read_bytes() == notebook.to_bytes()


def test_refresh_brings_an_update_and_keeps_answers_and_added_cells(work, monkeypatch):
    updated = Lessons()
    updated.notebooks[LESSON].cells[0].source = "# 3. A new title"
    monkeypatch.setattr("olslab.course.workspace.Lessons", lambda: updated)
    old = Notebook.solved().insert("my_note = 1", after="test_mae")
    file = old.save(work / f"{LESSON}.ipynb")
    for _ in range(2):
        refresh(file)
        new = [cell["source"] for cell in Notebook(file).cells]
        assert new == ["# 3. A new title", *(cell["source"] for cell in old.cells[1:])]


def test_a_file_that_is_no_lesson_is_named_and_left_alone(work):
    (work / "cut.ipynb").write_text('{"cells": [')
    for command in ("check", "refresh"):
        assert "cut.ipynb is truncated" in olslab(work, command, "cut.ipynb", status=1)
    assert (work / "cut.ipynb").read_text() == '{"cells": ['


def test_course_commands_say_where_they_belong(tmp_path):
    assert "is not a course" in olslab(tmp_path, "grade", status=1)


def test_help_imports_no_scientific_library():
    command = [sys.executable, "-X", "importtime", "-m", "olslab", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imported
    assert not {"numpy", "pandas", "nbformat", "nbgrader"} & set(imported)
