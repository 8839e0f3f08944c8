"""Vote shares as probabilities, and the errors that each threshold leads to."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib import datasets
from knnlib.datasets import Data
from knnlib.distances import Floats
from knnlib.models import KNNClassifier

GROUP_EDGES = [0.1, 0.4, 0.7, 0.9]  # as in the lesson's own code


class Errors(NamedTuple):
    """What a threshold does to the rows of the class that we look for (the positives), and to the rest."""

    found: int
    missed: int
    false_alarms: int
    cleared: int

    @property
    def recall(self) -> float:
        return self.found / (self.found + self.missed)

    @property
    def false_alarm_rate(self) -> float:
        return self.false_alarms / (self.false_alarms + self.cleared)

    @property
    def precision(self) -> float:
        """NaN if there is no alarm."""
        return self.found / (self.found + self.false_alarms) if self.found + self.false_alarms else np.nan


def errors(alarms: NDArray, positive: NDArray) -> Errors:
    """Count the four outcomes."""
    outcomes = [alarms & positive, ~alarms & positive, alarms & ~positive, ~alarms & ~positive]
    return Errors(*(int(outcome.sum()) for outcome in outcomes))


def rarest(y: NDArray) -> Any:
    """The class that the pictures look for."""
    classes, counts = np.unique(y, return_counts=True)
    if len(classes) < 2:
        raise ValueError(f"y has only the class {classes[0]}; this picture needs two or more.")
    return classes[counts.argmin()]


def held_out_shares(X: ArrayLike, positive: NDArray, most: int) -> Floats:
    """Each row's share of positive neighbours, standardised and by leave-one-out. Row k - 1 is for k."""
    _, rows = KNNClassifier(most, standardize=True).fit(X, positive).kneighbors()
    return (positive[rows].cumsum(axis=1) / np.arange(1, most + 1)).T


def share_groups(shares: Floats, positive: NDArray) -> list[tuple[int, float, float]]:
    """For each group of similar shares: its size, its mean share, and the share that really is positive."""
    group = np.digitize(shares, GROUP_EDGES)
    members = [group == number for number in np.unique(group)]
    return [(int(rows.sum()), shares[rows].mean(), positive[rows].mean()) for rows in members]


def rare_tumours() -> Data:
    """All the benign tumours, and every tenth malignant one."""
    X, y = datasets.breast_cancer()
    keep = y == "benign"
    keep[np.flatnonzero(y == "malignant")[::10]] = True
    return X[keep], y[keep]
