"""Lines, their misses and the bowl, for lesson 1."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from olslab.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, RED

Array = NDArray[np.float64]


def salaries_with_line(ax: Axes, years: Array, salary: Array) -> Callable[[Array, str], None]:
    """Draw the teachers, and return a function that shows given predictions under a title."""
    _salaries(ax, years, salary)
    (line,) = ax.plot([], [], color=RED, label="The line")
    sticks = LineCollection([], colors=GREY, linewidths=0.9, zorder=1, label="Its misses")
    ax.add_collection(sticks, autolim=False)
    ax.legend(loc="lower right")
    order = np.argsort(years)

    def show(predictions: Array, title: str) -> None:
        line.set_data(years[order], predictions[order])
        ends = zip(years, salary, predictions, strict=True)
        sticks.set_segments([[(x, y), (x, on_line)] for x, y, on_line in ends])
        ax.set_title(title)

    return show


def squares_on_gaps(ax: Axes, x: Array, y: Array, line: Callable[[Array], Array]) -> None:
    """Draw a square on the vertical gap between each point and a rising line."""
    for across, point, on_line in zip(x, y, line(x), strict=True):
        low, high = sorted([point, on_line])
        side = high - low
        # Keep each square clear of the line.
        left = across - side if point > on_line else across
        ax.add_patch(Rectangle((left, low), side, side, color=ORANGE, alpha=0.35, linewidth=0))
        ax.plot([across, across], [low, high], color=GREY)
        ax.text(left + side / 2, low + side / 2, f"{side:g}²", ha="center", va="center", size=13)
    ends = np.array([x.min() - 2.5, x.max() + 2.5])
    ax.plot(ends, line(ends), color=RED, label="A line")
    ax.scatter(x, y, color=BLUE, zorder=3, label="Made-up points")
    ax.set(aspect="equal", xlim=tuple(ends), xlabel="x (no units)", ylabel="y (no units)")
    ax.legend(loc="lower right")


def lines_and_bowl(
    years: Array,
    salary: Array,
    slopes: Array,
    lines: Sequence[Array],
    scores: Sequence[float],
    marked: Sequence[int],
) -> None:
    """Three of the lines over the data, and beside them the score of every slope."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.9))
    _salaries(left, years, salary)
    right.plot(slopes, scores, color=GREY)
    order = np.argsort(years)
    for index, colour, marker in zip(marked, (ORANGE, GREEN, PURPLE), "soD", strict=True):
        label = f"slope {slopes[index]:.2f}"
        left.plot(years[order], lines[index][order], color=colour)
        left.plot(years.max(), lines[index][order][-1], marker, color=colour, markersize=8)
        right.plot(slopes[index], scores[index], marker, color=colour, markersize=10, label=label)
    left.set(title="Three lines with intercept 45", ylim=(30, 101))
    right.set(
        title="The score of every slope",
        xlabel="Slope (thousands of dollars per year)",
        ylabel="RSS (thousands of dollars, squared)",
        ylim=(0, None),
    )
    right.legend(loc="upper center")
    figure.suptitle("Each line on the left is one point of the bowl on the right")


def three_descents(bowl: Callable[[Array], Array], paths: Mapping[float, Array]) -> None:
    """A slow, a good and a diverging path, each on its own copy of a one-coefficient bowl."""
    figure, panels = plt.subplots(1, 3, figsize=(9.5, 3.7), sharey=True)
    visited = np.concatenate(list(paths.values()))
    grid = np.linspace(visited.min() - 3, visited.max() + 5, 200)
    verdicts = [("too small", BLUE), ("about right", GREEN), ("too large", RED)]
    for ax, (alpha, path), (verdict, colour) in zip(panels, paths.items(), verdicts, strict=True):
        points = np.column_stack([path, bowl(path)])
        ax.plot(grid, bowl(grid), color="#BBBBBB")
        ax.plot(*points.T, "o-", color=colour, markersize=4, linewidth=1.2)
        ax.plot(*points[0], "o", color="black", markerfacecolor="white", label="start")
        ax.plot(*points[-1], "*", color="black", markersize=10, label=f"step {len(path) - 1}")
        ax.set(title=f"α = {alpha}: {verdict}", xlabel=r"$\beta_0$ (thousands of dollars)")
    panels[0].set_ylabel("Cost J (thousands of dollars, squared)")
    panels[0].legend(loc="upper center")
    figure.suptitle("The learning rate decides whether descent crawls, arrives or climbs out")


def _salaries(ax: Axes, years: Array, salary: Array) -> None:
    ax.scatter(years, salary, s=24, color=BLUE, alpha=0.8, lw=0, zorder=3, label="Teachers")
    ax.set(
        xlabel="Experience (years)",
        ylabel="Base salary (thousands of dollars)",
        xlim=(-1.5, 42),
        ylim=(28, 84),
    )
