"""Every row of `answers/` gets the verdict that it should from the lesson's own test cells."""

import bench
import pytest

from olslab.checks.answer import GENERAL_MISTAKES
from olslab.course import cells
from olslab.course.sample_answers import sample_answers

LESSONS = bench.COURSE.lessons()
SAMPLES = {lesson: sample_answers(bench.COURSE, lesson) for lesson in LESSONS}
EXERCISES = [(lesson, name) for lesson in LESSONS for name in bench.solutions(lesson)]


def rows(kind):
    return pytest.mark.parametrize(
        ("lesson", "sample"),
        [
            pytest.param(lesson, sample, id=f"{lesson}-{sample.exercise}-{sample.why}")
            for lesson in LESSONS
            for sample in SAMPLES[lesson]
            if sample.kind == kind
        ],
    )


def declared_mistakes(lesson, exercise):
    module = bench.solved_namespace(lesson)["check"]
    tests = bench.cells_testing(lesson, exercise)
    checks = [getattr(module, cells.grade_id(cell).removeprefix("test_")) for cell in tests]
    return {mistake for check in checks for mistake in check.mistakes}


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_solution_passes(lesson, exercise):
    assert bench.failures(lesson, exercise, bench.solutions(lesson)[exercise]) == []


@rows("right")
def test_right_answer_passes(lesson, sample):
    assert bench.failures(lesson, sample.exercise, sample.code) == []


@rows("wrong")
def test_wrong_answer_gets_its_diagnosis_or_none(lesson, sample):
    failures = bench.failures(lesson, sample.exercise, sample.code)
    assert failures, "it earned every point"
    assert failures[0].mistake == sample.mistake, failures[0].shown
    assert "not of the kind" not in failures[0].shown, "the check itself broke on this answer"


@rows("hard_coded")
def test_hard_coded_answer_passes_only_the_visible_check(lesson, sample):
    failures = bench.failures(lesson, sample.exercise, sample.code)
    assert len(failures) == len(bench.cells_testing(lesson, sample.exercise))
    assert all("passes the visible check but not" in failure.shown for failure in failures)


@pytest.mark.parametrize(("lesson", "exercise"), EXERCISES)
def test_table_covers_the_exercise(lesson, exercise):
    samples = [sample for sample in SAMPLES[lesson] if sample.exercise == exercise]
    kinds = [sample.kind for sample in samples]
    assert kinds.count("wrong") >= 3
    assert {"right", "hard_coded"} <= set(kinds)
    declared = declared_mistakes(lesson, exercise)
    assert len(declared - set(GENERAL_MISTAKES)) >= 2
    assert declared <= {sample.mistake for sample in samples}


def test_course_has_its_stated_size():
    assert len(EXERCISES) >= 60
    assert sum(len(declared_mistakes(*exercise)) for exercise in EXERCISES) >= 120
