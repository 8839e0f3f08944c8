"""Work a live figure without a browser, by the messages that the browser sends."""

import io

import ipywidgets
import numpy as np
from PIL import Image


def pointer(live, kind, xy, panel=0):
    ax = live.axes[panel]
    at = (ax.transData + ax.figure.transFigure.inverted()).transform(xy)
    live.receive({"kind": kind, "at": at.tolist(), "reach": 11 / live.size[0]})


def drag(live, *path, panel=0):
    """Press at the first place (in data units), move through the others, release. One place is a click."""
    pointer(live, "down", path[0], panel)
    for xy in path[1:]:
        pointer(live, "move", xy, panel)
    pointer(live, "up", path[-1], panel)


def press(live, *keys, shift=False):
    for key in keys:
        assert key in live.screen.keys_used
        live.receive({"kind": "key", "key": key, "shift": shift})


def rest(live, density=1, until_sharp=False):
    """Pause until all work ahead is done, or only until the picture is sharp."""
    while live.rest(density) and not (until_sharp and live.screen.frame["sharp"]):
        pass


def shown(live):
    """The frame on screen as rows of RGB pixels."""
    return np.asarray(Image.open(io.BytesIO(live.screen.frame["image"])).convert("RGB"))


def parts(widget, kind=ipywidgets.Widget):
    """Every widget of a kind inside this one."""
    own = [widget] if isinstance(widget, kind) else []
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def click(widget, description):
    [button] = [b for b in parts(widget, ipywidgets.Button) if b.description == description]
    assert not button.disabled
    button.click()
