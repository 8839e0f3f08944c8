"""Many dimensions: distances that bunch up, and columns of junk."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter

from knnlib import datasets, plots
from knnlib.lessons.many_dimensions import facts
from knnlib.lessons.many_dimensions.facts import DIMENSIONS, JUNK
from knnlib.widgets.controls import require, slider, steps
from knnlib.widgets.given import Given, data_first
from knnlib.widgets.live import Frame, Live

_MOST_ROWS = 2000  # ten leave-one-out curves, with hundreds of columns, must not keep a class waiting
_CHINSTRAP = 274  # a penguin that is misjudged from 50 junk columns on, as over a third of them are


def bunching(dimensions: int = 2) -> Live:
    """How the distances to random points spread out, beside the nearest's share of the farthest."""
    control = steps("dimensions", dimensions, {f"{d:,}": d for d in DIMENSIONS}, 420)
    edges, heights, ratios = np.linspace(0, 1, 41), {}, {}
    for d in DIMENSIONS:
        shares = facts.relative_distances(d)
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
            spread.add_artist(Polygon(outline, fc=plots.tinted(plots.PURPLE), ec=plots.PURPLE))
            plots.line(spread, [ratio, ratio], [0, 550], color=plots.INK, ls="--", lw=1.2, clip_on=False)
            shift, side = (0.015, "left") if ratio < 0.2 else (-0.015, "right")
            spread.text(ratio + shift, 500, "nearest", ha=side)
            spread.set_title(f"Distances to 1,000 points in {space}")
            plots.cursor(trend, dimensions, ratio)
            return f"In {space}, the nearest point is typically {ratio:#.2g} times as far as the farthest."

        return frame

    return Live(stage, {"dimensions": control}, (860, 360))


@data_first
def junk_columns(X: Any = None, y: Any = None, junk: int = 0, k: int = 5, row: int | None = None) -> Live:
    """One row's neighbours, beside the accuracy on all rows, as random columns join two real ones."""
    given = Given(X, y, lambda: datasets.penguins(datasets.BILL))
    labels, styles, n = given.y, plots.class_styles(given.y), len(given.y)
    shown = (_CHINSTRAP if given.is_default else 0) if row is None else row
    require("The number of rows", n, n <= _MOST_ROWS, f"at most {_MOST_ROWS:,} of them")
    require("row", shown, shown in range(n), f"a row number from 0 to {n - 1}")
    commonest = max(styles, key=labels.tolist().count)
    baseline = np.mean(labels == commonest)

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        table, _ = given.pick(columns)
        points = table.to_numpy()
        curves, near = facts.junk_curves(points, labels), facts.junk_neighbours(points, labels, shown)
        scores = np.array([curve.scores for curve in curves])
        plane, trend = figure.subplots(1, 2)
        plots.scatter(plane, table, labels, equal=False, key=False)
        if np.ptp(points, axis=0).all():
            plane.set_aspect(points[:, 0].std() / points[:, 1].std())  # as the standardising model sees it
        plots.legend(figure, styles, query=True)
        trend.set(xlim=(-0.4, len(JUNK) - 0.6), ylim=(0, 1.02), xlabel="junk columns (uneven steps)")
        trend.set(ylabel="accuracy", title=f"Leave-one-out accuracy on all {n:,} rows")
        trend.set_xticks(range(len(JUNK)), map(str, JUNK), size=10)
        trend.yaxis.set_major_formatter(PercentFormatter(1))
        trend.axhline(baseline, label="always the commonest class", **plots.TRAINING)
        trend.legend(loc="lower left")

        def frame(junk: int, k: int) -> str:
            at, truth = JUNK.index(junk), labels[shown]
            rows, verdict = near[at][:k], curves[at].predictions[k - 1, shown]
            plots.spokes(plane, points[shown], points[rows])
            plots.rings(plane, points[rows], size=10)
            plots.query_point(plane, points[shown], styles[verdict].colour)
            plane.set_title(f"One query and its neighbours, k = {k}")
            plots.line(trend, range(len(JUNK)), scores[:, k - 1], **plots.HELD_OUT)
            plots.line(trend, at, scores[at, k - 1], marker="o", ms=10, color=plots.INK)
            return (
                f"Junk columns: {junk}. Accuracy at k = {k}: {scores[at, k - 1]:.1%}, against "
                f"{baseline:.1%} for always saying {commonest}.\n"
                f"The query is {truth}. Neighbours of that class: {np.sum(labels[rows] == truth)} of {k}. "
                f"The vote says {verdict}: {'right' if verdict == truth else 'wrong'}."
            )

        return frame

    controls = {
        "junk": steps("junk columns", junk, JUNK, 380),
        "k": slider("k", k, 1, min(facts.LARGEST_K, n - 1)),
        "columns": given,
    }
    return Live(stage, controls, (860, 400))
