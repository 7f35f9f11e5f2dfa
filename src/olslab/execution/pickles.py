"""The pickles that a judge sends. Only a worker ever loads one."""

import io
import math
import pickle
from typing import Any

import cloudpickle
import numpy as np

# A plain pickle copies these, and `value is np.nan` would then be true only in a notebook.
_SHARED = [np.nan, math.nan, *(np.dtype(code) for code in np.typecodes["All"])]
_POSITIONS = {id(each): position for position, each in enumerate(_SHARED)}


class _Pickler(cloudpickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        return _POSITIONS.get(id(value))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, position: int) -> object:
        return _SHARED[position]


def packed(request: object) -> bytes:
    content = io.BytesIO()
    _Pickler(content).dump(request)
    return content.getvalue()


def unpacked(content: bytes) -> Any:
    return _Unpickler(io.BytesIO(content)).load()
