"""Turn what a user passes into arrays, or say what is wrong with it.

A few phrases in the messages are the ones that scikit-learn's estimator checks look for.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.distances import Floats

LARGEST = 1e300  # Beyond this, a sum of differences could overflow.
LONG_LABEL = 32  # Characters. NumPy pads all text to the longest, so longer labels are kept as objects.
HEAVIEST = 1e100  # A class weight beyond this, or under 1 / this, could overflow or vanish beside 1/d.


def as_table(data: Any, name: str = "X") -> Floats:
    """Finite float64 numbers, one row per point and one column per feature."""
    if hasattr(data, "toarray"):
        raise TypeError(f"{name} is a sparse matrix; pass {name}.toarray() instead.")
    try:
        table = _as_array(data)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length; give each the same features.") from None
    if table.shape[:1] == (0,):
        raise ValueError(f"{name} has no rows; give it at least one point.")
    if table.ndim != 2:
        raise ValueError(
            f"{name} has shape {table.shape}, but must be a table with one row per point. "
            "Reshape your data: [[4, 5]] is one point with two features, [[4], [5]] is two points with one."
        )
    if table.shape[1] == 0:
        raise ValueError(f"{name} has 0 feature(s) (shape={table.shape}) while a minimum of 1 is required.")
    return _as_numbers(table, name, getattr(data, "columns", range(table.shape[1])))


def _as_array(data: Any) -> NDArray:
    """The data as an array in which every gap is still a gap."""
    if hasattr(data, "columns") and hasattr(data, "iloc") and any(kind == "category" for kind in data.dtypes):
        data = data.astype(object)  # Otherwise pandas turns a gap among whole numbers into -9.2e18.
    if isinstance(data, list | tuple) and any(isinstance(row, np.ma.MaskedArray) for row in data):
        data = np.ma.array(data)
    if np.ma.is_masked(data):
        return np.where(data.mask, np.nan, data.data.astype(object))
    return np.asarray(data)


def _missing(cells: NDArray) -> NDArray:
    """Which cells are NaN, None, or one of pandas' own marks for a gap."""
    from pandas import isna  # Slow to import, and plain numbers never need it.

    return isna(cells)


def _as_numbers(table: NDArray, name: str, columns: Sequence | None = None) -> Floats:
    """The table as float64, or an error that names the first cell that is no finite number."""

    def place(row: int, column: int) -> str:
        where = "" if columns is None else f", column {list(columns)[column]!r}"
        return f"in row {row} (counting from 0){where}"

    if table.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: give {name} real numbers.")
    if table.dtype.kind in "OmM":
        table = np.where(_missing(table), np.nan, table.astype(object))
    try:
        numbers = table.astype(float, copy=False)
    except (TypeError, ValueError):
        for (row, column), cell in np.ndenumerate(table.astype(object)):
            try:
                float(cell)
            except (TypeError, ValueError) as error:
                advice = "turn that column into numbers, or leave it out"
                raise type(error)(f"{name} has {cell!r} {place(row, column)}; {advice} ({error}).") from None
        raise
    plainly_fine = np.isfinite(np.einsum("ij,ij->", numbers, numbers))  # One pass, and no temporary array.
    if not (plainly_fine or -LARGEST <= numbers.min() <= numbers.max() <= LARGEST):
        row, column = np.argwhere(~(np.abs(numbers) <= LARGEST))[0]
        cell = numbers[row, column]
        what = "a missing value (NaN)" if np.isnan(cell) else cell
        raise ValueError(
            f"{name} has {what} {place(row, column)}; "
            f"drop that row, or put a number between -{LARGEST} and {LARGEST} there."
        )
    return numbers


def as_queries(data: Any, width: int, columns: list, owner: str = "") -> Floats:
    """A table of queries with the training features: `width` of them, under the same names if named."""
    names = column_names(data)
    # pandas numbers the columns that were given no names. Beside named ones, those go by position.
    unnamed = list(range(width)) in (names, columns) and not set(names) & set(columns)
    if names and columns and names != columns and not unnamed:
        raise ValueError(
            f"The queries have the columns {names}, but the training points have {columns}; "
            "pass the same columns in the same order."
        )
    name = "X" if owner else "queries"
    queries = as_table(data, name)
    if queries.shape[1] != width:
        raise ValueError(
            f"{name} has {queries.shape[1]} features, but {owner or 'the search'} is expecting {width} "
            "features as input; give each query the same features as the training points."
        )
    return queries


def column_names(data: Any) -> list:
    """A table's column names. An array or a list has none."""
    return list(getattr(data, "columns", ()))


def as_column(y: Any, n: int) -> NDArray:
    """One label or target for each of n rows, with none missing."""
    if y is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None; call fit(X, y).")
    # NumPy would turn a NaN in a list of text into the label "nan".
    given = np.array(y, dtype=object) if isinstance(y, list | tuple) else _as_array(y).copy()
    if given.shape[:1] != (n,) or given.size != n:
        raise ValueError(f"X has {n} rows, but y has shape {given.shape}; give exactly one y for each row.")
    if (missing := _missing(given)).any():
        raise ValueError(
            f"y has a missing value (NaN) in row {missing.argmax()} (counting from 0); drop that row."
        )
    if given.dtype == object:
        kinds = set(map(type, given.flat))
        if len({issubclass(kind, str) for kind in kinds}) > 1:
            raise ValueError("y mixes text with other values; make it all text or all numbers.")
    if given.dtype.kind in "OU" and isinstance(given.flat[0], str):
        too_wide = given.dtype == object or given.dtype.itemsize > np.dtype(f"U{LONG_LABEL}").itemsize
        if too_wide and max(map(len, given.flat)) > LONG_LABEL:
            return given.astype(object)
    return np.array(given.tolist()) if given.dtype == object else given


def as_targets(y: NDArray) -> Floats:
    """A regressor's targets: finite numbers."""
    if isinstance(y[0], str):
        raise ValueError(
            f"y holds text, such as {str(y[0])!r}; pass numbers, or use KNNClassifier for labels."
        )
    return _as_numbers(y[:, None], "y")[:, 0]


def check_k(k: Any, n: int | None = None, leave_one_out: bool = False) -> None:
    """Refuse a k that n training points cannot supply."""
    most = np.inf if n is None else n - leave_one_out
    if most == 0:
        raise ValueError("Leaving one out needs at least 2 training points, but there is only 1; add more.")
    choices = "of at least 1" if n is None else f"from 1 to {most}"
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or k < 1:
        given = repr(k) if isinstance(k, str) else k
        raise ValueError(f"k={given}, but k counts neighbours; choose a whole number {choices}.")
    if k > most:
        points = "is only 1 training point" if most == 1 else f"are only {most} training points"
        once = " once one is left out" if leave_one_out else ""
        raise ValueError(f"k={k}, but there {points}{once}; choose k {choices}.")


def check_class_weight(class_weight: Any, classes: NDArray) -> None:
    """Refuse anything but None, "balanced" or a dict that gives some of the classes a positive weight."""
    if not isinstance(class_weight, dict):
        return check_choice("class_weight", class_weight, (None, "balanced"))
    labels = set(classes.tolist())
    for label, weight in class_weight.items():
        if label not in labels:
            raise ValueError(
                f"class_weight names {label!r}, but y has no such class; its classes are {classes}."
            )
        if not (isinstance(weight, int | float | np.number) and 1 / HEAVIEST <= weight <= HEAVIEST):
            raise ValueError(
                f"class_weight gives {label!r} the weight {weight!r}; "
                f"choose a number from {1 / HEAVIEST} to {HEAVIEST}."
            )


def check_choice(name: str, value: Any, choices: tuple) -> None:
    """Refuse a setting that is not one of the choices."""
    if value not in choices:
        raise ValueError(f"Unknown {name}={value!r}; choose {' or '.join(map(repr, choices))}.")
