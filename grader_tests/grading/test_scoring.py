"""A test cell earns its points by running to the end without an error, and in no other way."""

import pytest
from courses import Notebook, editing_source, lost, olslab, results

ENDINGS = {
    "mae": "False",
    "mse": "0.37",
    "rmse": "100",
    "r2": "np.nan",
    "price_clock": "np.log(-1.0)",
    "held_out_r2": "assert 1 + 1 == 3, 'expected 12345'",
}


@pytest.fixture(scope="module")
def marks(shared_course):
    with editing_source(shared_course) as source:
        for name, ending in ENDINGS.items():
            source[f"test_{name}"]["source"] += (
                f"\n### BEGIN HIDDEN TESTS\n{ending}\n### END HIDDEN TESTS"
            )
        source["test_adjusted_r2"]["metadata"]["tags"] = ["skip-execution"]
    Notebook.solved().hand_in(shared_course, "solved")
    Notebook.blank().hand_in(shared_course, "blank")
    olslab(shared_course, "grade")
    return results(shared_course)


def test_a_last_value_or_a_warning_changes_nothing(marks):
    assert lost(marks["solved"]) == {"held_out_r2"}
    assert marks["blank"].total == 0


def test_a_bare_assert_in_a_hidden_test_is_not_quoted(marks):
    assert "12345" not in marks["solved"].by_exercise["held_out_r2"][0].verdict.message
