"""The Explorer at its simplest: points, a query and k."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from knnlib import plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle


def simple_explorer(X: ArrayLike, y: ArrayLike, query: Any = None, k: int = 5) -> Live:
    """Drag a query among the points of two columns, and see its k nearest neighbours vote."""
    model, styles = KNNClassifier(k).fit(X, y), plots.class_styles(np.asarray(y))
    handle = Handle(np.median(model.X_, axis=0)[:2] if query is None else query)

    def stage(figure: Figure) -> Frame:
        whole, close_up = figure.subplots(1, 2, width_ratios=[2.1, 1])
        plots.plane(whole, X, plots.window(X, aspect=2.1))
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
            plots.points(close_up, model.X_, model.y_, styles, size=10)
            plots.vote(close_up, model, query, styles)
            return (
                f"Query: {whole.get_xlabel()} {query[0]:g}, {whole.get_ylabel()} "
                f"{query[1]:g}.\n{vote.summary}"
            )

        return frame

    return Live(stage, {"k": slider("k", k, 1, min(max(25, k), len(model.X_))), "query": handle}, (860, 325))
