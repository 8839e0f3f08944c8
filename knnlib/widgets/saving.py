"""A file name, with a Save button that asks before it replaces a file."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from traitlets import HasTraits

from knnlib.widgets.controls import row


def saver(
    description: str,
    filename: str,
    save: Callable[..., object],
    *,
    load: Callable[[Path], object] | None = None,
    of: HasTraits | None = None,
) -> Any:
    """Controls that call `save(path, overwrite=...)`, which may refuse with FileExistsError.

    With `load` there is also an Open button. The word "Saved" goes when the value of `of` changes.
    """
    name = ipywidgets.Text(filename, description="file", style={"description_width": "initial"})
    name.layout.width = "170px"
    status = ipywidgets.HTML().add_class("mathjax_ignore")

    def say(message: str, *, ask: bool = False) -> None:
        status.value = f'<span role="status">{escape(message)}</span>'
        replace.layout.display = None if ask else "none"

    def attempt(action: Callable[[Path], object], done: str) -> None:
        try:
            path = _chosen_file(name.value)
            action(path)
        except FileExistsError:
            say("That file exists.", ask=True)
        except (OSError, ValueError) as error:
            say(f"Not {done.lower()}: {error}")
        else:
            say(f"{done} {path}")

    def button(words: str, action: Callable[[Path], object], done: str) -> Any:
        control = ipywidgets.Button(description=words, layout={"width": "auto"})
        control.on_click(lambda _button: attempt(action, done))
        return control

    buttons = [button(description, partial(save, overwrite=False), "Saved")]
    buttons += [button("Open", load, "Opened")] if load else []
    replace = button("Replace", partial(save, overwrite=True), "Saved")
    say("")
    for watched in filter(None, (name, of)):
        watched.observe(lambda _change: say(""), "value")
    return row(name, *buttons, status, replace).add_class("knn-saver")


def _chosen_file(typed: str) -> Path:
    path = Path(typed.strip()).expanduser().absolute()
    if not typed.strip():
        raise ValueError("type a file name first.")
    if path.is_dir():
        raise ValueError(f"{path} is a folder; add a file name.")
    if not path.parent.is_dir():
        raise ValueError(f"there is no folder {path.parent}.")
    return path
