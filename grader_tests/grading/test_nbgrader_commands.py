"""nbgrader's own commands, as nbgrader_config.py wires them."""

import codecs
import getpass

import bench
import pytest
from courses import (
    LESSON,
    Notebook,
    copy_course,
    editing_source,
    gradebook,
    lost,
    mark_by_hand,
    olslab,
    results,
    run,
)

LESSONS = bench.COURSE.lessons()


@pytest.fixture(scope="module")
def whole_course(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("clone"), LESSONS)
    olslab(course, "build")
    assert not (course.root / "gradebook.db").exists()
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


def files_of(course, *folders):
    return {f: f.read_bytes() for each in folders for f in course.root.glob(f"{each}/**/*.*")}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    rng = np.", "    rng = pn.", "NameError"),
        ("check.mse(mse)", "check.absent(mse)", "AttributeError"),
        ("BEGIN HIDDEN", "HIDDEN", "do not pair up"),
    ],
)
def test_generate_refuses_what_build_refuses_and_changes_nothing(course, old, new, cause):
    with editing_source(course) as source:
        source["test_mse"]["source"] = source["test_mse"]["source"].replace(old, new)
    before = files_of(course, "release", "notebooks")
    assert cause in run("nbgrader", course, "generate_assignment", LESSON, "--force", status=1)
    assert files_of(course, "release", "notebooks") == before


def test_a_refused_autograde_changes_nothing(course):
    Notebook.solved().hand_in(course, "a", name="renamed.ipynb")
    run("nbgrader", course, "autograde", LESSON)
    before, marks = files_of(course, "autograded"), results(course)["a"].marks
    with editing_source(course) as source:
        source["setup"]["source"] += "\nimport not_installed"
    assert "set-up cell failed" in run("nbgrader", course, "autograde", LESSON, "-f", status=1)
    assert (files_of(course, "autograded"), results(course)["a"].marks) == (before, marks)


def test_feedback_reaches_a_renamed_notebook_in_a_mixed_class(course, tmp_path):
    home, settings = tmp_path / "home", [f"--Exchange.root={tmp_path}", "--course=olslab"]
    home.mkdir()

    def student(command):
        run("nbgrader", home, command, LESSON, *settings, f"--Exchange.cache={home / 'cache'}")

    run("nbgrader", course, "release_assignment", LESSON, *settings)
    student("fetch_assignment")
    (home / LESSON / f"{LESSON}.ipynb").unlink()
    Notebook.solved().save(home / LESSON / "mine.ipynb")
    student("submit")
    Notebook.solved().hand_in(course, "0_from_an_lms")
    run("nbgrader", course, "collect", LESSON, *settings)
    run("nbgrader", course, "autograde", LESSON)
    run("nbgrader", course, "generate_feedback", LESSON)
    mark_by_hand(course, getpass.getuser(), 2, "Marked after the page was generated.")
    printed = run("nbgrader", course, "release_feedback", LESSON, *settings)
    assert "0_from_an_lms did not use the exchange" in printed
    student("fetch_feedback")
    [page] = home.glob(f"{LESSON}/feedback/*/*.html")
    assert "Marked after the page was generated." in page.read_text(encoding="utf-8")

    course.autograded("0_from_an_lms", LESSON).write_text("{")
    mark_by_hand(course, getpass.getuser(), 2, "Sent though another page failed.")
    printed = run("nbgrader", course, "release_feedback", LESSON, *settings, status=1)
    assert "no page could be made for 0_from_an_lms" in printed
    student("fetch_feedback")
    assert "Sent though another page failed." in page.read_text(encoding="utf-8")
