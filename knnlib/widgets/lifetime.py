"""Frees the widgets of a cell when that cell runs again; ipywidgets alone keeps every widget for ever."""

import gc
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

_made_by_cell: dict[str, tuple[str, list[ipywidgets.Widget]]] = {}


def close(widget: ipywidgets.Widget) -> None:
    """Close a widget with all its parts."""
    parts: list[Any] = [getattr(widget, name, None) for name in ("layout", "style")]
    parts += [*getattr(widget, "children", ()), *getattr(widget, "links", ())]
    widget.close()
    for part in parts:
        if isinstance(part, ipywidgets.Widget):
            close(part)


def _forget(shell: Any, widget: ipywidgets.Widget) -> None:
    """Take a widget out of IPython's history of results, where it stands as Out[n] and as _n."""
    history = shell.user_ns.get("Out", {})
    for number in [number for number, result in history.items() if result is widget]:
        del history[number]
        for names in (shell.user_ns, shell.user_ns_hidden):
            names.pop(f"_{number}", None)


def register(widget: ipywidgets.Widget) -> None:
    """Note which cell made this widget, and close those that an earlier run of that cell made."""
    shell = get_ipython()
    request = getattr(shell, "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    earlier_run, widgets = _made_by_cell.get(cell, (run, []))
    if earlier_run != run:
        while widgets:
            _forget(shell, widgets[-1])
            close(widgets.pop())
        gc.collect()  # a figure is full of cycles, which Python would leave lying for dozens of runs
    _made_by_cell[cell] = run, [*widgets, widget]
