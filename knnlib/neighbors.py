"""Find the k nearest training points: measure, sort, keep the first k.

Small inputs run exactly this. For large ones, search/ gives the same answer without measuring every row.
"""

import numpy as np
from numpy.typing import ArrayLike

from knnlib.distances import TIE, Floats, Ints, distance
from knnlib.validation import as_queries, as_table, column_names

Neighbors = tuple[Floats, Ints]  # Distances and row numbers, with one row for each query.


def nearest(
    X: ArrayLike, queries: ArrayLike | None = None, k: int = 5, metric: str = "euclidean", p: float = 2
) -> Neighbors:
    """The distances to each query's k nearest rows of X, and those rows' numbers, nearest first.

    Without queries, each row of X is compared with the others.
    """
    from knnlib.search import Search  # Imported here, because search/ is built on the functions below.

    points = as_table(X)
    asked = None if queries is None else as_queries(queries, points.shape[1], column_names(X))
    return Search(points, metric, p).nearest(asked, k)


def measure_sort_keep(
    X: Floats, queries: Floats, k: int, metric: str, p: float, scale: Floats | None, own: Ints | None
) -> Neighbors:
    """The definition. In leave-one-out, `own` has the row number of each query."""
    distances = distance(queries[:, None], X, metric, p, scale)  # distances[i, j]: from query i to row j
    rows = np.broadcast_to(np.arange(len(X)), distances.shape)
    if own is not None:
        distances[rows == own[:, None]] = np.inf  # A point is not its own neighbour.
    return first_k(distances, rows, k)


def first_k(distances: Floats, rows: Ints, k: int) -> Neighbors:
    """Sort each query's rows by distance, and keep the first k. At equal distances the earlier row leads."""
    each = np.arange(len(distances))[:, None]
    by_distance = distances.argsort(axis=1)
    groups = tie_groups(distances[each, by_distance], k)
    by_group_then_row = (groups * (rows.max() + 1) + rows[each, by_distance]).argsort(axis=1)
    kept = by_distance[each, by_group_then_row[:, :k]]
    return distances[each, kept], rows[each, kept]


def tie_groups(ascending: Floats, k: int) -> Ints:
    """Number the groups of equal distances, as far as the k-th. Each runs from its least d to d(1 + TIE)."""
    reach = ascending * (1 + TIE)
    opens_group = np.ones(ascending.shape, dtype=bool)
    opens_group[:, 1:] = ascending[:, 1:] > reach[:, :-1]
    for _ in range(
        k
    ):  # Many tiny steps can add up: the first one out of its group's reach opens a new group.
        beyond = ascending > np.maximum.accumulate(np.where(opens_group, reach, 0), axis=1)
        if not beyond.any():
            break
        opens_group[:, 1:] |= beyond[:, 1:] & ~beyond[:, :-1]
    return opens_group.cumsum(axis=1)
