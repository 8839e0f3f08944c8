"""Scaling: the points that get stretched, and how many new points the model then gets right."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib import datasets
from knnlib.datasets import Data
from knnlib.models import KNNClassifier

FACTORS = (1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000)


def blobs_old_and_new() -> tuple[Data, Data]:
    """Three simulated blobs to learn from, and 600 new points from the same source."""
    return datasets.blobs(), datasets.blobs(600, seed=1)


def old_and_new(X: pd.DataFrame, y: NDArray) -> tuple[Data, Data]:
    """Rows to learn from, and a random third of the rows to play the part of new points."""
    new = np.random.default_rng(0).permutation(len(y)) % 3 == 2
    return (X[~new], y[~new]), (X[new], y[new])


def stretched_model(
    old: Data, new: Data, factor: float, k: int = 5, standardize: bool = False
) -> tuple[KNNClassifier, int]:
    """The model when the first column is multiplied by `factor`, and how many new points it gets right."""
    (X, y), (fresh, truth) = old, new
    model = KNNClassifier(k, standardize=standardize).fit(X.to_numpy() * [factor, 1], y)
    return model, int(np.sum(model.predict(fresh.to_numpy() * [factor, 1]) == truth))
