"""Standardising: each column's mean and spread, with all the rows or with one left out."""

from collections.abc import Callable

import numpy as np

from knnlib.distances import Floats, Ints
from knnlib.search.screening import blocks


def mean_and_scale(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column has scale 1."""
    shift, spread = _moments(X)
    return X[0] + shift, np.where(spread > 0, spread, 1)


def _moments(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean, measured from the first row, and its standard deviation."""
    # Working from the first row, in units of the range, survives large offsets and huge or tiny values.
    span = np.ptp(X, axis=0)
    unit = np.where(span > 0, span, 1)
    parts = blocks(len(X), X.shape[1])
    mean = sum(((X[part] - X[0]) / unit).sum(axis=0) for part in parts) / len(X)
    squares = sum((((X[part] - X[0]) / unit - mean) ** 2).sum(axis=0) for part in parts)
    return mean * unit, np.sqrt(squares / len(X)) * unit


def standardized(X: Floats, mean: Floats, scale: Floats) -> Floats:
    """(X - mean) / scale. A row that misses the mean only by rounding becomes exactly zero."""
    scores = (X - mean) / scale
    return scores * (np.abs(scores).max(axis=-1, keepdims=True) > 1e-12)


def scales_without(X: Floats) -> Callable[[Ints], Floats]:
    """A function that gives, for each of some rows, the columns' scales when that row is left out."""
    n = len(X)
    shift, spread = _moments(X)
    scale = np.where(spread > 0, spread, 1)

    def scales(rows: Ints) -> Floats:
        share = ((X[rows] - X[0] - shift) / scale) ** 2 / (n - 1)  # of the column's sum of squares
        result = np.where(spread > 0, scale * np.sqrt(np.abs(1 - share) * n / (n - 1)), 1)
        # When one row holds most of the sum, 1 - share has lost its digits: start again without the row.
        for i, column in np.argwhere(share > 0.5):
            result[i, column] = mean_and_scale(np.delete(X[:, column], rows[i])[:, None])[1][0]
        return result

    return scales
