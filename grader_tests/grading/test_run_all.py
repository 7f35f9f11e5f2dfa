"""Grading is never harsher than Run All: seeded, untidy notebooks, beside a real kernel.

OLSLAB_UNTIDY=300 tries that many.
"""

import os
import re

import bench
import nbformat
import pytest
from nbclient import NotebookClient
from untidy import OWN_FILES, Student

from olslab.course.saved import read_saved
from olslab.execution.verdict import PASSED
from olslab.files import write_whole
from olslab.grading.self_check import check

LESSONS = bench.COURSE.lessons()
# Seed 105 has both a lack and an error of the student's own, which must be told apart.
SEEDS = sorted({105, *range(int(os.environ.get("OLSLAB_UNTIDY", "4")))})
KEYBOARD = "get_ipython().kernel.raw_input = lambda prompt='': 'typed'"


def ticks_in_a_kernel(student, folder):
    """It goes on past errors, as a student does who runs one cell after another."""
    code = [cell["source"] for cell in student.notebook.cells if cell["cell_type"] == "code"]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [KEYBOARD, *code])])
    client = NotebookClient(
        notebook,
        allow_errors=True,
        extra_arguments=["--log-level=ERROR", "--HistoryManager.hist_file=:memory:"],
        resources={"metadata": {"path": str(folder)}},
    )
    client.execute(env=os.environ | {"MY_TOKEN": "token"})
    printed = "".join(each.get("text", "") for cell in notebook.cells for each in cell.outputs)
    return {
        f"{name}__{aspect.replace(' ', '_')}" if aspect else name
        for name, aspect in re.findall(r"✓ (\w+)(?: \((.*)\))?:", printed)
    }


def passing(verdicts):
    return {name.removeprefix("test_") for name, each in verdicts.items() if each.status == PASSED}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_ticks_and_is_right_earns_its_points(seed, tmp_path):
    lesson = LESSONS[seed % len(LESSONS)]
    student = Student(lesson, seed)
    for name, content in OWN_FILES.items():
        write_whole(tmp_path / name, content)
    file = student.notebook.save(tmp_path / "lesson.ipynb")

    [progress] = check([file])
    earned = passing(bench.graded(bench.lesson_named(lesson).exam, read_saved(file)).verdicts)
    ticked = ticks_in_a_kernel(student, tmp_path)
    print(f"\n{len(ticked)} ticked, {len(earned)} earned:", *student.habits, sep="\n  ")

    assert ticked - passing(progress.verdicts) == set()
    # An answer that calls a hard-coded one may tick, and is right given the model solution.
    assert {name for name in ticked if name.partition("__")[0] not in student.wrong} <= earned
    assert {name.partition("__")[0] for name in earned} & student.wrong == set()
