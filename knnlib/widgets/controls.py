"""The controls of live figures: ipywidgets with the course's look, and a point to drag."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import ipywidgets
import numpy as np
import traitlets
from matplotlib.axes import Axes

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}


def _look(description: str, width: int | None = None) -> dict[str, Any]:
    layout = {"width": f"{width}px" if width else "auto"}
    return {"description": description, "style": {"description_width": "initial"}, "layout": layout}


def _require(description: str, value: Any, allowed: bool, choices: str) -> None:
    # ipywidgets would quietly move a value that is out of range.
    if not allowed:
        raise ValueError(f"{description} is {value!r} here; choose {choices}.")


def slider(description: str, value: float, low: float, high: float, step: float = 1, width: int = 300) -> Any:
    """A slider over whole numbers or, given a step that is a float, over decimals."""
    _require(description, value, low <= value <= high, f"a value from {low} to {high}")
    if isinstance(step, int):
        _require(description, value, value == int(value), "a whole number")
        return ipywidgets.IntSlider(int(value), low, high, step, **_look(description, width))
    decimals = len(f"{step:g}".partition(".")[2])
    look = _look(description, width) | {"readout_format": f".{decimals}f"}
    return ipywidgets.FloatSlider(value, min=low, max=high, step=step, **look)


def _choice(kind: type, description: str, value: Any, options: Iterable, width: int | None = None) -> Any:
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(o), o) for o in options]
    values = [option for _, option in pairs]
    _require(description, value, value in values, f"one of {values}")
    return kind(options=pairs, value=value, **_look(description, width))


def steps(description: str, value: Any, options: Iterable, width: int = 300) -> Any:
    """A slider over listed values. Here and below, a dict of options maps what is shown to its value."""
    return _choice(ipywidgets.SelectionSlider, description, value, options, width)


def menu(description: str, value: Any, options: Iterable) -> Any:
    """A drop-down list."""
    return _choice(ipywidgets.Dropdown, description, value, options)


def buttons(description: str, value: Any, options: Iterable) -> Any:
    """A row of buttons, one of them pressed."""
    return _choice(ipywidgets.ToggleButtons, description, value, options)


def tick(description: str, value: bool = False) -> Any:
    """A box to tick."""
    return ipywidgets.Checkbox(bool(value), indent=False, **_look(description))


def row(*controls: Any) -> Any:
    """Controls side by side, wrapping on a narrow screen."""
    return ipywidgets.HBox(controls).add_class("knn-controls")


class Event(NamedTuple):
    """A press ("down"), "move" or release ("up") of the pointer, or a "key"."""

    kind: str
    ax: Axes | None = None  # where the press began
    xy: tuple[float, float] = (0, 0)  # in the units of those axes, and never outside them
    reach: float = 0  # how many image pixels away the pointer can pick something up
    key: str = ""
    shift: bool = False


def inside(ax: Axes, xy: Iterable[float], snap: float = 0) -> tuple[float, float]:
    """The place on the axes nearest to xy, rounded to multiples of `snap` or to what a pointer can resolve."""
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
        _require("The query", xy, len(place) == 2 and bool(np.isfinite(place).all()), "two finite numbers")
        super().__init__(value=place)
        self.panels, self.snap = panels, snap

    def follow(self, event: Event, axes: list[Axes]) -> None:
        own = [axes[panel] for panel in self.panels]
        if event.key in ARROWS:
            self.value = nudged(own[0], self.value, event)
        elif event.ax in own and event.ax is not None and event.kind != "up":
            self.value = inside(event.ax, event.xy, self.snap)
