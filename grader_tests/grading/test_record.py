"""What does and does not put a mark out of date, and what becomes of it then."""

import json
import shutil
import sqlite3

import pytest
from bs4 import BeautifulSoup
from courses import (
    LESSON,
    WRITTEN,
    WRONG_MSE,
    Notebook,
    copy_course,
    editing_source,
    exported,
    mark_by_hand,
    olslab,
    results,
    toggle_flag,
)
from sqlalchemy import text

from olslab.course.layout import Course
from olslab.errors import CourseError
from olslab.grading import basis
from olslab.grading.gradebook import read_gradebook
from olslab.grading.lesson import Lesson


@pytest.fixture(scope="module")
def first_week(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("course"), [LESSON])
    Notebook.solved().hand_in(course, "a")
    Notebook.solved(mse=WRONG_MSE).hand_in(course, "b")
    olslab(course, "grade")
    mark_by_hand(course, "a", 3, "Good.")
    mark_by_hand(course, "b", 2)
    return course


@pytest.fixture
def course(first_week, tmp_path):
    return Course(shutil.copytree(first_week.root, tmp_path / "course"))


def page_text(file):
    return " ".join(BeautifulSoup(file.read_bytes(), "html.parser").body.get_text().split())


def test_saving_the_source_or_editing_its_prose_and_comments_outdates_nothing(course):
    with editing_source(course) as source:
        source.json["metadata"]["language_info"] = {"name": "python", "version": "3.13"}
        source.cells[0]["source"] += " "
        source["test_mse"]["source"] += "\n# a remark"
        source["setup"]["metadata"]["trusted"] = True
    assert [result.outdated_by for result in results(course).values()] == [[], []]
    assert "0 submissions graded, 2 unchanged" in olslab(course, "grade")


@pytest.mark.parametrize(
    ("lesson", "file", "is_affected"),
    [
        ("05_stable_least_squares", "nist/Filip.dat", True),
        ("10_capstone", "ames.csv", True),
        (LESSON, "boston.csv", True),
        (LESSON, "nist/Filip.dat", False),
        (LESSON, "README.md", False),
    ],
)
def test_the_data_that_a_lesson_uses_count(tmp_path, monkeypatch, lesson, file, is_affected):
    course = copy_course(tmp_path, [lesson])
    monkeypatch.setattr(basis, "DATA", course.root / "data")
    before = Lesson(course, lesson).basis
    (course.root / "data" / file).write_text("changed")
    changed = basis.differences(before, Lesson(course, lesson).basis)
    assert changed == ["the data changed"] * is_affected


def test_reading_leaves_the_gradebook_as_it_is(course):
    before, gradebook = exported(course), (course.root / "gradebook.db").read_bytes()
    with editing_source(course) as source:
        source.pop("adjusted_r2"), source.pop("test_adjusted_r2")
    olslab(course, "report")
    assert "Wrote 2 pages" in olslab(course, "feedback")
    waiting = {"status": "marked (waiting for a regrade)"}
    assert exported(course) == {student: row | waiting for student, row in before.items()}
    assert (course.root / "gradebook.db").read_bytes() == gradebook
    with pytest.raises(CourseError, match="readonly"), read_gradebook(course) as book:
        book.db.execute(text("DELETE FROM grade"))


def test_a_regrade_lists_each_change_once_and_a_manual_mark_keeps_its_share(course):
    with editing_source(course) as source:
        source[WRITTEN]["metadata"]["nbgrader"]["points"] = 1
    listed = f"a: 17/17 → 15/15, because the points changed: {WRITTEN} 3/3 → 1/1."
    assert listed in olslab(course, "grade")
    assert "→" not in olslab(course, "grade", "--force")
    assert exported(course)["b"][WRITTEN] == "0.67"


def test_a_manual_mark_outlasts_points_of_zero(course):
    for points, total in ((0, 14), (0, 14), (3, 17)):
        with editing_source(course) as source:
            source[WRITTEN]["metadata"]["nbgrader"]["points"] = points
        olslab(course, "grade", "--force")
        assert results(course)["a"].total == total


def test_a_manual_mark_that_olslab_has_no_record_of_is_not_deleted(course):
    database = sqlite3.connect(course.root / "gradebook.db")
    database.executescript("DROP TABLE olslab_record; DROP TABLE olslab_grading")
    with editing_source(course) as source:
        source.pop(WRITTEN)
    assert "has a manual mark or comment on it" in olslab(course, "grade", status=1)
    assert set(database.execute("SELECT manual_score FROM grade")) == {(None,), (2,), (3,)}
    database.close()


def test_a_class_that_is_all_archived_keeps_its_marks_and_pages(course):
    before = exported(course)
    for folder in ("submitted", "autograded"):
        shutil.rmtree(course.root / folder)
    assert exported(course) == before
    assert "Wrote 2 pages" in olslab(course, "feedback")


def test_a_resubmission_that_cannot_be_graded_leaves_the_earlier_marks(course):
    Notebook.solved().hand_in(course, "a").write_text("{")
    assert "The earlier marks are kept" in olslab(course, "grade", status=1)
    row = exported(course)["a"]
    assert (row["total"], row["status"]) == ("17", "marked (waiting for a regrade)")


def test_a_blank_resubmission_is_flagged(course):
    Notebook.blank().hand_in(course, "a")
    for _ in range(2):
        assert "This submission is blank" in olslab(course, "grade", "--force")


def running_on(words, after=WRITTEN):
    cell = {"cell_type": "markdown", "metadata": {}, "source": words}
    return Notebook.solved().insert(cell, after=after)


@pytest.mark.parametrize("place", ["next cell", "document", "elsewhere"])
def test_a_mark_follows_all_that_the_marker_read(course, place):
    def hand_in(words):
        if place == "document":
            (course.submitted("a", LESSON) / "essay.txt").write_text(words)
        elif place == "next cell":
            running_on(words).hand_in(course, "a")
        else:
            Notebook.blank().insert(f"answer = {words!r}", after="setup").hand_in(course, "a")
        olslab(course, "grade")
        return results(course)["a"].by_exercise[WRITTEN][0].score

    hand_in("The rest of my answer.")
    mark_by_hand(course, "a", 1)
    assert hand_in("Quite another ending to it.") is None
    assert hand_in("The rest of my answer.") == 1


def test_the_pages_follow_marks_and_flags_that_are_changed_by_hand(course):
    mark_by_hand(course, "a", 0, "It costs $200, not $35,000.\n5*3*2", cell="test_r2")
    mark_by_hand(course, "b", 1, cell="test_mse", extra=5)
    toggle_flag(course, "a")
    olslab(course, "grade", "--force")
    olslab(course, "feedback")
    olslab(course, "report")
    a, b = (page_text(course.feedback(each, LESSON) / f"{LESSON}.html") for each in "ab")
    assert "r2 Your instructor changed this mark from 2 to 0. Revisit: R²" in a
    assert "It costs $200, not $35,000. 5*3*2" in a
    assert "✗" not in b
    assert "17 / 17 Extra credit counts up to" in b
    assert "gave 2 of the 3 points in the rubric. Revisit: One split can be lucky" in b
    report = page_text(course.root / "report.html")
    assert all(each in report for each in ("r2 50%", "mse 100%", "Flagged by hand"))
    toggle_flag(course, "a")
    olslab(course, "report")
    assert "No submission is flagged" in page_text(course.root / "report.html")


def test_a_settled_flag_stays_settled_until_there_is_new_work(course):
    typed = Notebook.solved(mse=Notebook.blank()["mse"]["source"])
    typed.insert({"cell_type": "markdown", "source": WRONG_MSE}, after="mse").hand_in(course, "a")
    assert "only in a text cell" in olslab(course, "grade")
    assert "in a text cell" in results(course)["a"].by_exercise["mse"][0].verdict.message
    toggle_flag(course, "a")
    assert "Look:" not in olslab(course, "grade", "--force")
    typed.insert("x = 1", after="setup").hand_in(course, "a")
    assert "Look:" in olslab(course, "grade")


def test_a_damaged_or_locked_gradebook_is_named(course):
    file = course.root / "gradebook.db"
    with sqlite3.connect(file) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "is locked" in olslab(course, "grade", "--force", status=1)
        [(page,)] = other.execute("SELECT rootpage FROM sqlite_master WHERE name = 'grade'")
        [(size,)] = other.execute("PRAGMA page_size")
    other.close()
    with file.open("r+b") as content:
        content.seek((page - 1) * size)
        content.write(json.dumps("x" * 99).encode())
    assert "is malformed" in olslab(course, "export", status=1)
