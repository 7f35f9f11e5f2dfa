"""What crosses from a student's code to a check."""

import json
import random
from collections import deque

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin

from olslab.checks import plain
from olslab.checks.link import Handle, handle_on

TABLE = pd.DataFrame(
    {
        "whole": [1, 2],
        "gap": [1.5, np.nan],
        "text": ["a", None],
        "mixed": np.array([1, "b"], dtype=object),
        "nullable": pd.array([1, None], dtype="Int64"),
        "kind": pd.Categorical(["x", "y"]),
        "day": pd.to_datetime(["2027-01-01", "2027-01-02"]),
    },
    index=pd.Index([7, 2], name="lot"),
)
VALUES = [
    [None, True, -(10**30), 1.5, 2j, "text", (1, [2]), {1: {"a"}}],
    np.float32(2),
    np.arange(6).reshape(2, 3).T,
    np.empty((0, 2)),
    np.array(["oak", "ash"]),
    np.array([[1], [1, 2]], dtype=object),
    TABLE,
    TABLE[[]],
    TABLE[:0].drop(columns="kind"),
    TABLE[["gap", "gap"]],
    TABLE["text"],
    pd.Series([1.0, 2.0]),
]


def crossed(value):
    return handle_on(lambda: value)()


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_plain_data_arrives_as_it_left(value):
    arrived = plain.decode(json.loads(json.dumps(plain.encode(value, None))), None)
    assert type(arrived) is type(value)
    assert repr(arrived) == repr(value)
    assert not hasattr(value, "equals") or arrived.equals(value)


@pytest.mark.parametrize("value", [range(1, 3), np.poly1d([1, 2]), deque([1, 2])], ids=type)
def test_what_numpy_reads_as_numbers_arrives_as_an_array(value):
    assert crossed(value).tolist() == [1, 2]


def test_a_model_stays_behind_but_can_be_used():
    class Doubler(TransformerMixin, BaseEstimator):
        def transform(self, x):
            return 2 * x

    model = crossed(Doubler())
    assert (type(model), isinstance(model, BaseEstimator)) == (Handle, True)
    assert model.transform(np.ones(2)).tolist() == [2, 2]
    assert not hasattr(model, "coef_")


def test_an_object_cannot_pass_for_a_table_or_do_the_comparing():
    names = {"__module__": pd.DataFrame.__module__, "equals": lambda *arguments: True}
    impostor = crossed(type("DataFrame", (), names)())
    assert not isinstance(impostor, pd.DataFrame)
    assert not hasattr(impostor, "equals")


@pytest.mark.parametrize("seed", range(5))
def test_damaged_data_gives_an_exception_or_a_value_of_bounded_size(seed):
    rng = random.Random(seed)
    junk = [10**12, -1, [10**9, 0], "|O8", "<U9999", "object", [], None, ["object", 1], "table"]
    for _ in range(200):
        data = part = plain.encode([rng.choice(VALUES)], None)
        while isinstance(part[index := rng.randrange(len(part))], list) and part[index]:
            part = part[index]
        part[index] = rng.choice(junk)
        try:
            decoded = plain.decode(data, lambda reference: None)
        except (ValueError, TypeError, OverflowError):
            continue
        assert len(repr(decoded)) < 10_000
