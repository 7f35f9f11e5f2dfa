"""Values as JSON, which is the only form in which a result reaches a check.

Decoding builds only numbers, text, containers, arrays and tables, so no comparison can run the
learner's code. Any other object stays where it is, and is referred to.
"""

import base64
import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

# Far above any right result. A larger value is referred to, like any other object.
MAX_ITEMS = 200_000

_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}
_RAW_DTYPE = re.compile(r"[<>|][biufcSUmM]\d{1,4}(\[\w+\])?")
_PANDAS_DTYPE = re.compile(r"(U?Int|Float)\d+|boolean|str|string|category")


def encode(value: Any, refer: Callable[[object], object]) -> Any:
    """`refer` gives the JSON that stands for an object which is not plain data."""

    def each(values: Any) -> list[Any]:
        return [encode(item, refer) for item in values]

    if value is None or type(value) in (bool, float, str):
        return value
    if value is pd.NA:
        return ["NA"]
    if isinstance(value, np.generic) and _RAW_DTYPE.fullmatch(value.dtype.str):
        return ["scalar", encode(np.array(value), refer)]
    if isinstance(value, int):
        return ["int", hex(value)]
    if isinstance(value, float | str):
        return float(value) if isinstance(value, float) else str.__str__(value)
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    for name, kind in _CONTAINERS.items():
        if isinstance(value, kind) and len(value) <= MAX_ITEMS:
            return [name, each(value)]
    if isinstance(value, dict) and len(value) <= MAX_ITEMS:
        return ["dict", each(value.items())]
    if isinstance(value, np.ndarray | pd.DataFrame | pd.Series | pd.Index):
        if value.size <= MAX_ITEMS:
            return _encode_bulk(value, each)
    elif (converted := _as_array(value)) is not None:
        return encode(converted[()], refer)
    return ["object", refer(value)]


def _encode_bulk(value: Any, each: Callable[[Any], list[Any]]) -> list[Any]:
    def column(values: Any) -> list[Any]:
        if isinstance(values.dtype, np.dtype):
            return each([values.to_numpy(), None])
        return each([values.to_numpy(dtype=object), str(values.dtype)])

    if isinstance(value, pd.DataFrame):
        columns = [column(values) for _, values in value.items()]
        return ["table", columns, *each([value.index, value.columns])]
    if isinstance(value, pd.Series):
        return ["series", column(value), *each([value.index, value.name])]
    if isinstance(value, pd.RangeIndex):
        return ["range", int(value.start), int(value.step), len(value), *each([value.name])]
    if isinstance(value, pd.Index):
        return ["index", column(value), *each([value.name])]
    array = np.array(value)
    if _RAW_DTYPE.fullmatch(array.dtype.str):
        return [
            "array",
            array.dtype.str,
            list(array.shape),
            base64.b64encode(array.tobytes()).decode(),
        ]
    return ["objects", list(array.shape), each(array.ravel().tolist())]


def _as_array(value: object) -> Any:
    """What NumPy makes of a range, a Fraction and the like, if that is numbers or text."""
    if hasattr(value, "fit") or (callable(value) and not hasattr(value, "__array__")):
        return None
    try:
        array = np.array(value)
        if array.size > MAX_ITEMS:
            return None
        if array.dtype != object:
            return array if _RAW_DTYPE.fullmatch(array.dtype.str) else None
        return array if array.ndim else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def decode(data: Any, resolve: Callable[[Any], object]) -> Any:
    """The inverse of `encode`. Malformed data raises an exception, and does nothing else."""

    def inner(item: Any) -> Any:
        return decode(item, resolve)

    def column(pair: Any) -> Any:
        values, dtype = map(inner, pair)
        values = _expect(values, np.ndarray)
        if dtype is not None and _PANDAS_DTYPE.fullmatch(dtype):
            return pd.array(values, dtype=dtype)
        return values

    def series(pair: Any, index: Any = None, name: Any = None) -> pd.Series:
        values = column(pair)
        # Naming the dtype stops pandas from inferring another.
        return pd.Series(values, index=index, name=name, dtype=values.dtype)

    match data:
        case None | bool() | float() | str():
            return data
        case ["NA"]:
            return pd.NA
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["scalar", array]:
            return _expect(inner(array), np.ndarray)[()]
        case [str(name), list(items)] if name in _CONTAINERS:
            return _CONTAINERS[name](map(inner, items))
        case ["dict", list(pairs)]:
            return dict(_expect(inner(pair), tuple) for pair in pairs)
        case ["array", str(dtype), list(shape), str(content)] if _RAW_DTYPE.fullmatch(dtype):
            return np.frombuffer(base64.b64decode(content), dtype).reshape(_small(shape)).copy()
        case ["objects", list(shape), list(items)]:
            return np.fromiter(map(inner, items), object, len(items)).reshape(_small(shape))
        case ["range", int(start), int(step), int(length), name] if length <= MAX_ITEMS:
            return pd.RangeIndex(start, start + step * length, step, name=inner(name))
        case ["index", pair, name]:
            values = column(pair)
            return pd.Index(values, dtype=values.dtype, name=inner(name), tupleize_cols=False)
        case ["series", pair, index, name]:
            return series(pair, _expect(inner(index), pd.Index), inner(name))
        case ["table", list(columns), index, names]:
            table = pd.DataFrame(dict(enumerate(map(series, columns))))
            rows = _expect(inner(index), pd.Index)
            table = table.set_axis(rows) if columns else pd.DataFrame(index=rows)
            table.columns = _expect(inner(names), pd.Index)
            return table
        case ["object", reference]:
            return resolve(reference)
    raise ValueError("This is not an encoded value.")


def _expect(value: Any, kind: type) -> Any:
    if not issubclass(type(value), kind):
        raise TypeError(f"A {kind.__name__} was expected.")
    return value


def _small(shape: list[int]) -> list[int]:
    """An empty array could claim any shape, and exhaust whatever loops over its rows."""
    if math.prod(max(_expect(length, int), 1) for length in shape) > MAX_ITEMS:
        raise ValueError("The array is too large.")
    return shape
