"""The course under test, and a way to hand one answer to the judge that grades submissions."""

import atexit
import copy
import functools
import json
import os
from pathlib import Path
from typing import NamedTuple

import matplotlib

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.layout import Course
from olslab.course.repair import repair
from olslab.course.saved import SavedCell
from olslab.errors import CourseError
from olslab.execution.judges import OPT_OUT_VARIABLE, Judges
from olslab.execution.verdict import PASSED
from olslab.grading.exam import Exam
from olslab.grading.lesson import Lesson
from olslab.grading.panel import Panel

matplotlib.use("agg")

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course(ROOT)


class Failure(NamedTuple):
    mistake: str | None
    # The test cell's outputs in the instructor's copy.
    shown: str


@functools.cache
def lesson_named(name):
    return Lesson(COURSE, name)


def source(lesson):
    return lesson_named(lesson).source


def solutions(lesson):
    return lesson_named(lesson).solutions


def cells_testing(lesson, exercise):
    tests = cells.with_role(source(lesson), Role.TEST)
    return [cell for cell in tests if cells.exercise_of(cells.grade_id(cell)) == exercise]


@functools.cache
def solved_namespace(lesson):
    """What the set-up cell and the model solutions define."""
    namespace = {"__name__": "__main__"}
    for cell in cells.with_role(source(lesson), Role.SETUP, Role.ANSWER):
        exec(cell.source, namespace)
    return namespace


@functools.cache
def why_uncontained():
    """Where there is no containment, the rest of the suite runs without it."""
    try:
        with Judges() as trial:
            Panel(trial, COURSE, []).rehearse(lesson_named(COURSE.lessons()[0]))
    except CourseError as error:
        os.environ[OPT_OUT_VARIABLE] = "1"
        return str(error)
    return "it is switched off" if OPT_OUT_VARIABLE in os.environ else None


@functools.cache
def judges():
    why_uncontained()
    started = Judges()
    atexit.register(started.close)
    Panel(started, COURSE, COURSE.lessons())
    return started


def graded(exam, saved):
    return judges().ask("olslab.grading.scoring:score", exam, repair(exam.template, saved))


@functools.cache
def exam_on(lesson, exercise):
    """The lesson's graded cells as far as this exercise, with every other test emptied."""
    template = copy.deepcopy(lesson_named(lesson).template)
    template.cells = cells.with_role(template, Role.SETUP, Role.ANSWER, Role.TEST)
    own_tests = [test.id for test in cells_testing(lesson, exercise)]
    del template.cells[[cell.id for cell in template.cells].index(own_tests[-1]) + 1 :]
    for test in cells.with_role(template, Role.TEST):
        test.source = test.source if test.id in own_tests else "pass"
    return Exam(lesson, ROOT, template, solutions(lesson), {})


def failures(lesson, exercise, code):
    """One for each test cell that the answer fails, in a notebook that is right up to there."""
    exam, answers = exam_on(lesson, exercise), solutions(lesson) | {exercise: code}
    saved = [
        SavedCell("code", cells.visible_part(text), (cell.id,), untouched=text == cell.source)
        for cell in exam.template.cells
        for text in [answers.get(cells.grade_id(cell), cell.source)]
    ]
    result = graded(exam, saved)
    outputs = {
        cell["id"]: cell.get("outputs") for cell in json.loads(result.notebook_text)["cells"]
    }
    return [
        Failure(verdict.mistake, str([each for each in outputs[test.id] if "data" not in each]))
        for test in cells_testing(lesson, exercise)
        if (verdict := result.verdicts[cells.grade_id(test)]).status != PASSED
    ]
