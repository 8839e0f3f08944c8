"""Frees the widgets of a cell when that cell runs again; ipywidgets alone keeps every widget for ever."""

import gc
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

_made_by_cell: dict[str, list[ipywidgets.Widget]] = {}
_made_now: list[ipywidgets.Widget] = []


def register(widget: ipywidgets.Widget) -> None:
    """Have this widget closed when the cell that is running now runs again."""
    if shell := get_ipython():
        _made_now.append(widget)
        shell.events.register("pre_run_cell", _before_cell)  # IPython ignores a repeat
        shell.events.register("post_run_cell", _after_cell)


def close(widget: ipywidgets.Widget) -> None:
    """Close a widget with all its parts."""
    parts: list[Any] = [getattr(widget, name, None) for name in ("layout", "style")]
    parts += getattr(widget, "children", ())
    widget.close()
    for part in parts:
        if isinstance(part, ipywidgets.Widget):
            close(part)


def _forget(widget: ipywidgets.Widget) -> None:
    """Take a widget out of IPython's history of results, where it stands as Out[n] and as _n."""
    shell: Any = get_ipython()
    history = shell.history_manager.output_hist
    for number in [number for number, result in history.items() if result is widget]:
        del history[number]
        shell.del_var(f"_{number}", by_name=True)


def _before_cell(info: Any) -> None:
    _made_now.clear()  # made between cells, by a widget that looks after them
    if widgets := _made_by_cell.pop(info.cell_id, None):
        while widgets:
            _forget(widgets[-1])
            close(widgets.pop())
        gc.collect()  # a figure is full of cycles, which Python would leave lying for dozens of runs


def _after_cell(result: Any) -> None:
    if _made_now and result and result.info.cell_id:
        _made_by_cell[result.info.cell_id] = _made_now.copy()
    _made_now.clear()
