"""A worker's process: it contains itself, and then does what its judge asks."""

import json
import os
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop

from olslab.checks.host import Host
from olslab.checks.visible import Check
from olslab.execution import containment, limits, pickles
from olslab.execution.lacks import AfterError
from olslab.execution.shell import Shell


class _Line:
    """The worker's end of the connection. Requests are pickles, and replies are JSON."""

    def __init__(self, connection: Any) -> None:
        self.host = Host(crashes=(BaseException,))
        self._connection = connection
        # Held here, so that a notebook's own use of json cannot break the line.
        self._dumps = json.JSONEncoder().encode

    def say(self, **message: object) -> None:
        text = self._dumps(message)
        if len(text) > limits.REPLY_BYTES:
            too_large = [["builtins.OverflowError"], "the result is far too large", []]
            text = self._dumps({"number": message.get("number"), "crash": too_large})
        self._connection.send_bytes(text.encode())

    def answer_requests(self) -> None:
        """Until the judge sends None, which lets a paused cell go on."""
        while request := pickles.unpacked(self._connection.recv_bytes()):
            number, action, arguments, options = request
            self.say(number=number, **self.host.perform(action, arguments, options))


_line: _Line


def serve(connection: Any, *, scratch: str, folder: str | None, contained: bool) -> None:
    global _line
    _line = _Line(connection)
    try:
        os.chdir(folder or scratch)
        if not folder:
            os.environ["HOME"] = scratch
        os.environ["TMPDIR"] = tempfile.tempdir = scratch
        # As in a kernel, a notebook can import a module that lies beside it.
        sys.path.insert(0, "")
        # A top-level `await` needs this loop, and making one takes a pair of sockets.
        get_asyncio_loop()
        if contained:
            containment.contain(Path(scratch))
    except Exception as error:
        _line.say(refusal=f"{type(error).__name__}: {error}")
    else:
        _line.say(refusal=None)
        _line.answer_requests()


# The judge asks for these, and for what `olslab.checks` needs.


def run_cell(
    code: str,
    *,
    skipped: Collection[str] = (),
    figures: bool = False,
    reports_ticks: bool = False,
    after_error: AfterError = AfterError.GO_ON,
) -> set[str]:
    """Returns what happened, as `Shell.run_statements` does."""

    def pause_at_tick(name: str, function: object) -> None:
        Check.listeners.clear()
        _line.say(tick=name, function=_line.host.refer(function))
        _line.answer_requests()
        Check.listeners.append(pause_at_tick)

    shell = Shell.instance()
    shell.recorder.draws_figures = figures
    Check.listeners[:] = [pause_at_tick] if reports_ticks else []
    try:
        return shell.run_statements(
            code, skipped, lambda place: _line.say(statement=place), after_error
        )
    finally:
        Check.listeners.clear()


def look_up(name: str, figures: bool) -> object:
    """Begins a test. Returns the reference to what the notebook calls `name`, or None."""
    Shell.instance().recorder.draws_figures = figures
    namespace = Shell.instance().user_ns
    return _line.host.refer(namespace[name]) if name in namespace else None


def take_outputs() -> list[list[str]]:
    return Shell.instance().recorder.take()
