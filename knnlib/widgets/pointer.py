"""Pointer and keys on a live figure, in the units of its axes."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import traitlets
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from knnlib.widgets.controls import require

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}


class Event(NamedTuple):
    """A press ("down"), "move" or release ("up") of the pointer, or a "key"."""

    kind: str
    ax: Axes | None = None  # where the press began
    xy: tuple[float, float] = (0, 0)  # in the units of those axes, and never outside them
    reach: float = 0  # how many image pixels away the pointer can pick something up
    key: str = ""
    shift: bool = False


class Pointer:
    """Turns the browser's messages into events. A drag stays with the axes on which it began."""

    panel: int | None = None

    def event(self, message: dict[str, Any], figure: Figure) -> Event:
        if message["kind"] == "key":
            return Event("key", key=message["key"], shift=message["shift"])
        pixel = figure.transFigure.transform(message["at"])
        if message["kind"] == "down":
            self.panel = next((i for i, ax in enumerate(figure.axes) if ax.bbox.contains(*pixel)), None)
        if self.panel is None:
            return Event(message["kind"])
        ax = figure.axes[self.panel]
        xy = inside(ax, ax.transData.inverted().transform(pixel))
        return Event(message["kind"], ax, xy, message["reach"] * figure.bbox.width)


def inside(ax: Axes, xy: Iterable[float], snap: float = 0) -> tuple[float, float]:
    """The nearest place on the axes, rounded to multiples of `snap` or to what a pointer can resolve."""
    place = []
    for value, limits in zip(xy, (ax.get_xbound(), ax.get_ybound()), strict=True):
        decimals = int(np.ceil(np.log10(400 / (limits[1] - limits[0]))))
        place.append(float(np.clip(round(round(value / snap) * snap if snap else value, decimals), *limits)))
    return place[0], place[1]


def nudged(ax: Axes, xy: tuple[float, float], event: Event) -> tuple[float, float]:
    """Where an arrow key moves a point: a round step of about a hundredth of the axes, or five with Shift."""
    spans = np.abs([np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())])
    step = 10 ** np.round(np.log10(spans / 100)) * (5 if event.shift else 1)
    return inside(ax, xy + step * ARROWS[event.key])


class Handle(traitlets.HasTraits):
    """A point that follows the pointer and the arrow keys, on the axes whose numbers are in `panels`.

    With `snap`, the pointer puts it on multiples of that step.
    """

    value: Any = traitlets.Tuple()

    def __init__(self, xy: Iterable[float], panels: tuple[int, ...] = (0,), snap: float = 0) -> None:
        place = tuple(map(float, xy))
        require("The query", xy, len(place) == 2 and bool(np.isfinite(place).all()), "two finite numbers")
        super().__init__(value=place)
        self.panels, self.snap = panels, snap

    def follow(self, event: Event, axes: list[Axes]) -> None:
        own = [axes[panel] for panel in self.panels]
        if event.key in ARROWS:
            self.value = nudged(own[0], self.value, event)
        elif event.ax in own and event.ax is not None and event.kind != "up":
            self.value = inside(event.ax, event.xy, self.snap)
