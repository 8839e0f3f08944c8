"""The connections of `datasets.connections`, with one look for each kind on every day."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from knnlib.plots.curves import line
from knnlib.plots.geometry import legend, plane
from knnlib.plots.theme import BLUE, GOLD, GREEN, RED, Style

KILOBYTES = (0, 100, 0, 100)
KINDS = {
    "normal": Style(BLUE, "o"),
    "flood": Style(RED, "s"),
    "theft": Style(GOLD, "^"),
    "impostor": Style(GREEN, "D"),
}


def connection_marks(ax: Axes, xy: ArrayLike, kinds: NDArray) -> None:
    """A mark for each connection, without the usual white edge, which would wash out a tight cluster."""
    for kind, (colour, marker) in KINDS.items():
        look = {"ls": "", "marker": marker, "ms": 3 if kind == "normal" else 5, "mew": 0, "color": colour}
        line(ax, *np.asarray(xy)[kinds == kind].T, **look)


def traffic(ax: Axes, X: ArrayLike, kinds: NDArray) -> None:
    """Draw a day of `datasets.connections`, with a key to the kinds among them."""
    plane(ax, X, KILOBYTES)
    connection_marks(ax, X, kinds)
    legend(ax, {kind: style for kind, style in KINDS.items() if kind in kinds})
