"""Shortlists for neighbors.py: the rows that may be nearest to a query, and a floor under all the others.

Nothing here decides a result. A screen only gives lower bounds on distances, and the tighter they are, the
sooner the search ends. docs/rules.md derives the margins.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import cache
from operator import methodcaller
from queue import Empty, SimpleQueue
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from threadpoolctl import ThreadpoolController

from knnlib.distances import PARALLEL, TIE, Floats, Ints, directions

BLOCK = 2**18  # Numbers in one step of arithmetic: few enough to stay in the processor's cache.
BATCH = 2**20  # Candidates held at once.
TABLE = 2**21  # Query-to-row bounds that one thread holds at once.
KEPT = 2**27  # Bytes of screens kept between searches; larger ones are rebuilt piece by piece.
FEW = 2**10  # Up to this many pairs, measuring every row is quicker than screening.
REUSE = 200  # Queries that repay building a tree which is too large to keep.
EDGE = 2.0**40  # Coordinates are clipped here, so that no power of one overflows.
THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_libraries = cache(ThreadpoolController)
_one_at_a_time = Lock()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS)


def one_blas_thread() -> AbstractContextManager:
    """Keep matrix products on the calling thread. BLAS's own threads spin on, and hold up other work."""
    return _libraries().limit(limits=1, user_api="blas")


def blocks(n: int, width: int, budget: int | None = None) -> list[slice]:
    """Split n rows of `width` numbers into even slices of about `budget` numbers or fewer."""
    count = -(-n * width // (budget or BLOCK))
    count = min(n, count + count % 2 if count > 1 else count)  # An even count shares out better.
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def in_parallel(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Call work on each part, on several cores. An interrupt or an error drops the parts not yet begun."""
    if len(parts) == 1:
        return work(parts[0])
    waiting = SimpleQueue[slice]()
    for part in parts:
        waiting.put(part)

    def drain(task: Callable) -> None:
        with suppress(Empty):
            while True:
                task(waiting.get_nowait())

    # BLAS's setting is global, hence the lock.
    with _one_at_a_time, one_blas_thread():
        others = [_pool(os.getpid()).submit(drain, work) for _ in range(THREADS - 1)]
        try:
            drain(work)
        finally:
            drain(id)
            for other in others:
                if not other.cancel():
                    other.result()


def gather(X: Floats, rows: Ints) -> Floats:
    """X[rows], laid out by column if the rows are short, since NumPy is slow along a short axis."""
    if X.shape[1] > 6:
        return X[rows]
    return np.stack([column[rows] for column in X.T]).transpose(1, 2, 0)


def smallest(table: NDArray, m: int) -> tuple[Floats, Ints]:
    """Each row's m smallest entries, ascending, slightly rounded down but not below 0; and their columns."""
    n, width = table.shape
    depth = int((width / m) ** 0.5 / 2)
    if depth >= 3:
        # Deal the columns into groups: the m smallest entries lie in the m groups with the smallest minima.
        groups = width // depth
        minima, best = smallest(table[:, : depth * groups].reshape(n, depth, groups).min(axis=1), m)
        members = (best[:, None] + groups * np.arange(depth)[:, None]).reshape(n, -1)
        columns = np.hstack([members, np.broadcast_to(np.arange(depth * groups, width), (n, width % depth))])
        each = np.arange(n)[:, None]
        values, best = smallest(table.ravel().take(columns + width * each), m)
        return np.minimum(values, minima), columns[each, best]
    # Sorting is several times quicker than argsort, so each entry carries its column in its lowest bits.
    values = table.astype(np.float32 if table.dtype == np.float32 and width <= 256 else float, copy=False)
    low = (1 << (width - 1).bit_length()) - 1
    keys = values.view(f"i{values.itemsize}") & ~low
    keys |= np.arange(width, dtype=keys.dtype)
    keys.sort(axis=1)
    keys = np.ascontiguousarray(keys[:, :m])
    return np.maximum((keys & ~low).view(values.dtype), 0), (keys & low).astype(np.intp, copy=False)


def power_sums(queries: NDArray, columns: NDArray, p: float) -> NDArray:
    """For every query and row, the sum of |difference| ** p. For p=inf the largest; for p=0 a count."""
    table = np.zeros((len(queries), columns.shape[1]), np.float32 if p else np.min_scalar_type(len(columns)))
    for part in blocks(*table.shape, BLOCK // 2):
        total = table[part]
        gaps = np.empty_like(total)
        for values, column in zip(queries[part].T[..., None], columns, strict=True):
            if p == 0:
                total += (values != column).view(np.uint8)
                continue
            np.abs(np.subtract(values, column, out=gaps), out=gaps)
            if 1 < p < np.inf:
                gaps **= np.float32(p)
            (np.maximum if p == np.inf else np.add)(total, gaps, out=total)
    return table.astype(np.float32, copy=False)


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


def crowded(X: Floats, rows: Ints) -> bool:
    """Whether enough of the rows are identical to matter, which a small sample shows."""
    sample = some_of(rows, 2 * int(len(rows) ** 0.5))
    return len(first_copies(X, sample, 1)) < len(sample) - 3


def thinned(X: Floats, parts: list[slice], copies: int) -> Iterator[Ints]:
    """The rows of each part, without the crowds of identical rows that would make a search quadratic."""
    earlier = np.arange(0)
    for part in parts:
        rows = np.arange(part.start, part.stop)
        if len(X) > FEW and crowded(X, rows):
            earlier = first_copies(X, np.append(earlier[: len(rows) // 8], rows), copies)
            rows = earlier[earlier >= part.start]
        if rows.size:
            yield rows


def some_of(rows: Ints, count: int) -> Ints:
    """A sample of the rows, in order, and the same every time."""
    return np.sort(np.random.default_rng(0).choice(rows, min(count, len(rows)), replace=False))


class Screen:
    """Proposes candidates from X. It works through X in pieces, so that its memory is bounded."""

    def __init__(self, X: Floats, metric: str, p: float, scale: Floats | None, move: Callable) -> None:
        self.X, self.metric, self.scale, self.move = X, metric, 1.0 if scale is None else scale, move
        # Chebyshev is a lower bound for every p, and a close one where high powers would overflow.
        self.p = 0 if metric == "hamming" else p if p <= 16 else np.inf
        self.kept: list[Piece] = []

    def shortlist(self, queries: Floats, size: int, k: int) -> tuple[Ints, Floats]:
        """Each query's `size` most promising rows, and a floor under the other rows' distances."""
        n, no_floor = len(self.X), np.full(len(queries), np.inf)
        if size >= n or len(queries) * n <= FEW:
            return np.tile(np.arange(n), (len(queries), 1)), no_floor
        # Unlike a loop, map lets go of each piece before the next is built.
        results = map(methodcaller("closest", queries, size), self._pieces(k, len(queries)))
        bounds, rows = next(results)
        for more_bounds, more_rows in results:
            bounds, best = smallest(np.hstack([bounds, more_bounds]), size)
            rows = np.take_along_axis(np.hstack([rows, more_rows]), best, axis=1)
        if rows.shape[1] < size:
            return rows, no_floor
        floor = bounds[:, -1] * (1 - TIE)
        return rows, floor**2 / 2 - PARALLEL if self.metric == "cosine" else floor

    def _pieces(self, k: int, n_queries: int) -> Iterator["Piece"]:
        n, d = self.X.shape
        # A tree pays once the rows far outnumber the cells that a search visits, and if it is used enough.
        tree = self.p > 0 and np.log2(n / (k + 4)) > (4.5 + 0.6 * d if self.p == np.inf else 3 + 1.3 * d)
        tree = tree and (n * (8 * d + 32) <= KEPT or n_queries > REUSE)
        row_bytes = 8 * d + 32 if tree else 4 * d + 16
        parts = blocks(n, row_bytes, KEPT) if tree else blocks(n, d + 256, 4 * TABLE)
        fresh = (Piece(self, rows, tree, k + 1) for rows in thinned(self.X, parts, k + 1))
        kept = self.kept
        if not (kept and kept[0].copies > k and tree == (kept[0].tree is not None)):
            kept = self.kept = []
            if n * row_bytes > KEPT:
                return fresh
            kept = self.kept = list(fresh)
        return iter(kept)


class Piece:
    """Some training rows, centred and brought to about unit size, in a tree or in float32."""

    def __init__(self, screen: Screen, rows: Ints, tree: bool, copies: int) -> None:
        self.cosine, self.p, self.move = screen.metric == "cosine", screen.p, screen.move
        self.product, self.dtype = self.p == 2 and not tree, np.float64 if tree else np.float32
        X = screen.X[rows[0] : rows[-1] + 1]
        n, d = len(rows), X.shape[1]
        self.rows, self.copies, self.eps = rows, copies, float(np.finfo(self.dtype).eps)
        self.slack = (d + 16) * self.eps
        # Medians, which an outlier cannot drag.
        sample = self._prepared(screen.X[some_of(rows, 32)])
        self.centre = np.sort(sample, axis=0)[len(sample) // 2]
        sizes = np.sort(np.abs((sample - self.centre) / screen.scale).max(axis=1))
        self.unit = np.clip(sizes[len(sizes) // 2] or 1, 1e-290, 1e290)
        self.factor = 1 / np.maximum(screen.scale * self.unit, 1e-300)
        points = np.empty((n, d + 2 * self.product), self.dtype)

        def fill(block: slice) -> None:
            self._embed(X[block] if len(X) == n else screen.X[rows[block]], points[block])

        in_parallel(fill, blocks(n, d))
        self.tree = KDTree(points, 32, compact_nodes=False, balanced_tree=False) if tree else None
        self.columns = points.T if tree or self.product else points.T.copy()

    def _prepared(self, points: Floats) -> Floats:
        return directions(self.move(points)) if self.cosine else points

    def _embed(self, points: Floats, out: NDArray) -> NDArray:
        """Write the points in this piece's coordinates; for the product, followed by |x|^2 and 1."""
        coordinates = out[:, : points.shape[1]]
        with np.errstate(over="ignore"):
            np.multiply(self._prepared(points) - self.centre, self.factor, out=coordinates)
        coordinates.clip(-EDGE, EDGE, out=coordinates)
        if self.product:
            out[:, -2] = np.einsum("ij,ij->i", coordinates, coordinates) * (1 - 2 * self.slack) - 1e-30
            out[:, -1] = 1
        return out

    def closest(self, queries: Floats, size: int) -> tuple[Floats, Ints]:
        """For each query, the `size` smallest lower bounds on its distances to these rows; and the rows."""
        size = min(size, len(self.rows))
        bounds, rows = np.empty((len(queries), size)), np.empty((len(queries), size), dtype=np.intp)

        def look(block: slice) -> None:
            points = np.empty((block.stop - block.start, len(self.columns)), self.dtype)
            bounds[block], found = self._bounds(self._embed(queries[block], points), size)
            rows[block] = self.rows[found]

        # Small blocks even for few rows: large temporary arrays come as fresh pages, which are slow to touch.
        per_table_row = len(self.rows) + 32 * size + 4 * queries.shape[1] + 1500
        cost = per_table_row if self.tree is None else 256 * size
        # Split any sizeable product, or BLAS would start threads of its own that hold up the next step.
        sizeable = self.product and len(queries) * len(self.rows) > BLOCK
        budget = min(TABLE, len(queries) * cost - 1) if sizeable else TABLE
        in_parallel(look, blocks(len(queries), cost, budget))
        return bounds, rows

    def _bounds(self, points: NDArray, size: int) -> tuple[Floats, Ints]:
        if self.product:
            # |q - x|^2 = -2q . x + 1 * |x|^2 + |q|^2 * 1, with the margin already taken off both squares.
            table = np.hstack([-2 * points[:, :-2], points[:, :-3:-1]]) @ self.columns
            squares, found = smallest(table, size)
            return np.sqrt(squares, dtype=float) * self.unit, found
        if self.tree is not None:
            near, found = self.tree.query(points, range(1, size + 1), p=self.p)
        else:
            with np.errstate(over="ignore"):
                table = power_sums(points, self.columns, self.p)
            if 1 < self.p < np.inf:
                table.clip(1e-30, 1e38, out=table)
                table -= 1e-30
            near, found = smallest(table, size)
            if self.p == 0:
                return near.astype(float) / points.shape[1], found
            near = near.astype(float) ** (1 / self.p if self.p < np.inf else 1)
        margin = 4 * self.eps * np.einsum("ij->i", np.abs(points))[:, None] + 1e-18
        return np.maximum(near * (1 - self.slack) - margin, 0) * self.unit, found
