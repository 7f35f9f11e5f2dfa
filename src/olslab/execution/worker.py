"""The program that `launcher` starts. It imports the libraries once and forks for each student.

It is never sent a notebook or a test before the fork, so nothing passes between students.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
from multiprocessing.connection import Client
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from olslab.execution import containment

if TYPE_CHECKING:
    from olslab.execution.session import Session

_PR_SET_PDEATHSIG = 1


def main() -> None:
    settings = json.loads(sys.argv[1])
    # Private copies, because student code must meet the end of input and write to nowhere.
    requests, pids = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    session = _warm_session(settings)

    def become_worker(connection: Any, scratch: str) -> NoReturn:
        try:
            os.dup2(nowhere, 2)
            _serve(session, connection, Path(scratch), contained=settings["contained"])
        finally:
            os._exit(0)

    with contextlib.suppress(OSError):  # the grader has gone
        for line in requests:
            address, scratch = json.loads(line)
            connection = Client(address)
            if not settings["forks"]:
                print(os.getpid(), file=pids, flush=True)
                threading.Thread(target=_exit_at_end_of, args=[requests], daemon=True).start()
                become_worker(connection, scratch)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            parent = os.getpid()
            if (pid := os.fork()) == 0:
                ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
                if os.getppid() != parent:
                    os._exit(0)
                os.close(requests.fileno())
                os.close(pids.fileno())
                become_worker(connection, scratch)
            connection.close()
            print(pid, file=pids, flush=True)
    shutil.rmtree(settings["folder"], ignore_errors=True)
    os._exit(0)


def _warm_session(settings: dict[str, Any]) -> "Session":
    gc.disable()
    imported: list[object] = []
    grader = os.getppid()
    for statement in ["import numpy.testing, numpy.random, psutil", *settings["imports"]]:
        if os.getppid() != grader:
            os._exit(0)
        namespace: dict[str, object] = {}
        # The cell that has this import will report the failure.
        with contextlib.suppress(Exception):
            exec(statement, {}, namespace)
        imported += namespace.values()

    from olslab.execution.session import Session
    from olslab.execution.shell import Shell
    from olslab.execution.tampering import Guard

    shell = Shell.start()
    if settings["contained"]:
        for module in ("py_landlock", "pyseccomp"):
            importlib.import_module(module)
    if settings["figures"]:
        shell.record(_draw_anything, figures=True)
    session = Session(shell, Guard(imported))
    # Otherwise each fork's first collection would copy every page of the heap.
    gc.freeze()
    gc.enable()
    return session


def _draw_anything() -> None:
    """Loads the fonts and fills matplotlib's caches before the first fork."""
    import matplotlib.pyplot as plt

    from olslab import plots

    plots.use_style()
    _, axes = plt.subplots()
    axes.scatter([0, 1], [0, 1], label="points")
    axes.plot([0, 1], [0, 1])
    axes.set(title="title", xlabel="x", ylabel="y")
    axes.legend()


def _serve(session: "Session", connection: Any, scratch: Path, *, contained: bool) -> None:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    if contained:
        containment.contain(scratch)
    # Held here so that replacing them in the json module cannot forge a reply.
    loads, dumps = json.JSONDecoder().decode, json.JSONEncoder().encode
    receive, send = connection.recv_bytes, connection.send_bytes
    while True:
        token, step, arguments = loads(receive().decode())
        send(dumps([token, getattr(session, step)(**arguments)]).encode())


def _exit_at_end_of(requests: Any) -> None:
    requests.read()
    os._exit(0)
