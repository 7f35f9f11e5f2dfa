"""What each edition of a lesson must and must not hold."""

import bench
import pytest
from leaks import leaks

from olslab.course import cells
from olslab.course.cells import Role

LESSONS = bench.COURSE.lessons()


def test_the_search_for_leaks_finds_them_in_the_source():
    found = leaks({"a.ipynb": bench.COURSE.source("03_sklearn").read_bytes()})
    assert {"the solution of r2", "the hidden test_r2"} <= set(found)


def test_the_release_holds_no_secret():
    files = [file for file in (bench.ROOT / "release").rglob("*") if file.is_file()]
    assert files and sorted(files) == list(map(bench.COURSE.release, LESSONS))
    assert leaks({file.name: file.read_bytes() for file in files}) == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_lesson_has_its_exercises_hints_and_written_answer(lesson):
    source = bench.source(lesson)
    assert len(cells.with_role(source, Role.ANSWER)) >= 6
    assert cells.with_role(source, Role.WRITTEN)
    for before, cell in zip(source.cells, source.cells[1:], strict=False):
        if cells.role(cell) is Role.ANSWER:
            assert before.source.count("<summary>Hint") >= 2, cell.id
        if cells.role(cell) is Role.TEST:
            assert cells.hidden_part(cell.source), cell.id


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_worked_edition_reads_without_a_kernel(lesson):
    worked = bench.COURSE.worked(lesson)
    outputs = [out for cell in cells.read_notebook(worked).cells for out in cell.get("outputs", [])]
    kinds = {kind for output in outputs for kind in output.get("data", {})}
    assert {"image/png"} <= kinds <= {"image/png", "text/plain", "text/html", "text/markdown"}
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    text = worked.read_text(encoding="utf-8")
    assert ".hidden(" not in text
    assert str(bench.ROOT) not in text
