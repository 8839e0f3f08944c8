"""Small k and large k: Voronoi cells, an island around a wrong label, and regions that get outvoted."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle

from knnlib import datasets, plots
from knnlib.lessons.voronoi import facts
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import buttons, slider
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Frame, Live

_SQUARE = (0, 10, 0, 10)
_MOST_CELLS = 200  # beyond this, the edges hide the colours


@data_first
def voronoi(X: Any = None, y: Any = None, n: int | None = None, metric: str = "euclidean") -> Live:
    """The k = 1 map of n points (by default, 12 simulated ones), with the edges of their cells."""
    given = Given(X, y, lambda: datasets.blobs(30, noise=1.4, seed=38))
    styles, total = plots.class_styles(given.y), len(given.y)
    # A real table is often sorted by class, so its first rows would all have one colour.
    order = np.arange(total) if given.is_default else np.random.default_rng(0).permutation(total)

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        X, y = given.pick(columns)
        points, labels, ax = X.to_numpy()[order], y[order], figure.subplots()
        limits = plane_for(ax, X, aspect=1.4)
        plots.legend(ax, styles)

        def frame(n: int, metric: str) -> str:
            model, straight = KNNClassifier(1, metric).fit(points[:n], labels[:n]), metric == "euclidean"
            plots.DecisionMaps(model, limits, [1], styles, cells=not straight).draw(ax)
            if straight:
                plots.voronoi_edges(ax, points[:n])
            plots.points(ax, points[:n], labels[:n], styles, size=8)
            ax.set_title(f"{metric.capitalize()} cells, and the map at k = 1")
            if (cells := len(np.unique(points[:n], axis=0))) < n:
                return f"{n} points, but only {cells} cells. Where points coincide, the first owns the cell."
            return f"{n} points, so {n} cells. Each cell has the colour of the one point inside it."

        return frame

    controls = {
        "n": slider("points", min(12, total) if n is None else n, 2, min(_MOST_CELLS, total)),
        "metric": buttons("metric", metric, {"Euclidean": "euclidean", "Manhattan": "manhattan"}),
        "columns": given,
    }
    return Live(stage, controls, (700, 400))


def island(k: int = 1, weights: str = "uniform") -> Live:
    """Red on the left and Blue on the right (simulated), with one Red point labelled Blue by mistake."""
    points, y, stray = facts.one_wrong_label()
    ks = range(1, 16)

    across, up = points[stray]
    query = (across + 0.05, up)

    def stage(figure: Figure) -> Frame:
        whole, close_up = figure.subplots(1, 2)
        views = {whole: _SQUARE, close_up: (across - 1, across + 1, up - 1, up + 1)}
        models = {name: KNNClassifier(weights=name).fit(points, y) for name in ("uniform", "distance")}
        maps = {
            (name, ax): plots.DecisionMaps(model, plots.plane(ax, points, view), ks)
            for name, model in models.items()
            for ax, view in views.items()
        }
        plots.legend(close_up, plots.class_styles(y))
        close_up.set_title("Close-up")

        def frame(k: int, weights: str) -> str:
            models[weights].k = k
            for ax in views:
                maps[weights, ax].draw(ax, k)
                plots.points(ax, points, y, size=6)
            plots.rings(whole, points[stray], size=24)
            whole.title.set_text(f"{'Plain' if weights == 'uniform' else 'Weighted'} vote, k = {k}")
            return (
                "The ringed point has the wrong label. The vote for a query just beside it:\n"
                f"{models[weights].explain(query).verdict}"
            )

        return frame

    votes = buttons("vote", weights, {"plain": "uniform", "weighted": "distance"})
    return Live(stage, {"k": slider("k", k, 1, ks[-1]), "weights": votes}, (860, 390))


def lost_regions(k: int = 1) -> Live:
    """The true regions, one thin and one small, beside the map that a sample gives."""
    (points, y), ks = facts.stripe_and_patch(), range(1, 41)
    model, styles = KNNClassifier().fit(points, y), plots.class_styles(y)
    stripe, patch = (facts.shares_found(label, ks[-1]) for label in ("Blue", "Gold"))

    def stage(figure: Figure) -> Frame:
        real, mapped = figure.subplots(1, 2)
        tint = {label: plots.tinted(style.colour) for label, style in styles.items()}
        low, high = facts.STRIPE
        plots.plane(real, points, _SQUARE)
        real.add_artist(Rectangle((0, 0), 10, 10, fc=tint["Red"]))
        real.add_artist(Polygon([(0, low), (10, 10 + low), (10, 10 + high), (0, high)], fc=tint["Blue"]))
        real.add_artist(Circle(facts.PATCH_CENTRE, facts.PATCH_RADIUS, fc=tint["Gold"]))
        plots.points(real, points, y, size=5)
        real.set_title("The truth, and a sample of it")
        maps = plots.DecisionMaps(model, plots.plane(mapped, points, _SQUARE), ks)
        plots.legend(mapped, styles)

        def frame(k: int) -> str:
            maps.draw(mapped, k)
            plots.points(mapped, points, y, size=5)
            mapped.title.set_text(f"The map from the sample, k = {k}")
            return (
                f"At k = {k} the map finds {stripe[k - 1]:.0%} of the Blue stripe "
                f"and {patch[k - 1]:.0%} of the Gold patch."
            )

        return frame

    return Live(stage, {"k": slider("k", k, 1, ks[-1], width=380)}, (860, 390))
