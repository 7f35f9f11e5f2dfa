"""The part that each cell plays in a lesson, read from its nbgrader metadata and tags."""

import functools
import hashlib
import re
from enum import Enum, auto
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from olslab.errors import CourseError

SETUP_ID = "setup"
NEEDS_ANSWER_TAG = "needs-answer"
INTERACTIVE_TAG = "interactive"
SLOW_TAG = "slow"

_HIDDEN_TESTS = re.compile(
    r"^[^\n]*BEGIN HIDDEN TESTS[^\n]*\n(.*?)^[^\n]*END HIDDEN TESTS[^\n]*$", re.M | re.S
)


class Role(Enum):
    TEACHING = auto()
    SETUP = auto()
    ANSWER = auto()
    TEST = auto()
    WRITTEN = auto()
    ADDED = auto()  # by the student


def read_notebook(path: Path) -> NotebookNode:
    """One of the course's own notebooks. A student's goes through `saved.read_saved`."""
    try:
        notebook: NotebookNode = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook: {error}") from error
    if notebook.nbformat_minor < 5:
        raise CourseError(f"{path} has no cell ids. Save it from JupyterLab 4.")
    return notebook


def grade_id(cell: NotebookNode) -> str:
    """The cell's nbgrader id, or "" if it has none."""
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def role(cell: NotebookNode) -> Role:
    # By key, which on a NotebookNode is several times quicker than by attribute.
    marks = cell["metadata"].get("nbgrader", {})
    if marks.get("solution"):
        return Role.WRITTEN if marks.get("grade") else Role.ANSWER
    if marks.get("grade"):
        return Role.TEST
    if cell["metadata"].get("olslab", {}).get("added"):
        return Role.ADDED
    return Role.SETUP if grade_id(cell) == SETUP_ID else Role.TEACHING


def with_role(notebook: NotebookNode, *roles: Role) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if role(cell) in roles]


def exercise_of(test_id: str) -> str:
    """The exercise that `test_<name>` or `test_<name>__<aspect>` tests."""
    return test_id.removeprefix("test_").partition("__")[0]


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


@functools.lru_cache(maxsize=4096)
def visible_part(test_source: str) -> str:
    return _HIDDEN_TESTS.sub("", test_source).rstrip()


@functools.lru_cache(maxsize=4096)
def hidden_part(test_source: str) -> str:
    return "\n".join(_HIDDEN_TESTS.findall(test_source))


def without_solution_markers(answer_source: str) -> str:
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", answer_source).rstrip()


def title(lesson: NotebookNode) -> str:
    return lesson.cells[0].source.partition("\n")[0].lstrip("# ")


def sections(cell: NotebookNode) -> list[str]:
    """The titles of the sections that begin in this cell."""
    return re.findall(r"(?m)^## +(.+)", cell.source) if cell.cell_type == "markdown" else []


def to_revisit(cell: NotebookNode) -> list[str]:
    """The sections that an answer draws on, where its author has named them."""
    return list(cell.metadata.get("olslab", {}).get("revisit", []))


def digest(source: str) -> str:
    return hashlib.sha256(source.strip().encode()).hexdigest()[:12]


def points(cell: NotebookNode) -> float:
    return float(cell.metadata.nbgrader.points)
