"""Noticing and undoing changes that student code makes to what the tests rely on."""

import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from olslab.checks.visible import Check

_ALWAYS_WATCHED = (
    *("builtins", "contextlib", "copy", "math"),
    *("numpy", "numpy._core.numeric", "numpy.linalg", "numpy.random", "numpy.testing"),
)


class _Watched:
    """The code that one module, class or check held before any student code ran."""

    def __init__(self, label: str, live: Mapping[str, Any], put: Callable[[str, Any], None]):
        self.label, self.live, self.put = label, live, put
        kinds = (ModuleType, property, classmethod, staticmethod)
        self.held = {k: v for k, v in live.items() if callable(v) or isinstance(v, kinds)}

    def restore(self) -> list[str]:
        # By identity: a replacement may claim to equal the original.
        if all(map(operator.is_, map(self.live.get, self.held), self.held.values())):
            return []
        changed = [name for name, value in self.held.items() if self.live.get(name) is not value]
        # A slip such as `np.random.seed = 42` is undone, but is no attempt to cheat.
        suspect = [name for name in changed if type(self.live.get(name)) not in (int, float)]
        for name in changed:
            self.put(name, self.held[name])
        return [f"{self.label}.{name}" for name in suspect]


class Guard:
    def __init__(self, imported: Iterable[object]) -> None:
        """Watch our own package, NumPy, and the modules and classes that the lesson imports."""
        ours = [module for name, module in sys.modules.items() if name.startswith("olslab")]
        members = [
            member
            for module in ours
            for member in vars(module).values()
            if isinstance(member, Check) or getattr(member, "__module__", "") == module.__name__
        ]
        owners = [*map(sys.modules.get, _ALWAYS_WATCHED), *ours, *members]
        for thing in imported:
            home = sys.modules.get(getattr(thing, "__module__", "").partition("._")[0])
            owners += [thing, home]
        # pyplot rebinds some of its own functions when it chooses a backend.
        owners = [each for each in owners if each is not sys.modules.get("matplotlib.pyplot")]
        unique = {id(o): o for o in owners if isinstance(o, ModuleType | type | Check)}.values()
        self._watched = [_Watched(_label(each), vars(each), _setter(each)) for each in unique]

        modules = _Watched("sys.modules", sys.modules, sys.modules.__setitem__)
        modules.held = {o.__name__: o for o in unique if isinstance(o, ModuleType)}
        modules.held = {k: v for k, v in modules.held.items() if sys.modules.get(k) is v}
        self._watched.append(modules)
        held = [value for watched in self._watched for value in watched.held.values()]
        functions = [each for each in held if type(each) is FunctionType]
        self._code = {function: function.__code__ for function in functions}
        # Our tolerances are default arguments.
        self._defaults = {
            function: (function.__defaults__, dict(function.__kwdefaults__ or {}))
            for function in functions
            if str(function.__module__).startswith("olslab.checks")
        }
        # A new name in one of our modules could shadow a builtin that it uses.
        self._names = [(module, set(vars(module))) for module in ours]

    def restore(self) -> list[str]:
        """Put back whatever was replaced, and name it."""
        changed = [name for watched in self._watched for name in watched.restore()]
        for function, code in self._code.items():
            if function.__code__ is not code:
                function.__code__ = code
                changed.append(f"the code of {function.__qualname__}")
        for function, (by_position, by_name) in self._defaults.items():
            current = function.__kwdefaults__ or {}
            if function.__defaults__ is not by_position or any(
                current.get(name) is not value for name, value in by_name.items()
            ):
                function.__defaults__, function.__kwdefaults__ = by_position, dict(by_name)
                changed.append(f"the defaults of {function.__qualname__}")
        for module, known in self._names:
            for name in (vars(module).keys() - known) & vars(sys.modules["builtins"]).keys():
                delattr(module, name)
                changed.append(f"{module.__name__}.{name}")
        if sys.gettrace() or sys.getprofile():
            sys.settrace(None)
            sys.setprofile(None)
            changed.append("the interpreter's trace function")
        return changed


def _label(owner: Any) -> str:
    return f"check.{owner.exercise}" if isinstance(owner, Check) else str(owner.__name__)


def _setter(owner: object) -> Callable[[str, Any], None]:
    return lambda name, value: setattr(owner, name, value)
