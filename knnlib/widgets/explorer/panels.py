"""The Explorer's picture: the decision map with one vote on it, beside the accuracy for each k."""

from collections import defaultdict
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from knnlib import plots
from knnlib.distances import Floats
from knnlib.plots.theme import Styles
from knnlib.widgets.explorer.analysis import Analysis, Backdrop, Scores
from knnlib.widgets.explorer.scenes import Place
from knnlib.widgets.live import Frame
from knnlib.widgets.pointer import inside

_UNNAMED_TIE = "Points tie for the last place, and the one that was placed earlier gets it."
_MOST_PILED = 400  # Among more points than this, larger markers would hide more than they show.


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
    """In layers, so that each gesture redraws no more than it must: title, curves, points, then query."""
    plane, chart = _set_up(figure, backdrop)

    def title(k: int) -> Frame:
        plane.title.set_text(f"Decision map, k = {k}" + ("" if backdrop.to_scale else " (unequal axes)"))
        return curves

    def curves(scores: Scores, k: int) -> Frame:
        if scores.held_out:
            _draw_scores(chart, scores, k)
        return points

    def points(analysis: Analysis, k: int, mistakes: bool) -> Frame:
        if len(analysis.scene.xy):
            _draw_map(plane, analysis, k)
        if mistakes and k < len(analysis.scene.xy):
            wrong = analysis.curve.predictions[k - 1] != analysis.scene.y
            plots.rings(plane, analysis.scene.xy[wrong], "x", size=9)

        def vote(query: Place, selected: int | None, trouble: str) -> str:
            return (
                f"{_draw_query(plane, analysis, k, query, selected)}\n{trouble or _about_scores(analysis, k)}"
            )

        return vote

    return title


def _draw_query(ax: Axes, analysis: Analysis, k: int, query: Place, selected: int | None) -> str:
    if not len(analysis.scene.xy):
        plots.query_point(ax, query)
        return "There are no points yet. Click in the square to add one."
    analysis.model.k = k
    vote = plots.vote(ax, analysis.model, query, analysis.styles)
    tie = vote.tie_note if analysis.scene.lettered else vote.tie_note and _UNNAMED_TIE
    words = " ".join(filter(None, [f"Query at {_place(ax, query)}.", vote.verdict, vote.weight_note, tie]))
    if selected is None:
        return words
    plots.rings(ax, analysis.scene.xy[selected], size=18)
    return f"{words} Selected: {analysis.scene.y[selected]} at {_place(ax, analysis.scene.xy[selected])}."


def _draw_map(ax: Axes, analysis: Analysis, k: int) -> None:
    analysis.maps.draw(ax, k)
    _draw_points(ax, analysis.scene.xy, analysis.scene.y, dict(analysis.backdrop.key))
    if analysis.scene.lettered:
        plots.point_names(ax, analysis.scene.xy, analysis.scene.names, outward=True)
    if analysis.exact_edges:
        plots.voronoi_edges(ax, analysis.scene.xy, analysis.model.scale_)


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


def _draw_scores(ax: Axes, scores: Scores, k: int) -> None:
    for values, look in [(scores.training, plots.TRAINING), (scores.held_out, plots.HELD_OUT)]:
        plots.line(ax, range(1, len(values) + 1), values, **look)
    plots.line(ax, scores.best_k, max(scores.held_out), **plots.PEAK)
    plots.cursor(ax, k, scores.held_out[k - 1] if k <= len(scores.held_out) else None)


def _about_scores(analysis: Analysis, k: int) -> str:
    scores, count = analysis.scores, len(analysis.scene.y)
    if count < 2:
        return "Leave-one-out needs a second point."
    training = f"Training accuracy: {scores.training[k - 1]:.3f}."
    if k == count:
        return f"Leave-one-out stops at k = {count - 1}, because it holds one point out. {training}"
    score = scores.held_out[k - 1]
    words = (
        f"Leave-one-out at k = {k}: {round(score * count):,} of {count:,} right ({score:.3f}); "
        f"peak {max(scores.held_out):.3f} at k = {scores.best_k}. {training}"
    )
    if k == 2 and analysis.model.ties == "nearest":
        return f"{words} k = 2 always predicts as k = 1 does."
    if k == count - 1 > 2 and analysis.model.weights == "uniform":
        return f"{words} With all the others voting, a held-out point's own class is always one short."
    return words
