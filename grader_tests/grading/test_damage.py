"""Harmless damage, alone or mixed, leaves the marks as they were."""

import random

import damage
import nbformat
import pytest
from courses import LESSON, WRITTEN, WRONG_MSE, Notebook, lost, olslab, results

KINDS = damage.MILD + damage.STRIPPING
SEEDS = range(30)


def mixed_answers():
    blank = Notebook.blank()["price_clock"]["source"]
    return Notebook.solved(mse=WRONG_MSE, price_clock=blank)


@pytest.fixture(scope="module")
def marks(shared_course):
    mixed_answers().hand_in(shared_course, "clean")
    for kind in KINDS:
        notebook = mixed_answers()
        kind(notebook, random.Random(0))
        notebook.hand_in(shared_course, kind.__name__)
    for seed in SEEDS:
        rng, notebook = random.Random(seed), mixed_answers()
        for kind in rng.sample(damage.MILD, 6) + rng.sample(damage.STRIPPING, seed % 2):
            kind(notebook, rng)
        notebook.hand_in(shared_course, f"mix{seed}")
    olslab(shared_course, "grade")
    return results(shared_course)


@pytest.mark.parametrize("student", [kind.__name__ for kind in KINDS] + [f"mix{n}" for n in SEEDS])
def test_marks_are_unchanged(shared_course, marks, student):
    assert lost(marks[student]) == {"mse", "price_clock"}
    assert marks[student].by_exercise[WRITTEN][0].score is None
    nbformat.validate(nbformat.read(shared_course.autograded(student, LESSON), as_version=4))


def test_a_clean_notebook_needs_no_repair(marks):
    assert (marks["clean"].repairs, marks["clean"].flags) == ([], [])


@pytest.mark.parametrize(
    ("student", "report"),
    [
        ("copy_an_answer", "2 copies"),
        ("copy_a_test", "was copied"),
        ("delete_a_test", "was missing"),
        ("move_a_test_above_its_answer", "was moved"),
        ("empty_a_test", "was edited"),
        ("delete_the_setup_cell", "setup: the cell was missing"),
        ("strip_metadata_and_ids", "without its grading metadata"),
    ],
)
def test_repairs_are_reported(marks, student, report):
    assert report in " ".join(marks[student].repairs)
