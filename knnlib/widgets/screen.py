"""The browser's side of a live figure, and what stands in for it where there is no kernel."""

import io
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from knnlib.plots.figures import bundle
from knnlib.plots.theme import INK

_HERE = Path(__file__).parent

SAVED_NOTE = "A saved picture. To bring it to life, run the cells down to here with Shift + Enter."
_NOTE_HEIGHT, _NOTE_SIZE = 30, 14  # in screen pixels

# ipywidgets puts a box of this class in the place of a widget whose JavaScript the server cannot supply.
_WITHOUT_ANYWIDGET = """\
<style>.knn-missing { display: none; }
div:has(> .jupyter-widgets-error-widget) ~ .knn-missing { display: block; white-space: normal; }</style>
<b>The picture cannot be shown, because this Jupyter server lacks the package anywidget.</b>
Start Jupyter with <code>knn-course</code>. Or run <code>pip install anywidget</code> where the server itself
is installed (on a shared server, ask its administrator), and reload this page."""


class Screen(anywidget.AnyWidget):
    """A picture with a sentence under it. It takes input only if `help` says how to use it."""

    _esm = "".join((_HERE / name).read_text(encoding="utf-8") for name in ("link.js", "screen.js"))
    _css = (_HERE / "screen.css").read_text(encoding="utf-8")

    size: traitlets.Tuple = traitlets.Tuple().tag(sync=True)
    frame: traitlets.Dict = traitlets.Dict().tag(sync=True)
    control_ids: traitlets.List = traitlets.List().tag(sync=True)  # of those whose positions name a frame
    help = traitlets.Unicode().tag(sync=True)
    keys_used: traitlets.List = traitlets.List().tag(sync=True)


def missing_anywidget_notice() -> ipywidgets.HTML:
    """Words that show only if a widget before them in the same box could not be loaded."""
    return ipywidgets.HTML(_WITHOUT_ANYWIDGET).add_class("knn-missing")


def saved_picture(png: bytes, alt: str, width: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """A widget's picture as notebook output, under a note on how to bring it to life.

    The note is part of the image, as nothing else shows in every viewer. The metadata gives its height.
    """
    picture = Image.open(io.BytesIO(png))
    density = picture.width / width
    band = round(_NOTE_HEIGHT * density)
    image = Image.new("RGB", (picture.width, picture.height + band), "#fff3cd")
    image.paste(picture, (0, band))
    font = ImageFont.truetype(findfont("DejaVu Sans"), _NOTE_SIZE * density)
    font = font.font_variant(size=font.size * min(1, 0.97 * picture.width / font.getlength(SAVED_NOTE)))
    ImageDraw.Draw(image).text((picture.width / 2, band / 2), SAVED_NOTE, INK, font, anchor="mm")
    image.save(file := io.BytesIO(), "png", compress_level=3)
    data, metadata = bundle(file.getvalue(), f"{alt} {SAVED_NOTE}", width)
    return data, metadata | {"knnlib": {"note_height": band}}
