"""Paths of descent over a cost with two coefficients: in 3D, and from above."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_hex
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from olslab.plots import BLUE, GREY, RED, SKY

Array = NDArray[np.float64]

# Palest in the valley, where the path has to stand out.
_SHADES = LinearSegmentedColormap.from_list(
    "cost", ["#FFFBE6", "#CDEBDD", "#8CCFE0", SKY, BLUE, "#123A73"]
)
# The camera's elevation and azimuth, in degrees.
_VIEW = (32, -42)
_INK = "#1B2A41"
_GOLD = "#FFD23F"
_HALO = [withStroke(linewidth=3, foreground="white")]
_STAR: dict[str, Any] = {"marker": "*", "ms": 16, "mfc": _GOLD, "mec": _INK, "ls": "", "zorder": 9}
_START: dict[str, Any] = {
    "marker": "o",
    "ms": 8,
    "mfc": _INK,
    "mec": "white",
    "ls": "",
    "zorder": 8,
}


@dataclass(frozen=True)
class Landscape:
    """The part of a cost to draw. `cost` takes two arrays of coefficients of the same shape."""

    cost: Callable[[Array, Array], Array]
    best: Array
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    labels: tuple[str, str] = ("Intercept β₀", "Slope β₁")
    height: str = "Cost J"

    def grid(self, size: int) -> tuple[Array, Array, Array]:
        x, y = np.meshgrid(np.linspace(*self.x_range, size), np.linspace(*self.y_range, size))
        return x, y, self.cost(x, y)

    def lift(self, path: Array) -> Array:
        """Three rows: the two coefficients along a path, and the cost there."""
        return np.vstack([path.T, self.cost(path[:, 0], path[:, 1])])

    def levels(self, top: float) -> Array:
        """Contour heights that give evenly spaced rings."""
        least = self.lift(self.best[np.newaxis])[2, 0]
        return np.asarray(least + (top - least) * np.linspace(0, 1, 22) ** 2)

    def until_it_leaves(self, path: Array) -> Array:
        """A path as far as its first step outside the picture."""
        low, high = np.transpose([self.x_range, self.y_range])
        inside = ((low <= path) & (path <= high)).all(axis=1)
        return path if inside.all() else path[: inside.argmin() + 1]


def draw_contours(ax: Axes, landscape: Landscape) -> None:
    """The cost from above, with a star at its minimum."""
    x, y, z = landscape.grid(61)
    levels = landscape.levels(z.max())
    ax.contourf(x, y, z, levels, cmap=_SHADES, norm=PowerNorm(0.5, levels[0], levels[-1]))
    ax.contour(x, y, z, levels[1:], colors=_INK, linewidths=0.4, alpha=0.35)
    ax.plot(*landscape.best, **_STAR, label="minimum")
    ax.set(xlim=landscape.x_range, ylim=landscape.y_range, aspect="equal")
    ax.set(xlabel=landscape.labels[0], ylabel=landscape.labels[1])
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    ax.grid(False)


def draw_path(ax: Axes, path: Array, weight: float = 1.0) -> None:
    """A path with a dot at each step. It has two columns, or three on a 3D Axes."""
    style: dict[str, Any] = {"color": RED, "lw": 1.7 * weight, "ms": 3.6 * weight, "zorder": 7}
    ax.plot(*path[:1].T, **_START, label="start")
    ax.plot(*path.T, "o-", **style, path_effects=_HALO)
    # Each dot's halo covers part of the path, so the path is drawn again on top.
    ax.plot(*path.T, "o-", **style, label="one dot per step")


def draw_surface(ax: Any, landscape: Landscape, path: Array, weight: float = 1.0) -> None:
    """The cost in 3D with a path on it."""
    # Left to itself, matplotlib sorts whole artists by depth and buries the path in the surface.
    ax.computed_zorder = False
    x, y, z = landscape.grid(61)
    levels = landscape.levels(z.max())
    norm = PowerNorm(0.5, levels[0], levels[-1])
    ax.plot_surface(
        x, y, z, cmap=_SHADES, norm=norm, rstride=1, cstride=1, lw=0, antialiased=False, zorder=1
    )
    ax.contour(x, y, z, levels[1:], colors=_INK, linewidths=0.5, alpha=0.35, zorder=2)
    rim = [
        np.concatenate([side[0], side[:, -1], side[-1, ::-1], side[::-1, 0]]) for side in (x, y, z)
    ]
    ax.plot(*rim, color=_INK, lw=0.8, zorder=3)
    draw_path(ax, landscape.lift(landscape.until_it_leaves(path)).T, weight)
    ax.plot(*landscape.lift(landscape.best[np.newaxis]), **_STAR)
    ax.set(xlim=landscape.x_range, ylim=landscape.y_range, zlim=(0, z.max()))
    ax.set(xlabel=landscape.labels[0], ylabel=landscape.labels[1], zlabel=landscape.height)
    ax.view_init(*_VIEW)
    ax.set_box_aspect((1, 1, 0.62), zoom=1.0)
    ax.tick_params(labelsize=8, colors=GREY, pad=0)
    for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
        axis.set_pane_color("white")
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.line.set_color("#BBBBBB")
        axis.labelpad = 0


def surface_and_contours(landscape: Landscape, path: Array, title: str) -> Figure:
    """One path on the 3D surface, with the view from above beside it."""
    figure = plt.figure(figsize=(11.2, 5.6), layout="none")
    figure.suptitle(title, fontsize=14, y=0.965)
    surface: Any = figure.add_axes((-0.01, 0.0, 0.56, 0.98), projection="3d")
    draw_surface(surface, landscape, path)
    surface.patch.set_visible(False)
    above = figure.add_axes((0.635, 0.11, 0.35, 0.72))
    draw_contours(above, landscape)
    draw_path(above, path)
    above.set_title("From above: each ring joins equal costs")
    above.legend(loc="lower left", fontsize=9)
    style: dict[str, Any] = {"color": _INK, "weight": "bold", "path_effects": _HALO, "zorder": 10}
    start, best = landscape.lift(np.array([path[0], landscape.best])).T
    surface.text(*start, "start  ", ha="right", va="bottom", **style)
    surface.text(*best, "   minimum", ha="left", va="top", **style)
    return figure


def contour_panels(landscape: Landscape, paths: Mapping[str, Array], title: str) -> Figure:
    """Each path from above, in a panel titled with its key."""
    figure, axes = plt.subplots(1, len(paths), figsize=(11, 3.7), sharey=True)
    figure.suptitle(title)
    for ax, (name, path) in zip(axes, paths.items(), strict=True):
        draw_contours(ax, landscape)
        draw_path(ax, landscape.until_it_leaves(path))
        ax.set_title(name, fontsize=10)
        ax.label_outer()
    return figure


def rotatable(landscape: Landscape, paths: Mapping[str, Array], title: str) -> go.Figure:
    """A surface to turn with the mouse, and its contours. A slider chooses among the paths."""
    x, y, z = landscape.grid(51)
    shades = [to_hex(_SHADES(share)) for share in np.linspace(0, 1, 11)]
    # Shading by the root of the height spaces the colours as in the static figures.
    tone = np.sqrt(z - z.min()).astype(np.float32)
    shared = {"x": x[0], "y": y[:, 0], "colorscale": shades, "showscale": False}
    figure = go.Figure()
    figure.add_surface(
        z=z.astype(np.float32),
        surfacecolor=tone,
        opacity=0.9,
        contours={"z": {"show": True, "color": "#7FA6BD", "width": 1, "highlight": False}},
        lighting={"ambient": 0.95, "diffuse": 0.15, "specular": 0},
        hovertemplate="(%{x:.2f}, %{y:.2f})<br>cost %{z:.3f}<extra></extra>",
        **shared,
    )
    figure.add_contour(z=tone, ncontours=22, line_width=0.3, hoverinfo="skip", **shared)

    def add_twice(points: Array, **style: Any) -> None:
        first, second, cost = landscape.lift(points)
        style |= {"x": first, "y": second, "customdata": cost}
        style["hovertemplate"] = "%{text}<br>(%{x:.2f}, %{y:.2f})<br>cost %{customdata:.3f}"
        # Raised a little, or the surface would cut through the line.
        figure.add_scatter3d(z=cost + 0.012 * z.max(), name="", **style)
        style["marker"] = style["marker"] | {"size": 1.1 * np.asarray(style["marker"]["size"])}
        figure.add_scatter(name="", **style | {"line": {"color": RED, "width": 2}})

    star = {"size": 9, "color": _GOLD, "symbol": "diamond", "line": {"color": _INK, "width": 1}}
    add_twice(landscape.best[np.newaxis], mode="markers", marker=star, text=["minimum"])
    always = len(figure.data)
    steps = []
    for index, (name, path) in enumerate(paths.items()):
        shown = landscape.until_it_leaves(path)
        later = len(shown) - 1
        add_twice(
            shown,
            mode="lines+markers",
            line={"color": RED, "width": 6},
            marker={
                "size": [12] + [6] * later,
                "color": [_INK] + [RED] * later,
                "opacity": 1,
                "line": {"width": 0},
            },
            text=[f"step {step}" for step in range(len(shown))],
            visible=index == 0,
        )
        visible = [True] * always + [k // 2 == index for k in range(2 * len(paths))]
        steps.append({"label": name, "method": "restyle", "args": [{"visible": visible}]})

    elevation, azimuth = np.radians(_VIEW)
    eye = 1.85 * np.array([np.cos(azimuth), np.sin(azimuth), np.tan(elevation)]) * np.cos(elevation)
    x_axis = {"title": landscape.labels[0], "range": landscape.x_range, "zeroline": False}
    y_axis = {"title": landscape.labels[1], "range": landscape.y_range, "zeroline": False}
    figure.update_layout(
        title={"text": title, "x": 0.02},
        template="none",
        height=580,
        margin={"l": 10, "r": 20, "t": 50, "b": 10},
        showlegend=False,
        scene={
            "domain": {"x": [0, 0.6]},
            "xaxis": x_axis,
            "yaxis": y_axis,
            "zaxis": {"title": landscape.height, "nticks": 5, "range": [0, 1.05 * z.max()]},
            "aspectratio": {"x": 1, "y": 1, "z": 0.62},
            "camera": {"eye": dict(zip("xyz", eye, strict=True)), "center": {"z": -0.17}},
        },
        xaxis=x_axis | {"domain": [0.67, 1], "constrain": "domain"},
        yaxis=y_axis | {"scaleanchor": "x", "constrain": "domain"},
        sliders=[{"steps": steps, "x": 0.08, "len": 0.8, "pad": {"t": 10, "b": 10}}],
    )
    return figure
