"""The program that imports the libraries once, and forks a judge or a worker when asked.

It is never sent a notebook, a test or a solution, so a worker inherits none.
"""

import contextlib
import ctypes
import gc
import json
import os
import shutil
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Client
from pathlib import Path
from typing import IO, Any, NoReturn

from olslab.execution.launcher import Launcher, Nursery

_PR_SET_PDEATHSIG = 1


def main() -> NoReturn:
    gc.disable()
    # jsonschema spends a second compiling this optional grammar, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    folder, forks = json.loads(sys.argv[1])
    # Private copies, because student code must meet the end of input and write to nowhere.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    silence(0, 1)
    from olslab.execution import warm_up

    warm_up.basics(forks=forks)
    _serve(requests, replies, Path(folder), forks=forks)
    # The command was killed, or it would have ended this process first.
    if forks:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def _serve(requests: IO[str], replies: IO[str], folder: Path, *, forks: bool) -> None:
    from olslab.execution import warm_up

    with contextlib.suppress(OSError):  # whoever asked has gone
        for line in requests:
            match json.loads(line):
                case ["preload", imports]:
                    warm_up.libraries(imports, forks=forks)
                case ["wait", pid]:
                    print(
                        os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), file=replies, flush=True
                    )
                case ["start", role, address, options] if forks:
                    with Client(address) as connection:
                        if (pid := _fork()) == 0:
                            os.close(requests.fileno())
                            os.close(replies.fileno())
                            _become(role, connection, options, folder, forks=True)
                    print(pid, file=replies, flush=True)
                case ["start", role, address, options]:
                    connection = Client(address)
                    print(os.getpid(), file=replies, flush=True)
                    threading.Thread(target=_exit_at_end_of, args=[requests], daemon=True).start()
                    _become(role, connection, options, folder, forks=False)


def _fork() -> int:
    """The child ends when this process does."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    # Otherwise the child's first collection would copy every page of the heap.
    gc.freeze()
    parent = os.getpid()
    if (pid := os.fork()) == 0:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
    return pid


def _become(
    role: str, connection: Any, options: dict[str, Any], folder: Path, *, forks: bool
) -> NoReturn:
    from olslab.execution import judge, worker

    try:
        if role == "judge":
            launcher = Launcher(folder, forks=forks, nursery=_copy(connection, folder, forks))
            launcher.imports = options.pop("imports")
            gc.enable()
            judge.serve(connection, launcher, **options)
        else:
            silence(2)
            gc.enable()
            worker.serve(connection, **options)
    except (EOFError, ConnectionError):
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _copy(connection: Any, folder: Path, forks: bool) -> Nursery | None:
    """A judge's own nursery: a copy of it, made before it is told any secret."""
    if not forks:
        return None
    (requests_in, requests_out), (replies_in, replies_out) = os.pipe(), os.pipe()
    if _fork() == 0:
        # No worker may inherit the judge's line to the command.
        connection.close()
        os.close(requests_out)
        os.close(replies_in)
        _serve(os.fdopen(requests_in), os.fdopen(replies_out, "w"), folder, forks=True)
        os._exit(0)
    os.close(requests_in)
    os.close(replies_out)
    return Nursery(os.fdopen(requests_out, "w"), os.fdopen(replies_in))


def _exit_at_end_of(requests: IO[str]) -> None:
    requests.read()
    os._exit(0)
