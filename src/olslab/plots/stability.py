"""Figures about conditioning and numerical accuracy."""

from collections.abc import Callable, Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from numpy.polynomial.polynomial import polyval
from numpy.typing import NDArray

from olslab.plots import BLUE, GREY, ORANGE, RED, SKY

Array = NDArray[np.float64]


def fitted_curves(x: Array, y: Array, fits: Mapping[str, Array]) -> None:
    """Polynomials over the data, and how far each of the others lies from the first."""
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.7))
    grid = np.linspace(x.min(), x.max(), 300)
    reference = polyval(grid, next(iter(fits.values())))
    left.scatter(x, y, s=12, color=GREY, label="data")
    for (name, beta), colour in zip(fits.items(), [BLUE, ORANGE, RED], strict=True):
        left.plot(grid, polyval(grid, beta), color=colour, linewidth=1.5, label=name)
        right.plot(grid, polyval(grid, beta) - reference, color=colour)
    left.set(title="The fits", xlabel="x (NIST gives no units)", ylabel="y")
    right.set(title="Their errors", xlabel="x", ylabel="Fitted curve − certified curve")
    left.legend()


def coefficient_clouds(clouds: Mapping[float, Array]) -> None:
    """A panel of estimated pairs of slopes for each correlation."""
    _, panels = plt.subplots(1, len(clouds), figsize=(9, 3.4), sharey=True, layout="compressed")
    for ax, (correlation, slopes) in zip(panels, clouds.items(), strict=True):
        _cloud(ax, slopes)
        ax.set_title(f"Correlation {correlation:g}")
        ax.label_outer()
    panels[0].legend(loc="lower left")


def live_cloud(refit: Callable[[float], Array]) -> tuple[Figure, Callable[[float], None]]:
    """One such panel, and the function that redraws it for another correlation."""
    figure, ax = plt.subplots(figsize=(4.6, 4.2))
    dots = _cloud(ax, np.empty((0, 2)))
    ax.legend(loc="lower left")

    def update(correlation: float) -> None:
        slopes = refit(correlation)
        dots.set_offsets(slopes)
        ax.set_title(f"The first slope has sd {slopes[:, 0].std():.2f}")

    return figure, update


def digits_against_kappa(kappas: Array, by_qr: Sequence[float], by_normal: Sequence[float]) -> None:
    """Measured digits for the two methods, over their rules of thumb."""
    _, ax = plt.subplots()
    series = [("QR", by_qr, BLUE, "o", 1), ("normal equations", by_normal, RED, "s", 2)]
    for name, digits, colour, marker, power in series:
        rule = np.maximum(16 - power * np.log10(kappas), 0)
        label = rf"$16-{power if power > 1 else ''}\log_{{10}}\kappa$"
        ax.scatter(kappas, digits, s=18, color=colour, marker=marker, label=name)
        ax.plot(kappas, rule, color=colour, linewidth=1, linestyle="--", label=label)
    ax.set(xscale="log", xlabel="Condition number κ of X", ylabel="Correct digits")
    ax.legend()


def digits_table(digits: pd.DataFrame) -> None:
    """A table of correct digits, coloured from none to fifteen."""
    _, ax = plt.subplots(figsize=(8, 3.8))
    colours = LinearSegmentedColormap.from_list(
        "digits", [(0, "#F0A070"), (0.4, "white"), (1, SKY)]
    )
    ax.pcolormesh(digits, cmap=colours, vmin=0, vmax=15, edgecolors="white", linewidth=2)
    for (row, column), value in np.ndenumerate(digits.to_numpy()):
        ax.text(column + 0.5, row + 0.5, f"{value:.1f}", ha="center", va="center")
    ax.set_xticks(np.arange(digits.shape[1]) + 0.5, digits.columns)
    ax.set_yticks(np.arange(digits.shape[0]) + 0.5, digits.index)
    ax.set(xlabel="NIST problem", ylabel="Method")
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(False)


def _cloud(ax: Axes, slopes: Array) -> PathCollection:
    dots = ax.scatter(slopes[:, 0], slopes[:, 1], s=8, alpha=0.5, color=BLUE, label="one refit")
    ax.scatter([1], [1], marker="+", s=90, color=RED, label="true slopes")
    ax.set(xlim=(-3.5, 5.5), ylim=(-3.5, 5.5), aspect="equal")
    ax.set(xlabel=r"Slope $\hat\beta_1$", ylabel=r"Slope $\hat\beta_2$")
    return dots
