"""Digests of a student's answers, which tell whether a person's mark still applies."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.repair import Repaired
from olslab.files import fingerprint


def answer_digests(
    template: NotebookNode, repaired: Repaired, other_files: Sequence[Path]
) -> dict[str, str | None]:
    """By the grade id of each answer cell. None if the student has given no answer there."""
    placeholders = {cell.id: cell.source for cell in template.cells}
    digests: dict[str, str | None] = {}
    for index, cell in enumerate(repaired.notebook.cells):
        if cells.role(cell) not in (Role.ANSWER, Role.WRITTEN):
            continue
        is_blank = cell.source == placeholders[cell.id]
        read = [] if is_blank else [_content(cell)]
        if cells.role(cell) is Role.WRITTEN and (repaired.other_writing or not is_blank):
            # The marker reads more than the one cell.
            everything = [each.source + str(each.attachments) for each in repaired.saved]
            read += everything if is_blank else map(_content, _run_on(repaired.notebook, index))
            read += [fingerprint(other_files)] if other_files else []
        digests[cells.grade_id(cell)] = cells.digest("\n".join(read)) if read else None
    return digests


def _run_on(notebook: NotebookNode, index: int) -> list[NotebookNode]:
    """The student's cells just above a written answer, and all of theirs below it."""
    above = itertools.takewhile(_is_added, reversed(notebook.cells[:index]))
    below: Iterable[NotebookNode] = filter(_is_added, notebook.cells[index + 1 :])
    return [*above, *below]


def _is_added(cell: NotebookNode) -> bool:
    return cells.role(cell) is Role.ADDED


def _content(cell: NotebookNode) -> str:
    return str(cell.source + str(cell.get("attachments", "")))
