"""Starting worker processes, and talking to them without trusting what they say."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Listener
from pathlib import Path
from typing import Any, Self

from olslab.errors import CourseError
from olslab.execution import limits
from olslab.execution.watchdog import Watchdog

# All that the libraries need from the environment. Secrets are in none of these.
_INHERITED = """
    PATH HOME LANG LC_ALL LD_LIBRARY_PATH PYTHONPATH XDG_CACHE_HOME MPLCONFIGDIR
    OPENBLAS_CORETYPE OPENBLAS_L2_SIZE SYSTEMROOT WINDIR USERPROFILE APPDATA LOCALAPPDATA TEMP
"""
_ONE_CORE = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Makes n_jobs=-1 run in turn, where it would otherwise fail to start processes.
    "JOBLIB_MULTIPROCESSING": "0",
}
_PROGRAM = "from olslab.execution.worker import main; main()"


class Stopped(Exception):
    """The worker is gone. The message says why, as the end of a sentence for the student."""


class Worker:
    def __init__(self, connection: Any, watchdog: Watchdog) -> None:
        self._connection, self._watchdog = connection, watchdog

    def ask(self, step: str, seconds: float, **arguments: object) -> dict[str, Any]:
        """Run one of `Session`'s steps. Replies are JSON, because a pickle could run code here."""
        token = secrets.token_hex(8)
        try:
            with self._watchdog.watching(seconds):
                self._connection.send_bytes(json.dumps([token, step, arguments]).encode())
                echoed, reply = json.loads(self._connection.recv_bytes(limits.REPLY_BYTES))
        except (OSError, EOFError, ValueError, TypeError, RecursionError):
            echoed = reply = None
        if self._watchdog.reason or echoed != token or not isinstance(reply, dict):
            raise Stopped(self._watchdog.reason or "it ended or crashed the Python process.")
        return reply


class Launcher:
    """A source of fresh workers that have `imports` loaded. Threads may share it."""

    # Elsewhere forking is unsafe or impossible, and each worker is a new interpreter.
    forks = sys.platform == "linux"

    def __init__(self, imports: Iterable[str], *, contained: bool, figures: bool) -> None:
        self.figures = figures
        self._folder = tempfile.TemporaryDirectory(prefix="olslab-", ignore_cleanup_errors=True)
        self._settings = {
            "imports": list(dict.fromkeys(imports)),
            "contained": contained,
            "figures": figures,
            "forks": self.forks,
            "folder": self._folder.name,
        }
        self._server: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._closed = True
        if self._server:
            _end(self._server)
        self._folder.cleanup()

    @contextlib.contextmanager
    def worker(self) -> Iterator[Worker]:
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(dir=self._folder.name, ignore_cleanup_errors=True)
            )
            with Listener() as listener:
                if self.forks:
                    with self._lock:
                        self._server = self._server or self._start()
                        pid = self._request(self._server, listener.address, scratch)
                else:
                    server = self._start()
                    stack.callback(_end, server)
                    pid = self._request(server, listener.address, scratch)
                connection = stack.enter_context(listener.accept())
            watchdog = Watchdog(pid, Path(scratch))
            stack.callback(watchdog.kill)
            yield Worker(connection, watchdog)

    def _start(self) -> "subprocess.Popen[str]":
        inherited = {name: os.environ[name] for name in _INHERITED.split() if name in os.environ}
        fixed = {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0", "IPYTHONDIR": self._folder.name}
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps(self._settings)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=self._folder.name,
            env=inherited | _ONE_CORE | fixed,
            start_new_session=True,
        )

    def _request(self, server: "subprocess.Popen[str]", address: object, scratch: str) -> int:
        assert server.stdin and server.stdout
        try:
            if not self._closed:
                print(json.dumps([address, scratch]), file=server.stdin, flush=True)
                return int(server.stdout.readline())
        except (OSError, ValueError):
            pass
        raise CourseError("The process that runs notebooks has ended. Run the command again.")


def _end(server: "subprocess.Popen[str]") -> None:
    server.kill()
    server.wait()
    for pipe in (server.stdin, server.stdout):
        with contextlib.suppress(OSError):
            assert pipe
            pipe.close()
