"""Simulated network traffic, and two alarms for it."""

from typing import Any

import numpy as np
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure

from knnlib import plots
from knnlib.datasets import connections
from knnlib.lessons.intrusions import facts
from knnlib.neighbors import nearest
from knnlib.plots.network import KILOBYTES, KINDS, connection_marks
from knnlib.widgets.controls import menu, slider, tick
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Frame, Live


def alarm(threshold: float = 7, k: int = 5, day: str = "Tuesday", keep_attacks: bool = False) -> Live:
    """Raise an alarm when a connection is far from its k-th neighbour in Monday's traffic."""

    def stage(figure: Figure, day: str) -> Frame:
        X, kinds = connections(day)
        points, attack = X.to_numpy(), kinds != "normal"
        plane, strips = figure.subplots(1, 2, width_ratios=[1, 1.15])
        plots.plane(plane, X, KILOBYTES)
        plane.set_title(f"{day}: alarms are ringed")
        names = [kind for kind in KINDS if kind in kinds]
        heights = np.random.default_rng(0).uniform(-0.3, 0.3, len(X)) + [names.index(kind) for kind in kinds]
        plots.log_scale(strips)
        strips.set(xlim=(0.001, 100), ylim=(len(names) - 0.5, -0.5), title="Alarms are right of the line")
        strips.set_yticks(range(len(names)), names)
        strips.set_xlabel("score: distance to the k-th neighbour (kB)")
        strips.minorticks_off()
        connection_marks(plane, points, kinds)

        def scored(k: int, keep_attacks: bool) -> Frame:
            scores = facts.scores_by_k(day, keep_attacks)[k - 1]
            connection_marks(strips, np.c_[scores, heights], kinds)

            def frame(threshold: float) -> str:
                raised = scores > threshold
                plots.rings(plane, points[raised], size=10)
                plots.cursor(strips, threshold)
                caught, false = (raised & attack).sum(), (raised & ~attack).sum()
                precision = f"{caught / raised.sum():.0%}" if raised.any() else "undefined, with no alarms"
                return (
                    f"Attacks caught: {caught} of {attack.sum()}. False alarms: {false}.\n"
                    f"Recall {caught / attack.sum():.0%}, precision {precision}."
                )

            return frame

        return scored

    controls = {
        "threshold": slider("threshold", threshold, 1, 30, width=240),
        "k": slider("k", k, 1, facts.LARGEST_K, width=200),
        "day": menu("day", day, ["Tuesday", "Wednesday"]),
        "keep_attacks": tick("keep Monday's attacks", keep_attacks),
    }
    return Live(stage, controls, (860, 370))


@data_first
def local_scale(X: Any = None, y: Any = None, k: int = 5, query: tuple[float, float] | None = None) -> Live:
    """A query's distance to its k-th neighbour, beside the same distance for each of its neighbours."""
    given = Given(X, y, facts.normal_traffic)
    most, marks = min(20, len(given.y) - 1), connection_marks if given.is_default else plots.points

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        table, kinds = given.pick(columns)
        points, (whole, close_up) = table.to_numpy(), figure.subplots(1, 2)
        radii, _ = nearest(points, k=most)
        if given.is_default:
            plots.plane(whole, table, KILOBYTES)
        else:
            plane_for(whole, table)
        marks(whole, points, kinds)
        whole.set_title("Monday's normal traffic" if given.is_default else "All the rows")
        close_up.set(xticks=[], yticks=[], aspect="equal", title="Around the query")
        close_up.set_xlabel("dashed: the query's circle\nsolid: its neighbours' circles")
        close_up.spines[:].set_visible(True)

        def frame(k: int, query: tuple[float, float]) -> str:
            [distances], [rows] = nearest(points, [query], k=k)
            own, theirs = distances[-1], radii[rows, k - 1]
            reach = 1.05 * max(own, (distances + theirs).max()) or 1
            close_up.set(xlim=(query[0] - reach, query[0] + reach), ylim=(query[1] - reach, query[1] + reach))
            marks(close_up, points, kinds)
            look = {"offset_transform": close_up.transData, "fc": "none", "ec": plots.PURPLE, "zorder": 4}
            close_up.add_collection(
                EllipseCollection(2 * theirs, 2 * theirs, 0, units="xy", offsets=points[rows], **look)
            )
            for ax in (whole, close_up):
                plots.ball(ax, query, own)
                plots.query_point(ax, query)
            ratio = f"{own / theirs.mean():.1f}" if theirs.any() else "undefined, as the neighbours coincide"
            return (
                f"Query at ({query[0]:g}, {query[1]:g}). Its radius is {own:#.3g}; "
                f"its neighbours' mean radius is {theirs.mean():#.3g}.\nRatio: {ratio}."
            )

        return frame

    start = (20, 15) if query is None and given.is_default else query
    controls = {"k": slider("k", k, 1, most), "columns": given, "query": given.query(start)}
    return Live(stage, controls, (800, 400))
