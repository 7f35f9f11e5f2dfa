"""The course's plot style. Long drawing code is in the modules beside this one."""

import matplotlib as mpl
from cycler import cycler

# The Okabe-Ito palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#6B6B6B"


def use_style() -> None:
    """Give every later figure the course's look."""
    mpl.rcParams.update(
        {
            "figure.figsize": (7.0, 4.0),
            "figure.dpi": 100,
            # Opaque, so that black text can be read in a dark theme.
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "figure.titlesize": 12,
            "figure.titleweight": "bold",
            "font.size": 10,
            "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY]),
            "axes.titlesize": 11,
            "axes.titlelocation": "left",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "grid.color": "#E8E8E8",
            "legend.framealpha": 0.9,
            "legend.edgecolor": "none",
            "lines.linewidth": 2,
        }
    )
