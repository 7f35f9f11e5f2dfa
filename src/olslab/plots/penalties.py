"""Figures about ridge, the lasso, and bias against variance."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from olslab.plots import BLUE, GREEN, GREY, RED, SKY

Array = NDArray[np.float64]
_CURVES_SHOWN = 25


def repeated_fits(grid: Array, truth: Array, fits: Mapping[str, Array]) -> None:
    """For each title, a panel with some of the fits (one in each row) and their average."""
    figure, panels = plt.subplots(1, len(fits), figsize=(9, 3.7), sharey=True)
    for ax, (title, predictions) in zip(panels, fits.items(), strict=True):
        _move_fits(_empty_fits(ax, grid, truth), predictions)
        ax.set_title(title)
        ax.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def live_fits(
    grid: Array, truth: Array, refit: Callable[[float], Array]
) -> tuple[Figure, Callable[[float], None]]:
    """One such panel, and the function that redraws it for another penalty."""
    figure, ax = plt.subplots(figsize=(6, 3.8))
    lines = _empty_fits(ax, grid, truth)
    ax.legend(loc="lower right")

    def update(alpha: float) -> None:
        _move_fits(lines, refit(alpha))
        ax.set_title(f"Fits to {_CURVES_SHOWN} simulated training sets, λ = {alpha:.2g}")

    return figure, update


def trade_off(alphas: Array, squared_bias: Array, variance: Array) -> None:
    """The two parts of the error and their sum, with its lowest point marked."""
    _, ax = plt.subplots()
    total = squared_bias + variance
    ax.plot(alphas, squared_bias, "--", color=RED, label="squared bias")
    ax.plot(alphas, variance, ":", color=BLUE, label="variance")
    ax.plot(alphas, total, "-o", color="black", markevery=[total.argmin()], label="their sum")
    ax.set(xscale="log", xlabel="Penalty λ", ylabel="Mean squared error, noise aside")
    ax.legend()


def disc_and_diamond(
    cost: Callable[[Array], float], least_squares: Array, ridge: Array, lasso: Array
) -> None:
    """Contours of a cost in two slopes, touching each penalty's region at its fit."""
    figure, panels = plt.subplots(1, 2, figsize=(8.5, 4.2), sharey=True, layout="compressed")
    across, up = np.linspace(-1.2, 4, 53), np.linspace(-1.3, 2.4, 38)
    heights = [[cost(np.array([a, b])) for a in across] for b in up]
    angles = np.linspace(0, 2 * np.pi, 201)
    circle = np.array([np.cos(angles), np.sin(angles)])
    for ax, name, fit, order in zip(
        panels, ["Ridge", "Lasso"], [ridge, lasso], [2, 1], strict=True
    ):
        edge = circle / np.linalg.norm(circle, order, axis=0) * np.linalg.norm(fit, order)
        ax.fill(*edge, color=SKY, alpha=0.45, label="no larger a penalty")
        levels = cost(fit) * np.array([0.1, 0.4, 1])
        ax.contour(across, up, heights, levels, colors=GREY, linewidths=[0.7, 0.7, 1.6])
        ax.plot([], [], color=GREY, linewidth=1, label="contours of RSS")
        ax.plot(*least_squares, "+", color="black", markersize=9, label="least squares")
        ax.plot(*fit, "o", color=RED, label="penalised fit")
        ax.set(xlabel=r"Slope $\beta_1$", ylabel=r"Slope $\beta_2$", aspect="equal")
        ax.set_title(f"{name}: slopes {fit[0]:.2f} and {fit[1]:.2f}")
        ax.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def named_paths(alphas: Array, paths: pd.DataFrame, named: Sequence[str]) -> None:
    """A line for each column of `paths`: the named ones in colour, and the rest in grey."""
    _, ax = plt.subplots(figsize=(8, 4.2))
    others = ax.plot(alphas, paths.drop(columns=list(named)), color="#BBBBBB", linewidth=1)
    for name in named:
        ax.plot(alphas, paths[name], label=name)
    others[0].set_label(f"{len(others)} others")
    ax.set(xscale="log", xlabel="Penalty λ", ylabel="Slope (log price per sd)")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


def error_curves(alphas: Array, training: Array, validation: Array) -> None:
    """Mean errors against the penalty. Each array has a column for each fold."""
    _, ax = plt.subplots()
    bars = validation.std(axis=1, ddof=1) / np.sqrt(validation.shape[1])
    label = "cross-validated, ± one standard error"
    ax.errorbar(alphas, validation.mean(axis=1), bars, fmt="-o", color=BLUE, capsize=3, label=label)
    ax.plot(alphas, training.mean(axis=1), "--", color=GREEN, label="training")
    ax.set(xscale="log", xlabel="Ridge penalty λ", ylabel="RMSE of log price", ylim=(0, None))
    ax.legend(loc="upper left")


def _empty_fits(ax: Axes, grid: Array, truth: Array) -> list[Line2D]:
    lines = ax.plot(grid, np.zeros((len(grid), _CURVES_SHOWN)), color=SKY, linewidth=0.7, alpha=0.7)
    lines[0].set_label("one fit")
    lines += ax.plot(grid, truth, color=RED, label="average of all the fits")
    ax.plot(grid, truth, "--", color="black", linewidth=1.5, label="truth")
    ax.set(xlabel="x", ylabel="y", xticks=[-1, 0, 1], ylim=(-2.2, 2.2))
    return lines


def _move_fits(lines: Sequence[Line2D], predictions: Array) -> None:
    curves = [*predictions[:_CURVES_SHOWN], predictions.mean(axis=0)]
    for line, curve in zip(lines, curves, strict=True):
        line.set_ydata(curve)
