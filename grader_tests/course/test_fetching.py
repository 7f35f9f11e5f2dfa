"""With nbgrader's exchange a student has one copy of a lesson, and it is the one that is sent."""

import zipfile

import pytest
from courses import LESSON, WRONG_MSE, Notebook, olslab, run

SOLVED = Notebook.solved().to_bytes()


@pytest.fixture
def home(course, tmp_path):
    """A handout, unzipped, from a course that has released the lesson."""
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path)!r}\n")
    run("nbgrader", course, "release_assignment", LESSON)
    olslab(course, "handout", LESSON)
    zipfile.ZipFile(course.root / "olslab-handout.zip").extractall(tmp_path / "home")
    return tmp_path / "home/olslab"


def copies(home):
    return sorted(home.glob(f"work/**/{LESSON}.ipynb"))


@pytest.mark.parametrize("folder", [".", "work"])
def test_welcome_links_to_what_fetch_makes_wherever_that_is_run(home, folder):
    olslab(home, "start", "--no-lab")
    run("nbgrader", home / folder, "fetch_assignment", LESSON)
    olslab(home, "start", "--no-lab")
    assert copies(home) == [home / "work" / LESSON / f"{LESSON}.ipynb"]
    assert f"]({LESSON}/{LESSON}.ipynb)\n" in (home / "work/Welcome.md").read_text("utf-8")


@pytest.mark.parametrize("has_fetched", [False, True])
def test_work_from_before_the_exchange_moves_to_where_submit_looks(home, has_fetched):
    Notebook.solved().save(home / f"work/{LESSON}.ipynb")
    if has_fetched:
        run("nbgrader", home, "fetch_assignment", LESSON)
    olslab(home, "start", "--no-lab")
    assert [(file.parent.name, file.read_bytes()) for file in copies(home)] == [(LESSON, SOLVED)]


def test_work_in_both_copies_is_for_the_student_to_settle(home):
    Notebook.solved().save(home / f"work/{LESSON}.ipynb")
    Notebook.solved(mse=WRONG_MSE).save(home / f"work/{LESSON}/{LESSON}.ipynb")
    assert "Submit sends only the second" in olslab(home, "start", "--no-lab", status=1)
    assert len({file.read_bytes() for file in copies(home)}) == 2
