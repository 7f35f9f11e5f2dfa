"""What is drawn on an Axes, whichever matplotlib or seaborn call drew it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from numpy.typing import ArrayLike, NDArray

from olslab.checks.link import reads_in_place
from olslab.checks.values import matches

Points = NDArray[np.float64]
_NO_STYLE = ("None", "none", "", " ", None)


def markers(axes: Axes) -> Points:
    """Every point drawn with a marker, as rows of (x, y)."""
    return _as_points(_read_markers(axes))


def strokes(axes: Axes) -> list[Points]:
    """Every line or segment, each as rows of (x, y) in data coordinates."""
    return [points for points in map(_as_points, _read_strokes(axes)) if len(points) > 1]


def _as_points(reported: object) -> Points:
    return np.array(reported, dtype=float).reshape(-1, 2)


@reads_in_place
def _read_markers(axes: Axes) -> Points:
    found = [item.get_offsets() for item in axes.collections if isinstance(item, PathCollection)]
    found += [line.get_xydata() for line in axes.lines if line.get_marker() not in _NO_STYLE]
    return np.vstack([np.empty((0, 2)), *(np.asarray(points, dtype=float) for points in found)])


@reads_in_place
def _read_strokes(axes: Axes) -> list[Points]:
    found = []
    for line in axes.lines:
        if line.get_linestyle() not in _NO_STYLE:
            points = np.asarray(line.get_xydata(), dtype=float)
            if line.get_transform() is not axes.transData:
                # axhline and axline are not in data coordinates. Reading the limits updates them.
                axes.get_xlim(), axes.get_ylim()
                points = (line.get_transform() - axes.transData).transform(points)
            found.append(points)
    for item in axes.collections:
        if isinstance(item, LineCollection):
            found += [np.asarray(segment, dtype=float) for segment in item.get_segments()]
    return found


def same_points(drawn: Points, x: ArrayLike, y: ArrayLike) -> bool:
    """Whether `drawn` holds exactly the points (x, y), in any order."""

    def in_order(points: Points) -> Points:
        return points[np.lexsort(points.round(6).T)]

    return matches(in_order(drawn), in_order(np.column_stack([x, y]).astype(float)), atol=1e-6)


def has_line(axes: Axes, intercept: float, slope: float) -> bool:
    """Whether some stroke lies along y = intercept + slope * x."""
    return any(
        # A speck, or a line between infinities, would fit any slope.
        np.isfinite(points).all()
        and np.ptp(points[:, 0]) > 1e-3
        and matches(points[:, 1], intercept + slope * points[:, 0], atol=1e-6)
        for points in strokes(axes)
    )


@reads_in_place
def is_labelled(axes: Axes) -> bool:
    return bool(axes.get_xlabel().strip() and axes.get_ylabel().strip())
