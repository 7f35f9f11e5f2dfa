"""What a nursery does once, so that no worker has to. It uses nothing secret."""

import asyncio
import contextlib
import functools
import importlib
import sys
from collections.abc import Iterable

import pandas as pd

from olslab import plots
from olslab.checks import canvas
from olslab.execution import containment
from olslab.execution.shell import Shell


def basics(*, forks: bool) -> None:
    for module in ("numpy.random", "olslab.execution.judge", "olslab.execution.runs"):
        importlib.import_module(module)
    shell = Shell.start()
    if forks:
        # A worker that has to be contained will meet the same error, and report it.
        with contextlib.suppress(Exception):
            containment.prepare()
        plots.use_style()
        _run_anything(shell)
        _draw_anything(shell)
        canvas.make_spares(3)


def libraries(imports: Iterable[str], *, forks: bool) -> None:
    for statement in imports:
        # The cell that has this import will report the failure.
        with contextlib.suppress(Exception):
            exec(statement, {})
    if forks and "sklearn.linear_model" in sys.modules:
        _fit_anything()


def _run_anything(shell: Shell) -> None:
    asyncio.new_event_loop().close()
    shell.run_cell("pass", silent=True)


@functools.cache
def _fit_anything() -> None:
    """scikit-learn loads a good deal more when it first meets a table."""
    from sklearn.linear_model import LinearRegression

    table = pd.DataFrame({"x": [0.0, 1.0], "y": [0.0, 1.0]})
    LinearRegression().fit(table[["x"]], table["y"]).predict(table[["x"]])


def _draw_anything(shell: Shell) -> None:
    axes = canvas.new_axes(None)
    axes.scatter([0, 1], [1, 100], label="points")
    axes.plot([0, 1], [1, 100])
    axes.axhline(2)
    axes.set(title="title", xlabel="x", ylabel="y", yscale="log")
    axes.legend()
    shell.recorder.draws_figures = True
    shell.recorder.take()
