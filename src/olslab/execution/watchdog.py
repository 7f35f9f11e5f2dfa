"""Ending a worker that passes a limit, from outside, where student code cannot interfere."""

import contextlib
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from olslab.execution import limits

_INTERVAL = 0.1
# For systems that cannot say whether a process is asleep, and for a machine that has stalled.
_WALL_CLOCK_FACTOR = 12


class Watchdog:
    def __init__(self, pid: int, scratch: Path) -> None:
        self._pid, self._scratch = pid, scratch
        self._process: psutil.Process | None = None
        with contextlib.suppress(psutil.Error):
            self._process = psutil.Process(pid)
        self.reason: str | None = None

    @contextlib.contextmanager
    def watching(self, seconds: float) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(target=self._watch, args=[seconds, done], daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def kill(self, reason: str | None = None) -> None:
        self.reason = self.reason or reason
        if self._process:
            with contextlib.suppress(psutil.Error):
                self._process.kill()

    def _watch(self, seconds: float, done: threading.Event) -> None:
        if (process := self._process) is None:
            return
        with contextlib.suppress(psutil.Error):
            deadline = time.monotonic() + seconds * _WALL_CLOCK_FACTOR
            # Time spent waiting for a core is not counted, so a busy machine costs no marks.
            cpu_at_start, asleep = sum(process.cpu_times()[:2]), 0.0
            while not done.wait(_INTERVAL):
                asleep += _INTERVAL * (process.status() == psutil.STATUS_SLEEPING)
                used = sum(process.cpu_times()[:2]) - cpu_at_start + asleep
                if used > seconds or time.monotonic() > deadline:
                    self.kill(f"it ran for over {seconds:g} seconds. Is there an endless loop?")
                self._check_space(process)
            self._check_space(process)

    def _check_space(self, process: psutil.Process) -> None:
        if process.memory_info().rss > limits.MEMORY_MB * 2**20:
            self.kill(f"it used over {limits.MEMORY_MB} MB of memory.")
        written = 0
        with contextlib.suppress(OSError):
            for file in self._scratch.rglob("*"):
                written += max(file.lstat().st_size, 2**14)  # countless empty files count too
                if written > limits.SCRATCH_MB * 2**20:
                    self.kill(f"it wrote over {limits.SCRATCH_MB} MB of files.")
                    return
