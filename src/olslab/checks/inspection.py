"""What can be told about a learner's function from its code and its tracebacks."""

import dis
import inspect
import traceback
from collections.abc import Iterator
from types import CodeType, FunctionType

import numpy as np
import pandas as pd

NOTEBOOK_MODULE = "__main__"


def class_names(kind: type) -> list[str]:
    """The full names of a class and of its ancestors."""
    return [f"{each.__module__}.{each.__name__}" for each in kind.__mro__]


def learner_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The frames of a traceback that are in the notebook, and not in a library or in olslab."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [pair for pair in frames if pair[0].f_globals.get("__name__") == NOTEBOOK_MODULE]
    return list(traceback.StackSummary.extract(own[-4:]))


def library_names(function: object, seen: frozenset[object] = frozenset()) -> set[str]:
    """Every outside name that a function uses, through its helpers and under any alias."""
    if not (isinstance(function, FunctionType) and function.__module__ == NOTEBOOK_MODULE):
        return {getattr(function, "__name__", "")}
    names: set[str] = set()
    for step in _instructions(function.__code__):
        if step.opname == "LOAD_GLOBAL":
            target = function.__globals__.get(step.argval)
            if callable(target) and not any(target is earlier for earlier in seen):
                names |= library_names(target, seen | {function})
        elif step.opname in {"LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"}:
            names.add(step.argval)
    return names


def global_for_parameter(function: object) -> tuple[str, str] | None:
    """A notebook array that the function reads, and a parameter that it never uses."""
    if not isinstance(function, FunctionType):
        return None
    steps = list(_instructions(function.__code__))
    arrays = [
        step.argval
        for step in steps
        if step.opname == "LOAD_GLOBAL"
        and isinstance(function.__globals__.get(step.argval), np.ndarray | pd.DataFrame | pd.Series)
    ]
    # From Python 3.13 one instruction can load two locals.
    used = {
        name
        for step in steps
        if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF"
        for name in (step.argval if isinstance(step.argval, tuple) else [step.argval])
    }
    unused = [name for name in inspect.signature(function).parameters if name not in used]
    return (arrays[0], unused[0]) if arrays and unused else None


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
