"""Putting model solutions in place of a student's earlier answers. This runs in a worker."""

from collections.abc import Mapping
from types import FunctionType
from typing import Any

from olslab.execution.shell import Shell

# The solutions' own namespace, which nothing that the notebook binds can disturb.
_namespace: dict[str, Any] = {"__name__": "solutions"}


def prepare(setup: str) -> None:
    exec(Shell.instance().transform_cell(setup), _namespace)


def substitute(solutions: Mapping[str, str]) -> None:
    notebook = Shell.instance().user_ns
    for exercise, code in solutions.items():
        if exercise not in _namespace:
            exec(compile(code, "<solution>", "exec"), _namespace)
        own, notebook[exercise] = notebook.get(exercise), _namespace[exercise]
        # Whatever holds the student's function already, such as a default argument, changes too.
        is_own = isinstance(own, FunctionType) and own.__globals__ is notebook
        if is_own and own.__name__ in (exercise, "<lambda>") and not own.__closure__:
            own.__code__ = _forward.__code__
            own.__defaults__, own.__kwdefaults__ = None, {"_solution": _namespace[exercise]}


def _forward(*arguments: Any, _solution: Any, **options: Any) -> Any:
    return _solution(*arguments, **options)
