"""An IPython shell that runs a cell one statement at a time, and needs no terminal or window."""

import ast
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from olslab.checks.failures import CheckFailed
from olslab.checks.inspection import learner_frames
from olslab.course.syntax import plain_python
from olslab.execution.recorder import Recorder

# What a statement raises for want of a package, a file, a network, a keyboard or a magic.
LACKS = (ImportError, OSError, EOFError, UsageError)


@dataclass
class _Cell:
    """The cell that is being run."""

    skipped: Collection[str]
    announce: Callable[[str], None]
    stops_at_errors: bool
    # A statement's place is its number, after that of any magic which runs it: "0", "0.2".
    within: str = ""
    events: set[str] = field(default_factory=set)


class _ResultAsText(DisplayHook):
    def write_output_prompt(self) -> None:
        pass


class _DisplayAsText(DisplayPublisher):
    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    recorder = Recorder()
    _cell: _Cell | None = None
    # Once something has been lacking, any later error may be a result of that.
    _has_lacked = False

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        shell: Shell = cls.instance(
            config=config, displayhook_class=_ResultAsText, display_pub_class=_DisplayAsText
        )
        formatter: Any = shell.display_formatter
        formatter.active_types = ["text/plain"]
        formatter.ipython_display_formatter.enabled = False
        plt.show = lambda *args, **options: shell.recorder.show_figures()
        return shell

    def run_statements(
        self,
        code: str,
        skipped: Collection[str],
        announce: Callable[[str], None],
        stops_at_errors: bool,
    ) -> set[str]:
        """Run a cell, going on after an error: with `stops_at_errors`, only after a lack.

        Returns whether a statement "failed", whether it "went on", and whether it has "lacked".
        """
        self._cell = cell = _Cell(skipped, announce, stops_at_errors)
        with redirect_stdout(self.recorder), redirect_stderr(self.recorder):
            self.run_cell(code, store_history=True)
            self.recorder.show_figures()
        self._cell = None
        return cell.events | ({"lacked"} if self._has_lacked else set())

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        if (cell := self._cell) is None:
            return await super().run_ast_nodes(nodelist, cell_name, interactivity, compiler, result)
        within, nodes = cell.within, list(_one_import_each(nodelist))
        for number, node in enumerate(nodes):
            if (place := f"{within}{number}") in cell.skipped:
                self._has_lacked = True
                continue
            if "failed" in cell.events:
                cell.events.add("went on")
            cell.announce(place)
            cell.within = f"{place}."
            shown = interactivity if node is nodes[-1] else "none"
            if await super().run_ast_nodes([node], cell_name, shown, compiler, result):
                error = result.error_in_exec or result.error_before_exec
                # IPython would format the traceback once more, slowly, for its history.
                result.error_in_exec = result.error_before_exec = None
                cell.events.add("failed")
                self._has_lacked |= isinstance(error, LACKS)
                if isinstance(error, CheckFailed) or (
                    cell.stops_at_errors and not self._has_lacked
                ):
                    break
        cell.within = within
        return "failed" in cell.events

    def transform_cell(self, raw_cell: str) -> str:
        """Looking for magics is slow, and several lines of plain Python have none."""
        if "\n" in raw_cell.strip() and plain_python(raw_cell):
            return f"{raw_cell}\n"
        return super().transform_cell(raw_cell)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name not in ("time", "prun"):
            return super().run_cell_magic(magic_name, line, cell)
        self.run_cell(cell)
        return None

    def system(self, cmd: str) -> None:
        self._has_lacked = True
        print("[shell commands are not run here]")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: object = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    def showtraceback(self, *_args: object, **_kwargs: object) -> None:
        if isinstance(error := sys.exception(), CheckFailed):
            self.recorder.error(str(error))
        elif error:
            lines = traceback.format_list(learner_frames(error))
            self.recorder.error("".join(lines + traceback.format_exception_only(error)))

    showsyntaxerror = showindentationerror = showtraceback


def _one_import_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """So that in `import absent, math` the first does not take the second with it."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        else:
            yield node
