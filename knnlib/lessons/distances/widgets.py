"""Distances: the shape of a metric's ball, and how it decides which point is nearest."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.distances import distance
from knnlib.lessons.distances.facts import CANDIDATES, POWERS
from knnlib.models import KNNClassifier
from knnlib.neighbors import nearest
from knnlib.widgets.controls import slider, steps
from knnlib.widgets.given import Given, plane_for
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

_OUR_PENGUIN, _AROUND_IT = (42.5, 17), (39.1, 45.9, 14.45, 19.55)
_NAMES = {1: " (Manhattan)", 2: " (Euclidean)", np.inf: " (Chebyshev)"}


def two_metrics(X: Any = None, y: Any = None, query: Any = None, k: int = 7) -> Live:
    """A query's neighbours by Euclidean and by Manhattan distance, side by side (by default, penguins)."""
    given = Given(X, y, lambda: datasets.penguins(datasets.BILL))
    styles = plots.class_styles(given.y)

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        X, y = given.pick(columns)
        left, right = figure.subplots(1, 2)
        models = {left: KNNClassifier(1).fit(X, y), right: KNNClassifier(1, "manhattan").fit(X, y)}
        for ax, model in models.items():
            plane_for(ax, X, aspect=4 / 3)
            if given.is_default:
                plots.plane(ax, X, _AROUND_IT)
            plots.points(ax, X, y, styles, size=7)
            ax.set_title(f"{model.metric.capitalize()} distance")
        plots.legend(figure, styles, query=True)

        def frame(k: int, query: tuple[float, float]) -> str:
            votes = [plots.vote(ax, model.set_params(k=k), query, styles) for ax, model in models.items()]
            shared = np.intersect1d(votes[0].rows, votes[1].rows)
            for ax, vote in zip(models, votes, strict=True):
                plots.rings(ax, models[ax].X_[np.setdiff1d(vote.rows, shared)])
            return (
                f"Neighbours that both metrics choose: {len(shared)} of {k}. Any others have a ring.\n"
                f"Euclidean answers {votes[0].prediction}, and Manhattan answers {votes[1].prediction}."
            )

        return frame

    start = _OUR_PENGUIN if query is None and given.is_default else query
    controls = {
        "k": slider("k", k, 1, min(25, len(given.y))),
        "columns": given,
        "query": given.query(start, panels=(0, 1)),
    }
    return Live(stage, controls, (860, 390))


def _written(p: float) -> str:
    return "∞" if p == np.inf else f"{p:g}"


def _p_slider(p: float) -> Any:
    return steps("p", p, {_written(power): power for power in POWERS}, width=400)


def minkowski_ball(p: float = 1) -> Live:
    """All the places at distance 1 from the centre, as p goes from 1 to infinity."""

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.plane(ax, CANDIDATES, (-1.3, 1.3, -1.3, 1.3))
        ax.grid(color="#e6e6e6")
        ax.set_axisbelow(True)
        plots.rings(ax, [[1, 0], [1, 1]], size=8)
        plots.point_names(ax, [[1, 0], [1, 1]], "UV")
        plots.query_point(ax, (0, 0))

        def frame(p: float) -> str:
            plots.ball(ax, (0, 0), 1, "minkowski", p)
            ax.set_title(f"Distance 1 at p = {_written(p)}{_NAMES.get(p, '')}")
            u, v = distance(np.array([[1.0, 0], [1, 1]]), np.zeros(2), "minkowski", p)
            return (
                f"From the star, U at (1, 0) is at distance {u:.3f}, and V at (1, 1) is at distance {v:.3f}."
            )

        return frame

    return Live(stage, {"p": _p_slider(p)}, (620, 380))


def nearest_point(p: float = 1, query: tuple[float, float] = (0, 0)) -> Live:
    """Three points, and the ball around the query that just reaches the nearest of them."""

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.scatter(ax, CANDIDATES, CANDIDATES.index, (-6, 6, -5, 5), names=True, key=False)

        def frame(p: float, query: tuple[float, float]) -> str:
            [distances], [rows] = nearest(CANDIDATES, [query], 3, "minkowski", p)
            plots.ball(ax, query, distances[0], "minkowski", p)
            plots.spokes(ax, query, CANDIDATES.iloc[rows[0]])
            plots.query_point(ax, query)
            names = CANDIDATES.index[rows]
            level = " and ".join(names[np.isclose(distances, distances[0], rtol=1e-9, atol=0)])
            ax.set_title(f"Nearest at p = {_written(p)}{_NAMES.get(p, '')}: {level}")
            listed = ", ".join(f"{name} {d:.3f}" for name, d in zip(names, distances, strict=True))
            return f"Distances from ({query[0]:g}, {query[1]:g}), nearest first: {listed}."

        return frame

    return Live(stage, {"p": _p_slider(p), "query": Handle(query, snap=0.5)}, (620, 380))
