"""What an instructor stored with commit 4d914eb, which is format 1, opens whole.

`stored/format_1.zip` was made with that commit: three simulated students of lesson 3, each with a
manual mark and a comment, of whom one is archived. Its grades.csv is what that commit exported.
"""

import csv
import zipfile

import bench
import pytest
from courses import LESSON, WRITTEN, editing_source, olslab, results

STATUS = f"{LESSON}:status"


@pytest.fixture
def stored(course):
    with zipfile.ZipFile(bench.ROOT / "grader_tests/stored/format_1.zip") as archive:
        archive.extractall(course.root)
    return course


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return {row["student"]: row for row in csv.DictReader(opened)}


def test_every_mark_and_comment_is_kept_before_a_regrade_and_after(stored):
    before = rows_of(stored.root / "grades.csv")
    assert "2 students are kept, and are waiting for a regrade" in olslab(stored, "export")
    waiting = {STATUS: "marked (waiting for a regrade)"}
    assert rows_of(stored.root / "grades.csv") == {
        student: row if student == "archived" else row | waiting for student, row in before.items()
    }
    assert "Wrote 3 pages" in olslab(stored, "feedback")

    assert "2 submissions graded" in olslab(stored, "grade")
    olslab(stored, "export")
    assert rows_of(stored.root / "grades.csv") == before
    for student, result in results(stored).items():
        assert result.comments == {WRITTEN: f"A comment for {student}."}


def test_only_marks_that_cannot_be_regraded_go_into_a_sheet(stored):
    sheet = stored.root / "sheet.csv"
    sheet.write_text(
        "Student,ID,SIS Login ID,Section,Lesson 3 (1)\nA,1,archived,s,\nB,2,marked,s,\n"
    )
    assert "waiting for a regrade" in olslab(stored, "export", "--into", sheet)
    filled = sheet.with_name("sheet-filled.csv").read_text().splitlines()
    assert filled[1:] == ["A,1,archived,s,17.00", "B,2,marked,s,"]


@pytest.mark.parametrize(("cell", "points"), [("test_mae", 5), (WRITTEN, 1)])
def test_a_mark_is_not_shown_against_other_points(stored, cell, points):
    with editing_source(stored) as source:
        source[cell]["metadata"]["nbgrader"]["points"] = points
    assert [results(stored)[each].total for each in ("archived", "marked")] == [None, None]
