"""The check that a test cell calls, and the hidden tests that follow it."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from olslab.checks.answer import Answer
from olslab.checks.failures import CheckFailed, NotAttempted, Wrong
from olslab.checks.link import handle_on

Probe = Callable[[Answer], None]
Function = Callable[..., Any]

# The learner's errors arrive as a `Crash`, so these come from the test or from the machine.
NOT_THE_LEARNERS = (ImportError, MemoryError, NameError, OSError)


class Check:
    """One exercise's visible check, named `exercise` or `exercise__aspect`."""

    # Told of every tick, with the check's name and the function. The grader listens here.
    listeners: ClassVar[list[Callable[[str, Function], None]]] = []

    def __init__(self, probe: Probe, mistakes: Mapping[str, str]) -> None:
        self.name = probe.__name__
        self.exercise, _, self.aspect = self.name.partition("__")
        self.mistakes = mistakes
        self._probe = probe

    def __call__(self, function: Function) -> None:
        self._run(self._probe, function)
        aspect = f" ({self.aspect.replace('_', ' ')})" if self.aspect else ""
        print(f"✓ {self.exercise}{aspect}: right on every visible example.")
        for listener in self.listeners:
            listener(self.name, function)

    def finish_first(self, function: Function) -> None:
        """Stop a cell that shows off the learner's function until that function is right."""
        try:
            with _figures_closed():
                self._run(self._probe, function)
        except CheckFailed:
            message = "this cell uses your function, so finish that exercise first."
            raise NotAttempted(self.exercise, message) from None

    def hidden(self, function: Function) -> Callable[[Probe], None]:
        """Run the decorated hidden test at once. The learner is told only our own words."""

        def run(probe: Probe) -> None:
            try:
                with _figures_closed():
                    self._run(probe, function)
            except CheckFailed as failure:
                message = "it passes the visible check but not a hidden test."
                advice = failure.advice[:1].upper() + failure.advice[1:]
                detail = "\n".join(filter(None, [inspect.getdoc(probe), advice]))
                told = type(failure)(self.exercise, message, detail, failure.mistake)
                told.private, told.crash, told.advice = str(failure), failure.crash, failure.advice
                raise told from None

        return run

    def _run(self, probe: Probe, function: Function) -> None:
        answer = Answer(self.exercise, handle_on(function), self.mistakes)
        if not answer.link.ask(callable, answer.function):
            message = f"`{self.exercise}` is no longer a function. Was the name used for a result?"
            raise Wrong(self.exercise, f"{message} Run the cell that defines it again.")
        try:
            probe(answer)
        except (CheckFailed, *NOT_THE_LEARNERS):
            raise
        except Exception as error:
            # A result of a kind that the check did not foresee is still the learner's to mend.
            message = "the result is not of the kind that the exercise describes."
            raise Wrong(self.exercise, message, f"reading it gave {error!r}") from error


def visible(mistakes: Mapping[str, str]) -> Callable[[Probe], Check]:
    """Make a check from a function that probes an answer, and its mistakes' ids and messages."""
    return lambda probe: Check(probe, mistakes)


@contextlib.contextmanager
def _figures_closed() -> Iterator[None]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    shown = set(pyplot.get_fignums()) if pyplot else set()
    try:
        yield
    finally:
        if pyplot:
            for number in set(pyplot.get_fignums()) - shown:
                pyplot.close(number)
