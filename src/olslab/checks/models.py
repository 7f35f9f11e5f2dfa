"""Inspecting and fitting a scikit-learn model that an answer has returned."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline

from olslab.checks.link import Crash, reads_in_place

_SEARCHES = (GridSearchCV, RandomizedSearchCV)
_WRAPPERS = (Pipeline, TransformedTargetRegressor, *_SEARCHES)


def once(
    memory: list[Any], key: object, table: pd.DataFrame | None, work: Callable[[], Any]
) -> Any:
    """The value of `work`, or its crash, as first found for this key and an equal table."""
    for known_key, known_table, outcome in memory:  # noqa: B007
        if known_key == key and _same(known_table, table):
            break
    else:
        try:
            outcome = work()
        except Crash as crash:
            outcome = crash
        memory.append((key, table, outcome))
    if isinstance(outcome, Crash):
        raise outcome
    return outcome


def _same(first: pd.DataFrame | None, second: pd.DataFrame | None) -> bool:
    return first is second or (first is not None and bool(first.equals(second)))


@reads_in_place
def first_fault(model: Any) -> str | None:
    """Why `model` is not an unfitted, linear regressor."""
    parts = [model, *model.get_params(deep=True).values()]
    copies = [(part, clone(part)) for part in parts if isinstance(part, BaseEstimator)]
    for part, fresh in copies:
        # A learner's class may set `medians_ = None` in __init__, and then a fresh copy has it too.
        gained = vars(part).keys() - vars(fresh).keys()
        if any(name.endswith("_") and not name.startswith("_") for name in gained):
            return "already-fitted"
        if hasattr(part, "predict") and not (type(part) in _WRAPPERS or _is_linear(part)):
            return "not-linear"
    return None if hasattr(model, "predict") else "no-regressor"


@reads_in_place
def fitted_copy(model: Any, features: pd.DataFrame, target: pd.Series) -> Any:
    return clone(model).fit(features, target)


@reads_in_place
def ends_in_linear_model(fitted: Any) -> bool:
    if isinstance(fitted, Pipeline):
        return ends_in_linear_model(fitted[-1])
    if isinstance(fitted, TransformedTargetRegressor):
        return ends_in_linear_model(fitted.regressor_)
    if isinstance(fitted, _SEARCHES):
        return ends_in_linear_model(fitted.best_estimator_)
    return _is_linear(fitted)


def _is_linear(model: object) -> bool:
    """Whether it is from sklearn.linear_model, or a subclass that keeps its parent's `predict`."""
    for kind in type(model).__mro__:
        if kind.__module__.startswith("sklearn.") or "predict" in vars(kind):
            return kind.__module__.startswith("sklearn.linear_model.")
    return False
