"""Calling a learner's function: on copies, quietly, with a verdict on any crash."""

import contextlib
import copy
import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

from olslab.checks import inspection, values
from olslab.checks.failures import CheckFailed, Crashed, NotAttempted, Rigged, Wrong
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


class _ShortLog(io.StringIO):
    """Keeps only the start of what is printed, however long the printing goes on."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 600 - self.tell())])
        return len(text)


class Answer:
    """The learner's function, as a check sees it."""

    def __init__(
        self, name: str, function: Callable[..., Any], mistakes: Mapping[str, str]
    ) -> None:
        self.name = name
        self.function = function
        self._messages = {**GENERAL_MISTAKES, **mistakes}
        self._crashes = list(_GENERAL_CRASHES)
        self._inputs: dict[str, Any] = {}
        self._printed = _ShortLog()
        self._figure: Any = None

    def __call__(self, **inputs: Any) -> Result:
        """Call the answer. The inputs are named for the message, and passed by position."""
        result = self._call((), inputs)
        if result.value is None:
            printed = self._printed.getvalue()
            result.diagnose("print-not-return" if printed else "no-return", when=True)
        return result

    def draw(self, **inputs: Any) -> Result:
        """Call an answer whose first parameter is an Axes. The result's value is that Axes."""
        import matplotlib.pyplot as plt

        # A notebook shows only the last example, which is the failing one if any fails.
        if self._figure is not None:
            plt.close(self._figure)
        self._figure, axes = plt.subplots(figsize=(5, 3))
        return self._call((axes,), inputs).part(axes, "the plot")

    def on_crash(self, mistake: str, kind: type[BaseException], pattern: str) -> None:
        """From now on, put an exception of this kind and wording down to `mistake`."""
        self._crashes.insert(0, (mistake, kind, pattern))

    def by_hand(self, *routines: str) -> None:
        """Refuse an answer that uses any of these library routines."""
        if used := sorted(inspection.library_names(self.function) & set(routines)):
            message = self._messages["not-by-hand"]
            raise Wrong(self.name, message, f"it uses {', '.join(used)}", "not-by-hand")

    @contextlib.contextmanager
    def running(self, doing: str = "") -> Iterator[None]:
        """Treat a block as the learner's code: for example, fitting a pipeline they returned."""
        try:
            with (
                contextlib.redirect_stdout(self._printed),
                contextlib.redirect_stderr(self._printed),
                warnings.catch_warnings(action="ignore"),
            ):
                yield
        except (Exception, SystemExit) as error:
            raise self._verdict_on_crash(error, doing) from None

    def _call(self, leading: tuple[Any, ...], inputs: dict[str, Any]) -> Result:
        self._inputs, self._printed = inputs, _ShortLog()
        copies = copy.deepcopy(inputs)
        with self.running():
            value = self.function(*leading, *copies.values())
        if values.equals_everything(value):
            raise Rigged(self.name, "it returns an object that claims to equal everything.")
        printed = self._printed

        def reject(message: str, detail: str, mistake: str | None) -> NoReturn:
            raise self._verdict(Wrong, message, [*_listed(inputs), detail], mistake, printed)

        for name, original in inputs.items():
            if not values.unchanged(original, copies[name]):
                reject("", f"{name} became {values.describe(copies[name])}", "mutates-input")
        return Result(value, reject)

    def _verdict_on_crash(self, error: BaseException, doing: str) -> CheckFailed:
        if isinstance(error, CheckFailed):
            return error
        frames = inspection.learner_frames(error)
        if isinstance(error, NotImplementedError) and not error.args:
            if frames and frames[-1].name != self.name:
                message = f"it calls `{frames[-1].name}`, which is not written yet. Do that first."
            else:
                message = "not attempted yet. Put your code in place of the `raise` line above."
            return NotAttempted(self.name, message)
        known = (
            mistake
            for mistake, kind, pattern in self._crashes
            if isinstance(error, kind) and re.search(pattern, str(error))
        )
        detail = [
            *_listed(self._inputs),
            *(f"in {frame.name}, line {frame.lineno}: {frame.line}" for frame in frames),
            f"{type(error).__name__}: {str(error)[:500]}",
        ]
        message = f"it crashed with {type(error).__name__} {doing}".rstrip() + "."
        return self._verdict(Crashed, message, detail, next(known, None), self._printed)

    def _verdict(
        self,
        kind: type[CheckFailed],
        message: str,
        detail: list[str],
        mistake: str | None,
        printed: io.StringIO,
    ) -> CheckFailed:
        if mistake is None and (names := inspection.global_for_parameter(self.function)):
            mistake = "global-not-argument"
            detail.insert(0, "it reads `{}` and never uses `{}`".format(*names))
        if printed.getvalue():
            detail.append("it printed:\n" + printed.getvalue().rstrip())
        if mistake is not None:
            message = f"{message} " if kind is Crashed else ""
            advice = self._messages[mistake]
            message += advice[0].upper() + advice[1:] if message else advice
        return kind(self.name, message, "\n".join(filter(None, detail)), mistake)


def _listed(inputs: Mapping[str, object]) -> list[str]:
    return [f"{name} = {values.describe(value)}" for name, value in inputs.items()]
