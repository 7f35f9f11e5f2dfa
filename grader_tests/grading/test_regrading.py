"""Grading more than once: changes, manual marks, interruptions and rivals."""

import os
import subprocess
import sys
import time

import psutil
from courses import (
    LESSON,
    WRITTEN,
    WRONG_MSE,
    Notebook,
    editing_source,
    gradebook,
    lost,
    mark_by_hand,
    olslab,
    results,
    run,
)
from nbgrader.api import get_alembic_version
from sqlalchemy import text


def start_grading(course):
    command = [sys.executable, "-m", "olslab", "grade"]
    return subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_changed_work_is_regraded_and_manual_marks_follow_the_answer(course):
    Notebook.solved(mse=WRONG_MSE).hand_in(course, "a")
    Notebook.solved().hand_in(course, "b")
    assert "2 submissions graded" in olslab(course, "grade")
    mark_by_hand(course, "a", 2, "Good.")
    assert "0 submissions graded, 2 unchanged" in olslab(course, "grade")

    Notebook.solved().hand_in(course, "a")
    assert results(course)["a"].outdated_by == ["the submission changed"]
    assert "1 submission graded, 1 unchanged" in olslab(course, "grade")
    result = results(course)["a"]
    assert (result.total, result.comments) == (result.out_of - 1, {WRITTEN: "Good."})

    Notebook.solved(**{WRITTEN: "Other words."}).hand_in(course, "a")
    assert "has changed since it was given 2." in olslab(course, "grade")
    assert results(course)["a"].total is None
    assert "has changed since it was given 2." in olslab(course, "grade", "--force")

    Notebook.solved().hand_in(course, "a").write_text("{")
    olslab(course, "grade", status=1)
    Notebook.solved().hand_in(course, "a")
    olslab(course, "grade")
    result = results(course)["a"]
    assert (result.total, result.comments) == (result.out_of - 1, {WRITTEN: "Good."})


def test_a_test_can_be_added_corrected_and_removed_after_grading(course):
    Notebook.solved().hand_in(course, "a")
    olslab(course, "grade")
    mark_by_hand(course, "a", 3, "Good.")
    total = results(course)["a"].total

    with editing_source(course) as source:
        extra = source.copy_of("test_mse", id="extra", source="assert mse(np.ones(1), 0) == 2")
        extra["metadata"]["nbgrader"] |= {"grade_id": "test_mse__extra", "points": 5}
        source.insert(extra, after="test_mse")
    olslab(course, "grade")
    assert (results(course)["a"].total, results(course)["a"].out_of) == (total, total + 5)

    with editing_source(course) as source:
        source["test_mse__extra"]["source"] = "assert mse(np.ones(1), 0) == 1"
    run("nbgrader", course, "generate_assignment", LESSON, "--force")
    olslab(course, "grade")
    assert results(course)["a"].total == total + 5

    with editing_source(course) as source:
        source.pop("test_mse__extra")
    olslab(course, "grade", "--force")
    assert results(course)["a"].comments == {WRITTEN: "Good."}
    with gradebook(course) as book:
        assert book.find_submission(LESSON, "a").score == total


def test_killed_at_any_moment_it_resumes_and_leaves_no_process(course):
    for number in range(12):
        slow = "import time; time.sleep(0.3)"
        Notebook.solved(mse=WRONG_MSE).insert(slow, after="setup").hand_in(course, f"s{number}")
    moments = [
        lambda: (course.root / "gradebook.db").exists(),
        lambda: psutil.Process(grader.pid).children(),
        lambda: len(list(course.root.glob("autograded/*"))) >= 2,
        lambda: len(list(course.root.glob("autograded/*"))) >= 7,
    ]
    for has_come in moments:
        with start_grading(course) as grader:
            wait_until(has_come)
            children = psutil.Process(grader.pid).children(recursive=True)
            grader.kill()
        wait_until(lambda children=children: all(map(is_gone, children)))
    olslab(course, "grade")
    assert [lost(result) for result in results(course).values()] == [{"mse"}] * 12


def test_of_two_graders_one_waits(course):
    for number in range(4):
        Notebook.solved().hand_in(course, f"s{number}")
    graders = [start_grading(course), start_grading(course)]
    summaries = sorted(grader.communicate()[0].splitlines()[-1][:21] for grader in graders)
    assert summaries == ["0 submissions graded,", "4 submissions graded,"]
    assert [grader.returncode for grader in graders] == [0, 0]


def test_late_penalties_are_nbgraders_and_follow_later_changes(course):
    for student, day in (("early", 1), ("late", 3)):
        stamp = Notebook.solved().hand_in(course, student).with_name("timestamp.txt")
        stamp.write_text(f"2027-03-0{day} 12:00:00.000000 UTC")
    Notebook.solved().hand_in(course, "lms").with_name("marked_late.txt").touch()
    olslab(course, "grade")
    run("nbgrader", course, "db", "assignment", "add", LESSON, "--duedate=2027-03-02 12:00:00 UTC")
    for student in ("early", "late", "lms"):
        mark_by_hand(course, student, 3)
    assert [(r.is_late, r.total == r.out_of) for r in results(course).values()] == [
        (False, True),
        (True, True),
        (True, True),
    ]
    course.config.LateSubmissionPlugin.penalty_method = "zero"
    assert [result.total == 0 for result in results(course).values()] == [False, True, True]


def test_a_broken_setup_cell_stops_grading_and_records_nothing(course):
    with editing_source(course) as source:
        source["setup"]["source"] += "\nimport not_installed"
    Notebook.solved().hand_in(course, "a")
    assert "set-up cell failed with ModuleNotFoundError" in olslab(course, "grade", status=1)
    assert results(course)["a"].total is None


def test_a_new_gradebook_is_nbgraders_own_and_needs_nothing_on_the_path(course):
    Notebook.solved().hand_in(course, "a")
    olslab(course, "grade", env={"PATH": os.defpath})
    with gradebook(course) as book:
        stamped = book.db.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
    assert stamped == get_alembic_version()
