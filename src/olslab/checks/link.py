"""How a check reaches the learner's code: within a notebook, or from the judge's process.

Both ways carry the same JSON, so a check that ticks in a notebook also ticks when graded.
"""

import functools
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from olslab.checks import inspection, plain
from olslab.checks.host import PRINTED_CHARACTERS, Host, Reference

Action = Callable[..., Any]
Reader = TypeVar("Reader", bound=Action)

# A handle may pass for one of these libraries' classes, but never for an array or a table.
_LIBRARIES = ("matplotlib.", "scipy.sparse.", "sklearn.", "statsmodels.")
# A check that mistook a handle for a table would let the learner's code do the comparing.
_COMPARISONS = ("equals", "eq", "all", "any")


class Crash(Exception):
    """An exception in the learner's code, known only by its description."""

    def __init__(self, classes: Sequence[str], text: str, frames: Sequence[Sequence[str]]) -> None:
        self.classes, self.text = [str(name) for name in classes], str(text)
        self.name = self.classes[0].rpartition(".")[2][:80]
        self.frames = [(str(function), str(place)[:300]) for function, place in frames[-4:]]
        super().__init__(f"{self.name}: {self.text[:500]}")

    def is_a(self, *kinds: type[BaseException]) -> bool:
        return any(inspection.class_names(kind)[0] in self.classes for kind in kinds)


class Link:
    """Subclasses say how a request travels."""

    def __init__(self) -> None:
        # The start of what the learner's code has printed since a check last cleared this.
        self.printed = ""
        # Slow results that checks share for as long as no cell is run.
        self.remembered: list[Any] = []
        # What a person should look at.
        self.flags: list[str] = []
        # Outside names that the judge has read in the answer's source for itself.
        self.names_in_source: Callable[[], set[str]] = set
        self._handles: dict[int, Handle] = {}

    def ask(self, action: Action, /, *arguments: Any, **options: Any) -> Any:
        """Call `action` beside the learner's code. It must never be given an expected value."""
        by_name = {name: _as_sent(value) for name, value in options.items()}
        reply = self._send(action, [_as_sent(each) for each in arguments], by_name)
        self.printed = (self.printed + str(reply.get("printed", "")))[:PRINTED_CHARACTERS]
        if "crash" in reply:
            raise Crash(*reply["crash"])
        return plain.decode(reply["value"], self.handle)

    def handle(self, reference: Any) -> "Handle":
        number, classes = reference
        if number not in self._handles:
            self._handles[number] = Handle(self, int(number), [str(name) for name in classes])
        return self._handles[number]

    def _send(
        self, action: Action, arguments: Sequence[Any], options: Mapping[str, Any]
    ) -> dict[str, Any]:
        raise NotImplementedError


class _WithinNotebook(Link):
    def __init__(self) -> None:
        super().__init__()
        self.host = Host()

    def _send(
        self, action: Action, arguments: Sequence[Any], options: Mapping[str, Any]
    ) -> dict[str, Any]:
        return self.host.perform(action, arguments, options)


class Handle:
    """One of the learner's objects, such as a function, a model or an Axes.

    Its attributes, items and calls give plain data or further handles. It equals only itself.
    """

    def __init__(self, link: Link, number: int, classes: list[str]) -> None:
        self._link, self._number, self._classes = link, number, classes

    def __getattr__(self, name: str) -> Any:
        # NumPy would take `__array_interface__` for an address in this process.
        if name.startswith("_") or name in _COMPARISONS:
            raise AttributeError(name)
        try:
            return self._link.ask(getattr, self, name)
        except Crash as crash:
            if crash.is_a(AttributeError):
                raise AttributeError(crash.text) from None
            raise

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._link.ask(operator.call, self, *arguments, **options)

    def __getitem__(self, key: Any) -> Any:
        return self._link.ask(operator.getitem, self, key)

    def __iter__(self) -> Iterator[Any]:
        items = self._link.ask(list, self)
        return iter(items if isinstance(items, list) else [])

    def __len__(self) -> int:
        return int(self._link.ask(len, self))

    def __bool__(self) -> bool:
        return True

    def __array__(self, *_arguments: Any, **_options: Any) -> Any:
        return np.array(object())

    def __repr__(self) -> str:
        try:
            text = self._link.ask(repr, self)
        except Crash:
            text = None
        return text if isinstance(text, str) else f"a {type_name(self)}"

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Lets `isinstance(handle, Pipeline)` work. Nothing is imported on the learner's word."""
        places = (name.rpartition(".") for name in self._classes)
        found = [
            getattr(sys.modules[at], "__dict__", {}).get(name)
            for at, _, name in places
            if at in sys.modules
        ]
        known: list[Any] = list(filter(_is_library_class, found))
        return max([Handle, *known], key=lambda kind: (kind is not Handle, len(kind.__mro__)))


def handle_on(function: object) -> Handle:
    """The judge passes a check a handle, and a notebook passes the function itself."""
    if isinstance(function, Handle):
        return function
    link = _WithinNotebook()
    return link.handle(link.host.refer(function))


def link_of(handle: Handle) -> Link:
    return handle._link


def type_name(value: object) -> str:
    if isinstance(value, Handle):
        return "".join(value._classes[:1]).rpartition(".")[2][:80]
    return type(value).__name__


def reads_in_place(reader: Reader) -> Reader:
    """Run a function where its first argument lives. What it returns is the learner's word."""

    @functools.wraps(reader)
    def read(subject: object, *arguments: Any) -> Any:
        if isinstance(subject, Handle):
            return link_of(subject).ask(read, subject, *arguments)
        return reader(subject, *arguments)

    return cast(Reader, read)


def _is_library_class(kind: object) -> bool:
    if not isinstance(kind, type) or not kind.__module__.startswith(_LIBRARIES):
        return False
    bases = inspection.class_names(kind)[:-1]
    return not any(name.startswith(("builtins.", "numpy.", "pandas.")) for name in bases)


def _as_sent(argument: object) -> object:
    return Reference(argument._number) if isinstance(argument, Handle) else argument
