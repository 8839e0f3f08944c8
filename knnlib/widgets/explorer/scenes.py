"""What the Explorer shows: labelled points, and the window onto them. An edit makes a new scene."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain, count
from string import ascii_uppercase
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from knnlib import datasets
from knnlib.distances import Floats
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits, window

Place = tuple[float, float]

GIVEN = "your data"
MOST_CLASSES, MOST_POINTS = 20, 200_000
BOARD = (0, 10, 0, 10)
_MOST_REACH = 12  # from the middle of the board, for points that still count as on it
_COLOURS = ("Red", "Blue", "Gold", "Green", "Purple")

SIMULATED: dict[str, Callable[..., datasets.Data]] = {
    "three blobs": datasets.blobs,
    "moons": datasets.moons,
    "rings": datasets.rings,
    "spirals": datasets.spirals,
    "checkerboard": datasets.checkerboard,
    "imbalanced classes": datasets.imbalanced,
    "stretched axes": datasets.stretched,
}
BUILT_IN = ("six points", *SIMULATED, "penguins", "blank canvas")


@dataclass(frozen=True, eq=False)
class Scene:
    source: str
    xy: Floats
    y: NDArray
    names: pd.Index
    limits: Limits = BOARD
    columns: tuple = ("x", "y")
    classes: tuple = _COLOURS  # those that a point can be given
    snap: float = 0  # the pointer places things on multiples of this
    draw: tuple[int, float, int] = (150, 1.0, 0)  # size, noise and seed, for simulated data

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.xy, self.names, list(self.columns), copy=True)

    @property
    def centre(self) -> Place:
        """A round place near the middle."""
        across, up = (
            round((low + high) / 2, int(np.ceil(np.log10(40 / (high - low)))))
            for low, high in (self.limits[:2], self.limits[2:])
        )
        return across, up

    @property
    def lettered(self) -> bool:
        """Do the points have short names, and few enough to write them all?"""
        return 0 < len(self.y) <= 26 and all(isinstance(name, str) and len(name) < 4 for name in self.names)

    def with_point(self, xy: Place, label: Any) -> Self:
        free = chain(ascii_uppercase if self.lettered else "", count(len(self.y)))
        names = pd.Index([*self.names, next(name for name in free if name not in self.names)])
        return replace(self, xy=np.vstack([self.xy, xy]), y=np.append(self.y, label), names=names)

    def without(self, row: int) -> Self:
        kept = np.arange(len(self.y)) != row
        return replace(self, xy=self.xy[kept], y=self.y[kept], names=self.names[kept])

    def moved(self, row: int, xy: Place) -> Self:
        points = self.xy.copy()
        points[row] = xy
        return replace(self, xy=points)

    def relabelled(self, row: int, label: Any) -> Self:
        return replace(self, y=np.where(np.arange(len(self.y)) == row, label, self.y))


def _reach(xy: Floats) -> float:
    """Half the board's width, grown in whole steps until the points fit. So the axes seldom move."""
    return max(5.0, float(np.ceil(np.abs(xy - 5).max())))


def given(X: ArrayLike, y: ArrayLike, query: Place | None = None, source: str = GIVEN) -> Scene:
    """A scene of the caller's two columns, with room for the query."""
    if not np.size(X) and not np.size(y):
        return replace(built_in("blank canvas"), source=source)
    model = KNNClassifier(k=1).fit(X, y)
    rows, columns = model.X_.shape
    if columns != 2:
        raise ValueError(f"The Explorer draws two columns, but X has {columns}; pick two of them.")
    if len(model.classes_) > MOST_CLASSES:
        raise ValueError(f"y has {len(model.classes_)} classes; the Explorer can show up to {MOST_CLASSES}.")
    if rows > MOST_POINTS:
        raise ValueError(f"X has {rows:,} rows; give the Explorer a sample of up to {MOST_POINTS:,}.")
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(model.X_, columns=["x", "y"])
    scene = Scene(source, model.X_.copy(), np.array(model.y_), table.index, columns=tuple(table.columns))
    classes = tuple(model.classes_.tolist())
    if not set(classes) <= set(_COLOURS):
        scene = replace(scene, classes=classes)
    in_view = scene.xy if query is None else np.vstack([scene.xy, query])
    reach = _reach(in_view)
    if scene.classes == _COLOURS and scene.columns == ("x", "y") and reach <= _MOST_REACH:
        return replace(scene, limits=(5 - reach, 5 + reach) * 2)  # as when these points were placed
    narrow, wide = np.sort(np.ptp(in_view, axis=0))
    return replace(scene, limits=window(in_view, None if 0 < 4 * narrow < wide else 1))


def built_in(name: str, size: int = 150, noise: float = 1, seed: int = 0) -> Scene:
    """One of the menu's data sets. `noise` multiplies the set's usual noise."""
    if name == "six points":
        X, y = datasets.six_points()
        return Scene(name, X.to_numpy(float), y, X.index, (0, 8, 0, 8), snap=0.5)
    if name == "penguins":
        return given(*datasets.penguins(datasets.BILL), source=name)
    if name == "blank canvas":
        return Scene(name, np.empty((0, 2)), np.array([], str), pd.RangeIndex(0))
    simulate = SIMULATED[name]
    X, y = simulate(size, noise * inspect.signature(simulate).parameters["noise"].default, seed)
    unit = 100 if simulate is datasets.stretched else 1
    reach = _reach(X.to_numpy() / [unit, 1])
    limits = (unit * (5 - reach), unit * (5 + reach), 5 - reach, 5 + reach)
    return Scene(name, X.to_numpy(), y, X.index, limits, draw=(size, noise, seed))
