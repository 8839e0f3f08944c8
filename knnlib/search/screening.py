"""Shortlists: the rows that may be nearest to a query, found piece by piece so that memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from math import isqrt
from operator import methodcaller

import numpy as np

from knnlib.distances import Floats, Ints, length
from knnlib.search.bounds import LEAF, TABLE, DifferencesPiece, Piece, ProductPiece, TreePiece, smallest
from knnlib.search.threads import blocks, in_parallel

BATCH = 2**20  # Candidates held at once.
KEPT = 2**27  # Bytes of pieces kept between searches; beyond this, each search builds them again.
SIZEABLE = 2**18  # Pairs of a query and a row that repay a second thread.
REUSE = 200  # Queries that repay building a tree which is too large to keep.
TALL_TREE = 2**18  # Rows from which building takes longer than a search, so that two trees beat one.
SAMPLE = 128  # Rows that show what the columns are like.
CROWD = 2**10  # Rows from which identical ones are worth looking for.
PILOT, MOST_TIES = 16, 128  # Queries that go ahead of a big job, and the ties that they look for.
GROUP, ZOOM = 512, 3e5  # A close-up's queries, and how many times wider than their reach it may be.
HIGHEST_P = 16  # Higher powers could overflow. Chebyshev is a lower bound for them, and a close one.


class Screener:
    """Proposes rows of X. A close-up has only some `rows`, seen in float64 from among its `queries`."""

    def __init__(
        self, X: Floats, p: float, scale: Floats, rows: Ints | None = None, queries: Floats | None = None
    ) -> None:
        self.X, self.p, self.scale = X, p if p <= HIGHEST_P else np.inf, scale
        # A bound under this share of its distance is blurred. Hamming's never is, and Chebyshev's is loose.
        self.sharp = 0 if p == 0 else 0.99 * X.shape[1] ** (1 / self.p - 1 / p)
        self.rows, self.queries = rows, queries
        self.n = len(X if rows is None else rows)
        self.kept: tuple[int, list[Piece]] | None = None  # The largest k that they serve, and the pieces.

    def shortlists(self, queries: Floats, size: int, k: int, use: Callable) -> list:
        """The results of `use(part, bounds, rows)`, with the `lowest` bounds for each part of the queries."""
        kind = self._kind(k, len(queries))
        build, parts = partial(self._piece, kind), partial(self._parts, kind, k, len(queries))
        if self.rows is not None or self.n * self._row_bytes(kind) > KEPT:
            self.kept, batches = None, blocks(len(queries), size, BATCH)
            return [use(batch, *lowest(map(build, parts()), queries[batch], size)) for batch in batches]
        if not ((kept := self.kept) and k <= kept[0] and isinstance(kept[1][0], kind)):
            self.kept = kept = None  # Frees the old pieces first.
            self.kept = kept = k, in_parallel(build, list(parts()))
        pieces = kept[1]
        cost, is_sizeable = pieces[0].cost(size), len(queries) * self.n > SIZEABLE
        shares = blocks(len(queries), cost, min(TABLE, len(queries) * cost - 1) if is_sizeable else TABLE)
        return in_parallel(lambda share: use(share, *lowest(pieces, queries[share], size)), shares)

    def first_size(self, queries: Floats, k: int, leave_out: bool) -> int:
        """A size at which most shortlists will do. Before a big job, a few queries show how many rows tie."""
        needed, spare = k + leave_out, min(isqrt(self.X.shape[1]) // 3, 6)  # Rounding grows with the columns.
        if len(queries) > 60 * PILOT and self.n > needed + 4 * CROWD and self.X.size < TABLE:
            tried = np.vstack(self.shortlists(queries[:PILOT], needed + MOST_TIES, k, lambda _, low, __: low))
            ties = (tried[:, needed:] < 1.0001 * tried[:, [needed - 1]]).sum(axis=1)
            spare = max(spare, int(1.2 * np.quantile(ties, 0.9)))
        return needed + spare + 1  # One more gives the floor.

    def close_ups(self, queries: Floats, asked: Ints, reach: Floats) -> Iterator[tuple[Ints, "Screener"]]:
        """Halve the asked queries until each group lies close together, and screen the rows in its reach."""
        waiting = [(asked, self._numbers(slice(0, self.n)), 0)]
        while waiting:
            group, rows, column = waiting.pop()
            points, values = queries[group], self.X[rows, column]
            low, high = points.min(axis=0), points.max(axis=0)
            with np.errstate(over="ignore"):
                gaps = np.maximum(low[column] - values, values - high[column]) / self.scale[column]
            rows, spans = rows[gaps <= reach[group].max()], (high - low) / self.scale
            if not spans.any() or (len(group) <= GROUP and length(spans) / ZOOM <= reach[group].min()):
                yield group, Screener(self.X, self.p, self.scale, rows, points)
            else:
                widest = spans.argmax()
                lower = points[:, widest] - low[widest] <= (high - low)[widest] / 2
                waiting += [(group[lower], rows, widest), (group[~lower], rows, widest)]

    def _kind(self, k: int, n_queries: int) -> type[Piece]:
        """A tree pays if the rows far outnumber the cells that a search visits, and it is used enough."""
        d = self._dimensions
        doublings = 4.5 + 0.6 * d if self.p == np.inf else 2.4 + 1.3 * d
        used_enough = self.n * self._row_bytes(TreePiece) <= KEPT or n_queries > REUSE
        if self.p > 0 and np.log2(self.n / (k + 4)) > doublings and used_enough:
            return TreePiece
        return ProductPiece if self.p == 2 else DifferencesPiece

    @cached_property
    def _dimensions(self) -> int:
        """How many columns matter. Unscaled, narrow ones can be lost in the gaps between neighbours."""
        d = self.X.shape[1]
        if self.n <= CROWD or d <= 3 or self.rows is not None:
            return d
        sample = np.sort(self.X[some_of(np.arange(self.n), SAMPLE)], axis=0)
        with np.errstate(all="ignore"):
            # Judged by its usual gap, a column does not look wide just for a few levels or a far cluster.
            widths = np.sort(np.median(np.diff(sample, axis=0), axis=0) * SAMPLE / self.scale)[::-1]
            leaf_side = np.exp((np.log(widths).cumsum() - np.log(self.n / LEAF)) / np.arange(1, d + 1)).max()
            spreads = np.sort(sample.std(axis=0) / self.scale)
            lost = (spreads < leaf_side / 4) & (np.hypot.accumulate(spreads) < 2 * leaf_side)
        return d - int(lost.sum())

    def _numbers(self, part: slice) -> Ints:
        return np.arange(part.start, part.stop) if self.rows is None else self.rows[part]

    def _dtype(self, kind: type[Piece]) -> type:
        return np.float32 if kind is not TreePiece and self.queries is None else np.float64

    def _row_bytes(self, kind: type[Piece]) -> int:
        return (self.X.shape[1] + 4) * np.dtype(self._dtype(kind)).itemsize

    def _parts(self, kind: type[Piece], k: int, n_queries: int) -> Iterator[Ints]:
        """The rows of each piece."""
        if kind is not TreePiece:
            parts = blocks(self.n, self.X.shape[1] + 256, 3 * TABLE)
        else:
            parts = blocks(self.n, self._row_bytes(kind), KEPT)
            if len(parts) == 1 and self.n > max(TALL_TREE, 16 * n_queries):
                parts = [slice(0, self.n // 2), slice(self.n // 2, self.n)]
        return thinned(self.X, map(self._numbers, parts), k + 1)

    def _piece(self, kind: type[Piece], rows: Ints) -> Piece:
        sample = self.X[some_of(rows, 32)] if self.queries is None else self.queries
        return kind(self.X, rows, sample, self.scale, self.p, self._dtype(kind))


def lowest(pieces: Iterable[Piece], queries: Floats, size: int) -> tuple[Floats, Ints]:
    """Each query's `size` lowest bounds, ascending, and their rows. With fewer, no row is left out."""
    # Unlike a loop, map lets go of each piece before the next is built.
    results = map(methodcaller("closest", queries, size), pieces)
    bounds, rows = next(results)
    for more_bounds, more_rows in results:
        bounds, best = smallest(np.hstack([bounds, more_bounds]), size)
        rows = np.take_along_axis(np.hstack([rows, more_rows]), best, axis=1)
    return bounds, rows


def thinned(X: Floats, parts: Iterable[Ints], copies: int) -> Iterator[Ints]:
    """The rows of each part, without the crowds of identical rows that would make a search quadratic."""
    earlier = np.arange(0)
    for rows in parts:
        sample = some_of(rows, 2 * isqrt(len(rows))) if len(X) > CROWD else earlier
        if sample.size and len(first_copies(X, sample, 1)) < len(sample) - 3:
            earlier = first_copies(X, np.append(earlier[: len(rows) // 8], rows), copies)
            rows = earlier[earlier >= rows[0]]
        if rows.size:
            yield rows


def first_copies(X: Floats, rows: Ints, copies: int) -> Ints:
    """Those of the ascending `rows` that have fewer than `copies` identical rows before them."""
    d = X.shape[1]
    weights = np.random.default_rng(0).random(d) / d  # Sorting by a random mixture brings twins together.
    mixtures = [np.einsum("ij,j->i", X[rows[part]], weights) for part in blocks(len(rows), d)]
    rows = rows[np.concatenate(mixtures).argsort(kind="stable")]
    repeats = np.zeros(len(rows), dtype=bool)
    for part in blocks(len(rows) - 1, d):
        run = X[rows[part.start : part.stop + 1]]
        repeats[1:][part] = (run[1:] == run[:-1]).all(axis=1)
    places = np.arange(len(rows))
    return np.sort(rows[places - np.maximum.accumulate(np.where(repeats, 0, places)) < copies])


def some_of(rows: Ints, count: int) -> Ints:
    """A sample of the rows, in order, and the same every time."""
    return np.sort(np.random.default_rng(0).choice(rows, min(count, len(rows)), replace=False))
