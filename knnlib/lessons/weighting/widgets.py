"""Weighting: the plain vote beside the vote with weights of 1/d."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

_VOTES = {"Plain": "uniform", "Weighted": "distance"}


def weighted_vote(k: int = 5, query: tuple[float, float] = (4, 4)) -> Live:
    """The six points, with each neighbour's share of the plain vote and of the weighted one."""
    X, y = datasets.six_points()
    styles = plots.class_styles(y)
    models = {name: KNNClassifier(weights=weights).fit(X, y) for name, weights in _VOTES.items()}

    def stage(figure: Figure) -> Frame:
        plane, bars = figure.subplots(1, 2, width_ratios=[1, 1.15])
        plots.scatter(plane, X, y, (0, 8, 0, 8), names=True, key=False)
        plane.set_title("The star follows the weighted vote")
        bars.set(
            xlim=(0, 1),
            ylim=(4.2, -0.7),
            xlabel="share of the vote",
            title="Each neighbour's part in the vote",
        )
        bars.set_yticks([0, 1, 2.5, 3.5], [f"{name.lower()}: {label}" for name in models for label in styles])

        def frame(k: int, query: tuple[float, float]) -> str:
            sentences = []
            for top, (name, model) in zip((0, 2.5), models.items(), strict=True):
                model.k = k
                vote = plots.vote(plane, model, query, styles) if top else model.explain(query)
                weights = np.ones(k) if vote.weights is None else vote.weights
                ends = dict.fromkeys(styles, 0.0)
                for point, label, share in zip(vote.names, vote.labels, weights / weights.sum(), strict=True):
                    height, start = top + list(styles).index(label), ends[label]
                    bars.add_artist(
                        Rectangle((start, height - 0.4), share, 0.8, fc=styles[label].colour, ec="w")
                    )
                    if share > 0.045:
                        bars.text(start + share / 2, height, point, color="w", ha="center", va="center")
                    ends[label] += share
                sentences.append(f"{name}: {vote.verdict}")
            return f"Query at ({query[0]:g}, {query[1]:g}). " + "\n".join(sentences)

        return frame

    return Live(stage, {"k": slider("k", k, 1, 6), "query": Handle(query, snap=0.5)}, (860, 370))


@data_first
def weighted_maps(X: Any = None, y: Any = None, k: int = 5) -> Live:
    """The maps of the plain and the weighted vote, side by side (by default, on 30 simulated points)."""
    given = Given(X, y, lambda: datasets.blobs(30, noise=1.6, seed=3))
    ks, styles = range(1, min(20, len(given.y)) + 1), plots.class_styles(given.y)

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        X, y = given.pick(columns)
        points, axes = X.to_numpy(), dict(zip(_VOTES, figure.subplots(1, 2), strict=True))
        maps, overruled = {}, {}
        for name, ax in axes.items():
            model = KNNClassifier(ks[-1], weights=_VOTES[name]).fit(X, y)
            maps[name] = plots.DecisionMaps(model, plane_for(ax, X), ks)
            votes = model.votes_by_k(*model.kneighbors(X))
            overruled[name] = [points[winners != model.codes_] for winners, _ in votes]
        plots.legend(axes["Weighted"], styles)

        def frame(k: int) -> str:
            for name, ax in axes.items():
                maps[name].draw(ax, k)
                plots.points(ax, points, y, styles, size=6)
                plots.rings(ax, overruled[name][k - 1], size=11)
                ax.title.set_text(f"{name} vote, k = {k}")
            plain, weighted = (len(overruled[name][k - 1]) for name in _VOTES)
            return (
                f"Training points that stand on another class's colour (ringed): {plain:,} of {len(y):,} "
                f"with the plain vote, {weighted:,} with the weighted one."
            )

        return frame

    return Live(stage, {"k": slider("k", k, 1, ks[-1]), "columns": given}, (860, 390))
