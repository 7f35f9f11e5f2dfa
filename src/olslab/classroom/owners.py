"""Whose a file is, and what the layouts of a download have in common."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from olslab.errors import CourseError

_UNSAFE = re.compile(r'[\\/:*?"<>|\[\]+\x00-\x1f]|^\.')


@dataclass(frozen=True)
class Owner:
    student: str
    name: str = ""
    is_late: bool = False
    # Canvas numbers files as they are uploaded.
    upload: int = 0
    # Another name in the file's path, which is the student's if the id has been misread.
    signed: str = ""


# Says whose each file of one download is.
Layout = Callable[[PurePosixPath], Owner | None]


class UnclearLayout(CourseError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Nothing was taken, because it is not clear whose work this is: {cause}\n"
            "Make a folder that holds one folder for each student, named by their id, with that "
            "student's notebook directly in it. Then collect the outer folder."
        )


def safe_name(name: str) -> str:
    """Usable as a file name on any system, and in nbgrader's patterns."""
    return _UNSAFE.sub("_", name).encode()[-120:].decode(errors="ignore").strip()
