"""Many dimensions: distances that bunch up, and columns of junk."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter
from scipy.spatial.distance import cdist

from knnlib import datasets, plots
from knnlib.distances import Floats
from knnlib.evaluation import loo_curve
from knnlib.models import KNNClassifier
from knnlib.plots.maps import tinted
from knnlib.widgets.controls import slider, steps
from knnlib.widgets.live import Frame, Live

DIMENSIONS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000]
JUNK = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500]


def relative_distances(dimensions: int) -> Floats:
    """From each of 100 random queries to 1,000 random points, as a share of that query's largest distance."""
    rng = np.random.default_rng(0)
    distances = cdist(rng.random((100, dimensions)), rng.random((1000, dimensions)))
    return distances / distances.max(axis=1, keepdims=True)


def bunching(dimensions: int = 2) -> Live:
    """How the distances to random points spread out, beside the nearest's share of the farthest."""
    control = steps("dimensions", dimensions, {f"{d:,}": d for d in DIMENSIONS}, 420)
    edges, heights, ratios = np.linspace(0, 1, 41), {}, {}
    for d in DIMENSIONS:
        shares = relative_distances(d)
        heights[d] = np.histogram(shares, edges)[0] / len(shares)
        ratios[d] = float(np.median(shares.min(axis=1)))

    def stage(figure: Figure) -> Frame:
        spread, trend = figure.subplots(1, 2, width_ratios=[3, 2])
        spread.set(
            xlim=(0, 1), ylim=(0, 550), xlabel="distance ÷ farthest distance", ylabel="number of points"
        )
        plots.log_scale(trend)
        trend.plot(DIMENSIONS, list(ratios.values()), clip_on=False, **plots.HELD_OUT)
        trend.set(ylim=(0, 1), xlabel="dimensions", ylabel="nearest ÷ farthest")
        trend.set_title("The nearest loses its lead")

        def frame(dimensions: int) -> str:
            ratio, space = ratios[dimensions], f"{dimensions:,} dimension{'s' * (dimensions > 1)}"
            outline = np.c_[edges.repeat(2), np.r_[0, heights[dimensions].repeat(2), 0]]
            spread.add_artist(Polygon(outline, fc=tinted(plots.PURPLE), ec=plots.PURPLE))
            plots.line(spread, [ratio, ratio], [0, 550], color=plots.INK, ls="--", lw=1.2, clip_on=False)
            shift, side = (0.015, "left") if ratio < 0.2 else (-0.015, "right")
            spread.text(ratio + shift, 500, "nearest", ha=side)
            spread.set_title(f"Distances to 1,000 points in {space}")
            plots.cursor(trend, dimensions, ratio)
            return f"In {space}, the nearest point is typically {ratio:#.2g} times as far as the farthest."

        return frame

    return Live(stage, {"dimensions": control}, (860, 360))


def with_junk() -> Floats:
    """The penguins' bill length and depth, followed by columns of random numbers."""
    bills, y = datasets.penguins(datasets.BILL)
    return np.c_[bills, np.random.default_rng(0).normal(size=(JUNK[-1], len(y))).T]


@cache
def junk_scores() -> Floats:
    """Leave-one-out accuracy, with a row for each of JUNK and a column for each k from 1 to 25."""
    table, y = with_junk(), datasets.penguins()[1]
    return np.array([loo_curve(KNNClassifier(standardize=True), table[:, : 2 + j], y).scores for j in JUNK])


def junk_columns(junk: int = 0, k: int = 5) -> Live:
    """One penguin's neighbours, beside the accuracy on all, as random columns join the two of the bill."""
    controls = {"junk": steps("junk columns", junk, JUNK, 380), "k": slider("k", k, 1, 25)}
    (bills, y), table, scores = datasets.penguins(datasets.BILL), with_junk(), junk_scores()
    model, styles = KNNClassifier(standardize=True), plots.class_styles(y)
    near = [1 + model.fit(table[1:, : 2 + j], y[1:]).kneighbors(table[:1, : 2 + j], 25)[1][0] for j in JUNK]

    def stage(figure: Figure) -> Frame:
        plane, trend = figure.subplots(1, 2)
        plots.scatter(plane, bills, y, equal=False, key=False)
        plane.set_aspect(table[:, 0].std() / table[:, 1].std())  # as the standardising model sees it
        plots.legend(figure, styles, query=True)
        trend.set(xlim=(-0.4, len(JUNK) - 0.6), ylim=(0, 1.02), xlabel="junk columns (uneven steps)")
        trend.set(ylabel="accuracy", title="Leave-one-out accuracy")
        trend.set_xticks(range(len(JUNK)), map(str, JUNK), size=10)
        trend.yaxis.set_major_formatter(PercentFormatter(1))
        trend.axhline(guess := np.mean(y == "Adelie"), label="always saying Adelie", **plots.TRAINING)
        trend.legend(loc="lower left")

        def frame(junk: int, k: int) -> str:
            at = JUNK.index(junk)
            rows = near[at][:k]
            plots.spokes(plane, table[0, :2], table[rows, :2])
            plots.rings(plane, table[rows, :2], size=10)
            plots.query_point(plane, table[0, :2])
            plane.set_title(f"One {y[0]} and its neighbours, k = {k}")
            plots.line(trend, range(len(JUNK)), scores[:, k - 1], **plots.HELD_OUT)
            plots.line(trend, at, scores[at, k - 1], marker="o", ms=10, color=plots.INK)
            return (
                f"Junk columns: {junk}. Accuracy at k = {k}: {scores[at, k - 1]:.1%}, against "
                f"{guess:.1%} for always "
                f"saying Adelie.\nNeighbours of the query's own species: {np.sum(y[rows] == y[0])} of {k}."
            )

        return frame

    return Live(stage, controls, (860, 400))
