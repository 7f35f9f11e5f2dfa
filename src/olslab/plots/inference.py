"""Drawing for lesson 7: residuals, influence, intervals and their coverage."""

from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray
from statsmodels.graphics.gofplots import qqplot

from olslab.plots import BLUE, GREEN, GREY, ORANGE, RED, SKY

Floats = NDArray[np.float64]
# From the position of an extra point to the (intercept, slope) fitted with it.
Refit = Callable[[float, float], Floats]


def residual_gallery(cases: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> None:
    """A column of two diagnostic plots for each named pair of fitted values and residuals."""
    figure, axes = plt.subplots(2, len(cases), figsize=(10, 5.2), sharey="col")
    for (top, bottom), (name, (fitted, e)) in zip(axes.T, cases.items(), strict=True):
        _diagnostics(top, bottom, fitted, e, unit="")
        top.set_title(name)
    figure.suptitle("Each fault leaves its own pattern in the residuals (simulated data)")


def residual_pair(fitted: ArrayLike, e: ArrayLike, title: str) -> None:
    """Residuals in dollars against fitted values, beside their Q-Q plot."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    _diagnostics(left, right, fitted, e, unit=" (dollars)")
    figure.suptitle(title)


def extra_points(
    x: Floats, y: Floats, line: Floats, refit: Refit, extras: Mapping[str, tuple[float, float]]
) -> None:
    """A panel for each named extra point, with the line before and after it is added."""
    figure, axes = plt.subplots(1, len(extras), figsize=(10, 3.7), sharey=True)
    for ax, (name, point) in zip(axes, extras.items(), strict=True):
        _point_panel(ax, x, y, line, refit, name)(*point)
        ax.label_outer()
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle("To tilt the line, a point must be both far out and off it (simulated data)")


def movable_point(
    x: Floats, y: Floats, line: Floats, refit: Refit
) -> tuple[Figure, Callable[[float, float], None]]:
    """A figure with one extra point, and the function that moves it."""
    figure, ax = plt.subplots(figsize=(6, 3.7))
    move = _point_panel(ax, x, y, line, refit, "One extra point")
    figure.legend(loc="outside lower center", ncols=3)
    return figure, move


def interval_ladder(estimates: Floats, margins: Floats, truth: float) -> None:
    """One interval per simulated week, with those that miss the truth picked out."""
    _, ax = plt.subplots(figsize=(9, 3.8))
    week = np.arange(1, len(estimates) + 1)
    missed = np.abs(estimates - truth) > margins
    for chosen, colour, marker, label in (
        (~missed, SKY, ".", "Contains the truth"),
        (missed, RED, "D", "Misses it"),
    ):
        points = week[chosen], estimates[chosen], margins[chosen]
        ax.errorbar(*points, fmt=marker, color=colour, markersize=5, elinewidth=1.6, label=label)
    ax.axhline(truth, color="black", linewidth=1, label=f"True slope, {truth:g}")
    ax.set(xlabel="Simulated week", ylabel="95% interval (dollars per wheel)")
    ax.set_title(f"Of the first {len(week)} intervals, {np.sum(~missed)} contain the true slope")
    ax.margins(x=0.01, y=0.16)
    ax.legend(loc="upper center", ncols=3)


def tails(grid: Floats, density: Floats, observed: float, p_value: float) -> None:
    """The t curve, shaded where it is further from zero than the observed statistic."""
    _, ax = plt.subplots(figsize=(7, 3.3))
    ax.plot(grid, density, color=BLUE)
    beyond = (np.abs(grid) >= abs(observed)).tolist()
    label = f"Shaded area: {p_value:.2f}"
    ax.fill_between(grid, density, where=beyond, color=ORANGE, alpha=0.6, lw=0, label=label)
    ax.axvline(observed, color=RED, linestyle="--", label=f"Observed t: {observed:.2f}")
    ax.set(xlabel="t statistic when the true coefficient is zero", ylabel="Density", ylim=(0, None))
    ax.set_title(f"Noise alone would give a t this far from zero {p_value:.0%} of the time")
    ax.legend(loc="upper left")


def two_bands(wheels: Floats, prices: ArrayLike, grid: Floats, bands: pd.DataFrame) -> None:
    """The auctions under the two intervals in a statsmodels `summary_frame`."""
    _, ax = plt.subplots(figsize=(7, 4.3))
    for kind, colour, alpha, label in (
        ("obs", SKY, 0.25, "95% prediction interval: one auction"),
        ("mean", ORANGE, 0.7, "95% confidence interval: the average"),
    ):
        ends = bands[f"{kind}_ci_lower"], bands[f"{kind}_ci_upper"]
        ax.fill_between(grid, *ends, color=colour, alpha=alpha, linewidth=0, label=label)
    ax.plot(grid, bands["mean"], color=RED, linewidth=1.2, label="Fitted line")
    jitter = np.random.default_rng(0).uniform(-0.07, 0.07, len(wheels))
    ax.scatter(wheels + jitter, prices, s=14, color=BLUE, alpha=0.6, linewidths=0)
    ax.set(xlabel="Wheels (points spread sideways to show them all)", xticks=np.unique(wheels))
    ax.set_ylabel("Total price (dollars)")
    ax.set_title("We know the average price far better than the next one")
    ax.legend(loc="upper left")


def coverage_chart(covered: pd.DataFrame, promised: float) -> None:
    """Bars of coverage, from a table with a row per world and a column per method."""
    figure, ax = plt.subplots(figsize=(9, 4.2))
    places = np.arange(len(covered))
    for offset, method, colour in zip((-0.27, 0, 0.27), covered, (GREY, BLUE, GREEN), strict=True):
        bars = ax.bar(places + offset, covered[method], width=0.25, color=colour, label=method)
        ax.bar_label(bars, fmt="{:.0%}", padding=-16, color="white", fontweight="bold", fontsize=9)
    ax.axhline(promised, color=RED, linestyle="--", linewidth=1.3, label=f"Promised {promised:.0%}")
    ax.set_xticks(places, covered.index)
    ax.set(xlabel="Simulated world", ylabel="Intervals that contain the true slope", ylim=(0, 1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="x", visible=False)
    ax.set_title("Robust errors and the bootstrap help with unequal spread, not the other failures")
    figure.legend(loc="outside lower center", ncols=4)


def _diagnostics(first: Axes, second: Axes, fitted: ArrayLike, e: ArrayLike, unit: str) -> None:
    first.scatter(fitted, e, s=16, color=BLUE, alpha=0.6, linewidths=0)
    first.axhline(0, color=RED, linewidth=1.2)
    first.set(xlabel=f"Fitted value{unit}", ylabel=f"Residual{unit}")
    qqplot(np.asarray(e), a=0.5, line="s", ax=second)
    points, line = second.lines
    points.set(markersize=4, markerfacecolor=BLUE, markeredgewidth=0, alpha=0.6)
    line.set(color=RED, linewidth=1.2)
    second.set(xlabel="Standard normal quantile", ylabel=f"Sorted residual{unit}")


def _point_panel(
    ax: Axes, xs: Floats, ys: Floats, line: Floats, refit: Refit, name: str
) -> Callable[[float, float], None]:
    ends = np.array([-1.0, 22.0])
    ax.scatter(xs, ys, s=20, color=BLUE)
    (point,) = ax.plot([], [], "D", color=RED, markersize=8, label="Extra point")
    ax.plot(ends, line[0] + line[1] * ends, "--", color=GREY, label="Fit without it")
    (tilted,) = ax.plot([], [], color=RED, label="Fit with it")
    ax.set(xlim=tuple(ends), ylim=(-0.5, 15.5), xlabel="x", ylabel="y")

    def move(x: float, y: float) -> None:
        intercept, slope = refit(x, y)
        point.set_data([x], [y])
        tilted.set_data(ends, intercept + slope * ends)
        ax.set_title(f"{name}: slope {line[1]:.2f} → {slope:.2f}")

    return move
