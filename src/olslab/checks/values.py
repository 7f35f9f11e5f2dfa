"""Reading, comparing and describing the values that go into and come out of an answer."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def as_numbers(value: object) -> NDArray[np.float64] | None:
    """A float copy, or None if the value is not numeric."""
    if value is None or isinstance(value, str):
        return None
    try:
        # np.linalg.eig can give real numbers in a complex array.
        numbers = np.real_if_close(np.array(value), tol=1e-9)
        return None if np.iscomplexobj(numbers) else numbers.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def matches(value: object, expected: object, rtol: float = 1e-6, atol: float = 1e-9) -> bool:
    """Whether `value` has the shape of `expected` and, within tolerance, its numbers or text."""
    wanted = as_numbers(expected)
    if wanted is None:
        return _as_text(value) == _as_text(expected)
    got = as_numbers(value)
    if got is None or got.shape != wanted.shape:
        return False
    return bool(np.allclose(got, wanted, rtol=rtol, atol=atol, equal_nan=True))


def unchanged(before: object, after: object) -> bool:
    """Whether an argument still equals the copy that was taken before the call."""
    if isinstance(before, pd.DataFrame | pd.Series):
        return bool(before.equals(after))
    if isinstance(before, np.ndarray):
        return matches(after, before, rtol=0, atol=0)
    if isinstance(before, list | tuple) and isinstance(after, list | tuple):
        return len(before) == len(after) and all(map(unchanged, before, after))
    return before == after if isinstance(before, str | int) else True


def describe(value: Any) -> str:
    """A short form of a value for a message."""
    if isinstance(value, pd.DataFrame):
        if value.size <= 40:
            return f"the table\n{value.to_string()}"
        return f"a table of {len(value)} rows and {value.shape[1]} columns"
    if isinstance(value, pd.Series) and not isinstance(value.index, pd.RangeIndex):
        return f"a Series {value.head(8).to_dict()}"
    numbers = as_numbers(value)
    if numbers is None or isinstance(value, bool):
        text = repr(value)
        return text if len(text) <= 200 else text[:200] + "…"
    if numbers.size > 24:
        start = ", ".join(f"{number:.6g}" for number in numbers.flat[:4])
        return f"an array of shape {numbers.shape} that starts {start}, …"
    formatter: Any = {"float_kind": lambda number: f"{number + 0.0:.7g}"}
    return " ".join(np.array2string(numbers, separator=", ", formatter=formatter).split())


def describe_shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def _as_text(value: object) -> object:
    return np.array(value, dtype=object).astype(str).tolist()
