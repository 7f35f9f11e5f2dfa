"""One student's folder in `submitted/`, which is only ever read."""

import functools
import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from olslab.course import cells
from olslab.course.saved import may_be_essay, may_be_notebook, readable
from olslab.errors import BadTime, Ungradable
from olslab.files import fingerprint
from olslab.grading.basis import Basis
from olslab.grading.lesson import Lesson
from olslab.grading.times import in_utc

TIMESTAMP_FILE = "timestamp.txt"
# Written by nbgrader's exchange, which needs it back in order to return feedback.
SECRET_FILE = "submission_secret.txt"
# Written by `olslab collect`: a Canvas download says that work is late, but not by how much.
LATE_FILE = "marked_late.txt"
# Written by `olslab collect`: which of a student's Canvas uploads this is.
UPLOAD_FILE = "upload_number.txt"
# Written by `olslab collect`: the name that the notebook came under, if it had one.
SIGNED_FILE = "sent_as.txt"
RECORD_FILES = (TIMESTAMP_FILE, SECRET_FILE, LATE_FILE, UPLOAD_FILE, SIGNED_FILE)


@dataclass(frozen=True)
class Submission:
    lesson: Lesson
    student: str

    @property
    def folder(self) -> Path:
        return self.lesson.course.submitted(self.student, self.lesson.name)

    @property
    def autograded(self) -> Path:
        return self.lesson.course.autograded(self.student, self.lesson.name)

    @property
    def files(self) -> list[Path]:
        """The files that may be notebooks."""
        return [file for file in self._plain_files if may_be_notebook(file.name)]

    @property
    def documents(self) -> list[Path]:
        """The files that may hold a written answer, which only a person can read."""
        return [f for f in self._plain_files if may_be_essay(f.name) and f.name not in RECORD_FILES]

    @functools.cached_property
    def _plain_files(self) -> list[Path]:
        """A link could point at the solutions, so is not one."""
        found = []
        for folder, subfolders, names in os.walk(self.folder):
            subfolders[:] = [name for name in subfolders if not name.startswith((".", "__"))]
            for name in names:
                file = Path(folder, name)
                if name[0] != "." and os.path.isfile(file) and not file.is_symlink():
                    found.append(file)
        return sorted(found)

    @functools.cached_property
    def basis(self) -> Basis:
        """Of a folder that has been archived, nothing is known to have changed."""
        if not self.folder.is_dir():
            return self.lesson.basis
        return self.lesson.basis | {
            "work": fingerprint(readable([*self.files, self.folder / TIMESTAMP_FILE])),
            "documents": fingerprint(readable(self.documents))[:12],
            "late marker": "late" * self.is_marked_late,
        }

    @property
    def fingerprint(self) -> str:
        """The whole basis, and the work, in the shape that format 1 has."""
        return f"{cells.digest(str(self.basis))}:{self.basis.get('work')}"

    @property
    def is_marked_late(self) -> bool:
        return (self.folder / LATE_FILE).is_file()

    def timestamp(self) -> datetime | None:
        file = self.folder / TIMESTAMP_FILE
        try:
            text = file.read_text(encoding="utf-8-sig").strip() if file.is_file() else ""
            return in_utc(text)
        except (OSError, UnicodeError, BadTime) as error:
            raise Ungradable(f"{TIMESTAMP_FILE} does not hold a date and time. {error}") from error
