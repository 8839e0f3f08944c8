"""Bias and variance, in curves and in maps, and how near kNN comes to the Bayes error."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from knnlib import plots
from knnlib.datasets import true_border, true_curve, wave, wavy_classes
from knnlib.distances import Floats
from knnlib.lessons.regression.widgets import TRUTH, line_key
from knnlib.models import KNNClassifier
from knnlib.plots.maps import tinted
from knnlib.voting import running_means
from knnlib.widgets.controls import slider, steps
from knnlib.widgets.live import Frame, Live

SQUARE = (0, 10, 0, 10)
SIZES = [10, 30, 100, 300, 1000, 3000, 10_000]
_XS = np.linspace(0.05, 9.95, 100)
_THIN: dict = {"color": plots.GREEN, "lw": 0.8, "alpha": 0.4}
_AVERAGE: dict = {"color": plots.INK, "lw": 2}
_PARTS: dict[str, dict] = {
    "error": {"color": plots.PURPLE, "lw": 3},
    "squared bias": {"color": plots.GOLD, "ls": "-."},
    "variance": {"color": plots.GREEN},
    "noise": {"color": plots.GREY, "ls": ":"},
}


class Parts(NamedTuple):
    fits: Floats  # by k, then by sample: the first 12 only
    average: Floats  # by k
    curves: Floats  # error, squared bias, variance and noise, each by k


@cache
def error_parts(noise: float) -> Parts:
    """Fit 300 samples at k = 1 to 30, and measure the error on fresh targets apart from its three parts."""
    samples = [wave(noise=noise, seed=seed) for seed in range(300)]
    truth, fits = true_curve(_XS), np.empty((30, len(samples), len(_XS)))
    for i, (X, y) in enumerate(samples):
        gaps = np.abs(_XS[:, None] - X.T)
        rows = gaps.argsort(axis=1, kind="stable")[:, :30]
        fits[:, i] = running_means(y[rows], np.take_along_axis(gaps, rows, axis=1)).T
    fresh = truth + noise * np.random.default_rng(len(samples)).normal(size=fits.shape[1:])
    average, error = fits.mean(axis=1), ((fits - fresh) ** 2).mean(axis=(1, 2))
    bias2, variance = ((average - truth) ** 2).mean(axis=1), fits.var(axis=1).mean(axis=1)
    scatter = np.full(30, np.mean((fresh - truth) ** 2))
    return Parts(fits[:, :12].copy(), average, np.array([error, bias2, variance, scatter]))


def bias_and_variance(k: int = 1, noise: float = 1) -> Live:
    """Regression fits to fresh samples, beside their error and its three parts."""
    ks, noises = np.arange(1, 31), {"0": 0, "0.5": 0.5, "1": 1, "1.5": 1.5}
    controls = {"k": slider("k", k, 1, 30), "noise": steps("noise (standard deviation)", noise, noises, 360)}
    results = {level: error_parts(level) for level in noises.values()}

    def stage(figure: Figure) -> Frame:
        left, right = figure.subplots(1, 2, width_ratios=[4, 3])
        left.set(xlim=(0, 10), ylim=(-1, 14), xlabel="feature x", ylabel="target y")
        line_key(
            left,
            {"one sample's fit": _THIN, "average of 300 fits": _AVERAGE, "true curve": TRUTH},
            loc="upper left",
        )
        plots.k_axis(right, ks)
        right.set(ylim=(-0.05, 6.4), ylabel="mean squared error", title="The error and its parts")
        line_key(right, _PARTS, loc="upper center", ncols=2)

        def frame(k: int, noise: float) -> str:
            fits, average, parts = results[noise]
            for fit in fits[k - 1]:
                plots.line(left, _XS, fit, **_THIN)
            plots.line(left, _XS, average[k - 1], **_AVERAGE)
            plots.line(left, _XS, true_curve(_XS), **TRUTH)
            left.set_title(f"Fits to 12 of the 300 samples, k = {k}")
            for values, look in zip(parts, _PARTS.values(), strict=True):
                plots.line(right, ks, values, **look)
            error, bias2, variance, scatter = parts[:, k - 1].round(2)
            plots.line(right, [k, k], [0, error], color=plots.INK, lw=1.2, marker="o", markevery=[1])
            return (
                f"k = {k}: squared bias {bias2:.2f} + variance {variance:.2f} + noise {scatter:.2f} = "
                f"{bias2 + variance + scatter:.2f}.\nError measured on fresh targets: {error:.2f}."
            )

        return frame

    return Live(stage, controls, (860, 390))


def three_maps(k: int = 1) -> Live:
    """The maps from three samples of one source, under its true border."""
    ks = [1, 3, 5, 7, 11, 15, 21, 31, 41, 61, 81, 121]
    models = [KNNClassifier().fit(*wavy_classes(seed=seed)) for seed in range(3)]
    places = np.stack(np.meshgrid(_XS[1::3], _XS[1::3]), axis=-1).reshape(-1, 2)
    votes = np.array([(m.y_[m.kneighbors(places, ks[-1])[1]] == "Red").cumsum(axis=1) for m in models])
    truly_red = places[:, 1] > true_border(places[:, 0])

    def stage(figure: Figure) -> Frame:
        axes = figure.subplots(1, 3, sharey=True)
        maps = [
            plots.DecisionMaps(m, plots.plane(ax, m.X_, SQUARE), ks)
            for m, ax in zip(models, axes, strict=True)
        ]
        for number, ax in enumerate(axes, start=1):
            ax.set_title(f"Sample {number}")
            ax.label_outer()
        plots.legend(figure, plots.class_styles(models[0].y_))

        def frame(k: int) -> str:
            for ax, model, sheets in zip(axes, models, maps, strict=True):
                sheets.draw(ax, k)
                plots.points(ax, model.X_, model.y_, size=4.2)
                plots.line(ax, _XS, true_border(_XS), **TRUTH)
            wrong = ((votes[:, :, k - 1] > k / 2) != truly_red).sum(axis=0)
            return (
                f"k = {k}. The maps disagree on {np.mean(wrong % 3 > 0):.0%} of the square (a sign "
                "of variance).\n"
                f"All three are wrong together on {np.mean(wrong == 3):.0%} of it (a sign of bias)."
            )

        return frame

    return Live(stage, {"k": steps("k", k, ks, 380)}, (860, 350))


def true_error(x: Floats, blue: NDArray, k: int, centre: float) -> float:
    """kNN's error on endless queries, for sorted points x from bells at -centre and, if Blue, +centre."""
    # On a line the neighbours are k points in a row, and change halfway between x[i] and x[i + k].
    edges = np.r_[-np.inf, (x[:-k] + x[k:]) / 2, np.inf]
    so_far = np.r_[0, blue.cumsum()]
    other = np.where(so_far[k:] - so_far[:-k] > k / 2, -centre, centre)
    return float(np.sum(ndtr(edges[1:] - other) - ndtr(edges[:-1] - other)) / 2)


def growing_k(n: int) -> int:
    """An odd k near the square root of n."""
    return int(n**0.5) | 1


@cache
def errors_by_size(overlap: int) -> Floats:
    """The mean error at k = 1 and at the growing k, one column for each of SIZES."""
    rng, centre, means = np.random.default_rng(0), -ndtri(overlap / 200), []
    for n in SIZES:
        errors = []
        for _ in range(min(200, 50_000 // n)):
            x = rng.normal(size=n) + centre * (2 * (np.arange(n) % 2) - 1)
            order = x.argsort()
            errors.append([true_error(x[order], order % 2, k, centre) for k in (1, growing_k(n))])
        means.append(np.mean(errors, axis=0))
    return np.transpose(means)


def _bells(ax: Axes, centre: float) -> None:
    xs = np.linspace(-5, 5, 201)
    red, blue = (np.exp(-((xs - middle) ** 2) / 2) for middle in (-centre, centre))
    ax.add_artist(Polygon(np.c_[xs, np.minimum(red, blue)], fc=tinted(plots.GREY, 0.5)))
    plots.line(ax, xs, red, color=plots.RED)
    plots.line(ax, xs, blue, color=plots.BLUE, ls="--")


def bayes_limit(n: int = 10, overlap: int = 30) -> Live:
    """Two classes whose bells overlap by some per cent, beside kNN's error as the training set grows."""
    overlaps = {f"{share}%": share for share in range(10, 90, 10)}
    sizes = {f"{size:,}": size for size in SIZES}
    controls = {
        "n": steps("training points n", n, sizes, 380),
        "overlap": steps("overlap", overlap, overlaps),
    }
    results = {share: errors_by_size(share) for share in overlaps.values()}
    looks: dict[str, dict] = {
        "Cover-Hart bound": {"color": plots.INK, "ls": ":", "lw": 1.5},
        "k = 1": {"color": plots.GREEN, "marker": "s", "ms": 5},
        "k near √n": plots.HELD_OUT,
        "Bayes error": TRUTH,
    }

    def stage(figure: Figure) -> Frame:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3])
        left.set(xlim=(-5, 5), ylim=(0, 1.3), yticks=[], xlabel="feature x", ylabel="how common")
        left.set_title("Two classes, and their overlap")
        line_key(
            left,
            {"Red": {"color": plots.RED}, "Blue": {"color": plots.BLUE, "ls": "--"}},
            loc="upper center",
            ncols=2,
        )
        plots.log_scale(right)
        right.set(xlim=(8, 12_500), ylim=(0, 0.52), xlabel="training points n", ylabel="error rate")
        right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        right.set_title("Error as the training set grows")
        line_key(right, looks, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(n: int, overlap: int) -> str:
            bayes, (single, growing), at = overlap / 200, results[overlap], SIZES.index(n)
            bound = 2 * bayes * (1 - bayes)
            _bells(left, -ndtri(bayes))
            for values, look in zip([bound, single, growing, bayes], looks.values(), strict=True):
                plots.line(right, SIZES, np.broadcast_to(values, len(SIZES)), **look)
            plots.cursor(right, n)
            return (
                f"With n = {n:,} the error is {single[at]:.1%} at k = 1, and {growing[at]:.1%} at "
                f"k = {growing_k(n)}.\nThe Bayes error is {bayes:.1%}, and the Cover-Hart bound is "
                f"{bound:.1%}."
            )

        return frame

    return Live(stage, controls, (860, 380))
