"""Small k and large k: Voronoi cells, an island around a wrong label, and regions that get outvoted."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle
from numpy.typing import NDArray

from knnlib import datasets, plots
from knnlib.distances import Floats
from knnlib.models import KNNClassifier
from knnlib.plots.maps import tinted
from knnlib.widgets.controls import buttons, slider
from knnlib.widgets.live import Frame, Live

_SQUARE = (0, 10, 0, 10)
_PATCH, _RADIUS, _HALF_WIDTH = (7.5, 2.5), 1.0, 0.9


def _places(across: int) -> Floats:
    """The centres of a grid of squares that covers the plane."""
    centres = (np.arange(across) + 0.5) * 10 / across
    return np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)


def voronoi(n: int = 12, metric: str = "euclidean") -> Live:
    """The k = 1 map of the first n of some simulated points, with the edges of their cells."""
    X, y = datasets.blobs(30, noise=1.4, seed=38)
    styles, limits = plots.class_styles(y), plots.window(X, aspect=1.4)

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.plane(ax, X, limits)
        plots.legend(ax, styles)

        def frame(n: int, metric: str) -> str:
            model, straight = KNNClassifier(1, metric).fit(X[:n], y[:n]), metric == "euclidean"
            plots.DecisionMaps(model, limits, [1], styles, cells=not straight).draw(ax)
            if straight:
                plots.voronoi_edges(ax, model.X_)
            plots.points(ax, model.X_, model.y_, styles, size=8)
            ax.set_title(f"{metric.capitalize()} cells, and the map at k = 1")
            return f"{n} points, so {n} cells. Each cell has the colour of the one point inside it."

        return frame

    metrics = buttons("metric", metric, {"Euclidean": "euclidean", "Manhattan": "manhattan"})
    return Live(stage, {"n": slider("points", n, 2, len(y)), "metric": metrics}, (700, 400))


def island(k: int = 1, weights: str = "uniform") -> Live:
    """Red on the left and Blue on the right (simulated), with one Red point labelled Blue by mistake."""
    points = np.random.default_rng(4).uniform(0.2, 9.8, (80, 2))
    y = np.where(points[:, 0] < 5, "Red", "Blue")
    stray = np.linalg.norm(points - [2, 5], axis=1).argmin()
    y[stray] = "Blue"
    ks = range(1, 16)

    def stage(figure: Figure, weights: str) -> Frame:
        whole, close_up = figure.subplots(1, 2)
        model, (across, up) = KNNClassifier(weights=weights).fit(points, y), points[stray]
        near, query = (across - 1, across + 1, up - 1, up + 1), points[stray] + [0.05, 0]
        views = {whole: _SQUARE, close_up: near}
        maps = [plots.DecisionMaps(model, plots.plane(ax, points, view), ks) for ax, view in views.items()]
        plots.legend(close_up, plots.class_styles(y))
        close_up.set_title("Close-up")

        def frame(k: int) -> str:
            model.k = k
            for ax, own in zip(views, maps, strict=True):
                own.draw(ax, k)
                plots.points(ax, points, y, size=6)
            plots.rings(whole, points[stray], size=24)
            whole.title.set_text(f"{'Plain' if weights == 'uniform' else 'Weighted'} vote, k = {k}")
            return (
                f"The ringed point has the wrong label. For a query just beside it: "
                f"{model.explain(query).summary}"
            )

        return frame

    votes = buttons("vote", weights, {"plain": "uniform", "weighted": "distance"})
    return Live(stage, {"k": slider("k", k, 1, ks[-1]), "weights": votes}, (860, 390))


def true_class(points: Floats) -> NDArray:
    """A Blue stripe and a Gold patch on a Red ground."""
    in_stripe = np.abs(points[:, 1] - points[:, 0] - 2) < _HALF_WIDTH
    in_patch = np.linalg.norm(points - _PATCH, axis=1) < _RADIUS
    return np.select([in_stripe, in_patch], ["Blue", "Gold"], "Red")


def stripe_and_patch() -> tuple[Floats, NDArray]:
    """200 simulated points, each labelled with its true class."""
    points = np.random.default_rng(1).uniform(0, 10, (200, 2))
    return points, true_class(points)


def lost_regions(k: int = 1) -> Live:
    """The true regions, one thin and one small, beside the map that a sample gives."""
    (points, y), places, ks = stripe_and_patch(), _places(80), range(1, 41)
    model, styles, truth = KNNClassifier().fit(points, y), plots.class_styles(y), true_class(places)

    def stage(figure: Figure) -> Frame:
        real, mapped = figure.subplots(1, 2)
        tint = {label: tinted(style.colour) for label, style in styles.items()}
        low, high = 2 - _HALF_WIDTH, 2 + _HALF_WIDTH
        plots.plane(real, points, _SQUARE)
        real.add_artist(Rectangle((0, 0), 10, 10, fc=tint["Red"]))
        real.add_artist(Polygon([(0, low), (10, 10 + low), (10, 10 + high), (0, high)], fc=tint["Blue"]))
        real.add_artist(Circle(_PATCH, _RADIUS, fc=tint["Gold"]))
        plots.points(real, points, y, size=5)
        real.set_title("The truth, and a sample of it")
        maps = plots.DecisionMaps(model, plots.plane(mapped, points, _SQUARE), ks)
        plots.legend(mapped, styles)

        def frame(k: int) -> str:
            model.k = k
            maps.draw(mapped, k)
            plots.points(mapped, points, y, size=5)
            mapped.title.set_text(f"The map from the sample, k = {k}")
            stripe, patch = (np.mean(model.predict(places[truth == c]) == c) for c in ("Blue", "Gold"))
            return (
                f"At k = {k} the map finds {stripe:.0%} of the Blue stripe and {patch:.0%} of the Gold patch."
            )

        return frame

    return Live(stage, {"k": slider("k", k, 1, ks[-1], width=380)}, (860, 390))
