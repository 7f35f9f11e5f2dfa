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
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from olslab.checks.failures import CheckFailed
from olslab.checks.inspection import learner_frames
from olslab.course.syntax import plain_python
from olslab.execution.lacks import LACKS, AfterError, Lacks
from olslab.execution.recorder import Recorder


@dataclass
class _Cell:
    """The cell that is being run."""

    skipped: Collection[str]
    announce: Callable[[str], None]
    after_error: AfterError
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
    _lacks = Lacks()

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
        after_error: AfterError,
    ) -> set[str]:
        """Returns whether a statement "failed", the cell "went on", and any cell has "lacked"."""
        self._cell = cell = _Cell(skipped, announce, after_error)
        with redirect_stdout(self.recorder), redirect_stderr(self.recorder):
            self.run_cell(code, store_history=True)
            self.recorder.show_figures()
        self._cell = None
        return cell.events | ({"lacked"} if self._lacks.were_met else set())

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
            self._lacks.begin(node)
            if (place := f"{within}{number}") in cell.skipped:
                self._lacks.note(node)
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
                if isinstance(error, LACKS):
                    self._lacks.note(node)
                if isinstance(error, CheckFailed) or not self._goes_on(node, cell.after_error):
                    break
        cell.within = within
        return "failed" in cell.events

    def _goes_on(self, failed: ast.stmt, after_error: AfterError) -> bool:
        if after_error is AfterError.GO_ON_IF_LACKING:
            return self._lacks.may_explain(failed)
        return after_error is AfterError.GO_ON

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
        self._lacks.note()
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
