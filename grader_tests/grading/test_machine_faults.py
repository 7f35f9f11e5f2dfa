"""A fault of the machine is never a mark, and no submission can stop the others."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from courses import LESSON, Notebook, editing_source, lost, olslab, results

from olslab.execution import limits
from olslab.execution.judges import Judges
from olslab.grading.batch import grade_class
from olslab.grading.panel import Panel

SAVES_A_FILE = "def mse(a, b):\n    np.save('kept', a)\n    return np.mean((a - b) ** 2)"
# Once the file FULL exists, the disk has no room and nothing can be saved on it.
FILLING_DISK = """
import errno, os, shutil, numpy
usage, save = shutil.disk_usage, numpy.save
def refuse(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
shutil.disk_usage = lambda path: usage(path)._replace(free=0) if is_full() else usage(path)
numpy.save = lambda *arguments: (refuse if is_full() else save)(*arguments)
"""


def with_full_disk(folder, once):
    (folder / "site").mkdir(exist_ok=True)
    (folder / "site/sitecustomize.py").write_text(
        f"{FILLING_DISK}\nis_full = lambda: os.path.exists({str(once)!r})"
    )
    return {"PYTHONPATH": str(folder / "site")}


def test_a_disk_that_is_full_at_the_start_stops_grading(course):
    Notebook.solved(mse=SAVES_A_FILE).hand_in(course, "a")
    printed = olslab(course, "grade", status=1, env=with_full_disk(course.root, course.root))
    assert "is full" in printed
    assert results(course)["a"].total is None


def test_a_disk_that_fills_up_gives_no_mark_and_a_rerun_does(course):
    for student in "abcd":
        Notebook.solved(mse=SAVES_A_FILE).hand_in(course, student)
    full = with_full_disk(course.root, once=course.root / "autograded")
    olslab(course, "grade", "--jobs", 1, status=1, env=full)
    assert "is full" in results(course)["d"].problem
    olslab(course, "grade")
    assert [lost(result) for result in results(course).values()] == [set()] * 4

    full = with_full_disk(course.root, once=course.root / "autograded/a")
    course.autograded("a", LESSON).parents[1].rename(course.root / "moved")
    assert "is full" in olslab(course, "grade", "--force", "--jobs", 1, status=1, env=full)
    assert [lost(result) for result in results(course).values()] == [set()] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the processes by their depth")
@pytest.mark.parametrize("victim", ["worker", "judge"])
def test_a_process_killed_from_outside_gives_no_mark(course, tmp_path, victim):
    waits = "import os, time\nopen('waiting', 'w').close(); time.sleep(8)\n"
    Notebook.solved(mse=waits + SAVES_A_FILE).hand_in(course, "a")
    Notebook.solved().hand_in(course, "b")
    command = [sys.executable, "-m", "olslab", "grade", "--jobs", "1"]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=course.root, env=environment) as grader:
        while not list(tmp_path.glob("olslab-*/*/waiting")):
            assert grader.poll() is None
            time.sleep(0.05)
        family = psutil.Process(grader.pid).children(recursive=True)
        worker = max(family, key=lambda each: (len(each.parents()), each.create_time(), each.pid))
        (worker if victim == "worker" else worker.parent().parent()).kill()
    assert grader.returncode == 1
    assert results(course)["a"].problem
    assert lost(results(course)["b"]) == set()


def test_a_test_that_cannot_run_is_no_fault_of_the_students(course):
    with editing_source(course) as source:
        test = source["test_mse"]
        test["source"] = test["source"].replace("    rng =", "    import not_installed\n    rng =")
    Notebook.solved().hand_in(course, "a")
    assert "test_mse could not be run" in olslab(course, "grade", status=1)
    assert results(course)["a"].total is None


def test_a_notebook_that_never_ends_is_set_aside(course, monkeypatch):
    Notebook.solved().insert("import time\n" + "time.sleep(9)\n" * 99, after="mae").hand_in(
        course, "a"
    )
    Notebook.solved().hand_in(course, "b")
    with Judges() as judges:
        panel = Panel(judges, course, [LESSON])
        grade = panel.grade

        def impatiently(submission):
            monkeypatch.setattr(
                limits, "SUBMISSION_SECONDS", 1 if submission.student == "a" else 900
            )
            return grade(submission)

        monkeypatch.setattr(panel, "grade", impatiently)
        grade_class(course, [LESSON], panel, jobs=1)
    assert "minutes in all" in results(course)["a"].problem
    assert lost(results(course)["b"]) == set()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_text_holds_up_nobody_else(course):
    name = os.fsdecode(b"r\xe9gression")
    Notebook.solved("04_gradient_descent").hand_in(course, "a", name=f"{name}.ipynb")
    Notebook.solved().hand_in(course, "b", name=f"{name}.ipynb")
    Notebook.solved().hand_in(course, name)
    assert "its name is not UTF-8" in olslab(course, "grade", status=1)
    assert "Wrote 1 page" in olslab(course, "feedback", status=1)
    assert "is lesson 04" in results(course)["a"].problem
