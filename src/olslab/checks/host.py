"""The learner's side of a check: what runs in the same process as their code."""

import contextlib
import copy
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from olslab.checks import inspection, plain, values

PRINTED_CHARACTERS = 600


class Reference(NamedTuple):
    """Stands, in a request, for an object that the host keeps."""

    number: int


class _ShortLog(io.StringIO):
    """Keeps only the start of what is printed, however long the printing goes on."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINTED_CHARACTERS - self.tell())])
        return len(text)

    def close(self) -> None:
        """The log is still to be read."""


class Host:
    """Keeps the learner's objects, and acts on them when asked."""

    def __init__(self, crashes: tuple[type[BaseException], ...] = (Exception, SystemExit)) -> None:
        self._crashes = crashes
        self._objects: dict[int, object] = {}

    def perform(
        self, action: Callable[..., Any], arguments: Sequence[Any], options: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Call `action`, and give its value or its crash, and what it printed, as JSON."""
        printed = _ShortLog()
        try:
            with (
                contextlib.redirect_stdout(printed),
                contextlib.redirect_stderr(printed),
                warnings.catch_warnings(action="ignore"),
            ):
                by_name = {name: self._resolved(value) for name, value in options.items()}
                value = action(*map(self._resolved, arguments), **by_name)
                reply = {"value": plain.encode(value, self.refer)}
        except self._crashes as error:
            reply = {"crash": describe_crash(error)}
        return reply | {"printed": printed.getvalue()}

    def refer(self, value: object) -> list[object]:
        self._objects[id(value)] = value
        return [id(value), inspection.class_names(type(value))]

    def _resolved(self, argument: object) -> object:
        return self._objects[argument.number] if isinstance(argument, Reference) else argument


def describe_crash(error: BaseException) -> list[Any]:
    """Its classes, its text, and the function and place of each of the learner's frames."""
    frames = inspection.learner_frames(error)
    places = [[each.name, f"in {each.name}, line {each.lineno}: {each.line}"] for each in frames]
    try:
        text = str(error)[:5000]
    except Exception:
        text = "(its message cannot be shown)"
    return [inspection.class_names(type(error)), text, places]


def call_on_copies(
    function: Callable[..., Any], *leading: Any, inputs: dict[str, Any]
) -> tuple[Any, str]:
    """The function's value, and what became of the first input that it changed, if any."""
    copies = copy.deepcopy(inputs)
    value = function(*leading, *copies.values())
    for name, original in inputs.items():
        if not values.unchanged(original, copies[name]):
            return value, f"{name} became {values.describe(copies[name])}"
    return value, ""
