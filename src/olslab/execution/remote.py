"""The judge's side of a worker, whose every reply may have been made up by student code."""

import contextlib
import json
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

import psutil

from olslab.checks.link import Action, Crash, Handle, Link
from olslab.errors import CourseError, MachineFault
from olslab.execution import limits, machine, pickles
from olslab.execution.launcher import Child, Launcher
from olslab.execution.watchdog import Watchdog

_BROKEN = "it ended or crashed the Python process."


class StartAgain(BaseException):
    """This worker is of no more use. Not an Exception, so that no test can catch it."""


class Stopped(StartAgain):
    """The worker is gone. The message says why, as the end of a sentence for the student."""


class KilledFromOutside(BaseException):
    """Passes through a test as `Stopped` does, and becomes a `MachineFault`."""


class CannotStart(CourseError):
    """A worker failed before it ran any student code."""


class Worker(Link):
    def __init__(self, launcher: Launcher, child: Child, watchdog: Watchdog) -> None:
        super().__init__()
        self._launcher, self._child, self._watchdog = launcher, child, watchdog
        self._n_requests = 0
        # The time allowed for each step.
        self.seconds: float = limits.STEP_SECONDS
        # Told what a cell is doing, while the request to run it is still open.
        self.on_statement: Callable[[str], None] | None = None
        self.on_tick: Callable[[str, Handle], None] | None = None

    def wait_until_ready(self) -> None:
        try:
            refusal = json.loads(self._child.connection.recv_bytes())["refusal"]
        except (OSError, EOFError):
            refusal = f"its process ended with status {self._launcher.exit_code(self._child)}"
        if refusal:
            raise CannotStart(refusal)

    def ask(self, action: Action, /, *arguments: Any, **options: Any) -> Any:
        try:
            return super().ask(action, *arguments, **options)
        except (Crash, CourseError):
            raise
        except Exception:
            raise Stopped(_BROKEN) from None

    def order(self, action: Action, /, *arguments: Any, **options: Any) -> Any:
        """Ask for one of our own steps, which fails only if student code has damaged it."""
        try:
            return self.ask(action, *arguments, **options)
        except Crash:
            raise Stopped(_BROKEN) from None

    def _send(
        self, action: Action, arguments: Sequence[Any], options: Mapping[str, Any]
    ) -> dict[str, Any]:
        self._n_requests = number = self._n_requests + 1
        # Only this request's cell is listened to, and not a test that runs while it is paused.
        on_statement, on_tick, seconds = self.on_statement, self.on_tick, self.seconds
        self.on_statement = self.on_tick = None
        request = pickles.packed((number, action, arguments, options))
        while True:
            message = self._exchange(request, seconds)
            request = b""
            if message.get("number") == number:
                return message
            if on_statement and isinstance(message.get("statement"), str):
                on_statement(message["statement"])
            elif on_tick and isinstance(message.get("tick"), str):
                on_tick(message["tick"], self.handle(message["function"]))
                request = pickles.packed(None)
            else:
                raise Stopped(_BROKEN)

    def _exchange(self, request: bytes, seconds: float) -> dict[str, Any]:
        """The reply is JSON, because a pickle could run code here."""
        self._watchdog.begin_step(seconds)
        try:
            if request:
                self._child.connection.send_bytes(request)
            reply = self._child.connection.recv_bytes(limits.REPLY_BYTES)
        except (OSError, EOFError):
            self._explain_end()
        self._watchdog.end_step()
        if self._watchdog.reason:
            self._explain_end()
        return dict(json.loads(reply))

    def _explain_end(self) -> NoReturn:
        if self._watchdog.machine_stalled:
            raise KilledFromOutside("The machine stalled while it ran this notebook.")
        if self._watchdog.reason:
            raise Stopped(self._watchdog.reason)
        if self._has_ended() and -self._launcher.exit_code(self._child) in machine.OUTSIDE_SIGNALS:
            raise KilledFromOutside(
                "The system killed the process that ran this notebook. Is it short of memory?"
            )
        raise Stopped(_BROKEN)

    def _has_ended(self) -> bool:
        """A dying process closes its connection a moment before it ends."""
        with contextlib.suppress(psutil.NoSuchProcess):
            for _ in range(200):
                if self._child.process.status() == psutil.STATUS_ZOMBIE:
                    return True
                time.sleep(0.01)
            return False
        return True


class Workers:
    """A judge's source of workers. It has one at a time."""

    def __init__(self, launcher: Launcher, *, contained: bool) -> None:
        self._launcher, self.contained = launcher, contained
        self.folder = launcher.folder

    @contextlib.contextmanager
    def fresh(self, folder: Path | None = None) -> Iterator[Worker]:
        """It works in an empty folder, unless `folder` is given."""
        with contextlib.ExitStack() as stack:
            try:
                scratch = tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True)
                stack.callback(_remove, scratch)
                child = self._launcher.start(
                    "worker",
                    scratch=scratch.name,
                    folder=folder and str(folder),
                    contained=self.contained,
                )
            except OSError as error:
                raise MachineFault(machine.disk_fault(self.folder) or str(error)) from error
            stack.callback(self._launcher.end, child)
            watchdog = stack.enter_context(
                contextlib.closing(Watchdog(child.process, Path(scratch.name)))
            )
            worker = Worker(self._launcher, child, watchdog)
            worker.wait_until_ready()
            try:
                yield worker
            except KilledFromOutside as fault:
                raise MachineFault(str(fault)) from None


def _remove(scratch: "tempfile.TemporaryDirectory[str]") -> None:
    with contextlib.suppress(RecursionError):  # from folders nested thousands deep
        scratch.cleanup()
