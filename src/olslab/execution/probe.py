"""Trying a worker out before any student code is given to one."""

import os
import socket
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from olslab.errors import BrokenSetup, CourseError, NotContained
from olslab.execution import limits, machine, outputs
from olslab.execution import worker as steps
from olslab.execution.remote import CannotStart, Stopped, Workers


def prove_walls(workers: Workers, secrets: list[Path]) -> None:
    """Raise unless a worker can do its work, and can do none of the forbidden things."""
    if fault := machine.disk_fault(workers.folder):
        raise CourseError(f"{fault} Make room, or set TMPDIR to another folder.")
    if not workers.contained:
        return
    try:
        with tempfile.NamedTemporaryFile(dir=workers.folder) as outside, workers.fresh() as worker:
            breaches = worker.order(_breaches, list(map(str, secrets)), outside.name)
    except (CannotStart, Stopped) as error:
        raise NotContained(f"setting up its walls failed ({error})") from None
    if breaches:
        raise NotContained(f"a trial inside its walls {' and '.join(breaches)}")


def prove_setup(workers: Workers, setup: str) -> None:
    """Raise unless the set-up cell runs in a worker that no student's code has touched."""
    try:
        with workers.fresh() as worker:
            worker.seconds, worker.on_statement = limits.SLOW_STEP_SECONDS, lambda place: None
            worker.order(steps.run_cell, setup)
            shown = outputs.outputs_in(worker.order(steps.take_outputs))
    except Stopped as stop:
        raise BrokenSetup(f"The set-up cell was stopped: {stop}") from None
    if error := outputs.first_error(shown):
        raise BrokenSetup(f"The set-up cell failed with {error}")


def _breaches(secrets: list[str], outside: str) -> list[str]:
    """Runs in the worker."""
    forbidden: dict[str, Callable[[], object]] = {
        **{f"could read {path}": partial(os.open, path, os.O_RDONLY) for path in secrets},
        "could write outside its folder": lambda: os.open(outside, os.O_WRONLY),
        "could empty a file outside its folder": lambda: os.open(
            outside, os.O_ACCMODE | os.O_TRUNC
        ),
        "could create a socket": socket.socket,
    }
    needed: dict[str, Callable[[], object]] = {
        "could not write in its own folder": lambda: Path("trial").write_text("trial"),
        "could not read Python's own files": Path(os.__file__).read_bytes,
    }
    return [
        *(breach for breach, action in forbidden.items() if _works(action)),
        *(breach for breach, action in needed.items() if not _works(action)),
    ]


def _works(action: Callable[[], object]) -> bool:
    try:
        action()
    except OSError:
        return False
    return True
