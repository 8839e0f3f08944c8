"""Measure only a shortlist of rows for each query, and go on until no other row can be among its first k.

A shortlist comes with a floor: no row outside it is nearer. If the floor is not beyond the k-th neighbour,
either rows tie, and the query gets a longer list, or rounding blurs the bounds, and it gets a close-up.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from knnlib.distances import PARALLEL, TIE, Floats, Ints, directions, distance, exponent, length
from knnlib.neighbors import Neighbors, first_k, measure_sort_keep
from knnlib.scaling import Scaler
from knnlib.search.bounds import TABLE, TreePiece
from knnlib.search.screening import CROWD, Screener, some_of
from knnlib.search.threads import blocks, in_parallel
from knnlib.validation import check_k

FEW = 2**11  # Up to this many pairs of a query and a row, the definition is as quick as screening,
FEW_NUMBERS = 2**17  # unless they have more differences than this.
BATCH = 2**20  # Candidates held at once.
PILOT = 32  # Queries that go ahead of a big job.
SPARE = 12  # The most rows added to a shortlist to save a slow second try: one for every
PER_SPARE = 2**16  # so many numbers in the table.
SHARP = 0.99  # A bound under this share of its distance is blurred.
GROUP = 512  # Queries in a close-up,
ZOOM = 3e4  # and how many times wider than their neighbourhoods it may be.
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
        power = 0 if metric == "hamming" else exponent(metric, p)
        self.screener = Screener(
            self.screened(self.X), power, np.ones(X.shape[1]) if self.cosine else self.scale
        )

    def _moved(self, points: Floats) -> Floats:
        return self.scaler.standardized(points) if self.scaler and self.cosine else points

    def screened(self, points: Floats) -> Floats:
        """What is screened. Cosine distance is half the squared Euclidean distance between directions."""
        return directions(points) if self.cosine else points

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

    def _find(self, queries: Floats, k: int, own: Ints | None) -> Neighbors:
        scales = None
        if self.scaler and not self.cosine:
            each = self.scale if own is None else self.scaler.scales_without(own)
            scales = np.broadcast_to(each, queries.shape)[:, None]
        if len(queries) * len(self.X) <= FEW and len(queries) * self.X.size <= FEW_NUMBERS:
            return measure_sort_keep(self.X, queries, k, self.metric, self.p, scales, own)
        return Job(self, queries, k, own, scales).run()

    def _refit_without(self, row: int, k: int) -> Neighbors:
        others = Search(np.delete(self.given, row, axis=0), self.metric, standardize=True)
        distances, rows = others.nearest(self.given[[row]], k)
        return distances, rows + (rows >= row)


class Job:
    """One batch of queries, and their best neighbours so far. `asked` always holds positions in the batch."""

    def __init__(
        self, search: Search, queries: Floats, k: int, own: Ints | None, scales: Floats | None
    ) -> None:
        self.search, self.queries, self.k, self.own, self.scales = search, queries, k, own, scales
        self.points = search.screened(queries)
        self.distances, self.rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        self.farthest = np.zeros(len(queries))  # The largest distance on an unsure query's shortlist.
        self.shrink = np.ones(len(queries))  # The most that a query's own scales can shorten a distance.
        if scales is not None and own is not None:
            self.shrink = (search.scale / scales).min(axis=(1, 2))

    def run(self) -> Neighbors:
        screener, asked, numbers = self.search.screener, np.arange(len(self.queries)), self.search.X.size
        spare = 0 if screener.kind(self.k, len(asked)) is TreePiece else min(SPARE, numbers // PER_SPARE)
        size = self.k + 1 + (self.own is not None) + spare
        # Data full of ties needs long shortlists. Before a big job, a few queries find out how long.
        worth_a_pilot = len(asked) > 30 * PILOT and screener.n > 4 * CROWD and numbers < TABLE
        while worth_a_pilot and 2 * size <= screener.longest:
            tied, _ = self._attempt(screener, asked[:PILOT], size)
            if len(tied) < PILOT / 4:
                break
            size *= 2
        self._settle(screener, asked, size)
        return self.distances, self.rows

    def _settle(self, screener: Screener, asked: Ints, size: int) -> None:
        """Make the queries' neighbours certain, starting from shortlists of this size."""
        tried = [self._attempt(screener, asked[part], size) for part in blocks(len(asked), size, BATCH)]
        tied, blurred = map(np.concatenate, zip(*tried, strict=True))
        if size > screener.longest:
            in_parallel(self._measure_all, np.append(tied, blurred).tolist())
            return
        if tied.size:
            self._settle(screener, tied, 4 * size)
        if blurred.size:
            for group, rows in self._neighbourhoods(screener, blurred):
                close_up = Screener(screener.X, screener.p, screener.scale, rows, self.points[group])
                self._settle(close_up, group, size + size // 2)

    def _attempt(self, screener: Screener, asked: Ints, size: int) -> tuple[Ints, Ints]:
        """Try one shortlist for each query. Return those left unsure by ties, and those by blurred bounds."""
        bounds, rows = screener.shortlist(self.points[asked], size, self.k)
        bounds *= 1 - TIE
        if self.search.cosine:
            bounds = np.maximum(bounds**2 / 2 - PARALLEL, 0)
        floor = bounds[:, -1] if rows.shape[1] == size else np.full(len(asked), np.inf)
        if self.own is not None:  # A query's own row goes to the end of its list.
            order = (rows == self.own[asked, None]).argsort(kind="stable")
            bounds, rows = np.take_along_axis(bounds, order, 1), np.take_along_axis(rows, order, 1)
        # Mostly the first k are the answer, and the next bound shows it.
        if self.k < rows.shape[1] <= self.k + 2 + SPARE:
            unsure = self._rank(asked, rows[:, : self.k], bounds[:, self.k])
            asked, rows, floor = asked[unsure], rows[unsure], floor[unsure]
        unsure = self._rank(asked, rows, floor)
        blurred = (floor < SHARP * self.farthest[asked]) & (screener.p > 0)
        return asked[unsure & ~blurred], asked[unsure & blurred]

    def _rank(self, asked: Ints, rows: Ints, floor: Floats) -> NDArray:
        """Keep the first k of each query's rows. Return where a row at the floor could beat or tie them."""
        parts = blocks(len(asked), rows.shape[1] * (self.queries.shape[1] + 2))
        in_parallel(self._keep, [(asked[part], rows[part].copy()) for part in parts])
        return floor * self.shrink[asked] <= self.distances[asked, -1] * (1 + TIE)

    def _keep(self, shortlists: tuple[Ints, Ints]) -> None:
        (asked, rows), k = shortlists, self.k
        distances = self._measure(asked, rows)
        if rows.shape[1] > k:
            self.farthest[asked] = distances.max(axis=1)
        if self.own is not None:
            distances[rows == self.own[asked, None]] = np.inf
        mixed = np.flatnonzero((distances[:, 1:] <= distances[:, :-1] * (1 + TIE)).any(axis=1))
        if mixed.size:  # The rest are already in order.
            distances[mixed, :k], rows[mixed, :k] = first_k(distances[mixed], rows[mixed], k)
        self.distances[asked], self.rows[asked] = distances[:, :k], rows[:, :k]

    def _measure_all(self, query: int) -> None:
        """The last resort, for one query. Only the rows within reach of its best so far need sorting."""
        asked, rows = np.array([query]), np.arange(len(self.search.X))[None]
        in_reach = self._measure(asked, rows) <= self.distances[query].max() * (1 + 2 * TIE)
        self._keep((asked, rows[in_reach][None]))

    def _measure(self, asked: Ints, rows: Ints) -> Floats:
        """The distance from each query to each of its rows."""
        search, queries = self.search, self.queries[asked, None]
        scales, distances = None if self.scales is None else self.scales[asked], np.empty(rows.shape)
        for part in blocks(rows.shape[1], queries.size):
            others = gather(search.X, rows[:, part])
            distances[:, part] = distance(others, queries, search.metric, search.p, scales)
        return distances

    def _neighbourhoods(self, screener: Screener, asked: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Halve the queries until each group lies close together. With each come the rows in its reach."""
        waiting = [(asked, screener.numbers(slice(0, screener.n)))]
        while waiting:
            group, rows = waiting.pop()
            low, high = self.points[group].min(axis=0), self.points[group].max(axis=0)
            with np.errstate(over="ignore"):  # An infinite reach only keeps every row.
                reach = self.farthest[group] * (1 + 2 * TIE) / self.shrink[group]
                reach = np.sqrt(2 * (reach + PARALLEL)) if self.search.cosine else reach
                rows = near_box(screener.X, rows, low, high, reach.max() * screener.scale)
            spans = (high - low) / screener.scale
            if not spans.any() or (len(group) <= GROUP and length(spans) / ZOOM <= reach.min()):
                yield group, rows
            else:
                widest = spans.argmax()
                lower = self.points[group, widest] - low[widest] <= (high - low)[widest] / 2
                waiting += [(group[lower], rows), (group[~lower], rows)]


def near_box(X: Floats, rows: Ints, low: Floats, high: Floats, reach: Floats) -> Ints:
    """The rows without those that one column shows to be out of reach. A sample finds the best column."""
    sample = X[some_of(rows, 64)]
    column = (np.maximum(low - sample, sample - high) > reach).sum(axis=0).argmax()
    values = X[rows, column]
    return rows[np.maximum(low[column] - values, values - high[column]) <= reach[column]]


def gather(X: Floats, rows: Ints) -> Floats:
    """X[rows], laid out by column if the rows are short."""
    if X.shape[1] > SHORT_ROW:
        return X[rows]
    return np.stack([column[rows] for column in X.T]).transpose(1, 2, 0)
