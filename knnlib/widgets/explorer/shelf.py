"""Every set of edited points is kept in a file, so that it outlives the Explorer and its kernel."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from knnlib.files import write_atomically
from knnlib.widgets.explorer.scenes import Scene

FOLDER = "explorer-edits"
FORMAT = 1
_NAME = re.compile(r"your edits (\d+)")


class Shelf:
    """The sets in the notebook's folder. An Explorer writes only to those that it began itself."""

    def __init__(self) -> None:
        self.folder = Path(FOLDER).absolute()
        self.trouble = ""
        self._own: dict[str, Scene] = {}
        self._stored: list[str] = []
        self._look()

    @property
    def names(self) -> list[str]:
        """The newest first."""
        return sorted({*self._stored, *self._own}, key=lambda name: -int(name.split()[-1]))

    def _look(self) -> None:
        self._stored = [path.stem for path in self.folder.glob("*.json") if _NAME.fullmatch(path.stem)]

    def adopt(self, scene: Scene) -> Scene:
        """A scene that has just been edited, under a name that is this Explorer's own."""
        if scene.source in self._own:
            return scene
        self._look()
        last = max((int(name.split()[-1]) for name in self.names), default=0)
        scene = replace(scene, source=f"your edits {last + 1}")
        self._write(scene)
        return scene

    def keep(self, scene: Scene) -> None:
        """Store the scene, if it is a new state of one of this Explorer's own sets."""
        if self._own.get(scene.source, scene) is not scene:
            self._write(scene)

    def _write(self, scene: Scene) -> None:
        self._own[scene.source] = scene
        stored = {
            "format": FORMAT,
            "points": scene.xy.tolist(),
            "labels": scene.y.tolist(),
            "names": scene.names.tolist(),
            "columns": scene.columns,
            "limits": scene.limits,
            "classes": scene.classes,
            "snap": scene.snap,
        }
        try:
            write_atomically(self.folder / f"{scene.source}.json", json.dumps(stored, default=str).encode())
            self.trouble = ""
        except OSError as error:
            self.trouble = f"Your points could not be stored ({error.strerror}); use Save points under More."

    def take(self, name: str) -> Scene:
        if name in self._own:
            return self._own[name]
        path = self.folder / f"{name}.json"
        try:
            stored = json.loads(path.read_bytes())
            xy, y = np.array(stored["points"], float).reshape(-1, 2), np.array(stored["labels"])
            window = {key: tuple(stored[key]) for key in ("columns", "limits", "classes")}
            return Scene(name, xy, y, pd.Index(stored["names"]), snap=stored["snap"], **window)
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{path} is damaged, so its points cannot be read.") from None
