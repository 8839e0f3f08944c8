"""Bias, variance and the Bayes error, measured on many simulated samples."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from knnlib import datasets
from knnlib.distances import Floats
from knnlib.models import KNNClassifier
from knnlib.voting import running_means

XS = np.linspace(0.05, 9.95, 100)
KS = np.arange(1, 31)
SAMPLES, FITS_KEPT = 300, 12
MAP_KS = [1, 3, 5, 7, 11, 15, 21, 31, 41, 61, 81, 121]
SIZES = [10, 30, 100, 300, 1000, 3000, 10_000]


class Parts(NamedTuple):
    fits: Floats  # by k, then by sample: the first FITS_KEPT only
    average: Floats  # by k
    curves: Floats  # error, squared bias, variance and noise, each by k


@cache
def error_parts(noise: float) -> Parts:
    """Fit many samples of the wave at each of KS, and measure the error apart from its three parts."""
    truth, fits = datasets.true_curve(XS), np.empty((len(KS), SAMPLES, len(XS)))
    for seed in range(SAMPLES):
        X, y = datasets.wave(noise=noise, seed=seed)
        gaps = np.abs(XS[:, None] - X.T)
        rows = gaps.argsort(axis=1, kind="stable")[:, : len(KS)]
        fits[:, seed] = running_means(y[rows], np.take_along_axis(gaps, rows, axis=1)).T
    fresh = truth + noise * np.random.default_rng(SAMPLES).normal(size=fits.shape[1:])
    average, error = fits.mean(axis=1), ((fits - fresh) ** 2).mean(axis=(1, 2))
    bias2, variance = ((average - truth) ** 2).mean(axis=1), fits.var(axis=1).mean(axis=1)
    scatter = np.full(len(KS), np.mean((fresh - truth) ** 2))
    return Parts(fits[:, :FITS_KEPT].copy(), average, np.array([error, bias2, variance, scatter]))


def wavy_models() -> list[KNNClassifier]:
    """A model for each of three samples of the wavy classes."""
    return [KNNClassifier().fit(*datasets.wavy_classes(seed=seed)) for seed in range(3)]


@cache
def map_faults() -> dict[int, tuple[float, float]]:
    """For each of MAP_KS, the shares of the square where those models disagree, and where all are wrong."""
    places = np.stack(np.meshgrid(XS[1::3], XS[1::3]), axis=-1).reshape(-1, 2)
    truly_red = places[:, 1] > datasets.true_border(places[:, 0])
    red = np.array([model.y_[model.kneighbors(places, MAP_KS[-1])[1]] == "Red" for model in wavy_models()])
    faults = {}
    for k in MAP_KS:
        wrong = (red[:, :, :k].mean(axis=2) > 0.5) != truly_red
        faults[k] = np.mean(wrong.any(axis=0) & ~wrong.all(axis=0)), np.mean(wrong.all(axis=0))
    return faults


def bell_centre(overlap: float) -> float:
    """How far from 0 two bells of spread 1 stand, if they overlap by this percentage."""
    return -ndtri(overlap / 200)


def true_error(x: Floats, blue: NDArray, k: int, centre: float) -> float:
    """kNN's error on endless queries, for sorted points x from bells at -centre and, if Blue, +centre."""
    # On a line the neighbours are k points in a row, and change halfway between x[i] and x[i + k].
    edges = np.r_[-np.inf, (x[:-k] + x[k:]) / 2, np.inf]
    so_far = np.r_[0, blue.cumsum()]
    other = np.where(so_far[k:] - so_far[:-k] > k / 2, -centre, centre)
    return float(np.sum(ndtr(edges[1:] - other) - ndtr(edges[:-1] - other)) / 2)


def growing_k(n: int) -> int:
    """An odd k near the square root of n."""
    return int(n**0.5) // 2 * 2 + 1


@cache
def errors_by_size(overlap: float) -> Floats:
    """The mean error at k = 1 and at the growing k, one column for each of SIZES."""
    rng, centre, means = np.random.default_rng(0), bell_centre(overlap), []
    for n in SIZES:
        errors = []
        for _ in range(min(200, 50_000 // n)):
            x = rng.normal(size=n) + centre * (2 * (np.arange(n) % 2) - 1)
            order = x.argsort()
            errors.append([true_error(x[order], order % 2, k, centre) for k in (1, growing_k(n))])
        means.append(np.mean(errors, axis=0))
    return np.transpose(means)


def _two_discs(seed: int) -> tuple[NDArray, NDArray]:
    """Red on the left and Blue on the right, each with a disc of the other. One label in ten is wrong."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 10, (300, 2))
    in_disc = np.hypot(np.abs(X[:, 0] - 5) - 2.7, X[:, 1] - 5) < 1.5
    return X, np.where((X[:, 0] < 5) ^ in_disc ^ (rng.random(len(X)) < 0.1), "Red", "Blue")


# The exercises' hidden settings: data from a seed, and k.
ROWS = {"A": (_two_discs, 9), "B": (_two_discs, 91), "C": (_two_discs, 1)}
SINGLES = {
    "1": (partial(datasets.imbalanced, 150, 1.5), 35),
    "2": (partial(datasets.spirals, 300, 0.4), 9),
    "3": (partial(datasets.rings, 90, 1.0), 1),
    "4": (partial(datasets.spirals, 150, 0.3), 61),
}


def mystery_rows() -> dict[str, list[KNNClassifier]]:
    """Three settings of k, each fitted to the same three simulated samples."""
    return {
        name: [KNNClassifier(k).fit(*source(seed)) for seed in range(3)] for name, (source, k) in ROWS.items()
    }


def mystery_maps() -> dict[str, KNNClassifier]:
    """Four models, each fitted to simulated data of its own."""
    return {name: KNNClassifier(k).fit(*source(0)) for name, (source, k) in SINGLES.items()}
