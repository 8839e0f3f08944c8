"""Where the controls stand, and where they are likely to go next: the frames worth drawing ahead."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from knnlib.widgets.controls import choices, position, slider_values

Controls = dict[str, Any]
Positions = tuple[int, ...]  # one for each listed control; the browser keeps frames under these

# How many positions around the present one are drawn ahead.
_SLIDER_IN_USE, _SHORT_MENU, _NEAR = 25, 6, 3


class Move(NamedTuple):
    name: str  # of the control
    positions: Positions
    settings: dict[str, Any]  # those that it changes
    is_near: bool  # enough to be worth a figure of its own


def listed(controls: Controls) -> dict[Any, str]:
    """Each slider, menu, row of buttons and tick, with the name of the control that it is or belongs to."""
    parts = {
        part: name for name, control in controls.items() for part in getattr(control, "menus", [control])
    }
    return {part: name for part, name in parts.items() if choices(part)}


def positions(controls: Controls) -> Positions:
    return tuple(map(position, listed(controls)))


def likely(controls: Controls, slider_in_use: str | None) -> Iterator[Move]:
    """The likeliest moves of one control, those of the slider in use first. Staying put is one of them."""
    parts = listed(controls)
    for part, name in sorted(parts.items(), key=lambda item: item[1] != slider_in_use):
        values = choices(part)
        near = _SHORT_MENU if len(values) <= _SHORT_MENU and not slider_values(part) else _NEAR
        places = sorted(range(len(values)), key=lambda place: abs(place - position(part)))
        for rank, place in enumerate(places[: _SLIDER_IN_USE if name == slider_in_use else near]):
            owner, value = controls[name], values[place]
            changed = {part: value} if part is owner else owner.values_if(part, value)
            settings = {key: changed[control] for key, control in controls.items() if control in changed}
            then = tuple(place if other is part else position(other) for other in parts)
            yield Move(name, then, settings, rank < near)
