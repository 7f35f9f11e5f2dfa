"""The command's side of its judges: trusted processes that read notebooks and give verdicts."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from olslab.errors import MachineFault, Ungradable
from olslab.execution import launcher, limits

OPT_OUT_VARIABLE = "OLSLAB_NO_CONTAINMENT"


class Judges:
    """Make one early: the libraries load while the command does its own. Threads may share it."""

    def __init__(self, *, contained: bool = True) -> None:
        self.contained = contained and os.environ.get(OPT_OUT_VARIABLE) != "1"
        self._folder = tempfile.TemporaryDirectory(prefix="olslab-", ignore_cleanup_errors=True)
        self._launcher = launcher.Launcher(Path(self._folder.name), forks=launcher.FORKS)
        self._lock = threading.Lock()
        # Each judge, with the exam that it holds.
        self._started: dict[launcher.Child, object] = {}
        self._idle: list[launcher.Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def preload(self, imports: Iterable[str]) -> None:
        self._launcher.preload(imports)

    def ask(self, task: str, exam: object, *arguments: object) -> Any:
        """Have a judge call `task(workers, exam, *arguments)`.

        The task is given by its full name, so that this process need not import it.
        """
        judge = self._take()
        is_held = self._started[judge] is exam
        self._started[judge] = exam
        try:
            judge.connection.send((task, None if is_held else exam, arguments))
            if not judge.connection.poll(limits.SUBMISSION_SECONDS):
                self._dismiss(judge)
                minutes = limits.SUBMISSION_SECONDS / 60
                raise Ungradable(f"The notebook ran for over {minutes:g} minutes in all.")
            value, error = judge.connection.recv()
        except (OSError, EOFError):
            self._dismiss(judge)
            raise MachineFault("The process that was judging it ended. Try again.") from None
        self._idle.append(judge)
        if error:
            raise error
        return value

    def close(self) -> None:
        self._launcher.close()
        for judge in list(self._started):
            self._dismiss(judge)
        with contextlib.suppress(RecursionError):
            self._folder.cleanup()

    def _take(self) -> launcher.Child:
        with self._lock:
            if self._idle:
                return self._idle.pop()
            imports = self._launcher.imports
            judge = self._launcher.start("judge", contained=self.contained, imports=imports)
            self._started[judge] = None
            return judge

    def _dismiss(self, judge: launcher.Child) -> None:
        self._started.pop(judge, None)
        with contextlib.suppress(OSError):
            self._launcher.end(judge)
