"""What the benchmarks share: throwaway courses, timed commands and Markdown tables."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil

from olslab.course.layout import Course
from olslab.course.simulation import simulated_notebooks
from olslab.files import write_whole

COURSE = Course(Path(__file__).resolve().parents[1])


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def course_copy(folder, *, stock=False):
    """With `stock`, nbgrader has its default preprocessors and nothing of ours."""
    left_out = shutil.ignore_patterns(
        ".*", "gradebook.db*", "submitted", "autograded", "feedback", "work", "demo"
    )
    shutil.copytree(COURSE.root, folder, ignore=left_out)
    if stock:
        (folder / "nbgrader_config.py").write_text("c = get_config()\n")
    return Course(folder)


def hand_in(courses, lesson, n_students):
    for number, notebook in enumerate(simulated_notebooks(COURSE, lesson, n_students)):
        for course in courses:
            file = course.submitted(f"s{number:04}", lesson) / f"{lesson}.ipynb"
            write_whole(file, nbformat.writes(notebook))


def timed(program, folder, *arguments, status=0, memory=None):
    """Wall-clock seconds of a whole command. `memory` is a list that gets samples, in MB."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while memory is not None and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                top = psutil.Process(process.pid)
                family = [top, *top.children(recursive=True)]
                memory.append(sum(each.memory_full_info().pss for each in family) / 2**20)
            time.sleep(0.5)
        process.wait()
        seconds = time.perf_counter() - start
        log.seek(0)
        assert process.returncode == status, log.read()[-3000:]
    return seconds


def heading(*columns):
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*values):
    texts = [f"{value:.2f}" if isinstance(value, float) else str(value) for value in values]
    print("|", " | ".join(texts), "|", flush=True)
