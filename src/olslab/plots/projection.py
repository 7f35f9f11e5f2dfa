"""Least squares as a projection, and estimates around the truth, for lesson 2."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Polygon
from numpy.typing import ArrayLike, NDArray

from olslab.plots import BLUE, GREEN, GREY, PURPLE, RED, SKY

Array = NDArray[np.float64]

# An oblique view: along the floor, into the page, and up.
_VIEW = np.array([[1.0, 0.0], [0.6, 0.5], [0.0, 1.55]])


def estimates_around_truth(
    x: Array, y: Array, truth: tuple[float, float], fitted: Array, refits: Array
) -> None:
    """The true and fitted lines, and beside them a cloud of (intercept, slope) estimates."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    ends = np.array([x.min() - 0.2, x.max() + 0.2])
    left.scatter(x, y, color=BLUE, label="Simulated data")
    left.plot(ends, truth[0] + truth[1] * ends, "--", color="black", lw=1.5, label="True line")
    left.plot(ends, fitted[0] + fitted[1] * ends, color=RED, label="Our fit")
    left.set(title="One sample", xlabel="x (no units)", ylabel="y (no units)")
    left.legend(loc="upper left")
    right.scatter(*refits.T, s=12, color=SKY, alpha=0.6, lw=0, label="Refits")
    right.plot(*truth, "*", color="black", markersize=14, label="Truth")
    right.plot(*fitted, "D", color=RED, markersize=7, label="Our fit")
    right.set(title=f"{len(refits)} more samples", xlabel="Fitted intercept", ylabel="Fitted slope")
    right.margins(y=0.16)
    right.legend(loc="upper center", ncols=3)
    figure.suptitle("Each fit misses the truth a little, but the fits are centred on it")


def two_views(X: Array, y: Array, best: Array) -> tuple[Figure, Callable[..., None]]:
    """A three-row fit as points and as arrows, and a function that draws a rival in both."""
    figure, (rows, space) = plt.subplots(1, 2, figsize=(9.6, 4.1), width_ratios=[1, 2.3])
    figure.suptitle("The best fit is the point of the plane directly beneath y")
    ends = np.array([[1, X[:, 1].min() - 0.5], [1, X[:, 1].max() + 0.5]])
    _draw_points(rows, X, y, best, ends)
    (rival_line,) = rows.plot([], [], "--", color=PURPLE, label="A rival")
    rows.legend(loc="upper left")

    # Turn space so that the first column runs along the page and the plane is level.
    frame, triangle = np.linalg.qr(np.column_stack([X, y]))
    to_page = (frame * np.sign(np.diag(triangle))) @ _VIEW
    floor, tip = X.T @ to_page, y @ to_page
    _draw_floor(space, floor)
    _draw_arrows(space, floor, tip, best)
    (rival_gap,) = space.plot([], [], "--o", color=PURPLE, markevery=[1], markersize=7)
    (rival_leg,) = space.plot([], [], color=PURPLE, linewidth=1)
    score = space.text(0.99, 0.9, "", color=PURPLE, ha="right", size=11, weight="bold")
    score.set_transform(space.transAxes)

    def show_rival(beta: Array, rss: float) -> None:
        rival_line.set_data(ends[:, 1], ends @ beta)
        rival_gap.set_data(*np.transpose([tip, beta @ floor]))
        rival_leg.set_data(*np.transpose([best @ floor, beta @ floor]))
        score.set_text(f"rival ({beta[0]:.1f}, {beta[1]:.1f})\nRSS = {rss:.1f}")

    return figure, show_rival


def _draw_points(ax: Axes, X: Array, y: Array, best: Array, ends: Array) -> None:
    ax.vlines(X[:, 1], y, X @ best, color=RED)
    ax.plot(ends[:, 1], ends @ best, color=GREEN, label="Best line")
    ax.scatter(X[:, 1], y, color=BLUE, zorder=3, label="Data")
    ax.set(title="A point per row", xlabel="x (no units)", ylabel="y (no units)", ylim=(-2, 13))
    ax.set(xticks=X[:, 1], yticks=[0, 4, 8, 12])


def _draw_floor(ax: Axes, floor: Array) -> None:
    """`floor` has the two columns' places on the page, so `beta @ floor` is a model's place."""
    near, far, left, right = -0.9, 3.3, -0.7, 6.3
    corners = np.array([[left, near], [right, near], [right, far], [left, far]]) @ floor
    ax.add_patch(Polygon(corners, facecolor="#EAF3F9", edgecolor="#B5CFDF", zorder=0))
    grid = [np.array([[k, near], [k, far]]) @ floor for k in range(7)]
    grid += [np.array([[left, k], [right, k]]) @ floor for k in range(4)]
    ax.add_collection(LineCollection(grid, colors="#CFE1EC", linewidths=0.8, zorder=1))
    caption = "the column space: every prediction Xβ that the model can make"
    _label(ax, corners[0] + (0, -0.5), caption, GREY, size=10)
    ax.set(title="An arrow per column", aspect="equal", ylim=(corners[0, 1] - 0.9, 8.7))
    ax.set_xlim(corners[:, 0].min() - 0.2, corners[:, 0].max() + 0.2)
    ax.set_axis_off()


def _draw_arrows(ax: Axes, floor: Array, tip: Array, best: Array) -> None:
    origin, foot, turn = np.zeros(2), best @ floor, best[0] * floor[0]
    ax.plot(*np.transpose([origin, turn, foot]), ":", color=GREY, linewidth=1.5)
    side, up = np.array([0.5, 0]), np.array([0, 0.5])
    ax.plot(*np.transpose([foot + side, foot + side + up, foot + up]), color="black", lw=1)
    arrows = [(origin, floor[0], "black"), (origin, floor[1], "black"), (origin, foot, GREEN)]
    for start, end, colour in [*arrows, (origin, tip, BLUE), (foot, tip, RED)]:
        style: dict[str, Any] = {
            "arrowstyle": "-|>",
            "mutation_scale": 15,
            "lw": 2.2,
            "color": colour,
        }
        arrow = FancyArrowPatch(
            (start[0], start[1]), (end[0], end[1]), shrinkA=0, shrinkB=3, **style
        )
        ax.add_patch(arrow)
    ax.plot(*tip, "o", color=BLUE, markersize=7, zorder=4)
    ax.plot(*foot, "o", color=GREEN, markersize=7, zorder=4)
    _label(ax, floor[0] + (-0.5, -0.45), "ones", "black")
    _label(ax, floor[1] + (0.12, 0.12), "x", "black")
    _label(ax, turn + np.array([-0.5, -0.45]), f"{best[0]:g} × ones", GREY, size=10)
    _label(ax, (turn + foot) / 2 + (0.15, -0.35), f"then {best[1]:g} × x", GREY, size=10)
    _label(ax, tip + np.array([-0.35, 0.2]), "y, the targets", BLUE, ha="right")
    _label(ax, foot + np.array([0.05, -0.55]), "ŷ, the projection", GREEN)
    _label(ax, (tip + 1.2 * foot) / 2.2 - (0.2, 0), "e, the\nresiduals", RED, ha="right")


def _label(ax: Axes, at: ArrayLike, text: str, colour: str, **style: Any) -> None:
    across, up = np.asarray(at)
    ax.text(across, up, text, color=colour, va="center", **{"size": 11, **style})
