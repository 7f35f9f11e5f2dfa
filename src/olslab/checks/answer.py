"""Calling a learner's function: on copies, quietly, with a verdict on any crash."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from olslab.checks import host, inspection, values
from olslab.checks.failures import CheckFailed, Crashed, NotAttempted, Wrong
from olslab.checks.link import Crash, Handle, link_of
from olslab.checks.result import Result

# Mistakes that any exercise can meet, so that no check has to list them.
GENERAL_MISTAKES = {
    "print-not-return": "it prints its result but does not return it. "
    "Printing shows a value to you; only `return` hands it to the caller.",
    "no-return": "it returns None. Does every path through the function end in `return`?",
    "mutates-input": "it changes an argument in place, so the caller's data is different "
    "afterwards. Work on a copy, or build a new array.",
    "global-not-argument": "it reads a notebook variable and ignores one of its own parameters, "
    "so it can work only on the lesson's data.",
    "caret-for-power": "in Python `^` is not a power: it is a bitwise XOR. Powers use `**`.",
    "flat-X": "scikit-learn wants a 2-D table of features, with a row per example, "
    "and it was given a 1-D array or a single number.",
    "not-by-hand": "this exercise is to be done by hand, and a library routine does the work here.",
}
_GENERAL_CRASHES: list[tuple[str, type[BaseException], str]] = [
    ("caret-for-power", TypeError, r"xor|for \^"),
    ("flat-X", ValueError, r"Expected (a )?2(D array|-dimensional container)"),
]


class Answer:
    """The learner's function, as a check sees it."""

    def __init__(self, name: str, function: Handle, mistakes: Mapping[str, str]) -> None:
        self.name = name
        self.function = function
        self.link = link_of(function)
        self._messages = {**GENERAL_MISTAKES, **mistakes}
        self._crashes = list(_GENERAL_CRASHES)
        self._inputs: dict[str, Any] = {}
        self._axes: Any = None
        self.link.printed = ""

    def __call__(self, **inputs: Any) -> Result:
        """Call the answer. The inputs are named for the message, and passed by position."""
        result = self._call((), inputs)
        if result.value is None:
            result.diagnose("print-not-return" if self.link.printed else "no-return", when=True)
        return result

    def draw(self, **inputs: Any) -> Result:
        """Call an answer whose first parameter is an Axes. The result's value is that Axes."""
        # Imported here because pyplot is slow to load.
        from olslab.checks.canvas import new_axes

        self._axes = self.link.ask(new_axes, self._axes)
        return self._call((self._axes,), inputs).part(self._axes, "the plot")

    def on_crash(self, mistake: str, kind: type[BaseException], pattern: str) -> None:
        """From now on, put an exception of this kind and wording down to `mistake`."""
        self._crashes.insert(0, (mistake, kind, pattern))

    def by_hand(self, *routines: str) -> None:
        """Refuse an answer that uses any of these library routines."""
        names = self.link.ask(inspection.library_names, self.function)
        if used := sorted({*names, *self.link.names_in_source()} & set(routines)):
            raise self._verdict(Wrong, "", [f"it uses {', '.join(used)}"], "not-by-hand", "")

    def flag(self, reason: str) -> None:
        """Ask the instructor to look at this submission. It changes no mark."""
        self.link.flags.append(f"{self.name}: {reason}")

    @contextlib.contextmanager
    def running(self, doing: str = "") -> Iterator[None]:
        """Treat a block as the learner's code: for example, fitting a pipeline they returned."""
        try:
            yield
        except Crash as crash:
            raise self._verdict_on_crash(crash, doing) from None

    def _call(self, leading: tuple[Any, ...], inputs: dict[str, Any]) -> Result:
        self._inputs, self.link.printed = inputs, ""
        with self.running():
            value, change = self.link.ask(
                host.call_on_copies, self.function, *leading, inputs=inputs
            )

        def reject(message: str, detail: str, mistake: str | None) -> NoReturn:
            is_latest = inputs is self._inputs
            shown = self.link.printed if is_latest else printed
            raise self._verdict(Wrong, message, [*_listed(inputs), detail], mistake, shown)

        printed = self.link.printed
        if change:
            reject("", str(change), "mutates-input")
        return Result(value, reject)

    def _verdict_on_crash(self, crash: Crash, doing: str) -> CheckFailed:
        if crash.is_a(NotImplementedError) and not crash.text:
            innermost = crash.frames[-1][0] if crash.frames else self.name
            if innermost != self.name:
                message = f"it calls `{innermost}`, which is not written yet. Do that first."
            else:
                message = "not attempted yet. Put your code in place of the `raise` line above."
            return NotAttempted(self.name, message)
        known = (
            mistake
            for mistake, kind, pattern in self._crashes
            if crash.is_a(kind) and re.search(pattern, crash.text)
        )
        detail = [*_listed(self._inputs), *(place for _, place in crash.frames), str(crash)]
        message = f"it crashed with {crash.name} {doing}".rstrip() + "."
        failure = self._verdict(Crashed, message, detail, next(known, None), self.link.printed)
        failure.crash = crash
        return failure

    def _verdict(
        self,
        kind: type[CheckFailed],
        message: str,
        detail: list[str],
        mistake: str | None,
        printed: str,
    ) -> CheckFailed:
        if mistake is None and (
            names := self.link.ask(inspection.global_for_parameter, self.function)
        ):
            mistake = "global-not-argument"
            detail.insert(0, "it reads `{}` and never uses `{}`".format(*names))
        if printed:
            detail.append("it printed:\n" + printed.rstrip())
        advice = "" if mistake is None else self._messages[mistake]
        if advice:
            message = f"{message} {advice[0].upper()}{advice[1:]}" if kind is Crashed else advice
        failure = kind(self.name, message, "\n".join(filter(None, detail)), mistake)
        failure.advice = advice
        return failure


def _listed(inputs: Mapping[str, object]) -> list[str]:
    return [f"{name} = {values.describe(value)}" for name, value in inputs.items()]
