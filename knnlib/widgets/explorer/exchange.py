"""The files that a user saves from the Explorer, and opens in it."""

import io
from pathlib import Path

from knnlib.files import write_atomically
from knnlib.plots.figures import Size
from knnlib.plots.theme import theme
from knnlib.tables import read_source, read_table, write_csv
from knnlib.widgets.explorer import panels, scenes
from knnlib.widgets.painter import Painter, Settings

_PICTURES = ("png", "jpg", "jpeg", "pdf", "svg")


def write_points(scene: scenes.Scene, path: str | Path, overwrite: bool) -> None:
    table = scene.X
    table[next(name for name in ("label", "class", "kind") if name not in table.columns)] = scene.y
    write_csv(table, path, overwrite=overwrite)


def read_points(path: Path) -> scenes.Scene:
    """A file's first two columns are the places, and its last is the label."""
    names = list(read_source(path).columns)
    if len(names) != 3:
        raise ValueError(f"{path.name} has {len(names)} columns; points need two of numbers, then a label.")
    table = read_table(path, names[2], features=names[:2], task="classes", missing=[])
    return scenes.given(table.X, table.y, source=f"file {path.name}")


def write_picture(settings: Settings, size: Size, path: Path, overwrite: bool) -> None:
    kind = path.suffix.lower().removeprefix(".") or "png"
    if kind not in _PICTURES:
        raise ValueError(f"a picture's name cannot end in .{kind}; choose from .{', .'.join(_PICTURES)}.")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists; choose another name, or pass overwrite=True.")
    painter, file = Painter(panels.stage, settings, size, density=1), io.BytesIO()
    painter.compose(settings)
    with theme():
        painter.figure.savefig(file, format=kind)
    write_atomically(path, file.getvalue())
