"""Ending a worker that passes a limit, from outside, where student code cannot interfere."""

import contextlib
import os
import sys
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from olslab.execution import limits

_INTERVAL = 0.1
# A step that is quicker than this cannot have used much space.
_BRIEF = 0.01
# For systems that cannot say whether a process is asleep, and for a machine that has stalled.
_WALL_CLOCK_FACTOR = 12


@dataclass
class _Step:
    seconds: float
    started: float = field(default_factory=time.monotonic)
    cpu_at_start: float | None = None
    asleep: float = 0


class Watchdog:
    def __init__(self, process: psutil.Process, scratch: Path) -> None:
        self._process, self._scratch = process, scratch
        self._step: _Step | None = None
        self._done = threading.Event()
        # Why the worker was killed, as the end of a sentence for the student.
        self.reason: str | None = None
        self.machine_stalled = False
        threading.Thread(target=self._watch, daemon=True).start()

    def begin_step(self, seconds: float) -> None:
        self._step = _Step(seconds)

    def end_step(self) -> None:
        """Looks at once, so that the next step is not blamed for this one's memory or files."""
        step, self._step = self._step, None
        if step and time.monotonic() - step.started > _BRIEF:
            with contextlib.suppress(psutil.Error):
                self._check_space()

    def close(self) -> None:
        self._done.set()

    def _kill(self, reason: str) -> None:
        self.reason = self.reason or reason
        self._process.kill()

    def _watch(self) -> None:
        with contextlib.suppress(psutil.Error):
            while not self._done.wait(_INTERVAL):
                if step := self._step:
                    self._check_time(step)
                self._check_space()

    def _check_time(self, step: _Step) -> None:
        # Time spent waiting for a core is not counted, so a busy machine costs no marks.
        cpu = sum(self._process.cpu_times()[:2])
        step.cpu_at_start = cpu if step.cpu_at_start is None else step.cpu_at_start
        step.asleep += _INTERVAL * (self._process.status() == psutil.STATUS_SLEEPING)
        is_over = cpu - step.cpu_at_start + step.asleep > step.seconds
        if is_over or time.monotonic() - step.started > step.seconds * _WALL_CLOCK_FACTOR:
            self.machine_stalled = not is_over and sys.platform == "linux"
            self._kill(f"it ran for over {step.seconds:g} seconds. Is there an endless loop?")

    def _check_space(self) -> None:
        if self._process.memory_info().rss > limits.MEMORY_MB * 2**20:
            self._kill(f"it used over {limits.MEMORY_MB} MB of memory.")
        if max(self._bytes_written(), self._bytes_in_scratch()) > limits.SCRATCH_MB * 2**20:
            self._kill(f"it wrote over {limits.SCRATCH_MB} MB of files.")

    def _bytes_written(self) -> int:
        """Counts also the files that were deleted while open, and so are in no folder."""
        try:
            counters = self._process.io_counters()
            return int(max(counters.write_chars, counters.write_bytes))
        except (AttributeError, psutil.AccessDenied):  # Only Linux has both counts.
            return 0

    def _bytes_in_scratch(self) -> int:
        total, folders = 0, [str(self._scratch)]
        while folders and total <= limits.SCRATCH_MB * 2**20:
            with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat().st_size, 2**14)  # countless empty files count too
                    folders += [entry.path] if entry.is_dir() else []
        return total
