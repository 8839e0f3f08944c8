"""The rules of docs/rules.md, followed to the letter in plain Python: sort everything, delete and refit.

Nothing here is shared with knnlib, so that the two can check each other.
"""

import math
import statistics

import numpy as np

TIE = 1e-9


def distance(a, b, metric="euclidean", p=2, scale=None):
    if metric == "hamming":
        return sum(u != v for u, v in zip(a, b, strict=True)) / len(a)
    if metric == "cosine":
        sizes = math.hypot(*a), math.hypot(*b)
        if 0 in sizes:
            return 1.0
        value = math.dist([u / sizes[0] for u in a], [v / sizes[1] for v in b]) ** 2 / 2
        return value if value >= 1e-14 else 0.0
    gaps = [abs(u - v) / s for u, v, s in zip(a, b, scale or [1] * len(a), strict=True)]
    p = {"euclidean": 2, "manhattan": 1, "chebyshev": math.inf}.get(metric, p)
    if p == 1:
        return math.fsum(gaps)
    if p == 2:
        return math.hypot(*gaps)
    largest = max(gaps)
    if p == math.inf or largest == 0:
        return largest
    return largest * math.fsum((gap / largest) ** p for gap in gaps) ** (1 / p)


def order(distances):
    """Every row, nearest first, with equal distances in row order."""
    groups = []
    for row in sorted(range(len(distances)), key=distances.__getitem__):
        if not groups or distances[row] > distances[groups[-1][0]] * (1 + TIE):
            groups.append([])
        groups[-1].append(row)
    return [row for group in groups for row in sorted(group)]


def scaler(X):
    """Each column's mean and standard deviation, worked out in exact fractions."""
    columns = list(zip(*X, strict=True))
    return [statistics.mean(c) for c in columns], [
        statistics.pstdev(c) if min(c) < max(c) else 1 for c in columns
    ]


def nearest(X, queries, k, metric="euclidean", p=2, standardize=False):
    """Distances and rows, one list for each query. Without queries, each row is deleted in turn."""
    X = np.asarray(X, dtype=float).tolist()
    if queries is None:
        folds = [nearest(X[:i] + X[i + 1 :], [X[i]], k, metric, p, standardize) for i in range(len(X))]
        rows = [[row + (row >= i) for row in fold[1][0]] for i, fold in enumerate(folds)]
        return [fold[0][0] for fold in folds], rows
    queries, scale = np.asarray(queries, dtype=float).tolist(), None
    if standardize:
        mean, scale = scaler(X)
        if metric == "cosine":
            X, queries = ([moved(point, mean, scale) for point in table] for table in (X, queries))
    distances, rows = [], []
    for query in queries:
        measured = [distance(point, query, metric, p, scale) for point in X]
        rows.append(order(measured)[:k])
        distances.append([measured[row] for row in rows[-1]])
    return distances, rows


def moved(point, mean, scale):
    scores = [(x - m) / s for x, m, s in zip(point, mean, scale, strict=True)]
    return scores if max(map(abs, scores)) > 1e-12 else [0] * len(scores)


def worth(distances, weights):
    if weights == "uniform":
        return [1] * len(distances)
    if 0 in distances:
        return [int(d == 0) for d in distances]
    return [1 / d for d in distances]


def balanced(y):
    """Each class's weight, when the training labels are y."""
    y = list(y)
    return {label: len(y) / (len(set(y)) * y.count(label)) for label in set(y)}


def tally(labels, distances, weights="uniform", class_weight=None):
    """Each label's total, in order of first appearance."""
    totals = {}
    for label, weight in zip(labels, worth(distances, weights), strict=True):
        totals[label] = totals.get(label, 0) + weight * (class_weight or {}).get(label, 1)
    return totals


def vote(labels, distances, weights="uniform", ties="nearest", class_weight=None):
    totals = tally(labels, distances, weights, class_weight)
    level = [label for label, total in totals.items() if total >= max(totals.values()) * (1 - TIE)]
    return level[0] if ties == "nearest" else min(level)


def mean(targets, distances, weights="uniform"):
    return statistics.fmean(targets, worth(distances, weights))
