"""A file name and a Save button that asks before it replaces a file."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from knnlib.widgets.controls import row


def saver(description: str, filename: str, save: Callable[..., object]) -> Any:
    """Controls that call `save(path, overwrite=...)`, which may refuse with FileExistsError."""
    name = ipywidgets.Text(filename, description="file", style={"description_width": "initial"})
    name.layout.width = "170px"
    first, replace = (
        ipywidgets.Button(description=d, layout={"width": "auto"}) for d in (description, "Replace")
    )
    status = ipywidgets.HTML().add_class("mathjax_ignore")

    def say(message: str, *, ask: bool = False) -> None:
        status.value = f'<span role="status">{escape(message)}</span>'
        replace.layout.display = None if ask else "none"

    def attempt(button: object) -> None:
        try:
            save(Path(name.value).expanduser(), overwrite=button is replace)
        except FileExistsError:
            say("That file exists.", ask=True)
        except (OSError, ValueError) as error:
            say(f"Not saved: {error}")
        else:
            say("Saved.")

    say("")
    name.observe(lambda _change: say(""), "value")
    first.on_click(attempt)
    replace.on_click(attempt)
    return row(name, first, status, replace).add_class("knn-saver")
