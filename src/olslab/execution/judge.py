"""A judge's process. It holds the secrets, and neither runs nor unpickles student code."""

import pkgutil
import sys
from typing import Any

from olslab.errors import CourseError, Ungradable
from olslab.execution import containment
from olslab.execution.launcher import Launcher
from olslab.execution.remote import Workers


def serve(connection: Any, launcher: Launcher, *, contained: bool) -> None:
    if sys.platform == "linux":
        containment.limit_memory()
    workers, exam = Workers(launcher, contained=contained), None
    while True:
        task, new_exam, arguments = connection.recv()
        exam = exam if new_exam is None else new_exam
        reply: tuple[Any, CourseError | None]
        try:
            reply = pkgutil.resolve_name(task)(workers, exam, *arguments), None
        except CourseError as error:
            reply = None, error
        except Exception as error:
            # Whatever one notebook does to the judge, the rest of the class is graded.
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            reply = None, Ungradable(f"The grader failed on this notebook ({cause}).")
        connection.send(reply)
