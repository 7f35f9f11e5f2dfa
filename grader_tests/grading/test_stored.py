"""What an instructor stored with commit 4d914eb, which is format 1, opens whole.

`stored/format_1.zip` was made with that commit: three simulated students of lesson 3, each with a
manual mark and a comment, of whom one is archived. Its grades.csv is what that commit exported.
"""

import zipfile

import bench
import pytest
from courses import LESSON, WRITTEN, Notebook, editing_source, exported, olslab, results, rows_of

from olslab.course.workspace import refresh

WAITING = {"status": "marked (waiting for a regrade)"}


@pytest.fixture
def stored(course):
    with zipfile.ZipFile(bench.ROOT / "grader_tests/stored/format_1.zip") as archive:
        archive.extractall(course.root)
    return course


def test_every_mark_and_comment_is_kept_before_a_regrade_and_after(stored):
    before = rows_of((stored.root / "grades.csv").read_bytes())
    gradebook = (stored.root / "gradebook.db").read_bytes()
    assert exported(stored) == {student: row | WAITING for student, row in before.items()}
    printed = olslab(stored, "feedback")
    assert "Wrote 3 pages" in printed
    assert "since olslab was upgraded" in printed
    assert (stored.root / "gradebook.db").read_bytes() == gradebook

    assert "2 submissions graded" in olslab(stored, "grade")
    assert exported(stored) == before | {"archived": before["archived"] | WAITING}
    for student, result in results(stored).items():
        assert result.comments == {WRITTEN: f"A comment for {student}."}


def test_only_marks_that_cannot_be_regraded_go_into_a_sheet(stored):
    sheet = stored.root / "sheet.csv"
    sheet.write_text(
        "Student,ID,SIS Login ID,Section,Lesson 3 (1)\nA,1,archived,s,\nB,2,marked,s,\n"
    )
    assert "marked is left as it was: Waiting" in olslab(stored, "export", "--into", sheet)
    filled = sheet.with_name("sheet-filled.csv").read_text().splitlines()
    assert filled[1:] == ["A,1,archived,s,17.00"]


@pytest.mark.parametrize(("cell", "points"), [("test_mae", 5), (WRITTEN, 1)])
def test_an_archived_mark_stays_out_of_the_points_that_it_was_given_for(stored, cell, points):
    with editing_source(stored) as source:
        source[cell]["metadata"]["nbgrader"]["points"] = points
    olslab(stored, "grade")
    archived, marked = (results(stored)[each] for each in ("archived", "marked"))
    assert (archived.total, archived.out_of) == (17, 17)
    assert marked.total <= marked.out_of != 17


def test_a_students_notebook_keeps_its_answers_when_refreshed(stored):
    file = stored.submitted("marked", LESSON) / f"{LESSON}.ipynb"
    answers = [*bench.solutions(LESSON), WRITTEN]
    before = [Notebook(file)[name]["source"] for name in answers]
    refresh(file)
    assert [Notebook(file)[name]["source"] for name in answers] == before
