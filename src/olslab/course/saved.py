"""Reading a notebook as a student's editor saved it, trusting nothing about its structure."""

import functools
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from olslab.course import cells
from olslab.course.syntax import functions_defined
from olslab.errors import Ungradable

MAX_NOTEBOOK_MB = 50
MAX_CELLS = 1000
MAX_CHARACTERS = 1_000_000
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")
_SVG = "image/svg+xml"
PICTURE_KINDS = (_SVG, "image/webp", "image/bmp", "image/png", "image/jpeg", "image/gif")


@dataclass(frozen=True, eq=False)
class SavedCell:
    cell_type: str
    source: str
    # Its grade id, its cell id and Colab's id: whichever of them survived.
    labels: tuple[str, ...]
    # Whether it is still as it was handed out, in this or any earlier edition of the lesson.
    untouched: bool
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @functools.cached_property
    def functions(self) -> set[str]:
        return functions_defined(self.source)


def may_be_notebook(file_name: str) -> bool:
    """Browsers sometimes add an ending, as in `lesson.ipynb.txt`, or change it to `.json`."""
    return bool(re.search(r"(?i)\.(ipynb|ipynb\.txt|json)$", file_name))


def may_be_essay(file_name: str) -> bool:
    """A document or a picture, in which a written answer may have been handed in."""
    endings = "pdf|docx?|odt|rtf|pages|tex|md|txt|png|jpe?g|heic"
    return bool(re.search(rf"(?i)\.({endings})$", file_name)) and not may_be_notebook(file_name)


def readable(files: Iterable[Path]) -> list[Path]:
    return [
        file
        for file in files
        if file.is_file()
        and os.access(file, os.R_OK)
        and file.stat().st_size <= MAX_NOTEBOOK_MB * 2**20
    ]


def read_saved(path: Path) -> list[SavedCell]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_NOTEBOOK_MB * 2**20 + 1)
    except OSError as error:
        raise Ungradable(f"{path.name} cannot be read: {error.strerror}.") from error
    return parse_saved(content, path.name)


def is_untouched(notebook: bytes) -> bool:
    """Whether a notebook file has nothing of the student's in it. A damaged one may have."""
    try:
        return all(cell.untouched or not cell.source.strip() for cell in parse_saved(notebook, ""))
    except Ungradable:
        return False


def parse_saved(content: bytes, name: str) -> list[SavedCell]:
    """The cells of a notebook file, without outputs. `name` is for messages."""
    if len(content) > MAX_NOTEBOOK_MB * 2**20:
        raise Ungradable(f"{name} is over the limit of {MAX_NOTEBOOK_MB} MB. Clear its outputs.")
    if not content.strip():
        raise Ungradable(f"{name} is empty.")
    try:
        notebook = json.loads(content)
    except UnicodeDecodeError as error:
        raise Ungradable(f"{name} is not a notebook: it is not UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise Ungradable(f"{name} is truncated, or not a notebook: {error}.") from error
    listed = _at(notebook, "cells")
    if not isinstance(listed, list):
        raise Ungradable(f"{name} is not a notebook of format 4: it has no list of cells.")
    if len(listed) > MAX_CELLS:
        raise Ungradable(f"{name} has {len(listed):,} cells; the limit is {MAX_CELLS:,}.")
    saved = [_cell(each) for each in listed if isinstance(each, dict)]
    if sum(len(cell.source) for cell in saved) > MAX_CHARACTERS:
        raise Ungradable(f"{name} has over {MAX_CHARACTERS:,} characters of code and text.")
    return saved


def _cell(cell: dict[str, Any]) -> SavedCell:
    source = _text(cell.get("source"))
    metadata = cell.get("metadata")
    labels = (_at(metadata, "nbgrader", "grade_id"), cell.get("id"), _at(metadata, "id"))
    return SavedCell(
        "code" if cell.get("cell_type") == "code" else "markdown",
        source,
        tuple(label for label in labels if isinstance(label, str)),
        _at(metadata, "olslab", "handed_out") == cells.digest(source),
        _pictures(cell.get("attachments")),
    )


def _pictures(attachments: object) -> dict[str, dict[str, str]]:
    return {
        _text(name): {kind: picture}
        for name in (attachments if isinstance(attachments, dict) else ())
        for kind in PICTURE_KINDS
        if (picture := _text(_at(attachments, name, kind)))
        if kind == _SVG or BASE64.fullmatch(picture)
    }


def _text(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    # JSON can hold half of a surrogate pair, which no file can.
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
