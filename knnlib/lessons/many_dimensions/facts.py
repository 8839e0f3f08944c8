"""Many dimensions: how distances bunch up, and what columns of junk do to a classifier."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from knnlib import datasets
from knnlib.distances import Floats
from knnlib.evaluation import Curve, loo_curve
from knnlib.models import KNNClassifier

DIMENSIONS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000]
JUNK = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500]
LARGEST_K = 25


def relative_distances(dimensions: int) -> Floats:
    """From each of 100 random queries to 1,000 random points, as a share of that query's largest distance."""
    rng = np.random.default_rng(0)
    distances = cdist(rng.random((100, dimensions)), rng.random((1000, dimensions)))
    return distances / distances.max(axis=1, keepdims=True)


def with_junk(X: ArrayLike) -> list[Floats]:
    """X followed by columns of random numbers: one table for each of JUNK."""
    junk = np.random.default_rng(0).normal(size=(JUNK[-1], len(np.asarray(X)))).T
    return [np.c_[X, junk[:, :count]] for count in JUNK]


def junk_curves(X: ArrayLike, y: NDArray) -> list[Curve]:
    """The standardised leave-one-out curve of each of those tables."""
    ks = range(1, min(LARGEST_K + 1, len(y)))
    return [loo_curve(KNNClassifier(1, standardize=True), table, y, ks) for table in with_junk(X)]


def junk_neighbours(X: ArrayLike, y: NDArray, row: int) -> list[NDArray]:
    """One row's neighbours among the others, in each of those tables."""
    others, model = (
        np.delete(np.arange(len(y)), row),
        KNNClassifier(min(LARGEST_K, len(y) - 1), standardize=True),
    )
    return [
        others[model.fit(table[others], y[others]).kneighbors(table[[row]])[1][0]] for table in with_junk(X)
    ]


@cache
def junk_scores() -> Floats:
    """The accuracy on the penguins' bills, with a row for each of JUNK and a column for each k from 1."""
    return np.array([curve.scores for curve in junk_curves(*datasets.penguins(datasets.BILL))])
