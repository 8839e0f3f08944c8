"""A k-d tree, and how much of it a query has to open."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib.distances import Floats
from knnlib.neighbors import nearest

FIELD = np.array([[0.0, 0.0], [20, 8]])  # a box is its lowest corner and its highest
PER_BOX, TRIALS = 8, 100
FEATURES = [2, 4, 6, 8, 12, 16, 20, 24]


def _leaves(points: Floats, box: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Halve the points along their widest feature until few are left; give each group and its box."""
    if len(points) <= PER_BOX:
        yield points, box
        return
    feature, half = np.ptp(points, axis=0).argmax(), len(points) // 2
    ordered, below, above = points[points[:, feature].argsort()], box.copy(), box.copy()
    below[1, feature] = above[0, feature] = ordered[half - 1 : half + 1, feature].mean()
    yield from _leaves(ordered[:half], below)
    yield from _leaves(ordered[half:], above)


class Tree:
    """The smallest boxes of a k-d tree, over points that lie in the box `field`."""

    def __init__(self, points: Floats, field: Floats, trial_queries: Floats) -> None:
        groups, boxes = zip(*_leaves(points, field), strict=True)
        self.points, self.boxes = np.vstack(groups), np.array(boxes)
        self.sizes, self.trial_queries = np.array([len(group) for group in groups]), trial_queries

    def radii(self, queries: ArrayLike, k: int) -> Floats:
        """Each query's distance to its k-th neighbour."""
        return nearest(self.points, queries, k=k)[0][:, -1]

    def opened(self, query: ArrayLike, radius: float) -> NDArray:
        """Which boxes lie within the radius. A search that takes the nearest box first opens just these."""
        gaps = np.clip(query, self.boxes[:, 0], self.boxes[:, 1]) - query
        return np.linalg.norm(gaps, axis=1) <= radius

    def mean_measured(self, k: int) -> float:
        """How many points a search measures, on average over the trial queries."""
        trials = zip(self.trial_queries, self.radii(self.trial_queries, k), strict=True)
        return float(np.mean([self.sizes[self.opened(query, radius)].sum() for query, radius in trials]))


def even_tree(n: int, field: Floats = FIELD) -> Tree:
    """A tree over n simulated points. They and the trial queries are scattered evenly in the field."""
    places = np.random.default_rng(0).uniform(field[0], field[1], (n + TRIALS, field.shape[1]))
    return Tree(places[:n], field, places[n:])


def tree_over(points: Floats, field: Floats) -> Tree:
    """A tree over given points. Its trial queries are scattered evenly in the field."""
    return Tree(points, field, np.random.default_rng(0).uniform(field[0], field[1], (TRIALS, field.shape[1])))


@cache
def measured_by_features(n: int) -> Floats:
    """The mean number of points measured to find five neighbours among n, for each of FEATURES."""
    return np.array([even_tree(n, np.array([np.zeros(d), np.ones(d)])).mean_measured(k=5) for d in FEATURES])
