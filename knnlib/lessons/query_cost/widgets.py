"""A k-d tree, and the part of it that one query has to open."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from knnlib import plots
from knnlib.distances import Floats, distance
from knnlib.widgets.controls import buttons, slider
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

_FIELD = np.array([[0.0, 0.0], [20, 8]])  # a box is its lowest corner and its highest
_PER_BOX = 8


def _leaves(points: Floats, box: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Halve the points along their widest feature until few are left; give each group and its box."""
    if len(points) <= _PER_BOX:
        yield points, box
        return
    feature, half = np.ptp(points, axis=0).argmax(), len(points) // 2
    ordered, below, above = points[points[:, feature].argsort()], box.copy(), box.copy()
    below[1, feature] = above[0, feature] = ordered[half - 1 : half + 1, feature].mean()
    yield from _leaves(ordered[:half], below)
    yield from _leaves(ordered[half:], above)


def tree(n: int) -> tuple[Floats, Floats]:
    """n simulated points in groups of eight, and the groups' boxes."""
    points = np.random.default_rng(0).uniform(_FIELD[0], _FIELD[1], size=(n, 2))
    groups, boxes = zip(*_leaves(points, _FIELD), strict=True)
    return np.array(groups), np.array(boxes)


def search(groups: Floats, boxes: Floats, query: Floats, k: int) -> tuple[list[int], Floats]:
    """The boxes that must be opened, nearest first, and the k nearest points in them."""
    gaps = distance(np.clip(query, boxes[:, 0], boxes[:, 1]), query)
    opened, best = [], np.empty((0, 2))
    for box in gaps.argsort(kind="stable").tolist():
        if len(best) == k and gaps[box] > distance(best[-1:], query)[0]:
            break
        opened.append(box)
        candidates = np.vstack([best, groups[box]])
        best = candidates[distance(candidates, query).argsort(kind="stable")[:k]]
    return opened, best


def tree_search(k: int = 1, n: int = 128, query: tuple[float, float] = (8, 4)) -> Live:
    """Drag a query over a k-d tree's boxes, and see which are opened and which are skipped."""

    def stage(figure: Figure, n: int) -> Frame:
        groups, boxes = tree(n)
        outlines: Any = boxes[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]
        dots = {"ls": "", "marker": "o", "mew": 0, "ms": 18 / n**0.22}
        ax = figure.subplots()
        plots.plane(ax, groups[0], (0, 20, 0, 8))
        ax.add_collection(PolyCollection(outlines, fc="none", ec=plots.GREY, lw=0.7))
        plots.line(ax, *groups.reshape(-1, 2).T, color="#aaaaaa", **dots)
        ax.set_title("Shaded boxes are opened; the grey points are never measured")

        def frame(k: int, query: tuple[float, float]) -> str:
            opened, best = search(groups, boxes, np.array(query), k)
            ax.add_collection(PolyCollection(outlines[opened], fc=(plots.GOLD, 0.35), ec=plots.INK, lw=1))
            plots.line(ax, *groups[opened].reshape(-1, 2).T, color=plots.INK, zorder=3, **dots)
            plots.ball(ax, query, distance(best, np.array(query))[-1])
            plots.query_point(ax, query)
            measured = _PER_BOX * len(opened)
            return (
                f"Query at ({query[0]:g}, {query[1]:g}), k = {k}. "
                f"Boxes opened: {len(opened)} of {len(boxes)}. "
                f"Points measured: {measured} of {n:,} ({measured / n:.1%})."
            )

        return frame

    sizes = buttons("points", n, {f"{size:,}": size for size in (128, 512, 2048)})
    return Live(stage, {"k": slider("k", k, 1, 25), "n": sizes, "query": Handle(query)}, (860, 400))
