"""Methods of descent compared: side by side, and under the learner's control."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from olslab.plots import RED
from olslab.plots.descent import Array, Landscape, draw_contours, draw_path, draw_surface
from olslab.plots.sliders import live_figure


def surface_panels(landscape: Landscape, paths: Mapping[str, Array], title: str) -> Figure:
    """Each path in 3D, above the same path on the contours."""
    figure = plt.figure(figsize=(11.5, 7.6), layout="none")
    figure.suptitle(title, fontsize=13)
    width = 0.98 / len(paths)
    for column, (name, path) in enumerate(paths.items()):
        left = column * width
        surface: Any = figure.add_axes((left, 0.47, 0.92 * width, 0.45), projection="3d")
        draw_surface(surface, landscape, path, weight=0.65)
        surface.patch.set_visible(False)
        if column < len(paths) - 1:
            surface.set_zlabel("")
        figure.text(left + 0.48 * width, 0.89, name, ha="center", fontsize=11)
        above = figure.add_axes((left + 0.11 * width, 0.065, 0.76 * width, 0.36))
        draw_contours(above, landscape)
        draw_path(above, path, weight=0.65)
    return figure


def playground(landscape: Landscape, path_for: Callable[[float, float], Array]) -> ipywidgets.VBox:
    """Sliders for the rate and the momentum, over the path that `path_for` gives for them."""
    figure, (above, trace) = plt.subplots(1, 2, figsize=(8.4, 3.9))
    first = path_for(0.5, 0.0)
    draw_contours(above, landscape)
    draw_path(above, first[:1])
    above.set_title("From the dot to the star")
    (steps,) = above.plot([], [], "o-", color=RED, lw=1.4, ms=3, zorder=7)
    (curve,) = trace.plot([], [], color=RED)
    trace.set(yscale="log", xlim=(0, len(first) - 1), ylim=(1e-4, 20))
    trace.set(xlabel="Step", ylabel="Distance from the minimum")
    # Plain labels and no minor ticks keep each redraw quick.
    trace.set_yticks([1e-4, 1e-3, 0.01, 0.1, 1, 10], ["0.0001", "0.001", "0.01", "0.1", "1", "10"])
    trace.minorticks_off()

    def update(alpha: float, gamma: float) -> None:
        path = path_for(alpha, gamma)
        distance = np.linalg.norm(path - landscape.best, axis=1)
        steps.set_data(*path[distance < 1e3].T)
        curve.set_data(np.arange(len(path)), distance)
        lost = distance[-1] > 2 * distance[0]
        trace.set_title("It flies off" if lost else f"It ends {distance[-1]:.5f} from the minimum")

    return live_figure(
        figure,
        update,
        alpha=ipywidgets.FloatSlider(0.5, min=0.05, max=2, step=0.05, description="rate α"),
        gamma=ipywidgets.FloatSlider(0, min=0, max=0.99, step=0.01, description="momentum γ"),
    )
