"""An instructor's own Canvas gradebook or Moodle worksheet, read so that it can be written back."""

import codecs
import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from olslab.errors import CourseError

MAX_SHEET_MB = 20
_ROWS_ABOVE_HEADER = 10
_CANVAS_IDENTITY = (
    "Student,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section"
)
_PARTICIPANT = re.compile(r"\D+?(\d+)")

Row = list[str]


@dataclass
class Sheet:
    """`rows` is the whole file, so every cell that is not assigned to stays as it was."""

    path: Path
    rows: list[Row]
    header_row: int
    is_moodle: bool
    delimiter: str
    encoding: str
    newline: str

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        if path.stat().st_size > MAX_SHEET_MB * 2**20:
            raise CourseError(f"{path.name} is over the limit of {MAX_SHEET_MB} MB.")
        content = path.read_bytes()
        if b"\0" in content:
            raise CourseError(f'{path.name} is a workbook or UTF-16 text. Save it as "CSV UTF-8".')
        encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        # Bytes of another encoding pass through unchanged.
        text = content.decode(encoding, errors="surrogateescape")
        newline = "\r\n" if "\r\n" in text else "\n"
        csv.field_size_limit(MAX_SHEET_MB * 2**20)
        for delimiter in ",;\t":
            try:
                rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
            except csv.Error as error:
                raise CourseError(f"{path.name} is not valid CSV: {error}.") from error
            for index, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
                headings = set(map(_heading, row))
                is_canvas = {"id", "section"} <= headings
                if is_canvas or "identifier" in headings or _is_translated_moodle(rows[index:]):
                    return cls(path, rows, index, not is_canvas, delimiter, encoding, newline)
        raise CourseError(
            f"{path.name} is neither a Canvas gradebook, which has the columns ID and Section, "
            "nor a Moodle grading worksheet, which has the column Identifier."
        )

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return text.getvalue().encode(self.encoding, errors="surrogateescape")

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_row]

    def column(self, *headings: str) -> int | None:
        wanted = set(map(_heading, headings))
        return next((i for i, each in enumerate(self.header) if _heading(each) in wanted), None)

    def cell(self, row: Row, column: int | None) -> str:
        return row[column].strip() if column is not None and column < len(row) else ""

    def student_rows(self) -> dict[str, Row]:
        """By the LMS's number for the student."""
        column = (self.column("Identifier") or 0) if self.is_moodle else self.column("ID")
        found: dict[str, Row] = {}
        for line, row in enumerate(self.rows[self.header_row + 1 :], start=self.header_row + 2):
            text = self.cell(row, column)
            if not re.search(r"\d", text):
                continue
            number = re.fullmatch(_PARTICIPANT if self.is_moodle else r"0*(\d+)(?:[.,]0+)?", text)
            if not number or any(map(str.strip, row[len(self.header) :])):
                raise CourseError(
                    f"Row {line} of {self.path.name} has the id {text!r} and {len(row)} cells "
                    f"under {len(self.header)} headings. A spreadsheet may have reformatted it: "
                    "download the sheet again."
                )
            if number[1] in found:
                raise CourseError(f"{self.path.name} has the id {number[1]} twice (row {line}).")
            found[number[1]] = row
        return found

    def keep_only(self, columns: Collection[int], rows: Collection[Row]) -> None:
        """Of a Canvas gradebook's assignments and students.

        Canvas takes every cell as a change, so one from an old download would undo a newer mark.
        """
        left_out = {id(row) for row in self.student_rows().values()} - set(map(id, rows))
        kept = {*columns, *map(self.column, _CANVAS_IDENTITY.split(","))}
        self.rows = [
            [cell for index, cell in enumerate(row) if index == 0 or index in kept]
            for row in self.rows
            if id(row) not in left_out
        ]

    def points_row(self) -> Row:
        """Canvas's row of each assignment's maximum. Empty if the sheet has none."""
        return next((row for row in self.rows if "pointspossible" in map(_heading, row)), [])


def _heading(text: str) -> str:
    return re.sub(r"[\s_]", "", text).casefold()


def _is_translated_moodle(rows: list[Row]) -> bool:
    """A worksheet in any language has "<word> <number>" down its first column."""
    if len(rows) < 2 or len(rows[0]) < 5 or not all(rows[0]):
        return False
    return all(_PARTICIPANT.fullmatch(row[0]) for row in rows[1:] if any(row))
