"""Bias and variance, in curves and in maps, and how near kNN comes to the Bayes error."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter

from knnlib import datasets, plots
from knnlib.lessons.bias_and_variance import facts
from knnlib.lessons.bias_and_variance.facts import KS, MAP_KS, SIZES, XS, error_parts
from knnlib.widgets.controls import slider, steps
from knnlib.widgets.live import Frame, Live

_SQUARE = (0, 10, 0, 10)
_THIN: dict = {"color": plots.GREEN, "lw": 0.8, "alpha": 0.4}
_AVERAGE: dict = {"color": plots.INK, "lw": 2}
_PARTS: dict[str, dict] = {
    "error": {"color": plots.PURPLE, "lw": 3},
    "squared bias": {"color": plots.GOLD, "ls": "-."},
    "variance": {"color": plots.GREEN},
    "noise": {"color": plots.GREY, "ls": ":"},
}
_BELLS: dict[str, dict] = {"Red": {"color": plots.RED}, "Blue": {"color": plots.BLUE, "ls": "--"}}
_ERRORS: dict[str, dict] = {
    "Cover-Hart bound": {"color": plots.INK, "ls": ":", "lw": 1.5},
    "k = 1": {"color": plots.GREEN, "marker": "s", "ms": 5},
    "k near √n": plots.HELD_OUT,
    "Bayes error": plots.TRUTH,
}


def bias_and_variance(k: int = 1, noise: float = 1) -> Live:
    """Regression fits to fresh samples, beside their error and its three parts."""
    noises = [0, 0.5, 1, 1.5]
    controls = {
        "k": slider("k", k, 1, len(KS)),
        "noise": steps("noise (standard deviation)", noise, noises, 360),
    }
    results = {level: error_parts(level) for level in noises}

    def stage(figure: Figure) -> Frame:
        left, right = figure.subplots(1, 2, width_ratios=[4, 3])
        left.set(xlim=(0, 10), ylim=(-1, 14), xlabel="feature x", ylabel="target y")
        looks = {
            "one sample's fit": _THIN,
            f"average of {facts.SAMPLES} fits": _AVERAGE,
            "true curve": plots.TRUTH,
        }
        plots.line_key(left, looks, loc="upper left")
        plots.k_axis(right, KS)
        right.set(ylim=(-0.05, 6.4), ylabel="mean squared error", title="The error and its parts")
        plots.line_key(right, _PARTS, loc="upper center", ncols=2)

        def frame(k: int, noise: float) -> str:
            fits, average, parts = results[noise]
            for fit in fits[k - 1]:
                plots.line(left, XS, fit, **_THIN)
            plots.line(left, XS, average[k - 1], **_AVERAGE)
            plots.line(left, XS, datasets.true_curve(XS), **plots.TRUTH)
            left.set_title(f"Fits to {facts.FITS_KEPT} of the {facts.SAMPLES} samples, k = {k}")
            for values, look in zip(parts, _PARTS.values(), strict=True):
                plots.line(right, KS, values, **look)
            error, bias2, variance, scatter = parts[:, k - 1].round(2)
            plots.line(right, [k, k], [0, error], color=plots.INK, lw=1.2, marker="o", markevery=[1])
            return (
                f"k = {k}: squared bias {bias2:.2f} + variance {variance:.2f} + noise {scatter:.2f} = "
                f"{bias2 + variance + scatter:.2f}.\nError measured on fresh targets: {error:.2f}."
            )

        return frame

    return Live(stage, controls, (860, 390))


def _three_squares(figure: Figure) -> list[Axes]:
    axes = list(figure.subplots(1, 3, sharey=True))
    for number, ax in enumerate(axes, start=1):
        plots.plane(ax, [], _SQUARE)
        ax.set_title(f"Sample {number}")
        ax.label_outer()
    plots.legend(figure, plots.class_styles(["Red", "Blue"]))
    return axes


def _map_and_points(ax: Axes, maps: plots.DecisionMaps, k: int | None = None, size: float = 4.2) -> None:
    maps.draw(ax, k)
    plots.points(ax, maps.model.X_, maps.model.y_, size=size)


def three_maps(k: int = 1) -> Live:
    """The maps from three samples of one source, under its true border."""

    def stage(figure: Figure) -> Frame:
        axes = _three_squares(figure)
        samples = [plots.DecisionMaps(model, _SQUARE, MAP_KS) for model in facts.wavy_models()]

        def frame(k: int) -> str:
            for ax, maps in zip(axes, samples, strict=True):
                _map_and_points(ax, maps, k)
                plots.line(ax, XS, datasets.true_border(XS), **plots.TRUTH)
            disputed, all_wrong = facts.map_faults()[k]
            return (
                f"k = {k}. The maps disagree on {disputed:.0%} of the square (a sign of variance).\n"
                f"All three are wrong together on {all_wrong:.0%} of it (a sign of bias)."
            )

        return frame

    return Live(stage, {"k": steps("k", k, MAP_KS, 380)}, (860, 350))


def mystery_row(row: str = "A") -> Live:
    """For an exercise: the maps of one hidden k, fitted to three samples."""
    rows = {
        name: [plots.DecisionMaps(model, _SQUARE, [model.k]) for model in models]
        for name, models in facts.mystery_rows().items()
    }

    def stage(figure: Figure) -> Frame:
        axes = _three_squares(figure)

        def frame(row: str) -> str:
            for ax, maps in zip(axes, rows[row], strict=True):
                _map_and_points(ax, maps)
            return f"Row {row}: the maps that one hidden k gives on three samples."

        return frame

    return Live(stage, {"row": steps("row", row, list(rows))}, (860, 350))


def mystery_map(number: int = 1) -> Live:
    """For an exercise: one of four maps, each with a hidden k and data of its own."""
    models = facts.mystery_maps()
    limits = plots.window(np.vstack([model.X_ for model in models.values()]))
    maps = {int(name): plots.DecisionMaps(model, limits, [model.k]) for name, model in models.items()}

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.plane(ax, [], limits)
        plots.legend(ax, plots.class_styles(["Red", "Blue"]))

        def frame(number: int) -> str:
            _map_and_points(ax, maps[number], size=5)
            ax.set_title(f"Map {number}")
            return f"Map {number} of {len(maps)}: one sample, and one hidden k."

        return frame

    return Live(stage, {"number": steps("map", number, list(maps))}, (560, 420))


def bayes_limit(n: int = 10, overlap: int = 30) -> Live:
    """Two classes whose bells overlap by some per cent, beside kNN's error as the training set grows."""
    overlaps = {f"{share}%": share for share in range(10, 90, 10)}
    controls = {
        "n": steps("training points n", n, {f"{size:,}": size for size in SIZES}, 380),
        "overlap": steps("overlap", overlap, overlaps),
    }
    results, xs = {share: facts.errors_by_size(share) for share in overlaps.values()}, np.linspace(-5, 5, 201)

    def stage(figure: Figure) -> Frame:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3])
        left.set(xlim=(-5, 5), ylim=(0, 1.3), yticks=[], xlabel="feature x", ylabel="how common")
        left.set_title("Two classes, and their overlap")
        plots.line_key(left, _BELLS, loc="upper center", ncols=2)
        plots.log_scale(right)
        right.set(xlim=(8, 12_500), ylim=(0, 0.52), xlabel="training points n", ylabel="error rate")
        right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        right.set_title("Error as the training set grows")
        plots.line_key(right, _ERRORS, loc="upper left", bbox_to_anchor=(1, 1))

        def frame(n: int, overlap: int) -> str:
            bayes, (single, growing), at = overlap / 200, results[overlap], SIZES.index(n)
            bound, centre = 2 * bayes * (1 - bayes), facts.bell_centre(overlap)
            red, blue = (np.exp(-((xs - middle) ** 2) / 2) for middle in (-centre, centre))
            left.add_artist(Polygon(np.c_[xs, np.minimum(red, blue)], fc=plots.tinted(plots.GREY, 0.5)))
            plots.line(left, xs, red, **_BELLS["Red"])
            plots.line(left, xs, blue, **_BELLS["Blue"])
            for values, look in zip([bound, single, growing, bayes], _ERRORS.values(), strict=True):
                plots.line(right, SIZES, np.broadcast_to(values, len(SIZES)), **look)
            plots.cursor(right, n)
            return (
                f"With n = {n:,} the error is {single[at]:.1%} at k = 1, and {growing[at]:.1%} at "
                f"k = {facts.growing_k(n)}.\n"
                f"The Bayes error is {bayes:.1%}, and the Cover-Hart bound is {bound:.1%}."
            )

        return frame

    return Live(stage, controls, (860, 380))
