"""A figure that follows sliders."""

import io
from collections.abc import Callable

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure


def live_figure(
    figure: Figure, update: Callable[..., object], **sliders: ipywidgets.ValueWidget
) -> ipywidgets.VBox:
    """Show `figure` under the sliders, and call `update` with their values at every move.

    `update` changes the artists that are already there, which is several times quicker than
    building a new figure.
    """
    plt.close(figure)
    canvas = FigureCanvasAgg(figure)
    picture = ipywidgets.Image(format="png", layout={"width": f"{figure.bbox.width:.0f}px"})

    def redraw(_change: object = None) -> None:
        update(**{name: slider.value for name, slider in sliders.items()})
        png = io.BytesIO()
        canvas.print_png(png, pil_kwargs={"compress_level": 1})
        picture.value = png.getvalue()

    redraw()
    # Laying out costs more than drawing, and would make the axes jump.
    figure.set_layout_engine("none")
    for slider in sliders.values():
        slider.style.description_width = "initial"
        slider.layout.width = "32em"
        slider.observe(redraw, names="value")
    return ipywidgets.VBox([*sliders.values(), picture])
