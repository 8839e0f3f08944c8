"""A k-d tree at work, and where it stops helping."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from knnlib import datasets, plots
from knnlib.lessons.query_cost.facts import (
    FEATURES,
    FIELD,
    TRIALS,
    even_tree,
    measured_by_features,
    tree_over,
)
from knnlib.widgets.controls import buttons, require, slider, steps
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Frame, Live


@data_first
def tree_search(
    X: Any = None, y: Any = None, k: int = 1, n: int = 128, query: tuple[float, float] | None = None
) -> Live:
    """Drag a query over a k-d tree's boxes, and see which are opened. Your own X replaces the n points."""
    given = Given(X, y, datasets.blobs)
    own = not given.is_default
    require("n", n, not own or n == 128, "either a number of simulated points, or X and y")

    def stage(figure: Figure, source: Any) -> Frame:
        ax = figure.subplots()
        if own:
            table, _ = given.pick(source)
            tree = tree_over(table.to_numpy(), np.reshape(plane_for(ax, table, aspect=2.5), (2, 2)).T)
        else:
            tree = even_tree(source)
            plots.plane(ax, tree.points, tuple(FIELD.T.flat))
        mean_measured = cache(tree.mean_measured)
        outlines: Any = tree.boxes[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
        dots = {"ls": "", "marker": "o", "mew": 0, "ms": 18 / len(tree.points) ** 0.22}
        ax.add_collection(PolyCollection(outlines, fc="none", ec=plots.GREY, lw=0.7))
        plots.line(ax, *tree.points.T, color="#aaaaaa", **dots)
        ax.set_title("Shaded boxes are opened; the grey points are never measured")

        def frame(k: int, query: tuple[float, float]) -> str:
            [radius] = tree.radii([query], k)
            opened = tree.opened(query, radius)
            measured = tree.points[opened.repeat(tree.sizes)]
            ax.add_collection(PolyCollection(outlines[opened], fc=(plots.GOLD, 0.35), ec=plots.INK, lw=1))
            plots.line(ax, *measured.T, color=plots.INK, zorder=3, **dots)
            plots.ball(ax, query, radius)
            plots.query_point(ax, query)
            return (
                f"Query at ({query[0]:g}, {query[1]:g}), k = {k}. "
                f"Boxes opened: {opened.sum()} of {len(opened)}. "
                f"Points measured: {len(measured)} of {len(tree.points):,}.\n"
                f"On average over {TRIALS} random queries, the tree measures {mean_measured(k):.0f} points."
            )

        return frame

    sizes = buttons("points", n, {f"{size:,}": size for size in (128, 512, 2048)})
    controls = {
        "k": slider("k", k, 1, min(25, len(given.y))),
        "source": given if own else sizes,
        "query": given.query((8, 4) if query is None and not own else query),
    }
    return Live(stage, controls, (860, 400))


def tree_limit(features: int = 2) -> Live:
    """The share of the points that a k-d tree has to measure, as features are added."""
    control = steps("features", features, FEATURES, 380)
    looks: dict[int, Any] = {
        1000: {"color": plots.GREEN, "marker": "s", "ms": 5, "ls": "--"},
        10_000: plots.HELD_OUT,
    }

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        for n, look in looks.items():
            ax.plot(FEATURES, measured_by_features(n) / n, label=f"{n:,} points", **look)
        ax.set(xticks=FEATURES, xlabel="features", ylim=(-0.03, 1.03), ylabel="share of the points measured")
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.set_title("What a k-d tree measures to find five neighbours")
        ax.legend(loc="lower right", bbox_to_anchor=(0.96, 0))

        def frame(features: int) -> str:
            plots.cursor(ax, features)
            means = {n: measured_by_features(n)[FEATURES.index(features)] for n in looks}
            counts = [f"{mean:,.0f} of {n:,} points ({mean / n:.1%})" for n, mean in means.items()]
            return f"With {features} features, the tree measures on average\n{', or '.join(counts)}."

        return frame

    return Live(stage, {"features": control}, (640, 360))
