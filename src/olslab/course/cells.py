"""The part that each cell plays in a lesson, read from its nbgrader metadata and tags."""

import re
from enum import Enum, auto

from nbformat import NotebookNode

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


def grade_id(cell: NotebookNode) -> str:
    """The cell's nbgrader id, or "" if it has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def role(cell: NotebookNode) -> Role:
    marks = cell.metadata.get("nbgrader", {})
    if marks.get("solution"):
        return Role.WRITTEN if marks.get("grade") else Role.ANSWER
    if marks.get("grade"):
        return Role.TEST
    return Role.SETUP if grade_id(cell) == SETUP_ID else Role.TEACHING


def with_role(notebook: NotebookNode, *roles: Role) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if role(cell) in roles]


def exercise_of(test_id: str) -> str:
    """The exercise that `test_<name>` or `test_<name>__<aspect>` tests."""
    return test_id.removeprefix("test_").partition("__")[0]


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def visible_part(test_source: str) -> str:
    return _HIDDEN_TESTS.sub("", test_source).rstrip()


def hidden_part(test_source: str) -> str:
    return "\n".join(_HIDDEN_TESTS.findall(test_source))
