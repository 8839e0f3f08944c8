"""Standardising: each column's mean and spread, with all the rows or with one left out."""

import numpy as np

from knnlib.distances import Floats, Ints

AT_THE_MEAN = (
    1e-12  # Standard deviations. A point that is no farther from the mean misses it only by rounding.
)


class Scaler:
    """The `mean` and the standard deviation (`scale`) of each column of X. A constant column has scale 1."""

    def __init__(self, X: Floats) -> None:
        span = np.ptp(X, axis=0)
        self.X, self.varies = X, span > 0
        # Working from the first row, in units of the range, survives large offsets and huge or tiny values.
        unit = np.where(self.varies, span, 1)
        offsets = X - X[0]
        offsets /= unit
        self.shift = offsets.mean(axis=0) * unit
        self.mean = X[0] + self.shift
        spread = offsets.std(axis=0) * unit
        self.scale = np.where(spread > 0, spread, 1)

    def standardized(self, points: Floats) -> Floats:
        """(points - mean) / scale."""
        scores = (points - self.mean) / self.scale
        return scores * (np.abs(scores).max(axis=-1, keepdims=True) > AT_THE_MEAN)

    def scales_without(self, rows: Ints) -> Floats:
        """For each of the rows, the columns' scales when that row is left out."""
        X, n = self.X, len(self.X)
        share = ((X[rows] - X[0] - self.shift) / self.scale) ** 2 / (n - 1)  # of the column's sum of squares
        scales = np.where(self.varies, self.scale * np.sqrt(np.abs(1 - share) * n / (n - 1)), 1)
        # When one row holds most of the sum, 1 - share has lost its digits: start again without the row.
        for i, column in np.argwhere(share > 0.5):
            scales[i, column] = Scaler(np.delete(X[:, [column]], rows[i], axis=0)).scale[0]
        return scales
