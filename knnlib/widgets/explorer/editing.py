"""Turns the pointer and the keys into edits of a scene."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from knnlib.widgets.explorer.scenes import Place, Scene
from knnlib.widgets.pointer import ARROWS, Event, inside, nudged

KEYS = (*ARROWS, "n", "q", "a", "c", "Delete", "Backspace", "z")
HELP = (
    "Drag a point to move it; drag anywhere else to move the query. Keys, in the picture: arrows move, "
    "N selects the next point, Q the query, A adds, C changes class, Delete removes, Z undoes."
)


def _pixels_from(ax: Axes, xy: ArrayLike, others: ArrayLike) -> NDArray:
    to_pixels = ax.transData.transform
    return np.linalg.norm(to_pixels(np.reshape(others, (-1, 2))) - to_pixels(xy), axis=1)


class Editor:
    """The current scene and query. `gesture` is the same for all the steps of one drag."""

    def __init__(self, scene: Scene, query: Place) -> None:
        self.scene, self.query = scene, query
        self.selected: int | None = None  # the row that the keys act on; None for the query
        self.gesture: object = None
        self.dragging = False
        self._press = Event("down")
        self._under: int | None = None  # the row under the pointer when it was pressed
        self._held: int | None = None  # the row that a drag moves; None for the query

    def show(self, scene: Scene, query: Place | None = None) -> None:
        """Move on to a scene. Without a new place, the query stays where it is if that is in view."""
        if not scene.names.equals(self.scene.names):
            self.selected = self._under = self._held = None
        left, right, bottom, top = scene.limits
        in_view = left <= self.query[0] <= right and bottom <= self.query[1] <= top
        self.scene, self.query = scene, query or (self.query if in_view else scene.centre)

    def _apply(self, tool: str, xy: Place, row: int | None, label: Any) -> None:
        if tool == "add":
            self.show(self.scene.with_point(xy, label))
        elif row is not None:
            self.show(self.scene.without(row) if tool == "remove" else self.scene.relabelled(row, label))

    def _move(self, row: int | None, xy: Place) -> None:
        if row is None:
            self.query = xy
        else:
            self.scene = self.scene.moved(row, xy)

    def pointer(self, event: Event, ax: Axes, tool: str, label: Any) -> None:
        """A click uses the tool. A drag moves the point on which it began, or else the query."""
        xy = inside(ax, event.xy, self.scene.snap)
        if event.kind == "down":
            self._press, self.gesture, self.dragging, self.selected = event, object(), False, None
            gaps = _pixels_from(ax, event.xy, self.scene.xy)
            gap = gaps.min(initial=np.inf)
            self._under = int(gaps.argmin()) if gap <= event.reach else None
            # The star is large and lies on top, so it wins a close call.
            on_star = _pixels_from(ax, event.xy, self.query)[0] <= max(gap, event.reach / 2)
            self._held = None if on_star else self._under
        elif self.dragging or _pixels_from(ax, event.xy, self._press.xy)[0] > event.reach / 3:
            self.dragging = event.kind != "up"
            self._move(self._held, xy)
        elif event.kind == "up":
            self._apply(tool, xy, self._under, label)

    def key(self, event: Event, ax: Axes, label: Any) -> None:
        """Points are visited outwards from the query. With none selected, C and Delete take the nearest."""
        order = np.argsort(_pixels_from(ax, self.query, self.scene.xy), kind="stable").tolist()
        row = self.selected
        self.gesture = ("arrows", row) if event.key in ARROWS else None
        if event.key in ARROWS:
            start = self.query if row is None else tuple(self.scene.xy[row])
            self._move(row, nudged(ax, start, event))
        elif event.key == "n" and order:
            step = -1 if event.shift else 1
            self.selected = order[0 if row is None else (order.index(row) + step) % len(order)]
        elif event.key == "q":
            self.selected = None
        elif event.key != "n":
            tool = {"a": "add", "c": "relabel"}.get(event.key, "remove")
            self._apply(tool, self.query, next(iter(order), None) if row is None else row, label)
