"""An instructor's own X and y in a lesson's widget, with menus to choose the columns to draw."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
import traitlets
from matplotlib.axes import Axes

from knnlib import plots
from knnlib.models import KNNClassifier, KNNRegressor
from knnlib.plots.geometry import Limits
from knnlib.widgets.controls import menu
from knnlib.widgets.pointer import Handle

MOST_ROWS, MOST_CLASSES = 20_000, 20
FLATTEST_CLOUD = 5  # to scale, a cloud of points that is longer than this for its width looks like a line


class Given(ipywidgets.HBox):
    """The caller's X and y, or else what `default()` returns; and the control that picks `count` columns.

    Its value is the chosen columns' names. It shows menus only if there is a choice. With `regression`, y
    holds numbers instead of classes. The widget needs at least `fewest` rows.
    """

    value: Any = traitlets.Tuple()

    def __init__(
        self,
        X: Any,
        y: Any,
        default: Callable[[], tuple[Any, Any]] | None = None,
        *,
        count: int = 2,
        regression: bool = False,
        fewest: int = 2,
    ) -> None:
        self.is_default = X is None and y is None and default is not None
        if self.is_default and default:
            X, y = default()
        elif X is None or y is None:
            raise ValueError("Give both X (a table of features) and y (one value for each of its rows).")
        model = (KNNRegressor if regression else KNNClassifier)(k=1).fit(X, y)  # refuses what is not data
        rows, width = model.X_.shape
        if width < count:
            raise ValueError(f"This picture draws {count} columns, but X has only {width}.")
        if not fewest <= rows <= MOST_ROWS:
            raise ValueError(f"X has {rows:,} rows; give this picture from {fewest} to {MOST_ROWS:,}.")
        if not regression and (classes := len(set(model.y_))) > MOST_CLASSES:
            raise ValueError(f"y has {classes:,} classes; a picture can tell up to {MOST_CLASSES} apart.")
        numbered = ["x", "y"][:width] if width <= 2 else [f"column {number}" for number in range(width)]
        names = [str(name) for name in getattr(X, "columns", numbered)]
        if len(set(names)) < width:
            raise ValueError(f"Two columns of X are called {max(names, key=names.count)!r}; rename one.")
        self.X = pd.DataFrame(model.X_, X.index if isinstance(X, pd.DataFrame) else None, names, copy=True)
        self.y = np.array(model.y_)
        menus = [menu(axis, names[at], names) for at, axis in enumerate(["across", "up"][:count])]
        self.menus = menus if width > count else []
        self._queries: list[Handle] = []
        super().__init__(self.menus, value=tuple(names[:count]))
        self.add_class("knn-given")
        for control in menus:
            control.observe(self._chosen, "value")

    def values_if(self, changed: Any, column: str) -> dict[Any, tuple]:
        """The values that this control and its queries would have, if one of its menus took this column."""
        at, columns = self.menus.index(changed), list(self.value)
        if column in columns:  # a column against itself shows nothing, so the two swap
            columns[columns.index(column)] = columns[at]
        columns[at] = column
        return dict.fromkeys(self._queries, self._middle(columns)) | {self: tuple(columns)}

    def _chosen(self, change: Any) -> None:
        if change.new == self.value[self.menus.index(change.owner)]:
            return  # the other half of a swap
        values = self.values_if(change.owner, change.new)
        with self.hold_trait_notifications():  # so that no frame shows the old query on the new axes
            self.value = values.pop(self)
            for control, value in [*zip(self.menus, self.value, strict=True), *values.items()]:
                control.value = value

    def _middle(self, columns: Sequence[str]) -> tuple[float, float]:
        medians = self.X[list(columns)].median().tolist()
        return medians[0], medians[-1]

    def pick(self, columns: tuple[str, ...]) -> tuple[pd.DataFrame, np.ndarray]:
        """X with just these columns, and y."""
        return self.X[list(columns)], self.y

    def query(self, xy: Any = None, **options: Any) -> Handle:
        """A query to drag. It starts at `xy` or among the points, and rejoins them if the columns change."""
        self._queries.append(Handle(self._middle(self.value) if xy is None else xy, **options))
        return self._queries[-1]


def data_first(widget: Callable[..., Any]) -> Callable[..., Any]:
    """Let a call leave out the leading X and y: one that starts with a number or word has only settings."""

    @wraps(widget)
    def call(*arguments: Any, **settings: Any) -> Any:
        no_data = (None, None) if arguments and np.isscalar(arguments[0]) else ()
        return widget(*no_data, *arguments, **settings)

    return call


def plane_for(ax: Axes, X: pd.DataFrame, aspect: float = 1) -> Limits:
    """Set up axes for any two columns: to scale if that can be read, or else saying that it is not."""
    narrow, wide = sorted(np.ptp(X.to_numpy(), axis=0))
    to_scale = bool(wide <= FLATTEST_CLOUD * narrow)
    limits = plots.plane(ax, X, plots.window(X, aspect if to_scale else None), equal=to_scale)
    if not to_scale:
        ax.xaxis.label.set_text(f"{X.columns[0]} (axes not to scale)")
    return limits
