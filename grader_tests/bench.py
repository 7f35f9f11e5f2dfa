"""Runs an answer against a lesson's real test cells in this process, with no kernel."""

import contextlib
import functools
import io
import signal
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt

from olslab.checks.failures import CheckFailed
from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course

matplotlib.use("agg")

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course(ROOT)


class Endless(BaseException):
    pass


@functools.cache
def source(lesson):
    return COURSE.read_source(lesson)


def solutions(lesson):
    answers = cells.with_role(source(lesson), Role.ANSWER)
    return {cells.grade_id(cell): cell.source for cell in answers}


def cells_testing(lesson, exercise):
    tests = cells.with_role(source(lesson), Role.TEST)
    return [cell for cell in tests if cells.exercise_of(cells.grade_id(cell)) == exercise]


def namespace_before(lesson, exercise):
    """The set-up cell and the solutions of the earlier exercises: all that an answer needs."""
    namespace = {"__name__": "__main__"}
    exec(cells.with_role(source(lesson), Role.SETUP)[0].source, namespace)
    for name, code in solutions(lesson).items():
        if name == exercise:
            break
        exec(code, namespace)
    return namespace


def failures(lesson, exercise, code, *, hidden=True):
    """Yield the verdict of each test cell that the answer fails."""
    namespace = namespace_before(lesson, exercise)
    for cell in cells_testing(lesson, exercise):
        try:
            with contextlib.chdir(ROOT), contextlib.redirect_stdout(io.StringIO()):
                exec(code, namespace)
                exec(cell.source if hidden else cells.visible_part(cell.source), namespace)
        except CheckFailed as failure:
            yield failure
        finally:
            plt.close("all")


@contextlib.contextmanager
def cpu_limit(seconds):
    def stop(*_):
        raise Endless

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
