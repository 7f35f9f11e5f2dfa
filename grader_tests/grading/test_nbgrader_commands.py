"""nbgrader's own commands, as nbgrader_config.py wires them."""

import codecs

import bench
import pytest
from courses import LESSON, Notebook, copy_course, gradebook, lost, olslab, results, run

LESSONS = bench.COURSE.lessons()


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("clone"), LESSONS)
    olslab(course, "build")
    return course


@pytest.mark.parametrize("lesson", LESSONS)
def test_solutions_earn_every_point_and_the_release_none(whole_course, lesson):
    Notebook(whole_course.source(lesson)).hand_in(whole_course, "solved", lesson)
    Notebook(whole_course.release(lesson)).hand_in(whole_course, "blank", lesson)
    run("nbgrader", whole_course, "autograde", lesson)
    with gradebook(whole_course) as book:
        solved, blank = (book.find_submission(lesson, each) for each in ("solved", "blank"))
        assert solved.code_score == solved.max_code_score > 0
        assert (solved.needs_manual_grade, blank.needs_manual_grade) == (True, False)
        assert blank.score == 0
    assert results(whole_course, lesson)["solved"].flags == []


def test_generate_assignment_writes_what_build_does(course):
    run("nbgrader", course, "generate_assignment", LESSON, "--force")
    assert course.release(LESSON).read_bytes() == bench.COURSE.release(LESSON).read_bytes()


def test_autograde_gives_the_marks_of_olslab_grade_and_feedback_hides_the_tests(course):
    notebook = Notebook.solved(mse="import os; os._exit(0)")
    notebook.insert(notebook.copy_of("r2"), after="r2").pop("setup")
    file = notebook.hand_in(course, "damaged", name="lesson (1).ipynb")
    file.write_bytes(codecs.BOM_UTF8 + notebook.to_bytes())
    Notebook.solved().hand_in(course, "cut").write_text('{"cells": [')

    assert "is truncated" in run("nbgrader", course, "autograde", LESSON, status=1)
    plain = results(course)
    assert lost(plain["damaged"]) == {"mse"}
    with gradebook(course) as book:
        assert [each.student_id for each in book.assignment_submissions(LESSON)] == ["damaged"]

    run("nbgrader", course, "generate_feedback", LESSON)
    page = course.feedback("damaged", LESSON) / f"{LESSON}.html"
    from_nbgrader = page.read_text(encoding="utf-8")
    olslab(course, "grade", "--force", status=1)
    assert results(course) == plain
    olslab(course, "feedback", status=1)
    assert page.read_text(encoding="utf-8") == from_nbgrader
