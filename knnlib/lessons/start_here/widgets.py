"""The Explorer at its simplest: points, a query and k."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider
from knnlib.widgets.given import Given, plane_for
from knnlib.widgets.live import Frame, Live


def simple_explorer(X: Any = None, y: Any = None, query: Any = None, k: int = 5) -> Live:
    """Drag a query among the points (by default, penguins), and see its k nearest neighbours vote."""
    given = Given(X, y, lambda: datasets.penguins(datasets.BILL), fewest=1)
    styles = plots.class_styles(given.y)

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        X, y = given.pick(columns)
        model = KNNClassifier(1).fit(X, y)
        whole, close_up = figure.subplots(1, 2, width_ratios=[2.1, 1])
        plane_for(whole, X, aspect=2.1)
        plots.points(whole, X, y, styles, size=5.5)
        plots.legend(figure, styles, query=True)
        whole.set_title("All the points, and the query")
        close_up.set(xticks=[], yticks=[], aspect="equal")
        close_up.spines[:].set_visible(True)

        def frame(k: int, query: tuple[float, float]) -> str:
            model.k = k
            vote = plots.vote(whole, model, query, styles)
            reach = 1.25 * vote.distances[-1] or 0.01 * np.ptp(whole.get_xlim())
            close_up.set_xlim(query[0] - reach, query[0] + reach)
            close_up.set_ylim(query[1] - reach, query[1] + reach)
            close_up.title.set_text(f"Close-up: the {k} nearest" if k > 1 else "Close-up: the nearest")
            plots.points(close_up, model.X_, y, styles, size=10)
            plots.vote(close_up, model, query, styles)
            votes = ", ".join(f"{count} for {label}" for label, count in vote.tally.items())
            return (
                f"Query: {columns[0]} {query[0]:g}, {columns[1]} {query[1]:g}.\n"
                f"Votes: {votes}. The answer is {vote.prediction}."
            )

        return frame

    k_slider = slider("k", k, 1, min(max(25, k), len(given.y)))
    return Live(stage, {"k": k_slider, "columns": given, "query": given.query(query)}, (860, 325))
