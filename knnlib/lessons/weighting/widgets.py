"""Weighting: the plain vote beside the vote with weights of 1/d."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider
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
                sentences.append(f"{name}: {vote.summary.partition('. Rows')[0].rstrip('.')}.")
            return f"Query at ({query[0]:g}, {query[1]:g}). " + "\n".join(sentences)

        return frame

    return Live(stage, {"k": slider("k", k, 1, 6), "query": Handle(query, snap=0.5)}, (860, 370))


def weighted_maps(k: int = 5) -> Live:
    """The maps of the plain and the weighted vote, side by side, on 30 simulated points."""
    X, y = datasets.blobs(30, noise=1.6, seed=3)
    ks = range(1, 21)

    def stage(figure: Figure) -> Frame:
        axes = figure.subplots(1, 2)
        models = [KNNClassifier(weights=weights).fit(X, y) for weights in _VOTES.values()]
        maps = [plots.DecisionMaps(m, plots.plane(ax, X), ks) for ax, m in zip(axes, models, strict=True)]
        plots.legend(axes[1], plots.class_styles(y))

        def frame(k: int) -> str:
            outvoted = []
            for name, ax, model, own in zip(_VOTES, axes, models, maps, strict=True):
                model.k = k
                wrong = model.predict(model.X_) != y
                own.draw(ax, k)
                plots.points(ax, X, y, size=6)
                plots.rings(ax, model.X_[wrong], size=11)
                ax.title.set_text(f"{name} vote, k = {k}")
                outvoted.append(wrong.sum())
            return (
                f"Training points that stand on another class's colour (ringed): {outvoted[0]} of {len(y)} "
                f"with the plain vote, {outvoted[1]} with the weighted one."
            )

        return frame

    return Live(stage, {"k": slider("k", k, 1, ks[-1])}, (860, 390))
