"""The browser's side of a live figure: it shows frames, and passes on pointer and keys."""

from pathlib import Path

import anywidget
import traitlets

_HERE = Path(__file__).parent


class Screen(anywidget.AnyWidget):
    """A picture with a sentence under it. It takes input only if `help` says how to use it."""

    _esm = (_HERE / "screen.js").read_text(encoding="utf-8")
    _css = (_HERE / "screen.css").read_text(encoding="utf-8")

    size: traitlets.Tuple = traitlets.Tuple().tag(sync=True)
    frame: traitlets.Dict = traitlets.Dict().tag(sync=True)
    help = traitlets.Unicode().tag(sync=True)
    keys_used: traitlets.List = traitlets.List().tag(sync=True)
