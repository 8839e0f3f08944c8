"""What the site records of each widget. One that has no plan gets every combination of its controls."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np

Place = tuple[float, float]
Move = Callable[[Any], None]
FIXED = ()  # in a grid: the control stays as it opens


@dataclass(frozen=True)
class Plan:
    """Which pictures of a widget the site has.

    grids: each narrows some controls to the values listed, and adds every combination that is then left.
    places: where the star can go, besides where it starts. With `sideways`, only x counts.
    moves: a label, and recorded moves to choose from. The page opens on the first.
    clicked: the panel in which a click sets the main slider.
    """

    grids: Sequence[Mapping[str, Sequence]] = ({},)
    places: Sequence[Place] = ()
    sideways: bool = False
    moves: tuple[str, Mapping[str, Move]] = field(default=("", {}))
    clicked: int | None = None


def drag(live: Any, *path: Place) -> None:
    """Send the messages that a browser sends for a drag in the first panel."""
    ax = live.axes[0]
    spots = (ax.transData + ax.figure.transFigure.inverted()).transform(path).tolist()
    with live.changes():
        for kind, at in [("down", spots[0]), *(("move", at) for at in spots[1:]), ("up", spots[-1])]:
            live.receive({"kind": kind, "at": at, "reach": 0.01})


def draw(strokes: list[str], pad: Any) -> None:
    [clear] = [part for part in pad.bar.children if isinstance(part, ipywidgets.Button)]
    clear.click()
    for stroke in strokes:
        drag(pad, *np.array(stroke.split(), float).reshape(-1, 2))


def study(app: Any, target: str = "Species", only: str = "", balance: bool = False) -> None:
    app.selected_index = 0
    app.target.value, app.balance.value = target, balance
    if only:
        app.features.value = [only]
    app.run.click()


def answer(number: int, explorer: Any, path: Sequence[Place] = (), **settings: Any) -> None:
    explorer.data.value = f"answer {number}"
    for name, value in settings.items():
        explorer.controls[name].value = value
    if path:
        drag(explorer, *path)


def leave(widget: Any) -> None:
    """The move that changes nothing."""


# Model-written strokes, each as across, up, across, up and so on.
_STROKES = json.loads(Path(__file__).with_name("digit_strokes.json").read_text()) | {"Clear": []}
_DRAWINGS = {"example": leave} | {name: partial(draw, strokes) for name, strokes in _STROKES.items()}
_STUDIES = {
    "opening the penguins": study,
    "unticking all but the body mass": partial(study, only="Body Mass (g)"),
    "choosing the target Clutch Completion": partial(study, target="Clutch Completion"),
    "the same, with balance classes ticked": partial(study, target="Clutch Completion", balance=True),
}
_ANSWERS = {
    "three blobs": leave,
    "answer 1": partial(answer, 1),
    "answer 2": partial(answer, 2),
    "answer 2, plain vote": partial(answer, 2, weights="uniform"),
    "answer 3": partial(answer, 3),
    "answer 3, Euclidean": partial(answer, 3, metric="euclidean"),
    "answer 4": partial(answer, 4),
    "answer 4, k = 3": partial(answer, 4, k=3),
    **{f"answer {number}": partial(answer, number) for number in range(5, 9)},
    "answer 8, Gold dragged to the top": partial(answer, 8, path=[(9.5, 4.5), (4, 9.5)]),
}
_EXPLORER_FIXED = dict.fromkeys(["metric", "weights", "p", "shade", "edges", "mistakes"], FIXED)

# By the widget's name. "name 2" is for its second use in a notebook, where that needs a plan of its own.
PLANS = {
    "simple_explorer": Plan(places=[(47.5, 14.7), (50, 19), (33, 12)]),
    "simple_explorer 2": Plan(places=[(188, 38), (218, 48)]),
    "two_metrics": Plan(places=[(44.5, 17.5), (43.5, 15.8)]),
    "nearest_point": Plan(places=[(3, 0.5), (-2.5, 1.5), (2, -3)]),
    "six_points": Plan(places=[(2.5, 6), (2.5, 3), (5.5, 2), (6.5, 5.5)]),
    "weighted_vote": Plan(places=[(2.5, 6), (2.5, 2), (6.5, 3.5), (6.5, 5.5)]),
    "stretch": Plan([{"k": [1, 5, 25]}]),
    "held_out": Plan([{"k": [1, 3, 5, 9]}]),
    "choose_k": Plan(clicked=1),
    "regression_curve": Plan(
        [{"beyond": FIXED}, {"query": FIXED}], places=[(1.5, 0), (9.5, 0)], sideways=True
    ),
    "junk_columns": Plan([{"k": [1, 3, 5, 9, 15, 25]}]),
    "tree_search": Plan([{"k": [1, 2, 3, 5, 10, 15, 25]}], places=[(8, 5.3), (3.5, 2), (13.5, 4), (18, 7)]),
    "digit_neighbours": Plan([{"k": [1, 3, 5, 8]}]),
    "draw_digit": Plan([{"k": [1, 3, 8]}], moves=("choose what to draw", _DRAWINGS)),
    "alarm": Plan([{"k": FIXED}, {"threshold": FIXED, "day": FIXED}]),
    "local_scale": Plan([{"k": [1, 3, 5, 10, 20]}], places=[(18, 58), (15, 15), (45, 55), (85, 15)]),
    "own_data": Plan(moves=("Result after", _STUDIES)),
    "rivals": Plan([{"k": [1, 3, 5, 9, 15, 25]}]),
    "threshold_map": Plan([{"k": [1, 5, 15, 45]}]),
    "two_searches": Plan([{"k": [1, 3, 5, 8]}]),
    "explorer": Plan([_EXPLORER_FIXED | {"k": FIXED, "standardize": FIXED}], moves=("data", _ANSWERS)),
    "explorer 2": Plan([_EXPLORER_FIXED | {"k": [1, 3, 7, 15, 25]}]),
}


def widget_name(code: str) -> str | None:
    """The course's widget that a cell opens, if any."""
    call = re.search(r"\bwidgets\.(\w+)\(", code)
    return call and call[1]


def plan_for(cells: Sequence[str]) -> Plan:
    """The plan for the widget in the last of these code cells."""
    names = [widget_name(code) for code in cells]
    name = names[-1] or ""
    return PLANS.get(f"{name} {names.count(name)}") or PLANS.get(name) or Plan()
