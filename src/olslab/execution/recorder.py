"""What cells show, kept as plain text and PNG only."""

import base64
import io
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import AutoLocator, LogFormatter, MaxNLocator, NullLocator

from olslab.checks import canvas
from olslab.execution import limits


class Recorder(io.StringIO):
    """Stands in for stdout and stderr, and keeps a bounded amount."""

    def __init__(self) -> None:
        super().__init__()
        # Each is a kind ("text", "figure" or "error") and its content.
        self._outputs: list[list[Any]] = []
        self._room = limits.CELL_OUTPUT_CHARACTERS
        self.draws_figures = False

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
        if self._count("error") < 5:
            self._outputs.append(["error", text[-limits.CELL_OUTPUT_CHARACTERS :]])

    def show_figures(self) -> None:
        """They are drawn in `take`, so that slow drawing is never put down to a statement."""
        if numbers := plt.get_fignums():
            room = limits.CELL_FIGURES - self._count("figure") if self.draws_figures else 0
            self._outputs += [["figure", plt.figure(number)] for number in numbers[:room]]
            plt.close("all")

    def take(self) -> list[list[str]]:
        self.show_figures()
        outputs, self._outputs, self.draws_figures = self._outputs, [], False
        self._room = limits.CELL_OUTPUT_CHARACTERS
        return [
            _drawn(item) if kind == "figure" else [kind, item]
            for kind, item in outputs
            if kind != "figure" or not _is_for_check(item) or item.axes[0].has_data()
        ]

    def _count(self, kind: str) -> int:
        return sum(each == kind for each, _ in self._outputs)


def _drawn(figure: Any) -> list[str]:
    png = io.BytesIO()
    try:
        if _is_for_check(figure):
            _simplify(figure)
        # A huge figure is drawn coarser, so that it cannot exhaust a limit.
        figure.set_dpi(min(80, 1000 / max(figure.get_size_inches())))
        with plt.rc_context({"text.hinting": "no_hinting"}):
            FigureCanvasAgg(figure).print_png(png, pil_kwargs={"compress_level": 1})
    except Exception as error:
        return ["text", f"[a figure could not be drawn: {type(error).__name__}]\n"]
    if png.tell() > limits.REPLY_BYTES / limits.CELL_FIGURES / 2:
        return ["text", "[a figure was too large to keep]\n"]
    return ["png", base64.b64encode(png.getvalue()).decode()]


def _is_for_check(figure: Any) -> bool:
    return figure.get_gid() == canvas.FIGURE_ID and len(figure.axes) == 1


def _simplify(figure: Any) -> None:
    """Layout, ticks and typeset powers of ten are most of the time that drawing takes."""
    [axes] = figure.axes
    figure.set_layout_engine("none")
    axes.set_position((0.18, 0.17, 0.78, 0.73))
    axes.xaxis.set_label_coords(0.5, -0.13)
    axes.yaxis.set_label_coords(-0.17, 0.5)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        if isinstance(axis.get_major_locator(), AutoLocator):
            axis.get_major_locator().set_params(nbins=4)
        elif isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_locator(NullLocator())
            if high < 10 * low:
                axis.set_major_locator(MaxNLocator(4))
