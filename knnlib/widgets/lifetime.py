"""Frees the widgets of a cell when that cell runs again; ipywidgets alone keeps every widget for ever."""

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


def register(widget: ipywidgets.Widget) -> None:
    """Note which cell made this widget, and close those that an earlier run of that cell made."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    earlier_run, widgets = _made_by_cell.get(cell, (run, []))
    while earlier_run != run and widgets:
        close(widgets.pop())
    _made_by_cell[cell] = run, [*widgets, widget]
