"""The controls that the site gives a widget, and the combinations of them that it has pictures for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Literal

import ipywidgets
from site_plans import Plan

from knnlib.widgets.controls import choices, position, slider_values
from knnlib.widgets.pointer import Handle

Positions = tuple[int, ...]  # one for each control
MOST_FRAMES = 600  # of one widget
_MOST_IN_A_ROW = 60  # letters; options that need more go in a menu


@dataclass
class Control:
    """One control of a page. `values` are what `take` is given, and `options` are their names."""

    name: str
    label: str
    kind: Literal["slider", "tick", "menu", "buttons"]
    values: Sequence
    options: Sequence[str]
    opening: int
    take: Callable[[Any], None]

    def positions(self, grid: Mapping[str, Sequence]) -> list[int]:
        """Those that a grid allows. It always allows the opening one."""
        wanted = grid.get(self.name, self.values)
        return sorted({self.opening, *(self.values.index(value) for value in wanted)})


def _options(control: Any) -> list[str]:
    if isinstance(control, ipywidgets.Checkbox):
        return ["off", "on"]
    if hasattr(control, "readout_format"):
        return [format(value, control.readout_format) for value in choices(control)]
    return [label for label, _ in control.options]


def _listed(name: str, control: Any) -> Control:
    kinds: dict[type, Any] = {ipywidgets.Checkbox: "tick", ipywidgets.Dropdown: "menu"}
    kind = "slider" if slider_values(control) else kinds.get(type(control), "buttons")
    take = partial(setattr, control, "value")
    return Control(
        name, control.description, kind, choices(control), _options(control), position(control), take
    )


def _places(name: str, star: Handle, plan: Plan) -> Control:
    places = [star.value, *plan.places]
    options = [f"x = {x:g}" if plan.sideways else f"({x:g}, {y:g})" for x, y in places]
    return Control(name, "star at", "buttons", places, options, 0, partial(setattr, star, "value"))


def _moves(widget: Any, plan: Plan) -> Control:
    label, moves = plan.moves
    kind: Any = "menu" if len("".join(moves)) > _MOST_IN_A_ROW else "buttons"
    return Control("moves", label, kind, list(moves.values()), list(moves), 0, lambda move: move(widget))


def controls_of(widget: Any, plan: Plan) -> list[Control]:
    """The widget's controls, less the values that the plan leaves out and the controls left with one."""
    found = []
    for name, control in getattr(widget, "controls", {}).items():
        if isinstance(control, Handle):
            found.append(_places(name, control, plan))
        elif choices(control):
            found.append(_listed(name, control))
    if unknown := {name for grid in plan.grids for name in grid} - {control.name for control in found}:
        raise ValueError(f"site_plans.py names {sorted(unknown)}, but the widget has no such control.")
    for control in found:
        kept = sorted({at for grid in plan.grids for at in control.positions(grid)})
        control.values = [control.values[at] for at in kept]
        control.options = [control.options[at] for at in kept]
        control.opening = kept.index(control.opening)
    return [control for control in [*found, _moves(widget, plan)] if len(control.values) > 1]


def combinations(controls: list[Control], plan: Plan) -> list[Positions]:
    """Those to record, with the first control changing fastest. So recorded moves are made once, in order."""
    found = {each for grid in plan.grids for each in product(*(c.positions(grid) for c in controls))}
    if len(found) > MOST_FRAMES:
        raise ValueError(f"{len(found):,} frames; narrow the controls to {MOST_FRAMES} in site_plans.py.")
    return sorted(found, key=lambda positions: positions[::-1])
