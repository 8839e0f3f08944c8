"""The Explorer's picture: the decision map with one vote on it, beside the accuracy for each k."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from knnlib import plots
from knnlib.evaluation import loo_curve
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits
from knnlib.widgets.explorer.scenes import Place, Scene
from knnlib.widgets.live import Frame


class Backdrop(NamedTuple):
    """All that the still parts of the picture depend on."""

    columns: tuple
    limits: Limits
    key: tuple
    lowest_score: float
    top_k: int

    @property
    def to_scale(self) -> bool:
        left, right, bottom, top = self.limits
        return bool(np.isclose(right - left, top - bottom, atol=0))


class Analysis:
    """What follows from the points and the model's settings, for every k at once."""

    def __init__(self, scene: Scene, top_k: int, shade: bool, edges: bool, **settings: Any) -> None:
        self.scene, self.xy, count = scene, scene.X.to_numpy(), len(scene.y)
        self.styles = plots.class_styles(scene.classes)
        self.ks = range(1, max(min(top_k, count - 1), 1) + 1)
        self.exact_edges = edges and settings["metric"] == "euclidean"
        present, lowest = [], 0.0
        if count:
            self.model = model = KNNClassifier(k=1, **settings).fit(scene.X, scene.y)
            cells = edges and not self.exact_edges
            self.maps = plots.DecisionMaps(
                model, scene.limits, self.ks, self.styles, shade=shade, cells=cells
            )
            present = model.classes_.tolist()
        if count > 1:
            self.curve = loo_curve(model, self.xy, scene.y, self.ks)
            distances, rows = model.kneighbors(self.xy, self.ks[-1])
            votes = model.votes_by_k(distances, rows)
            self.training = [np.mean(winners == model.codes_) for winners, _ in votes]
            worst = min(*self.curve.scores, *self.training)
            lowest = next(low for low in (0.8, 0.6, 0) if worst >= low)  # few steps, so the axis seldom moves
        key = tuple(item for item in self.styles.items() if item[0] in present)
        self.backdrop = Backdrop(tuple(scene.X.columns), scene.limits, key, lowest, top_k)


def place(xy: Any) -> str:
    return f"({xy[0]:.10g}, {xy[1]:.10g})"


def set_up(figure: Figure, backdrop: Backdrop, query: bool = True) -> tuple[Axes, Axes]:
    """Draw the still parts, and return the axes of the map and of the curves."""
    plane, chart = figure.subplots(1, 2, width_ratios=[1.12, 1])
    plots.plane(plane, pd.DataFrame(columns=backdrop.columns), backdrop.limits, equal=backdrop.to_scale)
    many = len(backdrop.key) > 12
    plots.legend(plane, dict(backdrop.key), query=query, fontsize=8 if many else 11, labelspacing=0.3)
    plots.k_axis(chart, [1, backdrop.top_k])
    margin = 0.03 * (1 - backdrop.lowest_score)
    chart.set(ylim=(backdrop.lowest_score - margin, 1 + margin), ylabel="accuracy")
    chart.locator_params(axis="y", nbins=6, steps=[1, 2, 5, 10])
    chart.set_title("Accuracy for each k", pad=26)
    looks = {"training": plots.TRAINING, "leave-one-out": plots.HELD_OUT, "peak": plots.PEAK}
    handles = [Line2D([], [], **look) for look in looks.values()]
    chart.legend(
        handles, looks, loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, handlelength=1.5, fontsize=10
    )
    return plane, chart


def draw_title(plane: Axes, backdrop: Backdrop, k: int) -> None:
    plane.title.set_text(f"Decision map, k = {k}" + ("" if backdrop.to_scale else " (unequal axes)"))


def draw_at_k(plane: Axes, chart: Axes, analysis: Analysis, k: int) -> str:
    """Draw the map and the curves, and return a sentence on the scores."""
    if len(analysis.xy):
        _draw_map(plane, analysis, k)
    return _draw_scores(chart, analysis, k) if len(analysis.xy) > 1 else "Leave-one-out needs a second point."


def stage(figure: Figure, backdrop: Backdrop) -> Frame:
    """Three layers, so that each gesture redraws no more than it must: title, then points, then query."""
    plane, chart = set_up(figure, backdrop)

    def title(k: int) -> Frame:
        draw_title(plane, backdrop, k)
        return points

    def points(analysis: Analysis, k: int, mistakes: bool) -> Frame:
        scores = draw_at_k(plane, chart, analysis, k)
        if mistakes and len(analysis.xy) > 1:
            plots.rings(
                plane, analysis.xy[analysis.curve.predictions[k - 1] != analysis.scene.y], "x", size=9
            )
        return lambda query, selected: f"{_draw_query(plane, analysis, k, query, selected)}\n{scores}"

    return title


def _draw_query(ax: Axes, analysis: Analysis, k: int, query: Place, selected: int | None) -> str:
    if not len(analysis.xy):
        plots.query_point(ax, query)
        return "There are no points yet. Click in the square to add one."
    analysis.model.k = k
    words = f"Query at {place(query)}. {plots.vote(ax, analysis.model, query, analysis.styles).summary}"
    if selected is None:
        return words
    plots.rings(ax, analysis.xy[selected], size=18)
    return f"{words} Selected: {analysis.scene.y[selected]} at {place(analysis.xy[selected])}."


def _draw_map(ax: Axes, analysis: Analysis, k: int) -> None:
    analysis.maps.draw(ax, k)
    plots.points(ax, analysis.xy, analysis.scene.y, dict(analysis.backdrop.key))
    if analysis.scene.lettered:
        plots.point_names(ax, analysis.xy, analysis.scene.X.index, outward=True)
    if analysis.exact_edges:
        plots.voronoi_edges(ax, analysis.xy, analysis.model.scale_)


def _draw_scores(ax: Axes, analysis: Analysis, k: int) -> str:
    curve, count = analysis.curve, len(analysis.xy)
    score = curve.scores[k - 1]
    plots.line(ax, curve.ks, analysis.training, **plots.TRAINING)
    plots.line(ax, curve.ks, curve.scores, **plots.HELD_OUT)
    plots.line(ax, curve.best_k, curve.best_score, **plots.PEAK)
    plots.cursor(ax, k, score)
    words = (
        f"Leave-one-out at k = {k}: {round(score * count):,} of {count:,} right ({score:.3f}); "
        f"peak {curve.best_score:.3f} at k = {curve.best_k}. "
        f"Training accuracy: {analysis.training[k - 1]:.3f}."
    )
    if k == 2 and analysis.model.ties == "nearest":
        return f"{words} k = 2 always predicts as k = 1 does."
    if k == count - 1 > 2 and analysis.model.weights == "uniform":
        return f"{words} With all the others voting, a held-out point's own class is always one short."
    return words
