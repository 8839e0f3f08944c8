"""Find the k nearest training points: measure, sort, keep the first k.

To save time, only a shortlist from screening.py is measured. It comes with a floor: no row outside it is
nearer than that. If the floor is not clearly beyond the k-th neighbour, the query gets a longer shortlist.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from knnlib.distances import TIE, Floats, Ints, distance, exponent
from knnlib.scaling import mean_and_scale, scales_without, standardized
from knnlib.search.screening import BATCH, Screen, blocks, gather, in_parallel
from knnlib.validation import as_queries, as_table, check_k, column_names

Neighbors = tuple[Floats, Ints]


def nearest(
    X: ArrayLike, queries: ArrayLike | None = None, k: int = 5, metric: str = "euclidean", p: float = 2
) -> Neighbors:
    """The distances to each query's k nearest rows of X, and those rows' numbers, nearest first.

    Without queries, each row of X is compared with the others.
    """
    points = as_table(X)
    asked = None if queries is None else as_queries(queries, points.shape[1], column_names(X))
    return Search(points, metric, p).nearest(asked, k)


def first_k(distances: Floats, rows: Ints, k: int) -> Neighbors:
    """Each query's k nearest candidates. Of those at equal distances, the earlier row comes first."""
    mixed = np.flatnonzero((distances[:, 1:] <= distances[:, :-1] * (1 + TIE)).any(axis=1))
    if mixed.size:
        each = mixed[:, None]
        order = distances[mixed].argsort(axis=1)
        places = tie_groups(distances[each, order], k) * (rows.max() + 1) + rows[each, order]
        order = np.take_along_axis(order, places.argsort(axis=1)[:, :k], axis=1)
        distances[mixed, :k], rows[mixed, :k] = distances[each, order], rows[each, order]
    return distances[:, :k], rows[:, :k]


def tie_groups(ascending: Floats, k: int) -> Ints:
    """Number the groups of equal distances, as far as the k-th. Each runs from its least d to d(1 + TIE)."""
    reach = ascending * (1 + TIE)
    opens = np.ones(ascending.shape, dtype=bool)
    opens[:, 1:] = ascending[:, 1:] > reach[:, :-1]
    for _ in range(k):  # A chain of tiny steps can lead out of reach; its first such step opens a new group.
        beyond = ascending > np.maximum.accumulate(np.where(opens, reach, 0), axis=1)
        if not beyond.any():
            break
        opens[:, 1:] |= beyond[:, 1:] & ~beyond[:, :-1]
    return opens.cumsum(axis=1)


class Search:
    """Training points with a metric and a scaling, ready for queries."""

    def __init__(self, X: Floats, metric: str = "euclidean", p: float = 2, standardize: bool = False) -> None:
        self.X, self.metric, self.p = X, metric, exponent(metric, p)
        self.standardize = standardize and metric != "hamming"
        self.scale: Floats
        mean, self.scale = mean_and_scale(X) if self.standardize else (X[0] * 0, np.ones(X.shape[1]))
        # An angle is seen from the mean, so cosine needs the points moved. The rest only divide differences.
        self.moved = self.standardize and metric == "cosine"
        self.divisor = self.scale if self.standardize and not self.moved else None
        self.move: Callable = partial(standardized, mean=mean, scale=self.scale) if self.moved else np.asarray
        self.screen = Screen(X, metric, self.p, self.divisor, self.move)

    def nearest(self, queries: Floats | None, k: int) -> Neighbors:
        """The distances and row numbers of each query's neighbours. Without queries: leave-one-out."""
        check_k(k, len(self.X), leave_one_out=queries is None)
        n = len(self.X if queries is None else queries)
        distances, rows = np.empty((n, k)), np.empty((n, k), dtype=np.intp)
        for batch, found in self.batches(queries, k):
            distances[batch], rows[batch] = found
        return distances, rows

    def batches(self, queries: Floats | None, k: int, width: int = 0) -> Iterator[tuple[slice, Neighbors]]:
        """The same, a batch of queries at a time, leaving the caller room for `width` numbers per query."""
        leave_out = queries is None
        check_k(k, len(self.X), leave_out)
        k, points = int(k), self.X if queries is None else queries
        if leave_out and self.moved:
            yield from ((slice(row, row + 1), self._refit_without(row, k)) for row in range(len(points)))
            return
        scales = scales_without(self.X) if leave_out and self.standardize else None
        for batch in blocks(len(points), max(k + 2, width, points.shape[1]), BATCH):
            own = np.arange(batch.start, batch.stop) if leave_out else None
            yield batch, self._settle(points[batch], k, own, scales)

    def _refit_without(self, row: int, k: int) -> Neighbors:
        others = Search(np.delete(self.X, row, axis=0), self.metric, self.p, standardize=True)
        distances, rows = others.nearest(self.X[[row]], k)
        return distances, rows + (rows >= row)

    def _settle(self, queries: Floats, k: int, own: Ints | None, scales: Callable | None) -> Neighbors:
        """Lengthen the shortlists until every query is sure of its k neighbours. `own` rows are left out."""
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        unsure = np.ones(len(queries), dtype=bool)
        n, d = self.X.shape

        def scale_for(asked: Ints) -> Floats | None:
            return self.divisor if scales is None or own is None else scales(own[asked])[:, None]

        def rank(asked: Ints, candidates: Ints, floor: Floats, part: slice) -> None:
            asked, candidates, floor = asked[part], candidates[part], floor[part]
            scale = scale_for(asked)
            if own is not None:
                others = candidates != own[asked, None]
                others[others.all(axis=1), -1] = False
                candidates = candidates[others].reshape(len(asked), -1)
                if scale is not None:  # The floor was found with the scales of all the rows.
                    floor = floor * (self.scale / scale).min(axis=(1, 2))
            measured = self._measure(queries[asked], candidates, scale)
            found = distances[asked], rows[asked] = first_k(measured, candidates, k)
            unsure[asked] = floor <= found[0][:, -1] * (1 + TIE)

        def attempt(waiting: Ints, size: int) -> None:
            for batch in blocks(len(waiting), min(size, n), BATCH):
                asked = waiting[batch]
                candidates, floor = self.screen.shortlist(queries[asked], size, k)
                parts = blocks(len(asked), candidates.shape[1] * (d + 2))
                in_parallel(partial(rank, asked, candidates, floor), parts)

        size = k + 1 + (own is not None)
        longest = max(size, np.clip(n // 16, 256, 2**14))
        # Data full of ties needs long shortlists. Before a big job, a few queries find out how long.
        while len(queries) > 1000 and n > 4096 and n * d < 2**21 and 2 * size <= longest:
            attempt(np.flatnonzero(unsure[:32]), size)
            if unsure[:32].mean() < 0.3:
                break
            size *= 2
        while size <= longest and unsure.any():
            attempt(np.flatnonzero(unsure), size)
            size *= 4
        for one in np.argwhere(unsure):
            skip = -1 if own is None else own[one]
            distances[one], rows[one] = self._scan(queries[one], k, skip, scale_for(one))
        return distances, rows

    def _scan(self, query: Floats, k: int, skip: Ints | int, scale: Floats | None) -> Neighbors:
        """The last resort: measure every row but `skip`, keeping those that can still make the first k."""
        distances, rows, kth = np.empty(0), np.arange(0), np.inf
        for part in blocks(*self.X.shape):
            new = np.arange(part.start, part.stop)
            measured = self._measure(query, new[None], scale)[0]
            nearer = (measured < kth) & (new != skip)
            distances, rows = np.append(distances, measured[nearer]), np.append(rows, new[nearer])
            if len(rows) >= k:
                kth = np.partition(distances, k - 1)[k - 1]
                in_reach = distances <= kth * (1 + TIE)
                distances, rows = distances[in_reach], rows[in_reach]
        return first_k(distances[None], rows[None], k)

    def _measure(self, queries: Floats, candidates: Ints, scale: Floats | None) -> Floats:
        """The distance from each query to each of its candidates."""
        distances, points = np.empty(candidates.shape), self.move(queries)[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            for part in blocks(candidates.shape[1], queries.size):
                others = self.move(gather(self.X, candidates[:, part]))
                distances[:, part] = distance(others, points, self.metric, self.p, scale)
        if not distances.max() < 1e308:
            raise ValueError("A distance is too large to hold in a float; check the data for a wild value.")
        return distances
