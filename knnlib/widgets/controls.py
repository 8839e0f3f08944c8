"""The controls of live figures: ipywidgets with the course's look."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets


def _look(description: str, width: int | None = None) -> dict[str, Any]:
    layout = {"width": f"{width}px" if width else "auto"}
    return {"description": description, "style": {"description_width": "initial"}, "layout": layout}


def require(description: str, value: Any, allowed: bool, choices: str) -> None:
    # ipywidgets would quietly move a value that is out of range.
    if not allowed:
        raise ValueError(f"{description} is {value!r} here; choose {choices}.")


def slider(description: str, value: float, low: float, high: float, step: float = 1, width: int = 300) -> Any:
    """A slider over whole numbers or, given a step that is a float, over decimals."""
    require(description, value, low <= value <= high, f"a value from {low} to {high}")
    if isinstance(step, int):
        require(description, value, value == int(value), "a whole number")
        return ipywidgets.IntSlider(int(value), low, high, step, **_look(description, width))
    decimals = len(f"{step:g}".partition(".")[2])
    look = _look(description, width) | {"readout_format": f".{decimals}f"}
    return ipywidgets.FloatSlider(value, min=low, max=high, step=step, **look)


def _choice(kind: type, description: str, value: Any, options: Iterable, width: int | None = None) -> Any:
    pairs = list(options.items()) if isinstance(options, Mapping) else [(str(o), o) for o in options]
    values = [option for _, option in pairs]
    require(description, value, value in values, f"one of {values}")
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


def player(counter: Any) -> Any:
    """A button that steps a slider of whole numbers on to its end, and from there starts again."""
    clock = ipywidgets.Play(max=10**9, interval=350)  # Linking its value would double the slider's messages.

    def step(_change: Any) -> None:
        if clock.playing:
            counter.value = counter.value + 1 if counter.value < counter.max else counter.min
            clock.playing = counter.value < counter.max

    clock.observe(step, "value")
    return clock


def row(*controls: Any) -> Any:
    """Controls side by side, wrapping on a narrow screen."""
    return ipywidgets.HBox(controls).add_class("knn-controls")


def choices(control: Any) -> list:
    """Each value that a slider, menu, row of buttons or tick can take, in order; none for other controls."""
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        count = round((control.max - control.min) / control.step)
        return [round(control.min + place * control.step, 10) for place in range(count + 1)]
    if isinstance(control, ipywidgets.SelectionSlider | ipywidgets.Dropdown | ipywidgets.ToggleButtons):
        options = control.options.items() if isinstance(control.options, Mapping) else control.options
        return [option[1] if isinstance(option, tuple) else option for option in options]
    return [False, True] if isinstance(control, ipywidgets.Checkbox) else []


def position(control: Any) -> int:
    """Which of its choices a control has now."""
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        return round((control.value - control.min) / control.step)
    return int(control.value) if isinstance(control, ipywidgets.Checkbox) else control.index


def slider_values(control: Any) -> list:
    """The choices of a slider, from left to right; none for any other control."""
    sliders = ipywidgets.IntSlider | ipywidgets.FloatSlider | ipywidgets.SelectionSlider
    return choices(control) if isinstance(control, sliders) else []
