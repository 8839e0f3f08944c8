"""Digits as pictures: their neighbours, a shift by a pixel, and a pad to draw on."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from knnlib import datasets, plots
from knnlib.lessons.digits import facts
from knnlib.models import KNNClassifier
from knnlib.plots.images import fill_gallery, gallery_axes
from knnlib.widgets.controls import slider
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import ARROWS, Event, inside

_MOST = 8  # neighbours on show
_EXAMPLE = [(3, 9), (7, 9), (4.5, 5.6), (6.3, 5.1), (7.1, 3.5), (6.6, 1.8), (5, 1), (2.8, 1.7)]
_STROKE: dict = {"lw": 9, "solid_capstyle": "round", "marker": "o", "ms": 9, "mew": 0}
_HELP = "Draw a digit with the pointer. Or move the pen with the arrow keys; Space lowers and lifts it."


def _panels(query: Axes, neighbours: Axes, model: KNNClassifier) -> Callable[..., str]:
    """Lay out a query and its neighbours; give the function that shows them and returns the verdict."""
    gallery_axes(query, 1, 1)
    gallery_axes(neighbours, _MOST, 4)
    query.set_title("The query")
    neighbours.set_title("Nearest first: label (distance)")

    def show(pixels: NDArray, k: int, shift: int) -> str:
        moved, model.k = facts.shifted(pixels, shift), k
        vote = model.explain(moved)
        fill_gallery(query, [moved], [f"read as {vote.prediction}"], 1)
        captions = [f"{label} ({d:.0f})" for label, d in zip(vote.labels, vote.distances, strict=True)]
        fill_gallery(neighbours, model.X_[vote.rows], captions, 4)
        return f"Read as {vote.prediction}. The neighbours' labels: {', '.join(map(str, vote.labels))}."

    return show


def digit_neighbours(row: int = 0, k: int = 3, shift: int = 0) -> Live:
    """One of the first test images, shifted sideways if you like, beside its nearest training images."""
    X_train, X_test, y_train, y_test = facts.split()

    def stage(figure: Figure) -> Frame:
        query, neighbours = figure.subplots(1, 2, width_ratios=[1, 2])
        show = _panels(query, neighbours, KNNClassifier().fit(X_train, y_train))

        def frame(row: int, k: int, shift: int) -> str:
            wrong = facts.readings(k, shift) != y_test
            return (
                f"Test image {row} is labelled {y_test[row]}. {show(X_test[row], k, shift)}\n"
                f"Misread with this k and shift: {wrong[: facts.ON_SHOW].sum()} of these {facts.ON_SHOW} "
                f"images, and {wrong.sum()} of all {len(wrong)}."
            )

        return frame

    controls = {
        "row": slider("test image", row, 0, facts.ON_SHOW - 1),
        "k": slider("k", k, 1, _MOST, width=220),
        "shift": slider("shift right", shift, -2, 2, width=250),
    }
    return Live(stage, controls, (760, 350))


class _Pad:
    """The strokes drawn so far, by the pointer or by a pen that the keys steer."""

    def __init__(self) -> None:
        self.strokes: list[facts.Stroke] = [_EXAMPLE]
        self.pen: tuple[float, float] | None = None  # hidden until a key is pressed
        self.pen_down = False

    def clear(self) -> None:
        self.strokes, self.pen, self.pen_down = [], None, False

    def mark(self, xy: tuple[float, float], *, new_stroke: bool) -> None:
        if new_stroke or not self.strokes:
            self.strokes = [*(stroke for stroke in self.strokes if stroke is not _EXAMPLE), []]
        self.strokes[-1].append(xy)

    def follow(self, event: Event, ax: Axes) -> None:
        if event.kind == "key":
            self.pen = inside(ax, np.add(self.pen or (5, 9), ARROWS.get(event.key, (0, 0))))
            if event.key == " ":
                self.pen_down = not self.pen_down
            if self.pen_down:
                self.mark(self.pen, new_stroke=event.key == " ")
        elif event.ax is ax:
            self.pen, self.pen_down = None, False
            self.mark(event.xy, new_stroke=event.kind == "down")


def draw_digit(k: int = 3, shift: int = 0) -> Live:
    """Draw a digit with the pointer or the keys, and see the nearest of the 1,797 images."""
    X, y = datasets.digits()
    pad = _Pad()

    def stage(figure: Figure) -> Frame:
        paper, query, neighbours = figure.subplots(1, 3, width_ratios=[2, 1, 2.6])
        paper.set(xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect="equal", title="Draw here")
        paper.set_xlabel("or use the arrow keys and Space")
        paper.spines[:].set_visible(True)
        show = _panels(query, neighbours, KNNClassifier().fit(X.to_numpy(), y))

        def frame(k: int, shift: int) -> str:
            for stroke in pad.strokes:
                colour = "#bbbbbb" if stroke is _EXAMPLE else plots.INK
                plots.line(paper, *np.transpose(stroke), color=colour, **_STROKE)
            verdict = "Draw one digit in the square, large. You may lift the pen between strokes."
            if pad.strokes and np.ptp(np.vstack(pad.strokes), axis=0).max() >= 1:
                verdict = show(facts.prepared(pad.strokes), k, shift)
            if pad.pen is None:
                return verdict
            plots.query_point(paper, pad.pen, plots.GOLD if pad.pen_down else "white")
            state = "down; Space lifts it" if pad.pen_down else "up; Space lowers it"
            return f"{verdict}\nThe pen, at ({pad.pen[0]:g}, {pad.pen[1]:g}), is {state}."

        return frame

    def draw(event: Event) -> None:
        pad.follow(event, live.axes[0])
        live.refresh()

    controls = {"k": slider("k", k, 1, _MOST), "shift": slider("shift right", shift, -2, 2)}
    live = Live(stage, controls, (860, 350), on_input=draw, keys=[*ARROWS, " "], help=_HELP)
    live.bar.children += (live.button("Clear", pad.clear),)
    return live
