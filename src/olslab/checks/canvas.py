"""The Axes that a check gives an answer to draw on."""

from typing import Any

import matplotlib.pyplot as plt

# Tells a figure that a check made from one that the student did.
FIGURE_ID = "olslab-check"
# Made before a worker is forked, each with the settings that it was made under.
_spares: list[tuple[Any, dict[str, Any]]] = []


def new_axes(previous: Any) -> Any:
    # A notebook shows only the last example, which is the failing one if any fails.
    if previous is not None:
        plt.close(previous.figure)
    if _spares and _spares[-1][1] == _settings():
        axes = _spares.pop()[0]
        plt.figure(axes.figure)
        return axes
    return _made()


def make_spares(count: int) -> None:
    """Making an Axes takes longer than most answers do."""
    for _ in range(count):
        axes = _made()
        axes.xaxis.get_major_ticks(6), axes.yaxis.get_major_ticks(6)
        plt.close(axes.figure)
        _spares.append((axes, _settings()))


def _made() -> Any:
    figure, axes = plt.subplots(figsize=(5, 3))
    figure.set_gid(FIGURE_ID)
    return axes


def _settings() -> dict[str, Any]:
    return dict(dict.items(plt.rcParams))
