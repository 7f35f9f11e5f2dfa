"""One student's folder in `submitted/`, which is only ever read."""

import functools
import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from olslab.course.repair import Repaired, repair
from olslab.course.saved import MAX_NOTEBOOK_MB, may_be_notebook, read_saved
from olslab.errors import Ungradable
from olslab.grading.lesson import Lesson, fingerprint

TIMESTAMP_FILE = "timestamp.txt"
# Written by nbgrader's exchange, which needs it back in order to return feedback.
SECRET_FILE = "submission_secret.txt"
# Written by `olslab collect`: a Canvas download says that work is late, but not by how much.
LATE_FILE = "marked_late.txt"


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

    @functools.cached_property
    def files(self) -> list[Path]:
        """The files that may be notebooks. A link could point at the solutions, so is not one."""
        found = []
        for folder, subfolders, names in os.walk(self.folder):
            subfolders[:] = [name for name in subfolders if not name.startswith((".", "__"))]
            for name in names:
                file = Path(folder, name)
                is_plain = name[0] != "." and file.is_file() and not file.is_symlink()
                if is_plain and may_be_notebook(name):
                    found.append(file)
        return sorted(found)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes whenever the submission has to be graded again."""
        files = [
            file
            for file in (*self.files, self.folder / TIMESTAMP_FILE)
            if file.is_file()
            and os.access(file, os.R_OK)
            and file.stat().st_size <= MAX_NOTEBOOK_MB * 2**20
        ]
        return f"{self.lesson.fingerprint}:{fingerprint(files)}"

    @property
    def is_marked_late(self) -> bool:
        return (self.folder / LATE_FILE).is_file()

    def timestamp(self) -> datetime | None:
        file = self.folder / TIMESTAMP_FILE
        try:
            text = file.read_text(encoding="utf-8-sig").strip() if file.is_file() else ""
            return parse_utc(text) if text else None
        except (OSError, ValueError, OverflowError) as error:
            raise Ungradable(f"{TIMESTAMP_FILE} does not hold a date and time.") from error

    def repaired(self) -> Repaired:
        """The lesson with this student's work in it, taken from whichever file is the lesson."""
        candidates, rejections = {}, []
        for file in self.files:
            try:
                saved = read_saved(file)
                self.lesson.confirm(saved, file.name)
                candidates[file] = saved
            except Ungradable as rejection:
                rejections.append(str(rejection))
        if not candidates:
            raise Ungradable(" ".join(rejections) or "The folder holds no notebook.")

        repaired = {file: repair(self.lesson.template, each) for file, each in candidates.items()}
        work = {file: [cell.source for cell in r.notebook.cells] for file, r in repaired.items()}
        blank = [cell.source for cell in self.lesson.template.cells]
        worked_on = [file for file in repaired if work[file] != blank] or list(repaired)
        expected = self.folder / f"{self.lesson.name}.ipynb"
        chosen = expected if expected in worked_on else worked_on[0]
        result = repaired[chosen]
        if rivals := ", ".join(file.name for file in worked_on if work[file] != work[chosen]):
            if chosen != expected:
                raise Ungradable(
                    f"{chosen.name} and {rivals} hold different answers. "
                    f"Name the one that counts {expected.name}."
                )
            result.doubts.append(f"{chosen.name} was graded; other answers are in {rivals}.")
        if chosen != expected:
            result.repairs.insert(0, f"{chosen.name} was recognised as this lesson by its content.")
        result.doubts.extend(f"Not graded: {rejection}" for rejection in rejections)
        return result
