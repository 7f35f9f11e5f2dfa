"""Starting judges and workers, by asking a nursery for them."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from multiprocessing.connection import Listener
from pathlib import Path
from typing import IO, Any, NamedTuple

import psutil

from olslab.errors import CourseError

# Elsewhere forking is unsafe or impossible, and each child is a new interpreter.
FORKS = sys.platform == "linux"

# All that the libraries need from the environment. Secrets are in none of these.
_INHERITED = """
    PATH HOME LANG LC_ALL LD_LIBRARY_PATH PYTHONPATH XDG_CACHE_HOME MPLCONFIGDIR
    OPENBLAS_CORETYPE OPENBLAS_L2_SIZE SYSTEMROOT WINDIR USERPROFILE APPDATA LOCALAPPDATA TEMP
"""
_FIXED = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Makes n_jobs=-1 run in turn, where it would otherwise fail to start processes.
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
}
_PROGRAM = "from olslab.execution.nursery import main; main()"


class Nursery:
    """Our end of the two pipes to a nursery, each of which carries a line of JSON at a time."""

    def __init__(self, requests: IO[str], replies: IO[str], process: Any = None) -> None:
        self._requests, self._replies, self.process = requests, replies, process

    @classmethod
    def spawn(cls, folder: Path, *, forks: bool) -> "Nursery":
        inherited = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps([str(folder), forks])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=folder,
            env=inherited | _FIXED | {"IPYTHONDIR": str(folder)},
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        return cls(process.stdin, process.stdout, process)

    def tell(self, *request: object) -> None:
        # If it has gone, the next `ask` says so.
        with contextlib.suppress(OSError, ValueError):
            print(json.dumps(request), file=self._requests, flush=True)

    def ask(self, *request: object) -> Any:
        self.tell(*request)
        try:
            return json.loads(self._replies.readline())
        except (OSError, ValueError):
            message = "The process that runs notebooks has ended. Run the command again."
            raise CourseError(message) from None

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        for pipe in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                pipe.close()


class Child(NamedTuple):
    connection: Any
    process: psutil.Process
    nursery: Nursery


class Launcher:
    """A source of fresh processes that have the lessons' libraries loaded."""

    def __init__(self, folder: Path, *, forks: bool, nursery: Nursery | None = None) -> None:
        self.folder, self.forks = folder, forks
        self.imports: list[str] = []
        self._nursery = nursery or (Nursery.spawn(folder, forks=True) if forks else None)

    def preload(self, imports: Iterable[str]) -> None:
        """Returns at once, and the nursery loads them meanwhile."""
        self.imports = list(dict.fromkeys([*self.imports, *imports]))
        if self._nursery:
            self._nursery.tell("preload", self.imports)

    def start(self, role: str, **options: object) -> Child:
        nursery = self._nursery or Nursery.spawn(self.folder, forks=False)
        if not self.forks:
            nursery.tell("preload", self.imports)
        address = None if sys.platform == "win32" else str(self.folder / str(os.getpid()))
        with Listener(address) as listener:
            pid = nursery.ask("start", role, listener.address, options)
            return Child(listener.accept(), psutil.Process(pid), nursery)

    def exit_code(self, child: Child) -> int:
        """Of a child that has been killed, or has ended. Minus a signal's number, if one did it."""
        if self.forks:
            return int(child.nursery.ask("wait", child.process.pid))
        return int(child.nursery.process.wait())

    def end(self, child: Child) -> None:
        with contextlib.suppress(psutil.Error):
            child.process.kill()
        child.connection.close()
        if not self.forks:
            child.nursery.close()

    def close(self) -> None:
        if self._nursery:
            self._nursery.close()
