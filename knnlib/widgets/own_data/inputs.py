"""The parts with which the user names or uploads a file, and ticks its columns."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from knnlib.files import write_atomically
from knnlib.tables.files import MOST_BYTES, SEPARATORS
from knnlib.widgets.controls import menu, row
from knnlib.widgets.screen import missing_anywidget_notice

UPLOADS = Path("uploads")
_HERE = Path(__file__).parent


class _Part(anywidget.AnyWidget):
    _esm = (_HERE / "own_data.js").read_text(encoding="utf-8")
    _css = "".join((_HERE / name).read_text(encoding="utf-8") for name in ("../screen.css", "own_data.css"))


class Ticks(_Part):
    """A box for each (name, remark) in `choices`, all in one widget, since a file may have thousands."""

    choices: Any = traitlets.List().tag(sync=True)
    value: Any = traitlets.List().tag(sync=True)


class Upload(_Part):
    """A button that sends a file to the kernel, piece by piece."""

    limit = traitlets.Int(MOST_BYTES).tag(sync=True)


def keep(name: str, data: bytes) -> Path:
    """Save an upload, so that code can read it again. A different file of the same name stays as it is."""
    UPLOADS.mkdir(exist_ok=True)
    path = first = UPLOADS / Path(name).name
    numbers = count(2)
    while path.exists() and path.read_bytes() != data:
        path = first.with_stem(f"{first.stem} ({next(numbers)})")
    if not path.exists():
        write_atomically(path, data)
    return path


def field(description: str, width: int, **options: Any) -> Any:
    """A line of text, which counts once the user presses Enter or leaves it."""
    look = {"style": {"description_width": "initial"}, "layout": {"width": f"{width}px"}}
    return ipywidgets.Text(description=description, continuous_update=False, **look, **options)


class FileChooser(ipywidgets.VBox):
    """A path, an upload button and the options of `read_source`. A change calls `attempt(read)`."""

    def __init__(self, read: Callable[[], object], attempt: Callable, path: str, hint: str) -> None:
        self.path, self.upload = field("file", 440, value=path, placeholder=hint), Upload()
        self._read, self._received, self._quiet = read, bytearray(), False
        guess = {"guess": ""}
        self._options = {
            "header": field("header", 130, placeholder="line, or 0"),
            "separator": menu("separator", "", guess | {name: mark for mark, name in SEPARATORS.items()}),
            "decimal": menu("decimal", "", guess | {"point": ".", "comma": ","}),
            "sheet": field("sheet", 140, placeholder="the largest"),
            "encoding": field("encoding", 150, placeholder="guess"),
            "missing": field("missing", 260, placeholder="guess; or none; or -1; unknown"),
        }
        again = ipywidgets.Button(description="Read", tooltip="Read the file again", layout={"width": "auto"})
        self._fold = ipywidgets.Accordion([row(*self._options.values())], titles=["If the file is misread"])
        super().__init__(
            [
                row(self.path, again, self.upload.add_class("knn-upload"), missing_anywidget_notice()),
                self._fold,
            ]
        )
        again.on_click(lambda _button: attempt(read))
        self.path.observe(lambda _change: self._quiet or attempt(self._open, self.path.value), "value")
        self.upload.on_msg(lambda _upload, about, pieces: attempt(self._receive, about, pieces[0]))
        for control in self._options.values():
            control.observe(lambda _change: self._quiet or attempt(read), "value")

    @property
    def name(self) -> str:
        """The path as typed, without the quotes that Windows adds to a copied one."""
        return self.path.value.strip().strip('"')

    @property
    def options(self) -> dict[str, Any]:
        chosen = {name: control.value for name, control in self._options.items() if control.value}
        if header := chosen.pop("header", "").strip():
            if not header.isdecimal():
                raise ValueError(f"header is {header!r}; give the line of the column names, or 0 for none.")
            chosen["header"] = int(header)
        if missing := chosen.pop("missing", "").strip():
            codes = [code.strip() for code in re.split(r";|, ", missing)]
            chosen["missing"] = [] if missing.lower() == "none" else codes
        return chosen

    def unfold(self) -> None:
        """Show the options."""
        self._fold.selected_index = 0

    def _open(self, path: str) -> None:
        """Read another file, to which the last one's options do not apply."""
        self._quiet = True
        self.path.value = path
        for control in self._options.values():
            control.value = ""
        self._quiet = False
        self._read()

    def _receive(self, about: dict[str, Any], piece: bytes) -> None:
        if about["size"] > MOST_BYTES:
            raise ValueError(
                f"{about['name']} is past the limit of {MOST_BYTES // 10**6} MB. Save a part of it."
            )
        self._received[about["start"] :] = piece
        if len(self._received) == about["size"]:
            data, self._received = bytes(self._received), bytearray()
            self._open(str(keep(about["name"], data)))
