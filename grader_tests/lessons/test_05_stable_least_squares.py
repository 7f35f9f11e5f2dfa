"""What lesson 5 says about accuracy, with margins for other BLAS builds."""

import bench
import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from olslab import data

LESSON = "05_stable_least_squares"


@pytest.fixture(scope="module")
def lesson():
    """The lesson's variables once its set-up, teaching and answer cells have run."""
    namespace = {"__name__": "__main__"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", lambda: plt.close("all"))
        with plt.rc_context():
            for cell in bench.source(LESSON).cells:
                is_test = cell.metadata.get("nbgrader", {}).get("grade")
                is_live = "interactive" in cell.metadata.get("tags", [])
                if cell.cell_type == "code" and not (is_test or is_live):
                    exec(cell.source, namespace)
    return namespace


def test_table_of_digits_shows_what_the_prose_says(lesson):
    digits = lesson["digits"]
    qr, normal = digits.loc["QR"], digits.loc["normal equations"]
    assert qr.min() > 6.3
    assert digits["Norris"].min() > 10.5
    assert normal["Pontius"] > 9
    assert (qr - normal)[["Wampler1", "Longley"]].min() > 1.5
    assert (digits.loc["inverse of XᵀX"] - normal).max() < 2
    assert digits["Filip"].drop(["QR", "LinearRegression(tol=0)"]).max() < 0.5
    assert digits.loc["LinearRegression()", ["Pontius", "Wampler1", "Filip"]].max() < 1
    assert digits.loc["LinearRegression()", "Longley"] > 12
    assert digits.loc["LinearRegression(tol=0)"].min() > 4


def test_scikit_learn_cuts_off_as_the_prose_says(lesson):
    def rank(features, y):
        return LinearRegression().fit(features, y).rank_

    assert LinearRegression().tol == 1e-6
    assert [model.rank_ for model in lesson["models"].values()] == [1, 2]
    load_powers = lesson["load_powers"]
    assert rank(load_powers / load_powers.std(axis=0), lesson["deflection"]) == 2
    x, y, _ = data.nist("Filip")
    powers = x[:, None] ** np.arange(1, 11)
    assert rank(powers, y) == 4
    assert rank(powers / powers.std(axis=0), y) < 10
    assert rank((x - x.mean())[:, None] ** np.arange(1, 11), y) == 10


@pytest.mark.parametrize(
    "powers",
    [lambda x: np.vander(x, 11, increasing=True), lambda x: x[:, None] ** np.arange(11)],
    ids=["multiplied", "raised"],
)
def test_qr_fit_typically_gets_seven_digits_on_filip(lesson, powers):
    x, y, certified = data.nist("Filip")
    rng = np.random.default_rng(0)
    orders = [rng.permutation(len(y)) for _ in range(51)]
    fits = [lesson["qr_fit"](powers(x)[order], y[order]) for order in orders]
    digits = [lesson["correct_digits"](beta, certified) for beta in fits]
    assert np.median(digits) > 7
    assert min(digits) > 6
