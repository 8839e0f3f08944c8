"""Rows of 64 pixels, drawn as small pictures."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from numpy.typing import ArrayLike

_ACROSS, _DOWN = 10, 12  # the room for one picture and its caption, in pixels


def gallery(ax: Axes, images: ArrayLike, captions: Iterable, columns: int = 10) -> None:
    """Draw rows of 64 pixels, each from 0 (blank) to 16 (full), as pictures over their captions."""
    gallery_axes(ax, len(np.asarray(images)), columns)
    fill_gallery(ax, images, captions, columns)


def gallery_axes(ax: Axes, count: int, columns: int) -> None:
    """Make room for `count` pictures."""
    lines = np.ceil(count / columns)
    ax.set(xlim=(-1, _ACROSS * columns - 1), ylim=(_DOWN * lines - 0.5, -0.5), aspect="equal")
    ax.set_axis_off()


def fill_gallery(ax: Axes, images: ArrayLike, captions: Iterable, columns: int) -> None:
    """Draw pictures in the room that `gallery_axes` made."""
    corners = np.dstack(np.meshgrid(range(9), range(9)))
    for place, (pixels, caption) in enumerate(zip(np.asarray(images), captions, strict=True)):
        left, top = _ACROSS * (place % columns), _DOWN * (place // columns)
        greys = np.outer(0.94 * (1 - pixels / 16), [1, 1, 1])
        mesh = QuadMesh(corners + np.array([left, top]), facecolors=greys, antialiased=False)
        ax.add_collection(mesh, autolim=False)
        ax.text(left + 4, top + 8.5, caption, ha="center", va="top", parse_math=False)
