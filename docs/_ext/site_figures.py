"""Pictures and widgets as HTML that needs no kernel. A lesson's kernel imports this to record its widgets."""

import base64
import hashlib
import io
import json
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from PIL import Image

from knnlib.widgets.controls import position, slider_values
from knnlib.widgets.live import Live
from knnlib.widgets.screen import SAVED_NOTE

RECORDED = "text/x-knn-recorded"
DENSITY = 1.5  # image pixels to a screen pixel, as in the still pictures
RUN = '<a href="../docs/index.html#run-the-course">run the course</a>'


def save(png: bytes, site: Path) -> str:
    """Put a picture in the site, as a smaller file with the same pixels. Gives its address from a lesson."""
    path = site / "_pictures" / f"{hashlib.sha256(png).hexdigest()[:16]}.webp"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.open(io.BytesIO(png)).save(path, lossless=True, method=1, quality=25)
    return f"../_pictures/{path.name}"


def image(png: bytes, alt: str, width: int | None, site: Path) -> str:
    """An `img` that keeps its room on the page while it loads."""
    across, down = Image.open(io.BytesIO(png)).size
    size = f'width="{width or across}" height="{round(down * (width or across) / across)}"'
    kind = "knn-picture knn-wide" if (width or across) > 600 else "knn-picture"
    return (
        f'<div class="{kind}"><img src="{save(png, site)}" alt="{escape(alt)}" {size} loading="lazy"></div>'
    )


def still(data: dict[str, Any], metadata: dict[str, Any], site: Path) -> str:
    """The picture in a notebook's output, if it has one."""
    if "image/png" not in data:
        return ""
    about, png = metadata.get("image/png", {}), base64.b64decode(data["image/png"])
    if note := metadata.get("knnlib", {}).get("note_height"):  # which tells a notebook's reader to run it
        whole = Image.open(io.BytesIO(png))
        whole.crop((0, note, *whole.size)).save(file := io.BytesIO(), "png")
        png = file.getvalue()
    return image(png, about.get("alt", "").removesuffix(f" {SAVED_NOTE}"), about.get("width"), site)


def readout(slider: Any) -> str:
    """The text beside a slider."""
    if isinstance(slider, ipywidgets.SelectionSlider):
        return slider.options[slider.index][0]  # its `label` is empty if it opened on the first option
    return format(slider.value, slider.readout_format)


def frames(live: Live, site: Path) -> list[dict[str, str]]:
    """What the widget shows at each position of its main slider."""
    slider, opening, found = live.main, live.main.value, []
    for value in slider_values(slider):
        slider.value = value
        if live.screen.frame.get("failed"):
            raise RuntimeError(f"At {slider.description} = {value}: {live.caption}")
        words = {"alt": live.alt, "caption": live.caption, "label": readout(slider)}
        found.append({"src": save(live.png(), site)} | words)
    slider.value = opening
    return found


def figure(widget: Any, site: Path) -> str:
    """A widget as its picture, with its main slider if it has one, and a note on what needs a kernel."""
    if not isinstance(widget, Live):
        bundle = widget._repr_mimebundle_()
        picture = still(bundle[0], bundle[1], site) if isinstance(bundle, tuple) else ""
        return f'{picture}<p class="knn-note">This cell opens an app. To use it, {RUN}.</p>'
    widget.rest(DENSITY)
    picture = image(widget.png(), widget.alt, widget.size[0], site)
    caption = f'<p class="knn-caption" aria-live="polite"><span>{escape(widget.caption)}</span></p>'
    if not slider_values(widget.main):
        return f'{picture}{caption}<p class="knn-note">This is a still. To use its controls, {RUN}.</p>'
    here, shown = position(widget.main), frames(widget, site)
    slider = (
        f'<label class="knn-slider">{escape(widget.main.description)} <input type="range" min="0" '
        f'max="{len(shown) - 1}" value="{here}" autocomplete="off" disabled> '
        f'<span aria-hidden="true">{escape(shown[here]["label"])}</span></label>'
    )
    more = len(widget.controls) > 1 or len(widget.bar.children) > 1 or widget.screen.help
    note = f'<p class="knn-note">Only this slider works here. For the rest, {RUN}.</p>' if more else ""
    return f'<div data-frames="{escape(json.dumps(shown))}">{slider}{picture}{caption}{note}</div>'


def record(site: str) -> None:
    """From now on, this kernel shows each widget as its `figure`."""
    shell: Any = get_ipython()
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(ipywidgets.Widget, lambda widget: {RECORDED: figure(widget, Path(site))})
