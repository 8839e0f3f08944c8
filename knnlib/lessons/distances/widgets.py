"""Distances: the shape of a metric's ball, and how it decides which point is nearest."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from knnlib import plots
from knnlib.distances import distance
from knnlib.neighbors import nearest
from knnlib.widgets.controls import steps
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

POWERS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 8, 12, 20, np.inf)
CANDIDATES = pd.DataFrame([[4, 0], [-3.5, 1], [3, -3]], index=list("PQR"), columns=["x", "y"])
_NAMES = {1: " (Manhattan)", 2: " (Euclidean)", np.inf: " (Chebyshev)"}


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
