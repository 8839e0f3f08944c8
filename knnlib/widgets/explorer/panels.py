"""The Explorer's picture: the decision map with one vote on it, beside the accuracy for each k."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from knnlib import plots
from knnlib.distances import Floats
from knnlib.evaluation import loo_curve
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits
from knnlib.plots.theme import Styles
from knnlib.widgets.explorer.scenes import Place, Scene
from knnlib.widgets.live import Frame
from knnlib.widgets.pointer import inside

_UNNAMED_TIE = "Points tie for the last place, and the one that was placed earlier gets it."
_MOST_PILED = 400  # Among more points than this, larger markers would hide more than they show.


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
        self.scene, self.xy, count = scene, scene.xy, len(scene.y)
        self.styles = plots.class_styles(scene.classes)
        self.ks = range(1, max(min(top_k, count), 1) + 1)
        self.exact_edges = edges and settings["metric"] == "euclidean"
        present, lowest = [], 0.0
        if count:
            table = scene.X if scene.lettered else scene.xy
            self.model = model = KNNClassifier(k=1, **settings).fit(table, scene.y)
            cells = edges and not self.exact_edges
            self.maps = plots.DecisionMaps(
                model, scene.limits, self.ks, self.styles, shade=shade, cells=cells
            )
            present = model.classes_.tolist()
        if count > 1:
            self.curve = loo_curve(model, self.xy, scene.y, self.ks[: count - 1])
            distances, rows = model.kneighbors(self.xy, self.ks[-1])
            votes = model.votes_by_k(distances, rows)
            self.training = [np.mean(winners == model.codes_) for winners, _ in votes]
            worst = min(*self.curve.scores, *self.training)
            lowest = next(low for low in (0.8, 0.6, 0) if worst >= low)  # few steps, so the axis seldom moves
        key = tuple(item for item in self.styles.items() if item[0] in present)
        self.backdrop = Backdrop(scene.columns, scene.limits, key, lowest, top_k)


def _place(ax: Axes, xy: Any) -> str:
    """A place in words, with no more digits than the picture can show."""
    across, up = inside(ax, xy)
    return f"({across:.14g}, {up:.14g})"


def _set_up(figure: Figure, backdrop: Backdrop) -> tuple[Axes, Axes]:
    """Draw the still parts, and return the axes of the map and of the curves."""
    plane, chart = figure.subplots(1, 2, width_ratios=[1.12, 1])
    plots.plane(plane, pd.DataFrame(columns=backdrop.columns), backdrop.limits, equal=backdrop.to_scale)
    many = len(backdrop.key) > 12
    plots.legend(plane, dict(backdrop.key), query=True, fontsize=8 if many else 11, labelspacing=0.3)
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


def stage(figure: Figure, backdrop: Backdrop) -> Frame:
    """Three layers, so that each gesture redraws no more than it must: title, then points, then query."""
    plane, chart = _set_up(figure, backdrop)

    def title(k: int) -> Frame:
        plane.title.set_text(f"Decision map, k = {k}" + ("" if backdrop.to_scale else " (unequal axes)"))
        return points

    def points(analysis: Analysis, k: int, mistakes: bool) -> Frame:
        if len(analysis.xy):
            _draw_map(plane, analysis, k)
        if mistakes and k < len(analysis.xy):
            wrong = analysis.curve.predictions[k - 1] != analysis.scene.y
            plots.rings(plane, analysis.xy[wrong], "x", size=9)
        scores = _draw_scores(chart, analysis, k)

        def vote(query: Place, selected: int | None, trouble: str) -> str:
            return f"{_draw_query(plane, analysis, k, query, selected)}\n{trouble or scores}"

        return vote

    return title


def _draw_query(ax: Axes, analysis: Analysis, k: int, query: Place, selected: int | None) -> str:
    if not len(analysis.xy):
        plots.query_point(ax, query)
        return "There are no points yet. Click in the square to add one."
    analysis.model.k = k
    vote = plots.vote(ax, analysis.model, query, analysis.styles)
    tie = vote.tie_note if analysis.scene.lettered else vote.tie_note and _UNNAMED_TIE
    words = " ".join(filter(None, [f"Query at {_place(ax, query)}.", vote.verdict, vote.weight_note, tie]))
    if selected is None:
        return words
    plots.rings(ax, analysis.xy[selected], size=18)
    return f"{words} Selected: {analysis.scene.y[selected]} at {_place(ax, analysis.xy[selected])}."


def _draw_map(ax: Axes, analysis: Analysis, k: int) -> None:
    analysis.maps.draw(ax, k)
    _draw_points(ax, analysis.xy, analysis.scene.y, dict(analysis.backdrop.key))
    if analysis.scene.lettered:
        plots.point_names(ax, analysis.xy, analysis.scene.names, outward=True)
    if analysis.exact_edges:
        plots.voronoi_edges(ax, analysis.xy, analysis.model.scale_)


def _draw_points(ax: Axes, xy: Floats, y: NDArray, styles: Styles) -> None:
    """Where points of different classes share a place, each is drawn larger than the one on top of it."""
    plots.points(ax, xy, y, styles)
    if len(xy) > _MOST_PILED:
        return
    piles: dict[tuple, list] = defaultdict(list)
    for across, up, label in dict.fromkeys(zip(*xy.T.tolist(), y.tolist(), strict=True)):
        piles[across, up].append(label)
    for place, labels in piles.items():
        if len(labels) > 1:
            for depth, label in reversed(list(enumerate(labels))):
                plots.points(ax, [place], [label], {label: styles[label]}, size=9 + 9 * depth)


def _draw_scores(ax: Axes, analysis: Analysis, k: int) -> str:
    if len(analysis.xy) < 2:
        return "Leave-one-out needs a second point."
    curve, count = analysis.curve, len(analysis.xy)
    plots.line(ax, analysis.ks, analysis.training, **plots.TRAINING)
    plots.line(ax, curve.ks, curve.scores, **plots.HELD_OUT)
    plots.line(ax, curve.best_k, curve.best_score, **plots.PEAK)
    training = f"Training accuracy: {analysis.training[k - 1]:.3f}."
    if k == count:
        plots.cursor(ax, k)
        return f"Leave-one-out stops at k = {count - 1}, because it holds one point out. {training}"
    score = curve.scores[k - 1]
    plots.cursor(ax, k, score)
    words = (
        f"Leave-one-out at k = {k}: {round(score * count):,} of {count:,} right ({score:.3f}); "
        f"peak {curve.best_score:.3f} at k = {curve.best_k}. {training}"
    )
    if k == 2 and analysis.model.ties == "nearest":
        return f"{words} k = 2 always predicts as k = 1 does."
    if k == count - 1 > 2 and analysis.model.weights == "uniform":
        return f"{words} With all the others voting, a held-out point's own class is always one short."
    return words
