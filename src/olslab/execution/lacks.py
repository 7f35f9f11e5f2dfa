"""Telling the errors that only the grader meets from those that the student met too."""

import ast
import dataclasses
import enum

from IPython.core.error import UsageError

from olslab.course.names import Statement, reach, statements

# What a statement raises for want of a package, a file, a network, a keyboard or a magic.
LACKS = (ImportError, OSError, EOFError, UsageError)
# These give other results on another machine, and raise nothing themselves.
_ABOUT_THE_MACHINE = {"getpass", "glob", "os", "pathlib", "platform", "shutil", "socket", "sys"}


class AfterError(enum.Enum):
    """Whether the rest of a cell is run. The third run tries these in turn."""

    GO_ON = enum.auto()
    GO_ON_IF_LACKING = enum.auto()
    STOP = enum.auto()


class Lacks:
    """The statements that a shell has run, and those among them that lacked something."""

    def __init__(self) -> None:
        self._run: list[ast.stmt] = []
        self._lacking: list[ast.stmt] = []

    @property
    def were_met(self) -> bool:
        return bool(self._lacking)

    def begin(self, node: ast.stmt) -> None:
        self._run.append(node)

    def note(self, node: ast.stmt | None = None) -> None:
        """Without `node`, it is the running statement that lacks something."""
        self._lacking += [node] if node else self._run[-1:]

    def may_explain(self, failed: ast.stmt) -> bool:
        """Whether this statement lacked something, or uses a name that depends on the machine."""
        run, lacking = _read(self._run), _read(self._lacking)
        if failed in self._lacking or any(s.is_indirect or "*" in s.imported for s in lacking):
            return True
        doubtful = {name for each in lacking for name in each.bound}
        doubtful |= {
            name
            for each in run
            for name, origin in each.imported.items()
            if origin.partition(".")[0] in _ABOUT_THE_MACHINE
        }
        used = {name for each in _read([failed]) for name in each.read}
        return any(reach(name, run) & doubtful for name in used)


def _read(nodes: list[ast.stmt]) -> list[Statement]:
    """Changing an object counts as binding its name."""
    found = [each for node in nodes for each in statements(_source(node))]
    return [dataclasses.replace(each, bound=each.bound | each.changed) for each in found]


def _source(node: ast.stmt) -> str:
    try:
        return ast.unparse(node)
    except RecursionError:
        return ""
