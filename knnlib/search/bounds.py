"""Three quick ways to a lower bound on the distances to some rows: a tree, a product and differences.

Nothing here decides a result: a loose bound only costs time. docs/rules.md derives the margins.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from knnlib.distances import Floats, Ints
from knnlib.search.threads import BLOCK, blocks, in_parallel, one_blas_thread

TABLE = 3 * 2**20  # Query-to-row bounds that one thread holds at once.
EDGE = 2.0**40  # Coordinates are clipped here, so that no square of one overflows.
LEAF = 32  # Rows in a leaf of the tree.
SHORT_SORT = 1024  # Up to this width, a float32 can spare the bits for a column number.


class Piece:
    """Some rows of X, in coordinates of about unit size around the middle of the `sample`."""

    extra_columns = 0

    def __init__(self, X: Floats, rows: Ints, sample: Floats, scale: Floats, p: float, dtype: type) -> None:
        self.rows, self.p, self.dtype, self.eps = rows, p, dtype, float(np.finfo(dtype).eps)
        self.slack = (X.shape[1] + 16) * self.eps
        self.tiny = 1e8 * float(np.finfo(dtype).tiny)  # A power that is smaller may have lost its digits.
        self.centre = np.sort(sample, axis=0)[len(sample) // 2]  # Medians, which an outlier cannot drag.
        sizes = np.sort(np.abs((sample - self.centre) / scale).max(axis=1))
        self.unit = np.clip(sizes[len(sizes) // 2] or 1, 1e-290, 1e290)
        self.factor = 1 / np.maximum(scale * self.unit, 1e-300)
        self.points = np.empty((len(rows), X.shape[1] + self.extra_columns), dtype)
        in_parallel(partial(self._fill, X), blocks(*self.points.shape))
        self._arrange()

    def _fill(self, X: Floats, block: slice) -> None:
        rows = self.rows[block]
        unbroken = rows[-1] - rows[0] == len(rows) - 1
        self._embed(X[rows[0] : rows[-1] + 1] if unbroken else X[rows], self.points[block])

    def _embed(self, points: Floats, out: NDArray) -> None:
        """Write the points in this piece's coordinates."""
        with np.errstate(over="ignore"):
            np.multiply(points - self.centre, self.factor, out=out)
        out.clip(-EDGE, EDGE, out=out)

    def _arrange(self) -> None:
        """Lay the points out for `_bounds`."""

    def closest(self, queries: Floats, size: int) -> tuple[Floats, Ints]:
        """For each query, the `size` smallest lower bounds on its distances to these rows; and the rows."""

        def of_block(block: slice) -> tuple[Floats, Ints]:
            points = np.empty((len(queries[block]), self.points.shape[1]), self.dtype)
            self._embed(queries[block], points)
            return self._bounds(points, min(size, len(self.rows)))

        found = in_parallel(of_block, blocks(len(queries), self.cost(size), TABLE))
        bounds, places = map(np.concatenate, zip(*found, strict=True))
        return bounds, self.rows[places]

    def cost(self, size: int) -> int:
        """The work for one query, counted in entries of a table of bounds."""
        d = self.points.shape[1]
        # Small tables stay in the cache, which matters most where the arithmetic is light. The constant keeps
        # the other arrays small too: large ones come as fresh pages, which are slow to touch.
        return len(self.rows) * max(1, 3 - d // 100) + 32 * size + 4 * d + 800

    def _bounds(self, points: NDArray, size: int) -> tuple[Floats, Ints]:
        raise NotImplementedError

    def _less_rounding(self, distances: Floats, points: NDArray) -> Floats:
        """Distances that were found by subtracting coordinates, as safe bounds in the user's units."""
        margin = 4 * self.eps * np.einsum("ij->i", np.abs(points))[:, None] + 1e-18
        return np.maximum(distances * (1 - self.slack) - margin, 0) * self.unit


class TreePiece(Piece):
    """A k-d tree, for many rows in few dimensions."""

    def _arrange(self) -> None:
        from scipy.spatial import KDTree  # Slow to import, and small data never needs it.

        self.tree = KDTree(self.points, LEAF, compact_nodes=False, balanced_tree=False)

    def cost(self, size: int) -> int:
        return 6 * LEAF * size

    def _bounds(self, points: NDArray, size: int) -> tuple[Floats, Ints]:
        near, found = self.tree.query(points, range(1, size + 1), p=self.p)
        return self._less_rounding(near, points), found


class ProductPiece(Piece):
    """Euclidean distance as one matrix product: |q - x|^2 = (-2q, 1, |q|^2) . (x, |x|^2, 1)."""

    extra_columns = 2

    def _embed(self, points: Floats, out: NDArray) -> None:
        coordinates = out[:, :-2]
        super()._embed(points, coordinates)
        out[:, -2] = np.einsum("ij,ij->i", coordinates, coordinates) * (1 - 2 * self.slack) - self.tiny
        out[:, -1] = 1

    def _bounds(self, points: NDArray, size: int) -> tuple[Floats, Ints]:
        queries = np.hstack([-2 * points[:, :-2], points[:, [-1, -2]]])
        with one_blas_thread():  # The same table either way, but BLAS is quicker with the long side first.
            table = (self.points @ queries.T).T if len(self.rows) > len(points) else queries @ self.points.T
        squares, found = smallest(table, size)
        return np.sqrt(squares, dtype=float) * self.unit, found


class DifferencesPiece(Piece):
    """Any other p, one feature at a time. p=0 stands for Hamming."""

    def _arrange(self) -> None:
        self.points = np.asfortranarray(self.points)

    def _bounds(self, points: NDArray, size: int) -> tuple[Floats, Ints]:
        p = float(self.dtype(self.p))  # As `_sums` rounds it.
        parts = blocks(len(points), len(self.rows), 2 * BLOCK)
        table: NDArray = np.concatenate([self._sums(points[part]) for part in parts], dtype=self.dtype)
        sums, found = smallest(table, size)
        if 1 < p < np.inf:
            sums = np.maximum(sums - 2 * points.shape[1] * self.tiny, 0)
        if p == 0:
            return sums.astype(float) / points.shape[1], found
        return self._less_rounding(sums.astype(float) ** (1 / p if p < np.inf else 1), points), found

    def _sums(self, points: NDArray) -> NDArray:
        """For every query and row, the sum of |difference| ** p. For p=inf the largest; for p=0 a count."""
        p = self.p
        total = np.zeros(
            (len(points), len(self.rows)), self.dtype if p else np.min_scalar_type(points.shape[1])
        )
        gaps = np.empty_like(total)
        for values, column in zip(points.T[..., None], self.points.T, strict=True):
            if p == 0:
                total += (values != column).view(np.uint8)
                continue
            np.abs(np.subtract(values, column, out=gaps), out=gaps)
            if 1 < p < np.inf:  # A power that overflows or underflows would be slow, too.
                gaps.clip(self.tiny ** (1 / p), self.tiny ** (-1 / p), out=gaps)
                gaps **= self.dtype(p)
            (np.maximum if p == np.inf else np.add)(total, gaps, out=total)
        return total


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
        down, across = np.array(table.strides) // table.itemsize  # `take` is twice as quick as indexing.
        values, best = smallest(table.ravel("K").take(down * each + across * columns), m)
        return np.minimum(values, minima), columns[each, best]
    # Sorting is several times quicker than argsort, so each entry carries its column in its lowest bits.
    values = np.ascontiguousarray(table, table.dtype if width <= SHORT_SORT else float)
    low = (1 << (width - 1).bit_length()) - 1
    keys = values.view(f"i{values.itemsize}") & ~low
    keys |= np.arange(width, dtype=keys.dtype)
    if width > max(SHORT_SORT, m):
        keys = np.partition(keys, m - 1, axis=1)[:, :m]
    keys.sort(axis=1)
    keys = np.ascontiguousarray(keys[:, :m])
    return np.maximum((keys & ~low).view(values.dtype), 0), (keys & low).astype(np.intp, copy=False)
