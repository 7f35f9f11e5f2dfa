"""Figures about features, over-fitting and cross-validation."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import NullFormatter
from numpy.typing import ArrayLike, NDArray

from olslab.plots import BLUE, GREEN, GREY, ORANGE, RED, SKY

Array = NDArray[np.float64]
Points = tuple[ArrayLike, ArrayLike]
THOUSANDS = "{x:,.0f}"


def salary_points(ax: Axes, training: Points, held_out: Points) -> None:
    """Scatter the teachers that a curve was fitted to, over those that it never saw."""
    ax.scatter(*held_out, s=16, facecolors="none", edgecolors=GREY, label="Held out")
    ax.scatter(*training, s=28, color=BLUE, zorder=3, label="Training")
    ax.set(xlabel="Experience (years)", ylim=(30_000, 80_000))
    ax.yaxis.set_major_formatter(THOUSANDS)


def salary_curves(
    training: Points, held_out: Points, grid: Array, curves: Mapping[str, Array], title: str
) -> None:
    """A panel for each curve, headed by its key."""
    figure, axes = plt.subplots(1, len(curves), figsize=(9.5, 3.7), sharey=True)
    for ax, (heading, curve) in zip(axes, curves.items(), strict=True):
        salary_points(ax, training, held_out)
        ax.plot(grid, curve, color=RED)
        ax.set_title(heading, fontsize=10)
    axes[0].set_ylabel("Base salary ($)")
    axes[0].legend(loc="lower right")
    figure.suptitle(title)


def fold_chart(folds: Sequence[NDArray[np.intp]], title: str) -> None:
    """A strip for each round, in which the rows that are held out are picked out."""
    chart = np.zeros((len(folds), sum(len(fold) for fold in folds)))
    for strip, fold in zip(chart, folds, strict=True):
        strip[fold] = 1
    figure, ax = plt.subplots(figsize=(8, 2.6))
    rounds = np.arange(1, len(folds) + 1)
    colours = ListedColormap([SKY, RED])
    ax.pcolormesh(np.arange(chart.shape[1]), rounds, chart, cmap=colours, edgecolors="white", lw=1)
    ax.invert_yaxis()
    ax.grid(False)
    ax.spines[:].set_visible(False)
    ax.set(title=title, xlabel="Row of the table", ylabel="Round", yticks=rounds)
    keys = [Patch(color=SKY, label="Fit"), Patch(color=RED, label="Score")]
    figure.legend(handles=keys, loc="outside right center")


def error_by_degree(degrees: Sequence[int], training: Array, validation: Array, title: str) -> None:
    """Mean errors as lines, and each fold's as a dot. The arrays have a row for each degree."""
    _, ax = plt.subplots()
    ax.plot(degrees, training.mean(axis=1), "s--", color=BLUE, label="Training, mean")
    ax.plot(degrees, validation.mean(axis=1), "o-", color=RED, label="Validation, mean")
    each = np.repeat(degrees, validation.shape[1])
    ax.scatter(each, validation.ravel(), s=14, color=RED, alpha=0.35, label="Validation, one fold")
    ax.set(title=title, xlabel="Degree of the polynomial", ylabel="RMSE ($)", ylim=(0, None))
    ax.yaxis.set_major_formatter(THOUSANDS)
    ax.legend(loc="upper center")


def error_by_size(sizes: Sequence[int], panels: Mapping[str, Array], title: str) -> None:
    """A panel for each model. Its array has a row for each size: training, validation."""
    figure, axes = plt.subplots(1, len(panels), figsize=(9, 3.7), sharey=True)
    for ax, (heading, errors) in zip(axes, panels.items(), strict=True):
        ax.fill_between(sizes, *errors.T, color=GREY, alpha=0.12, linewidth=0)
        for column, style, colour, label in [
            (1, "o-", RED, "Validation"),
            (0, "s--", BLUE, "Training"),
        ]:
            ax.plot(sizes, errors[:, column], style, color=colour, label=label)
        ax.set(title=heading, xlabel="Training rows (log scale)", xscale="log")
        ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
        ax.minorticks_off()
    axes[0].set(ylabel="RMSE ($)", ylim=(0, None))
    axes[0].yaxis.set_major_formatter(THOUSANDS)
    axes[0].legend(loc="lower right")
    figure.suptitle(title)


def prediction_panels(actual: Array, panels: Mapping[str, Array], title: str) -> None:
    """Predictions of salary against the truth, in a panel for each set of rows."""
    figure, axes = plt.subplots(1, len(panels), figsize=(9, 4), sharex=True, sharey=True)
    for ax, (heading, predicted), colour in zip(axes, panels.items(), [ORANGE, GREEN], strict=True):
        ends = [actual.min(), actual.max()]
        ax.plot(ends, ends, "--", color=GREY, linewidth=1, label="Perfect prediction")
        ax.scatter(actual, predicted, s=22, color=colour)
        ax.set(title=heading, xlabel="Actual salary ($)")
        ax.xaxis.set_major_formatter(THOUSANDS)
        ax.locator_params(axis="x", nbins=5)
    axes[0].set_ylabel("Predicted salary ($)")
    axes[0].yaxis.set_major_formatter(THOUSANDS)
    axes[0].legend(loc="upper left")
    figure.suptitle(title)


def plain_and_log_axes(area: ArrayLike, price: ArrayLike, title: str) -> None:
    """The same houses on ordinary axes and on logarithmic ones."""
    figure, (plain, logged) = plt.subplots(1, 2, figsize=(9, 3.8))
    logged.set(xscale="log", yscale="log")
    for ax, heading in [(plain, "Ordinary axes"), (logged, "Logarithmic axes")]:
        ax.scatter(area, price, s=7, alpha=0.35, linewidths=0)
        ax.set(title=heading, xlabel="Living area (sq ft)", ylabel="Price ($)")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(THOUSANDS)
            axis.set_minor_formatter(NullFormatter())
    logged.set(xticks=[500, 1000, 2000, 4000], yticks=25_000 * 2 ** np.arange(5))
    logged.minorticks_off()
    plain.set_xticks(range(0, 4001, 1000))
    figure.suptitle(title)
