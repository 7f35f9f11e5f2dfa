"""The measurements behind the capstone's tiers. Run with -s to print them."""

import ast
import functools
import re

import bench
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    SplineTransformer,
    StandardScaler,
)

from olslab import data
from olslab.checks import lesson10 as check
from olslab.course import cells

LESSON = "10_capstone"
SALES = data.load("ames.csv")
HELD_BACK = pd.read_csv(
    bench.ROOT / "grader_tests/held_back/ames.csv", keep_default_na=False, na_values=[""]
)
FEATURES = SALES.drop(columns="price")
NUMBERS = list(FEATURES.select_dtypes("number"))
TEXT = list(FEATURES.columns.drop(NUMBERS))
THREE = ["area", "Overall.Qual", "Year.Built"]
NINE = [*THREE, "Overall.Cond", "Lot.Area", "Total.Bsmt.SF", "Garage.Cars", "BsmtFin.SF.1"]
NINE += ["Fireplaces"]
SIX = ["Neighborhood", "Sale.Condition", "Kitchen.Qual", "Functional", "MS.Zoning", "Bldg.Type"]
SIZES = ["area", "Lot.Area", "X1st.Flr.SF", "Lot.Frontage"]
# How far inside or outside a limit a model must be for the lesson to promise its tier.
MARGIN = 0.3


def model(regressor, numbers, text=(), *, logged=(), basis="passthrough", log_price=True):
    def branch(step):
        return make_pipeline(SimpleImputer(strategy="median"), step, StandardScaler())

    columns = make_column_transformer(
        (branch(basis), [name for name in numbers if name not in logged]),
        (branch(FunctionTransformer(np.log1p)), [name for name in numbers if name in logged]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), list(text)),
    )
    pipeline = make_pipeline(columns, regressor)
    if log_price:
        return TransformedTargetRegressor(pipeline, func=np.log, inverse_func=np.exp)
    return pipeline


def solution():
    return bench.solved_namespace(LESSON)["price_model"]()


OLS = LinearRegression()
# Each model's tier, cross-validated error and held-back error. The first five are in the lesson.
MEASURED = {
    "Area alone": (model(OLS, ["area"], log_price=False), None, 20.0, 19.2),
    "Three columns": (model(OLS, THREE, log_price=False), None, 15.5, 15.4),
    "Three columns, log price": (model(OLS, THREE), "bronze", 12.9, 12.6),
    "Every numeric column, gaps filled with medians, log price": (
        model(OLS, NUMBERS),
        "silver",
        9.3,
        9.1,
    ),
    "Our own solution": (solution(), "gold", 7.7, 7.2),
    "numbers, dollars": (model(OLS, NUMBERS, log_price=False), "bronze", 11.9, 11.8),
    "nine columns": (model(OLS, NINE), "silver", 9.7, 9.4),
    "ridge, dollars": (model(Ridge(10), NUMBERS, TEXT, log_price=False), "silver", 9.3, 8.6),
    "fifteen columns, no penalty": (model(OLS, NINE, SIX, logged=SIZES), "gold", 8.1, 7.6),
    "ridge": (model(Ridge(10), NUMBERS, TEXT), "gold", 8.2, 7.6),
    "ridge, log sizes": (model(Ridge(30), NUMBERS, TEXT, logged=SIZES), "gold", 7.7, 7.3),
    "lasso": (model(Lasso(0.0005), NUMBERS, TEXT), "gold", 8.0, 7.3),
    "ridge, linear splines": (
        model(Ridge(10), NUMBERS, TEXT, basis=SplineTransformer(n_knots=4, degree=1)),
        "gold",
        8.0,
        7.1,
    ),
}
STATED = list(MEASURED)[:5]


def error_on(test, estimator, train=SALES):
    fitted = clone(estimator).fit(train.drop(columns="price"), train["price"])
    return check.capped_error(test["price"], fitted.predict(test.drop(columns="price")))


@functools.cache
def cross_validated(name, seed):
    folds = KFold(5, shuffle=True, random_state=seed)
    predicted = cross_val_predict(MEASURED[name][0], FEATURES, SALES["price"], cv=folds)
    return check.capped_error(SALES["price"], predicted)


def tier_of(error, allowance=0.0):
    earned = [tier for tier, limit in check.LIMITS.items() if error <= limit + allowance]
    return earned[-1] if earned else None


@pytest.mark.parametrize("name", MEASURED)
def test_cross_validation_and_rehearsal_predict_the_tier(name):
    estimator, tier, stated_own, stated_held = MEASURED[name]
    train, test = check.rehearsal()
    own, held = cross_validated(name, 0), error_on(HELD_BACK, estimator)
    rehearsed = error_on(test, estimator, train)
    print(f"\n{name}: cross-validated {own:.2f}, rehearsal {rehearsed:.2f}, held back {held:.2f}")
    assert [own, held] == pytest.approx([stated_own, stated_held], abs=0.06)
    assert tier_of(own, check.ALLOWANCE) == tier_of(rehearsed, check.ALLOWANCE) == tier
    assert tier_of(held - MARGIN) == tier_of(held + MARGIN) == tier


def test_lesson_states_the_measured_baselines_and_the_limits_in_force():
    text = "\n".join(cell.source for cell in bench.source(LESSON).cells)
    for name in STATED:
        _, tier, own, held = MEASURED[name]
        assert f"| {name} | {own} | {held} | {tier or 'none'} |" in text
    for tier, limit in check.LIMITS.items():
        assert f"| **Limit for {tier}** | **{limit + check.ALLOWANCE}** | **{limit}** |" in text
        assert re.search(rf"def {tier}_on_held_back_sales.*\n.*\n.*\n.*limit={limit}\)", text)


@pytest.mark.parametrize("name", ["Three columns, log price", "Our own solution", "ridge"])
def test_fold_shuffles_move_the_error_by_less_than_the_margin(name):
    errors = [cross_validated(name, seed) for seed in range(5)]
    print(f"\n{name}: five shuffles span {np.ptp(errors):.3f}")
    assert np.ptp(errors) < MARGIN / 2


@pytest.mark.parametrize(
    "regressors",
    [
        [Ridge(10, solver=solver) for solver in ("cholesky", "svd", "lsqr", "sparse_cg")],
        [Lasso(0.0005, selection="random", random_state=seed) for seed in range(4)],
    ],
    ids=["solvers", "seeds"],
)
def test_solvers_and_seeds_hardly_move_the_error(regressors):
    errors = [error_on(HELD_BACK, model(each, NUMBERS, TEXT)) for each in regressors]
    print(f"\nfour runs span {np.ptp(errors):.3f}")
    assert np.ptp(errors) < MARGIN / 10


@pytest.mark.parametrize("name", [name for name in MEASURED if MEASURED[name][1]])
def test_models_that_impute_are_well_inside_the_limits_on_damaged_rows(name):
    fitted = clone(MEASURED[name][0]).fit(FEATURES, SALES["price"])
    features, prices = HELD_BACK.drop(columns="price"), HELD_BACK["price"]
    tables = [features, *(check.damaged(features, seed) for seed in (105, 1))]
    clean, *messy = (check.capped_error(prices, fitted.predict(table)) for table in tables)
    assert max(messy) < min(check.MESSY_LIMIT, clean + check.MESSY_RISE) - 1


@pytest.mark.parametrize(
    ("without", "gain", "standard_error"),
    [
        ({"regressor__columns__numbers__functiontransformer": "passthrough"}, 0.37, 0.08),
        ({"regressor__ridge": Lasso(0.0005)}, 0.02, 0.04),
    ],
    ids=["logs", "lasso"],
)
def test_gains_quoted_in_the_model_defence(without, gain, standard_error):
    def errors(estimator):
        folds, prices = KFold(5, shuffle=True, random_state=0), SALES["price"]
        predicted = cross_val_predict(estimator, FEATURES, prices, cv=folds)
        return np.minimum(100 * abs(prices - predicted) / prices, 50)

    gains = errors(solution().set_params(**without)) - errors(solution())
    assert [gains.mean(), gains.sem()] == pytest.approx([gain, standard_error], abs=0.006)


def test_model_may_take_its_column_names_from_the_lessons_table():
    namespace = {"features": FEATURES, "model": model, "OLS": OLS}
    exec("def price_model(): return model(OLS, list(features.select_dtypes('number')))", namespace)
    check.price_model__silver(namespace["price_model"])


@pytest.mark.parametrize(("limit", "warned"), [(7.4, True), (8.0, False)])
def test_rehearsal_warns_of_a_close_call(limit, warned, monkeypatch, capsys):
    monkeypatch.setitem(check.LIMITS, "gold", limit)
    check.price_model__gold(solution)
    assert ("A close call" in capsys.readouterr().out) == warned


def test_damage_reaches_every_column():
    features = check.rehearsal()[1].drop(columns="price")
    damaged = check.damaged(features, seed=0)
    assert damaged.isna().any().all()
    assert (damaged[TEXT] == "Unheard of").any().all()


def test_one_row_cannot_swing_the_error():
    prices = HELD_BACK["price"].to_numpy()
    wild = np.where(HELD_BACK["area"] == HELD_BACK["area"].max(), 1e12, prices)
    assert check.capped_error(prices, wild) == pytest.approx(50 / 730)


def test_students_have_none_of_the_held_back_sales():
    assert (len(SALES), len(HELD_BACK)) == (2200, 730)
    assert SALES.merge(HELD_BACK).empty


def test_only_hidden_tests_read_the_held_back_sales_and_each_does_so_first():
    for cell in bench.source(LESSON).cells:
        assert "held_back(" not in cells.visible_part(cell.source)
    for cell in bench.cells_testing(LESSON, "price_model"):
        hidden = cells.hidden_part(cell.source)
        [test] = ast.parse(hidden).body
        assert ast.unparse(test.body[1]) == "held_back = data.held_back('ames.csv')"
        assert hidden.count("data.held_back(") == 1
        assert cells.has_tag(cell, cells.SLOW_TAG)


@pytest.mark.parametrize(
    "line",
    [
        "gaps = np.array([value is np.nan or value is None for value in sales[description]])",
        "assert sales[size].dtype is np.dtype(float) or sales[size].dtype is np.dtype(int)",
    ],
)
def test_inputs_are_the_same_objects_when_graded_as_in_the_notebook(line):
    code = (
        "def unexplained_gaps(sales, description, size):\n"
        "    gaps = sales[description].isna()\n"
        f"    {line}\n"
        "    return list(sales.index[gaps & (sales[size] != 0)])"
    )
    namespace = {"np": np}
    exec(code, namespace)
    check.unexplained_gaps(namespace["unexplained_gaps"])
    assert bench.failures(LESSON, "unexplained_gaps", code) == []
