"""An IPython shell that records what cells show, as plain text and PNG only."""

import base64
import io
import os
import sys
import textwrap
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from olslab.checks.inspection import learner_frames
from olslab.course.names import after_statement
from olslab.execution import limits

# Each is a kind ("text", "png" or "error") and its content.
Outputs = list[list[str]]


class Recorder(io.StringIO):
    """Stands in for stdout and stderr, and keeps a bounded amount."""

    def __init__(self) -> None:
        super().__init__()
        self._outputs: Outputs = []
        self._room = limits.CELL_OUTPUT_CHARACTERS
        self.draws_figures = True

    def write(self, text: str) -> int:
        if self._room > 0:
            kept = text if len(text) < self._room else f"{text[: self._room]}\n[output cut short]\n"
            self._room -= len(kept)
            if self._outputs and self._outputs[-1][0] == "text":
                self._outputs[-1][1] += kept
            else:
                self._outputs.append(["text", kept])
        return len(text)

    def close(self) -> None:
        """Student code that closes stdout must not silence later cells."""

    def error(self, text: str) -> None:
        self._outputs.append(["error", text[-limits.CELL_OUTPUT_CHARACTERS :]])

    def show_figures(self) -> None:
        for number in plt.get_fignums() if self.draws_figures else ():
            if sum(kind == "png" for kind, _ in self._outputs) < limits.CELL_FIGURES:
                self._draw(plt.figure(number))
        plt.close("all")

    def take(self) -> Outputs:
        self.show_figures()
        outputs, self._outputs = self._outputs, []
        self._room = limits.CELL_OUTPUT_CHARACTERS
        return outputs

    def _draw(self, figure: Any) -> None:
        png = io.BytesIO()
        # A huge figure is drawn coarser, so that it cannot exhaust a limit.
        figure.set_dpi(min(80, 1000 / max(figure.get_size_inches())))
        try:
            figure.canvas.print_png(png)
        except Exception as error:
            self.write(f"[a figure could not be drawn: {type(error).__name__}]\n")
        else:
            if png.tell() < limits.REPLY_BYTES / limits.CELL_FIGURES / 2:
                self._outputs.append(["png", base64.b64encode(png.getvalue()).decode()])


class _ResultAsText(DisplayHook):
    def write_output_prompt(self) -> None:
        pass


class _DisplayAsText(DisplayPublisher):
    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    """What would need a terminal, a window or another process is a harmless no-op."""

    recorder = Recorder()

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

    def record(self, action: Callable[[], object], *, figures: bool) -> Outputs:
        self.recorder.draws_figures = figures
        with redirect_stdout(self.recorder), redirect_stderr(self.recorder):
            action()
            return self.recorder.take()

    def run_past_what_is_missing(self, code: str) -> None:
        """Run a cell, going on after a line that needs the student's own packages or files."""
        # IPython drops leading blank lines before it numbers the rest.
        while code := textwrap.dedent(code).strip():
            error = self.run_cell(code).error_in_exec
            if not isinstance(error, ImportError | OSError) or code.startswith("%%"):
                return
            frames = traceback.extract_tb(error.__traceback__)
            line = next(frame.lineno or 1 for frame in frames if frame.name == "<module>")
            code = after_statement(code, line)

    def system(self, cmd: str) -> None:
        print("[shell commands are not run here]")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "agg"

    def ask_exit(self) -> None:
        os._exit(0)  # as in a notebook, where exit() ends the kernel

    def showtraceback(self, *_args: object, **_kwargs: object) -> None:
        if error := sys.exception():
            lines = traceback.format_list(learner_frames(error))
            self.recorder.error("".join(lines + traceback.format_exception_only(error)))

    showsyntaxerror = showindentationerror = showtraceback
