"""Measure only a shortlist of rows for each query, and go on until no other row can be among its first k.

A shortlist comes with a floor: no row outside it is nearer. If the floor is not beyond the k-th neighbour,
either rows tie, and the query gets a longer list, or rounding blurs the bounds, and it gets a close-up.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from knnlib.distances import PARALLEL, TIE, Floats, Ints, directions, distance, exponent
from knnlib.neighbors import Neighbors, first_k, measure_sort_keep
from knnlib.scaling import Scaler
from knnlib.search.screening import BATCH, Screener
from knnlib.search.threads import blocks
from knnlib.validation import check_k

FEW = 2**11  # Up to this many pairs of a query and a row, the definition is as quick as screening,
FEW_NUMBERS = 2**17  # unless they have more differences than this.
SHORT_ROW = 6  # Features up to which NumPy is quicker down the columns than along the rows.


class Search:
    """Training points with a metric and a scaling, ready for queries."""

    def __init__(self, X: Floats, metric: str = "euclidean", p: float = 2, standardize: bool = False) -> None:
        self.given, self.metric, self.p = X, metric, p
        self.scaler = Scaler(X) if standardize and metric != "hamming" else None
        self.scale = self.scaler.scale if self.scaler else np.ones(X.shape[1])
        # An angle is seen from the mean, so cosine needs the points moved. The rest only divide differences.
        self.cosine = metric == "cosine"
        self.X = self._moved(X)
        if self.cosine:  # It is half the squared Euclidean distance between directions.
            self.screener = Screener(directions(self.X), 2, np.ones(X.shape[1]))
        else:
            self.screener = Screener(X, 0 if metric == "hamming" else exponent(metric, p), self.scale)

    def _moved(self, points: Floats) -> Floats:
        return self.scaler.standardized(points) if self.scaler and self.cosine else points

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
        k, points = int(k), self.given if queries is None else queries
        if leave_out and self.scaler and self.cosine:
            yield from ((slice(row, row + 1), self._refit_without(row, k)) for row in range(len(points)))
            return
        for batch in blocks(len(points), max(k + 2, width, points.shape[1]), BATCH):
            own = np.arange(batch.start, batch.stop) if leave_out else None
            yield batch, self._find(self._moved(points[batch]), k, own)

    def scales(self, queries: Floats, own: Ints | None) -> Floats | None:
        """What each query's differences are divided by. A row that is left out has no part in its own."""
        if not self.scaler or self.cosine:
            return None
        each = self.scale if own is None else self.scaler.scales_without(own)
        return np.broadcast_to(each, queries.shape)[:, None]

    def _find(self, queries: Floats, k: int, own: Ints | None) -> Neighbors:
        if len(queries) * len(self.X) <= FEW and len(queries) * self.X.size <= FEW_NUMBERS:
            return measure_sort_keep(self.X, queries, k, self.metric, self.p, self.scales(queries, own), own)
        job = Job(self, queries, k, own)
        return job.settle(self.screener, self.screener.first_size(job.points, k, own is not None))

    def _refit_without(self, row: int, k: int) -> Neighbors:
        others = Search(np.delete(self.given, row, axis=0), self.metric, standardize=True)
        distances, rows = others.nearest(self.given[[row]], k)
        return distances, rows + (rows >= row)


class Job:
    """Some queries, and their best neighbours so far. In leave-one-out, `own` has their row numbers."""

    def __init__(self, search: Search, queries: Floats, k: int, own: Ints | None) -> None:
        self.search, self.queries, self.k, self.own = search, queries, k, own
        self.points = directions(queries) if search.cosine else queries
        self.distances, self.rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        self.floor, self.farthest = np.empty((2, len(queries)))  # Of each shortlist.
        self.scales = search.scales(queries, own)
        self.shrink = 1.0  # The most that a query's own scales can shorten a distance.
        if self.scales is not None and own is not None:
            self.shrink = (search.scale / self.scales).min(axis=(1, 2))

    def settle(self, screener: Screener, size: int) -> Neighbors:
        """Find the neighbours for certain, starting from shortlists of this size."""
        screener.shortlists(self.points, size, self.k, partial(self._measure, size))
        floor = self.floor * (1 - TIE)
        floor = np.maximum(floor**2 / 2 - PARALLEL, 0) if self.search.cosine else floor
        unsure = floor * self.shrink <= self.distances[:, -1] * (1 + TIE)
        blurred = unsure & (floor < self.search.screener.sharp * self.farthest)
        if (tied := unsure & ~blurred).any():
            self._try_again(np.flatnonzero(tied), screener, 4 * size)
        if blurred.any():
            with np.errstate(over="ignore"):  # An infinite reach only keeps every row.
                reach = self.farthest * (1 + 2 * TIE) / self.shrink
                reach = np.sqrt(2 * (reach + PARALLEL)) if self.search.cosine else reach
            for group, close_up in screener.close_ups(self.points, np.flatnonzero(blurred), reach):
                self._try_again(group, close_up, 2 * size)
        return self.distances, self.rows

    def _try_again(self, some: Ints, screener: Screener, size: int) -> None:
        job = Job(self.search, self.queries[some], self.k, None if self.own is None else self.own[some])
        self.distances[some], self.rows[some] = job.settle(screener, size)

    def _measure(self, size: int, part: slice, bounds: Floats, rows: Ints) -> None:
        """Keep the first k of each shortlist. Its last row is there only to give the floor."""
        search, queries, k = self.search, self.queries[part, None], self.k
        has_every_row = rows.shape[1] < size
        self.floor[part] = np.inf if has_every_row else bounds[:, -1]
        if self.own is not None:  # A query's own row goes to the end of its list.
            rows = np.take_along_axis(rows, (rows == self.own[part, None]).argsort(kind="stable"), axis=1)
        rows = rows if has_every_row else rows[:, :-1]
        scales = None if self.scales is None else self.scales[part]
        distances = np.empty(rows.shape, order="F")
        for some in blocks(rows.shape[1], queries.size):
            others = gather(search.X, rows[:, some])
            distances[:, some] = distance(others, queries, search.metric, search.p, scales)
        self.farthest[part] = distances.max(axis=1)
        if self.own is not None:
            distances[rows == self.own[part, None]] = np.inf
        mixed = np.flatnonzero((distances[:, 1:] <= distances[:, :-1] * (1 + TIE)).any(axis=1))
        if mixed.size:  # The rest are already in order.
            distances[mixed, :k], rows[mixed, :k] = first_k(distances[mixed], rows[mixed], k)
        self.distances[part], self.rows[part] = distances[:, :k], rows[:, :k]


def gather(X: Floats, rows: Ints) -> Floats:
    """X[rows], laid out by column if the rows are short."""
    if X.shape[1] > SHORT_ROW:
        return X.take(rows, axis=0)
    return np.ascontiguousarray(X.take(rows.T, axis=0).transpose(2, 0, 1)).T
