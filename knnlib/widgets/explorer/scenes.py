"""What the Explorer shows: labelled points, and the window onto them. An edit makes a new scene."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from knnlib import datasets
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits, window

Place = tuple[float, float]

GIVEN, EDITED = "your data", "your edits"
MOST_CLASSES, MOST_POINTS = 20, 200_000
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
    X: pd.DataFrame
    y: NDArray
    limits: Limits
    classes: tuple = _COLOURS  # those that a point can be given
    snap: float = 0  # the pointer places things on multiples of this
    draw: tuple[int, float, int] = (150, 1.0, 0)  # size, noise and seed, for simulated data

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
        return 0 < len(self.y) <= 26 and all(isinstance(name, str) and len(name) < 4 for name in self.X.index)

    def _edited(self, X: pd.DataFrame, y: NDArray) -> Self:
        return replace(self, source=EDITED, X=X, y=y)

    def with_point(self, xy: Place, label: Any) -> Self:
        names = [*(ascii_uppercase if self.lettered else ""), *range(len(self.y), 2 * len(self.y) + 1)]
        index = [*self.X.index, next(name for name in names if name not in self.X.index)]
        X = pd.DataFrame(np.vstack([self.X, xy]), index, self.X.columns)
        return self._edited(X, np.append(self.y, label))

    def without(self, row: int) -> Self:
        kept = np.arange(len(self.y)) != row
        return self._edited(self.X[kept], self.y[kept])

    def moved(self, row: int, xy: Place) -> Self:
        X = self.X.copy()
        X.iloc[row] = xy
        return self._edited(X, self.y)

    def relabelled(self, row: int, label: Any) -> Self:
        return self._edited(self.X, np.where(np.arange(len(self.y)) == row, label, self.y))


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
    names = (X.index, X.columns) if isinstance(X, pd.DataFrame) else (None, ["x", "y"])
    classes = tuple(model.classes_.tolist())
    in_view = model.X_ if query is None else np.vstack([model.X_, query])
    narrow, wide = np.sort(np.ptp(in_view, axis=0))
    limits = window(in_view, None if 0 < 4 * narrow < wide else 1)
    scene = Scene(source, pd.DataFrame(model.X_.copy(), *names), np.array(model.y_), limits)
    return scene if set(classes) <= set(_COLOURS) else replace(scene, classes=classes)


def built_in(name: str, size: int = 150, noise: float = 1, seed: int = 0) -> Scene:
    """One of the menu's data sets. `noise` multiplies the set's usual noise."""
    if name == "six points":
        X, y = datasets.six_points()
        return Scene(name, X.astype(float), y, (0, 8, 0, 8), snap=0.5)
    if name == "penguins":
        return given(*datasets.penguins(datasets.BILL), source=name)
    if name == "blank canvas":
        return Scene(
            name, pd.DataFrame(np.empty((0, 2)), columns=["x", "y"]), np.array([], str), (0, 10, 0, 10)
        )
    simulate = SIMULATED[name]
    X, y = simulate(size, noise * inspect.signature(simulate).parameters["noise"].default, seed)
    # The window grows in whole steps, so that the axes mostly stand still while a slider moves.
    unit = 100 if simulate is datasets.stretched else 1
    reach = max(5.0, float(np.ceil(np.abs(X.to_numpy() / [unit, 1] - 5).max() + 0.1)))
    limits = (unit * (5 - reach), unit * (5 + reach), 5 - reach, 5 + reach)
    return Scene(name, X, y, limits, draw=(size, noise, seed))
