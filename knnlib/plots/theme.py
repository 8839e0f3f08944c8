"""One look for every picture: type sizes, and a colour and a marker shape for each class."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.rcsetup import cycler

INK = "#1a1a1a"
GREY = "#707070"
RED, BLUE, GOLD, GREEN, PURPLE = "#d1352b", "#0b6fbd", "#e8a800", "#00926e", "#7a4fb0"

_COLOURS = [RED, BLUE, GOLD, GREEN, PURPLE, "#56b4e9", "#e58bbd", "#7a4a1d", "#555555", "#9db82a"]
_MARKERS = "os^DvPXp<>"
_NAMED = ["red", "blue", "gold", "green", "purple"]

_SETTINGS: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 11,
    "text.color": INK,
    "text.parse_math": False,  # a $ in a label is a dollar sign
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 12,
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, GOLD, PURPLE]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
}
_NOT_A_LOOK = ("backend", "backend_fallback", "interactive")


class Style(NamedTuple):
    colour: str
    marker: str


Styles = dict[Any, Style]


@cache
def _all_settings() -> dict[Any, Any]:
    """Ours on top of matplotlib's defaults, so that nothing shows through from the user's own style."""
    with matplotlib.style.context(["default", _SETTINGS]):
        return {name: matplotlib.rcParams[name] for name in matplotlib.rcParams if name not in _NOT_A_LOOK}


@contextmanager
def theme() -> Iterator[None]:
    """The course's matplotlib settings, for the length of a `with` block."""
    # Quicker than `rc_context`, which copies and checks all 300 settings: a tenth of a frame's time.
    ours, current = _all_settings(), matplotlib.rcParams
    # Despite their underscores, matplotlib documents `_get` and `_set` as stable.
    theirs = {name: current._get(name) for name, value in ours.items() if current._get(name) != value}
    try:
        for name in theirs:
            current._set(name, ours[name])
        yield
    finally:
        for name, value in theirs.items():
            current._set(name, value)


def class_styles(labels: Iterable) -> Styles:
    """A colour and a marker for each class, in sorted order. A class called Red is red, and so on."""
    classes = sorted(set(labels))
    named = {str(label).lower(): label for label in classes}
    slots = {named[name]: slot for slot, name in enumerate(_NAMED) if name in named}
    free = (slot for slot in range(len(classes) + len(_NAMED)) if slot not in slots.values())
    for label in classes:
        if label not in slots:
            slots[label] = next(free)
    return {
        label: Style(_COLOURS[slot % 10], _MARKERS[(slot + slot // 10) % 10])
        for label, slot in sorted(slots.items(), key=lambda item: item[1])
    }
