"""Figures without pyplot, and how a notebook shows them."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from knnlib.plots.theme import theme

DPI = 100
Size = tuple[int, int]


def new_canvas(size: Size, density: float = 1) -> FigureCanvasAgg:
    """An empty figure of `size` screen pixels, drawn with `density` image pixels to each."""
    return FigureCanvasAgg(Figure((size[0] / DPI, size[1] / DPI), DPI * density, layout="constrained"))


def lay_out(canvas: FigureCanvasAgg) -> None:
    """Lay the figure out, once and for all."""
    figure = canvas.figure
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine("none")
        # Around axes of fixed aspect the engine can leave too little room; shrink them until all is in view.
        used, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
        over = max(-used.x0, -used.y0, used.x1 - width, used.y1 - height)
        for ax in figure.axes if over > -0.01 else ():
            ax.set_position(ax.get_position().padded(-(over + 0.03) / width, -(over + 0.03) / height))


def image_file(canvas: FigureCanvasAgg, *, quick: bool = False) -> bytes:
    """What is on the canvas as a PNG or, some six times sooner, as a fine JPEG."""
    pixels: Any = canvas.buffer_rgba()
    image = Image.frombuffer("RGBX", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBX", 0, 1)
    file = io.BytesIO()
    if quick:
        image.save(file, "jpeg", quality=92, subsampling=0)
    else:
        image.convert("RGB").save(file, "png", compress_level=3)
    return file.getvalue()


def bundle(png: bytes, alt: str, width: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """A picture as notebook output. Its text form is constant, so that saved outputs compare equal."""
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": "<picture>"}
    return data, {"image/png": {"alt": alt, "width": width}}


@contextmanager
def picture(alt: str, columns: int = 1, rows: int = 1, size: Size | None = None) -> Iterator[Any]:
    """Give Axes to draw on in a `with` block, then show them. `alt` describes the picture in words."""
    size = size or (520 if columns == 1 else 860, 400 if rows == 1 else 520)
    with matplotlib.rc_context(), theme():
        canvas = new_canvas(size, density=1.5)
        yield canvas.figure.subplots(rows, columns)
        lay_out(canvas)
        canvas.draw()
    data, metadata = bundle(image_file(canvas), alt, size[0])
    display(data, metadata=metadata, raw=True)
