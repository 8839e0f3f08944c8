"""Shortlists for neighbors.py: the rows that may be nearest to a query, and a floor under all the others.

Nothing here decides a result. A screen only has to give lower bounds on distances, and the tighter they are, the
sooner the search ends. docs/rules.md derives the margins.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from threadpoolctl import ThreadpoolController

from knnlib.distances import PARALLEL, TIE, Floats, Ints, directions

BLOCK = 2**18  # Numbers in one step of arithmetic: few enough to stay in the processor's cache.
BATCH = 2**20  # Candidates held at once.
TABLE = 2**21  # Query-to-row bounds that one thread holds at once.
KEPT = 2**26  # Bytes of screens kept between searches; larger ones are rebuilt piece by piece.
FEW = 2**13  # Up to this many numbers, measuring every row is quicker than screening.
EDGE = 2.0**40  # Coordinates are clipped here, so that no power of one overflows.
THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_libraries = cache(ThreadpoolController)
_one_pool = Lock()


def blocks(n: int, width: int, budget: int | None = None) -> list[slice]:
    """Split n rows of `width` numbers into even slices of about `budget` numbers or fewer."""
    count = min(n, -(-n * width // (budget or BLOCK)))
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def in_parallel(work: Callable, jobs: Sequence[tuple]) -> None:
    """Call work(*job) for each job, on several cores. An interrupt cancels the jobs not yet begun."""
    if len(jobs) == 1:
        work(*jobs[0])
        return
    # BLAS's own threads would fight ours. Its setting is global, hence the lock.
    with _one_pool, _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda job: work(*job), jobs))


def gather(X: Floats, rows: Ints) -> Floats:
    """X[rows], laid out column by column if the rows are short, since NumPy is slow along a short axis."""
    if X.shape[1] > 6:
        return X[rows]
    return np.stack([column[rows] for column in X.T]).transpose(1, 2, 0)


def smallest(table: NDArray, m: int) -> tuple[Floats, Ints]:
    """The m smallest entries of each row, ascending, slightly rounded down but not below 0; and their columns."""
    n, width = table.shape
    depth = int((width / m) ** 0.5 / 2)
    if depth >= 3:
        # Deal the columns into groups: the m smallest entries lie in the m groups with the smallest minima.
        groups = width // depth
        _, best = smallest(table[:, : depth * groups].reshape(n, depth, groups).min(axis=1), m)
        members = (best[:, None] + groups * np.arange(depth)[:, None]).reshape(n, -1)
        columns = np.hstack([members, np.broadcast_to(np.arange(depth * groups, width), (n, width % depth))])
        each = np.arange(n)[:, None]
        values, best = smallest(table.ravel().take(columns + width * each), m)
        return values, columns[each, best]
    # Sorting is several times quicker than argsort, so each entry carries its column in its lowest bits.
    low = (1 << width.bit_length()) - 1
    keys = table.astype(float).view(np.int64)
    keys &= ~low
    keys |= np.arange(width)
    keys.view(float).sort(axis=1)
    keys = keys[:, :m]
    return np.maximum((keys & ~low).view(float), 0), keys & low


def without_surplus_copies(X: Floats, copies: int) -> Ints:
    """Row numbers of X, leaving out rows that have `copies` identical rows before them."""
    weights = np.random.default_rng(0).random(X.shape[1]) / X.shape[1]
    order = np.einsum("ij,j->i", X, weights).argsort(kind="stable")
    repeats = np.zeros(len(X), dtype=bool)
    for part in blocks(len(X) - 1, X.shape[1]):
        repeats[1:][part] = (X[order[1:][part]] == X[order[part]]).all(axis=1)
    places = np.arange(len(X))
    return np.sort(order[places - np.maximum.accumulate(np.where(repeats, 0, places)) < copies])


class Screen:
    """Proposes candidates from X, by a k-d tree, a float32 matrix product or SciPy's table of distances."""

    def __init__(self, X: Floats, metric: str, p: float, scale: Floats | None, move: Callable) -> None:
        self.X, self.metric, self.scale, self.move = X, metric, scale, move
        self.p = p if p <= 16 else np.inf  # Chebyshev is a lower bound for every p, and cannot overflow.
        self.kept: tuple = (None, [])

    def shortlist(self, queries: Floats, size: int, copies: int) -> tuple[Ints, Floats]:
        """Each query's `size` most promising rows, and a distance that no other row that matters is under."""
        n, d = self.X.shape
        if size >= n or len(queries) * n * d <= FEW:
            return np.tile(np.arange(n), (len(queries), 1)), np.full(len(queries), np.inf)
        tree = self.metric != "hamming" and d <= (6 if self.p == 2 else 10) and n > 40 * size
        found: tuple | None = None
        for piece in self._pieces(tree, copies):
            bounds, rows = piece.closest(queries, size)
            if found is not None:
                bounds, best = smallest(np.hstack([found[0], bounds]), size)
                rows = np.take_along_axis(np.hstack([found[1], rows]), best, axis=1)
            found = bounds, rows
            del piece
        if rows.shape[1] < size:
            return rows, np.full(len(queries), np.inf)
        floor = bounds[:, -1] * (1 - TIE)
        return rows, floor**2 / 2 - PARALLEL if self.metric == "cosine" else floor

    def _pieces(self, tree: bool, copies: int) -> Iterable["Piece"]:
        n, d = self.X.shape
        key, pieces = self.kept
        if key == (tree, copies):
            return pieces
        row_bytes = 8 * d + 32 if tree else (4 if self.p == 2 else 8) * d + 16
        parts = blocks(n, row_bytes if tree else max(row_bytes, KEPT // 2**15), KEPT)
        pieces = (Piece(self, part, tree, copies) for part in parts)
        if n * row_bytes <= KEPT:
            pieces = list(pieces)
            self.kept = (tree, copies), pieces
        return pieces


class Piece:
    """Some consecutive training rows, centred and shrunk to about unit size, in a form quick to compare with."""

    def __init__(self, screen: Screen, part: slice, tree: bool, copies: int) -> None:
        self.metric, self.p, self.move = screen.metric, screen.p, screen.move
        self.product = self.p == 2 and not tree
        X = screen.X[part]
        n, d = X.shape
        self.rows = np.arange(part.start, part.stop)
        # Crowds of identical rows make a search quadratic. Any crowd large enough to matter shows in a sample.
        sample = X[np.random.default_rng(0).choice(n, min(n, 3 * int(n**0.5)), replace=False)]
        if len(without_surplus_copies(sample, 1)) < len(sample):
            self.rows = self.rows[without_surplus_copies(X, copies)]
        sample = self._prepared(sample[:64])
        self.centre = np.sort(sample, axis=0)[len(sample) // 2]  # A median, which outliers cannot drag.
        scale = 1 if screen.scale is None else screen.scale
        sizes = np.sort(np.abs((sample - self.centre) / scale).max(axis=1))
        self.unit = 1.0 if self.metric == "hamming" else np.clip(sizes[len(sizes) // 2] or 1, 1e-300, 1e300)
        self.scale = scale
        self.slack = (d + 8) * 2.0 ** (-22 if self.product else -50)
        points = np.empty((len(self.rows), d + 2 * self.product), dtype=np.float32 if self.product else float)

        def fill(block: slice) -> None:
            points[block] = self._embedded(X[block] if len(points) == n else screen.X[self.rows[block]])

        in_parallel(fill, [(block,) for block in blocks(len(points), d)])
        self.points = points
        self.tree = KDTree(points, 16, compact_nodes=False, balanced_tree=False) if tree else None

    def _prepared(self, points: Floats) -> Floats:
        return directions(self.move(points)) if self.metric == "cosine" else points

    def _embedded(self, points: Floats) -> NDArray:
        if self.metric == "hamming":
            return points
        with np.errstate(over="ignore"):
            points = self._prepared(points) - self.centre
            points /= self.scale
            points /= self.unit
        points.clip(-EDGE, EDGE, out=points)
        if not self.product:
            return points
        rows = np.ones((len(points), points.shape[1] + 2), dtype=np.float32)
        rows[:, :-2] = points
        rows[:, -2] = np.einsum("ij,ij->i", rows[:, :-2], rows[:, :-2]) * (1 - self.slack) - 1e-30
        return rows

    def closest(self, queries: Floats, size: int) -> tuple[Floats, Ints]:
        """For each query, the `size` smallest lower bounds on its distances to these rows; and the rows."""
        size = min(size, len(self.rows))
        bounds, rows = np.empty((len(queries), size)), np.empty((len(queries), size), dtype=np.intp)

        def look(block: slice) -> None:
            points = self._embedded(queries[block])
            if self.product:
                # |q - x|^2 = -2 q.x + 1 * |x|^2 + |q|^2 * 1, with the margin already taken off both squares.
                points[:, :-2] *= -2
                points[:, -2:] = points[:, :-3:-1].copy()
                squares, found = smallest(points @ self.points.T, size)
                near = np.sqrt(squares)
            elif self.metric == "hamming":
                near, found = smallest(cdist(points, self.points, "hamming"), size)
            else:
                if self.tree is not None:
                    near, found = (a.reshape(-1, size) for a in self.tree.query(points, size, p=self.p))
                else:
                    near, found = smallest(cdist(points, self.points, "minkowski", p=self.p), size)
                near = np.maximum(near - self.slack * (1 + np.abs(points).sum(axis=1, keepdims=True)), 0)
            bounds[block], rows[block] = near * self.unit, self.rows[found]

        cost = 128 * size if self.tree is not None else len(self.rows) + 32 * size + 4 * queries.shape[1]
        in_parallel(look, [(block,) for block in blocks(len(queries), cost, TABLE)])
        return bounds, rows
