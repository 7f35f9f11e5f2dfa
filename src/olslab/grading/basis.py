"""What a mark rests on, as a digest of each part. It is out of date when one of them differs."""

import ast
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode

from olslab.course import cells
from olslab.course.cells import Role
from olslab.course.syntax import plain_python
from olslab.files import fingerprint
from olslab.locations import DATA, PACKAGE

Basis = dict[str, str]

# Format 1 kept no digests of a lesson's parts.
UPGRADED = "olslab was upgraded"
_CHANGES = {
    "work": "the submission changed",
    "documents": "the submission changed",
    "late marker": "the LMS's late marker changed",
    "tests": "the tests changed",
    "code": "the lesson's code changed",
    "checks": "the checks changed",
    "data": "the data changed",
    "points": "the points changed",
}


def differences(graded: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """Why marks that rest on `graded` are out of date. Only the parts in `now` are compared."""
    changed = [part for part in _CHANGES if part in now and graded.get(part) != now[part]]
    return list(dict.fromkeys(_CHANGES[part] if part in graded else UPGRADED for part in changed))


def lesson_basis(source: NotebookNode, held_back: Sequence[Path]) -> Basis:
    """Prose, comments, layout and whatever JupyterLab adds on saving are no part of it."""
    tests = cells.with_role(source, Role.TEST)
    others = [
        cell.source for cell in source.cells if cell.cell_type == "code" and cell not in tests
    ]
    code = "\n".join([*others, *(cell.source for cell in tests)])
    checks = [
        file.read_text(encoding="utf-8")
        for file in sorted((PACKAGE / "checks").glob("*.py"))
        if not file.stem.startswith("lesson") or file.stem in code
    ]
    halves = (cells.visible_part, cells.hidden_part)
    marked = cells.with_role(source, Role.TEST, Role.WRITTEN)
    return {
        "tests": _of_code(half(cell.source) for cell in tests for half in halves),
        "code": _of_code(others),
        "checks": _of_code(checks),
        "data": fingerprint([*_data_named_in("\n".join([code, *checks])), *held_back])[:12],
        "points": cells.digest(str(sorted((cells.grade_id(c), cells.points(c)) for c in marked))),
    }


def _data_named_in(code: str) -> list[Path]:
    """A folder of data, such as `nist`, counts whole."""
    named = [each for each in DATA.iterdir() if re.search(rf"\b{re.escape(each.name)}\b", code)]
    files = [file for each in named for file in (each, *each.rglob("*"))]
    return [file for file in files if file.is_file() and not file.name.startswith(".")]


def _of_code(pieces: Iterable[str]) -> str:
    return cells.digest("\n".join(filter(None, map(_meaning, pieces))))


@functools.lru_cache(maxsize=1024)
def _meaning(code: str) -> str:
    tree = plain_python(code)
    return ast.unparse(tree) if tree else code.strip()
