import bench
import pytest
from courses import LESSON, Notebook, editing_source, olslab

from olslab.course.build import build, stale_files
from olslab.errors import CourseError


def test_the_generated_files_are_current():
    assert "up to date" in olslab(bench.COURSE, "build", "--check")


def test_check_fails_on_a_stale_file(course):
    with editing_source(course) as source:
        source.cells[0]["source"] += " More."
    printed = olslab(course, "build", "--check", status=1)
    assert f"release/{LESSON}/{LESSON}.ipynb" in printed
    assert f"notebooks/{LESSON}.ipynb" in printed
    assert "04_gradient_descent" not in printed


@pytest.mark.parametrize("edition", ["release", "worked"])
def test_an_edited_or_missing_generated_file_is_stale(course, edition):
    file = getattr(course, edition)(LESSON)
    edited = Notebook(file)
    edited["setup"]["source"] += "\nx = 1"
    edited.save(file)
    assert stale_files(course, [LESSON]) == [file]
    file.unlink()
    assert stale_files(course, [LESSON]) == [file]


def replacing(cell, old, new):
    def edit(source):
        assert old in source[cell]["source"]
        source[cell]["source"] = source[cell]["source"].replace(old, new)

    return edit


FAULTS = {
    "cell mse: this id is used more than once": lambda s: s.insert(s.copy_of("mse"), after="mse"),
    "cell mse: this answer has no test": lambda source: source.pop("test_mse"),
    "cell mse: some of the solution is outside": replacing(
        "mse", "    ### BEGIN", "    errors = y_true - y_pred\n    ### BEGIN"
    ),
    "cell mae: some of the solution is outside": replacing("mae", " SOLUTION", ""),
    "cell rmse: its SOLUTION markers do not pair": replacing("rmse", "END SOLUTION", ""),
    "cell test_r2: its HIDDEN TESTS markers do not pair": replacing("test_r2", "BEGIN HID", "HID"),
    "it defines mse, which puts a solution outside": lambda source: source.insert(
        source.copy_of("mse", metadata={}, source="def mse(a, b): return 1"), after="setup"
    ),
    "cannot be marked": lambda source: source.cells[0]["metadata"].update(
        nbgrader={"task": True, "points": 2, "grade_id": "task"}
    ),
    "'Gone', that the lesson lacks": lambda source: source["mse"]["metadata"].update(
        olslab={"revisit": ["Gone"]}
    ),
    "cell test_mse: the solution fails its own tests": replacing("mse", "** 2", "** 4"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_lesson_is_refused_and_nothing_is_written(course, message):
    with editing_source(course) as source:
        FAULTS[message](source)
    with editing_source(course, "04_gradient_descent") as source:
        source.cells[0]["source"] += " More."
    generated = [*course.root.glob("release/*/*"), *course.root.glob("notebooks/*")]
    before = [file.read_bytes() for file in generated]
    with pytest.raises(CourseError, match=message):
        build(course, course.lessons())
    assert [file.read_bytes() for file in generated] == before
