"""How far apart two points are, under each of the six metrics."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "hamming")
TIE = 1e-9  # Two distances, or two votes, are equal if they differ by at most this fraction.
PARALLEL = 1e-14  # A cosine distance below this is rounding error.


def exponent(metric: str, p: float) -> float:
    """The p of a metric. Any p other than 2 turns the default, Euclidean, into Minkowski."""
    if metric not in METRICS:
        raise ValueError(f"Unknown metric {metric!r}; choose from {', '.join(METRICS)}.")
    if not (isinstance(p, Real) and p >= 1):
        raise ValueError(f"p={p!r} does not give a distance; choose a number p of at least 1.")
    if metric in ("euclidean", "minkowski"):
        return float(p)
    own = {"manhattan": 1, "chebyshev": np.inf}.get(metric, 2)
    if p not in (2, own):
        raise ValueError(
            f"metric={metric!r} has no use for p={p}; leave p out, or choose metric='minkowski'."
        )
    return own


def length(vectors: Floats, p: float = 2) -> Floats:
    """The p-th root of the sum of |coordinate| ** p, along the last axis."""
    if p == 1:
        return np.abs(vectors).sum(axis=-1)
    if p == np.inf:
        return np.abs(vectors).max(axis=-1)
    if p != 2:
        return _length_without_overflow(vectors, p)
    lengths = np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
    extreme = (lengths < 1e-140) | (lengths > 1e140)
    if extreme.any():
        lengths[extreme] = _length_without_overflow(vectors[extreme], 2)
    return lengths[()]


def _length_without_overflow(vectors: Floats, p: float) -> Floats:
    """Divide by the largest coordinate first, so that no power exceeds 1."""
    sizes = np.abs(vectors)
    largest = sizes.max(axis=-1, keepdims=True)
    sizes /= np.where(largest > 0, largest, 1)
    sizes **= p
    return largest[..., 0] * sizes.sum(axis=-1) ** (1 / p)


def directions(vectors: Floats) -> Floats:
    """Each vector shrunk or stretched to length 1. A zero vector stays zero."""
    lengths = length(vectors)[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def distance(
    a: ArrayLike, b: ArrayLike, metric: str = "euclidean", p: float = 2, scale: Floats | None = None
) -> Floats:
    """The distance from a to b. The last axis holds the features, in units of `scale`."""
    p = exponent(metric, p)
    a, b = np.atleast_1d(np.asarray(a, dtype=float), np.asarray(b, dtype=float))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(
            f"One point has {a.shape[-1]} features and the other {b.shape[-1]}; give both the same."
        )
    if metric == "hamming":
        return (a != b).mean(axis=-1)
    if metric == "cosine":
        return _cosine(a, b) if scale is None else _cosine(a / scale, b / scale)
    # Subtracting first keeps the small differences between large numbers, such as timestamps.
    differences = a - b
    if scale is None:
        return length(differences, p)
    with np.errstate(over="ignore", invalid="ignore"):
        differences /= scale
        lengths = length(differences, p)
    if not (lengths < 1e308).all():
        raise ValueError("A distance is too large to hold in a float; check the data for a wild value.")
    return lengths


def _cosine(a: Floats, b: Floats) -> Floats:
    """1 - cos(angle), as half the squared gap between the directions, which stays precise at small angles."""
    halved = length(directions(a) - directions(b)) ** 2 / 2
    return np.where(a.any(axis=-1) & b.any(axis=-1), halved * (halved >= PARALLEL), 1.0)[()]
