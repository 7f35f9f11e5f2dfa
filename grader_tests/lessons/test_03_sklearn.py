"""Lesson 3's own cells and solutions give the independently computed Boston figures."""

import contextlib
import io
import runpy
import shutil

import bench
import pytest

from olslab.course import cells
from olslab.course.cells import Role

# MAE, MSE and R² on the test rows, for test_size=0.2 and random_state=5.
BOSTON = {"rooms only": (3.470, 23.970, 0.694), "all 13": (3.213, 20.869, 0.733)}


@pytest.fixture(scope="module")
def lesson():
    """Every name that the lesson defines, leaving out the cells that only draw."""
    namespace = {"__name__": "__main__"}
    for cell in cells.with_role(bench.source("03_sklearn"), Role.SETUP, Role.ANSWER, Role.TEACHING):
        if cell.cell_type == "code" and "plt.show()" not in cell.source:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(cell.source, namespace)
    return namespace


def columns_of(lesson, model):
    boston = lesson["boston_original"]
    return boston[lesson["candidates"][model]], boston["MEDV"]


@pytest.mark.parametrize("model", BOSTON)
def test_table_shows_the_boston_figures(lesson, model):
    shown = [lesson["report"][model][f"test {metric}"] for metric in ("MAE", "MSE", "R²")]
    assert shown == pytest.approx(BOSTON[model], abs=5e-4)


@pytest.mark.parametrize("model", BOSTON)
def test_solutions_give_the_boston_figures(lesson, model):
    mae, mse, r2 = BOSTON[model]
    pair = lesson["test"]["MEDV"].to_numpy(), lesson["predictions"][model]
    computed = [lesson[metric](*pair) for metric in ("mae", "mse", "rmse", "r2")]
    assert computed == pytest.approx([mae, mse, mse**0.5, r2], abs=5e-4)
    assert lesson["held_out_r2"](*columns_of(lesson, model), 5) == pytest.approx(r2, abs=5e-4)


@pytest.mark.parametrize(("model", "swapped"), [("rooms only", 0.437), ("all 13", 0.724)])
def test_faulty_function_gives_the_swapped_scores(lesson, model, swapped):
    score = lesson["faulty_held_out_r2"](*columns_of(lesson, model), 5)
    assert score == pytest.approx(swapped, abs=5e-4)


def test_seed_5_is_lucky(lesson):
    scores = lesson["scores"]
    assert len(scores) == 200
    assert list(scores.median()) == pytest.approx([0.49, 0.72], abs=5e-3)
    assert (lesson["beaten"], lesson["wins"]) == (198, 200)


def test_noise_raises_adjusted_r2_about_one_time_in_three(lesson):
    # In theory 0.318, the chance that |t| > 1. The margin is three standard errors.
    assert lesson["adjusted_rose"] == pytest.approx(0.318, abs=0.045)
    assert lesson["r2_rose"] == 1


def test_enough_noise_makes_the_test_score_negative(lesson):
    last = lesson["padded"].iloc[-1]
    assert last["test"] < 0 < last["adjusted"] < last["training"]


def test_generator_reproduces_the_shipped_clock_file(tmp_path):
    # The script writes beside itself, so a copy of it is run.
    script = shutil.copy(bench.ROOT / "data" / "simulate_clock_auction.py", tmp_path)
    runpy.run_path(script, run_name="__main__")
    name = "clock_auction_simulated.tsv"
    assert (tmp_path / name).read_bytes() == (bench.ROOT / "data" / name).read_bytes()
