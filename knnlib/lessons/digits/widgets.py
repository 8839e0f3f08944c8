"""Digits as pictures: their neighbours, a shift by a pixel, and a pad to draw on."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree
from sklearn.model_selection import train_test_split

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.plots.images import fill_gallery, gallery_axes
from knnlib.widgets.controls import slider
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Event

Stroke = list[tuple[float, float]]

_MOST = 8  # neighbours on show
# The data set's digits, on their 32 x 32 dots: the room for the pen's centre, and the dots that are inked.
_WIDTH, _HEIGHT, _INK = 14, 27, 312


def prepared(strokes: Sequence[Stroke]) -> NDArray:
    """A drawing as 64 pixels, with the place, size, slant and amount of ink of the data set's digits."""
    path = np.vstack([np.linspace(s, [*s[1:], s[-1]], 16).reshape(-1, 2) for s in strokes])
    width, height = np.ptp(path, axis=0) + 1e-9
    path -= (path.min(axis=0) + path.max(axis=0)) / 2
    # Stretch a thin drawing only so far, or the wobble in a plain 1 would fill the picture.
    across, down = (path * [_WIDTH / max(width, 0.55 * height), -_HEIGHT / max(height, width / 2)]).T
    # The data set's digits stand upright: their top and bottom rows begin in the same column.
    top, bottom = across[down < down.min() + 1.5].min(), across[down > down.max() - 1.5].min()
    across -= (bottom - top) * down / _HEIGHT
    dots = np.dstack(np.meshgrid(range(32), range(32))).reshape(-1, 2) - 15.5
    gaps, _ = KDTree(np.c_[across, down]).query(dots)
    inked = gaps <= np.sort(gaps)[_INK]
    return inked.reshape(8, 4, 8, 4).sum(axis=(1, 3)).ravel()


def _panels(query: Axes, neighbours: Axes, model: KNNClassifier) -> Callable[..., str]:
    """Lay out a query and its neighbours; give the function that shows them and returns the verdict."""
    gallery_axes(query, 1, 1)
    gallery_axes(neighbours, _MOST, 4)
    query.set_title("The query")
    neighbours.set_title("Nearest first: label (distance)")

    def show(pixels: NDArray, k: int, shift: int) -> str:
        moved = ndimage.shift(pixels.reshape(8, 8), (0, shift), order=0).ravel()
        model.k = k
        vote = model.explain(moved)
        fill_gallery(query, [moved], [f"read as {vote.prediction}"], 1)
        captions = [f"{label} ({d:.0f})" for label, d in zip(vote.labels, vote.distances, strict=True)]
        fill_gallery(neighbours, model.X_[vote.rows], captions, 4)
        return f"Read as {vote.prediction}. The neighbours' labels: {', '.join(map(str, vote.labels))}."

    return show


def digit_neighbours(row: int = 0, k: int = 3, shift: int = 0) -> Live:
    """One of the first test images, shifted sideways if you like, beside its nearest training images."""
    X, y = datasets.digits()
    X_train, X_test, y_train, y_test = train_test_split(X.to_numpy(), y, test_size=0.25, random_state=0)
    model = KNNClassifier().fit(X_train, y_train)

    def stage(figure: Figure) -> Frame:
        query, neighbours = figure.subplots(1, 2, width_ratios=[1, 2])
        show = _panels(query, neighbours, model)
        return lambda row, k, shift: (
            f"Test image {row} is labelled {y_test[row]}. {show(X_test[row], k, shift)}"
        )

    controls = {
        "row": slider("test image", row, 0, 24),
        "k": slider("k", k, 1, _MOST, width=220),
        "shift": slider("shift right", shift, -2, 2, width=250),
    }
    return Live(stage, controls, (760, 350))


def draw_digit(k: int = 3, shift: int = 0) -> Live:
    """Draw a digit with the pointer, and see the nearest of the 1,797 images."""
    X, y = datasets.digits()
    model = KNNClassifier().fit(X.to_numpy(), y)
    strokes: list[Stroke] = [
        [(3, 9), (7, 9), (4.5, 5.6), (6.3, 5.1), (7.1, 3.5), (6.6, 1.8), (5, 1), (2.8, 1.7)]
    ]
    example = strokes[0]

    def stage(figure: Figure) -> Frame:
        pad, query, neighbours = figure.subplots(1, 3, width_ratios=[2, 1, 2.6])
        pad.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect="equal", title="Draw here")
        pad.spines[:].set_visible(True)
        show = _panels(query, neighbours, model)

        def frame(k: int, shift: int) -> str:
            for stroke in strokes:
                colour = "#bbbbbb" if stroke is example else plots.INK
                across, up = np.transpose(stroke)
                plots.line(
                    pad, across, up, color=colour, lw=9, solid_capstyle="round", marker="o", ms=9, mew=0
                )
            if not strokes or np.ptp(np.vstack(strokes), axis=0).max() < 1:
                return "Draw one digit in the square, large. You may lift the pen between strokes."
            return show(prepared(strokes), k, shift)

        return frame

    def draw(event: Event) -> None:
        if event.ax is not live.axes[0]:
            return
        if event.kind == "down" or not strokes:
            strokes[:] = [*(stroke for stroke in strokes if stroke is not example), []]
        strokes[-1].append(event.xy)
        live.refresh()

    controls = {"k": slider("k", k, 1, _MOST), "shift": slider("shift right", shift, -2, 2)}
    live = Live(stage, controls, (860, 350), on_input=draw, keys=(), help="Draw a digit with the pointer.")
    live.bar.children += (live.button("Clear", strokes.clear),)
    return live
