"""From neighbours to a prediction: a vote for a class, or a mean for a number.

Every array has one row per query, and that query's neighbours along it, nearest first. `codes` are
the neighbours' classes, numbered from 0, and `worth` is what each neighbour's vote counts for.
"""

from collections.abc import Iterator

import numpy as np

from knnlib.distances import TIE, Floats, Ints

WEIGHTS = ("uniform", "distance")
TIES = ("nearest", "lowest")


def neighbor_weights(distances: Floats, weights: str = "uniform") -> Floats:
    """What each neighbour counts for: 1, or 1/d. Under 1/d, a query's exact matches alone count."""
    if weights == "uniform":
        return np.ones_like(distances)
    first = distances[:, :1]
    # Only the ratios matter, so where 1/d could overflow, the nearest neighbour counts for 1.
    unit = np.where((first < 1e-100) | (first > 1e100), first, 1)
    return np.divide(unit, distances, out=np.ones_like(distances), where=distances > 0)


def balanced_weights(codes: Ints, counts: Ints, held_out: Ints | None = None) -> Floats:
    """rows / (classes * rows of the neighbour's class), which gives every class the same weight in all.

    `counts` has each class's number of rows. `held_out` is each query's own class, which is one row short.
    """
    if held_out is None:
        return counts.sum() / (len(counts) * counts[codes])
    own = held_out[:, None]
    n_classes = len(counts) - (counts[own] == 1)
    return (counts.sum() - 1) / (n_classes * (counts[codes] - (codes == own)))


def leaders(totals: Floats) -> np.ndarray:
    """Which classes share the top total."""
    return totals >= totals.max(axis=1, keepdims=True) * (1 - TIE)


def elect(totals: Floats, codes: Ints, ties: str = "nearest") -> Ints:
    """The class with the top total. Among equals: the one with the nearest member, or the lowest."""
    leading = leaders(totals)
    if ties == "lowest":
        return leading.argmax(axis=1)
    queries = np.arange(len(codes))
    return codes[queries, leading[queries[:, None], codes].argmax(axis=1)]


def vote(codes: Ints, worth: Floats, n_classes: int, ties: str = "nearest") -> tuple[Ints, Floats]:
    """Each query's winning class, and every class's total."""
    n = len(codes)
    cells = n * codes + np.arange(n)[:, None]  # Class by class: NumPy is slow along many short rows.
    totals = np.bincount(cells.ravel(), worth.ravel(), n_classes * n).astype(float).reshape(-1, n).T
    return elect(totals, codes, ties), totals


def running_votes(
    codes: Ints, worth: Floats, n_classes: int, ties: str = "nearest"
) -> Iterator[tuple[Ints, Floats]]:
    """What `vote` gives for k = 1, 2, 3, ..., adding one neighbour at a time. The totals array is reused."""
    n = len(codes)
    totals, top, winners = np.zeros((n, n_classes)), np.zeros(n), codes[:, 0]
    flat, starts = totals.ravel(), n_classes * np.arange(n)
    for k, gain in enumerate(worth.T, start=1):
        voters = codes[:, k - 1]
        cells = starts + voters
        flat[cells] = raised = flat[cells] + gain
        # Only the class that has just gained can change the result.
        winners = np.where(raised > top, voters, winners)
        (close,) = (np.abs(raised - top) <= 2 * TIE * top).nonzero()
        if close.size:
            winners[close] = elect(totals.take(close, axis=0), codes[close, :k], ties)
        top = np.maximum(top, raised)
        yield winners, totals


def renumbered(codes: Ints, n_classes: int) -> tuple[Ints, Ints]:
    """New codes, in the same order, and for each query the class that each new code stands for.

    k neighbours belong to at most k classes, so a vote among thousands of classes needs only k totals.
    """
    n, k = codes.shape
    if n_classes <= k:
        return codes, np.broadcast_to(np.arange(n_classes), (n, n_classes))
    each, order = np.arange(n)[:, None], codes.argsort(axis=1)
    ascending, new = codes[each, order], np.empty_like(codes)
    first_places = np.where(np.diff(ascending, prepend=-1) > 0, np.arange(k), 0)
    new[each, order] = np.maximum.accumulate(first_places, axis=1)
    return new, ascending


def running_means(targets: Floats, distances: Floats, weights: str = "uniform") -> Floats:
    """The weighted mean of the first k targets, in column k - 1."""
    worth = neighbor_weights(distances, weights)
    worth = worth / worth[:, :1]  # With the nearest at 1, no product overflows.
    first = targets[:, :1]  # Measured from the first, equal targets give exactly their value.
    return first + np.cumsum(worth * (targets - first), axis=1) / np.cumsum(worth, axis=1)
