"""Points on a plane: the training data, a query and its neighbours, and the geometry around them."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike
from scipy.spatial import Voronoi

from knnlib.distances import Floats, distance
from knnlib.plots.theme import GOLD, GREY, INK, Styles, class_styles

Limits = tuple[float, float, float, float]  # left, right, bottom, top

_QUERY: Any = {"ls": "", "marker": "*", "ms": 17, "mfc": "white", "mec": INK, "mew": 1.5}


def _xy(points: ArrayLike) -> Floats:
    array = np.asarray(points, dtype=float)
    if array.size and array.shape[-1] != 2:
        raise ValueError(f"A picture has two axes, but the data has {array.shape[-1]} columns; pick two.")
    return array.reshape(-1, 2)


def window(X: ArrayLike, aspect: float | None = 1) -> Limits:
    """Limits around the points, `aspect` times as wide as high. With None, each axis fits its own column."""
    points = _xy(X)
    low, high = points.min(axis=0), points.max(axis=0)
    centre, half = (low + high) / 2, 0.57 * (high - low)
    half[half == 0] = np.maximum(half.max() or 1, 1e-6 * np.abs(centre))[half == 0]
    if aspect:
        half = max(half[0] / aspect, half[1]) * np.array([aspect, 1])
    (left, bottom), (right, top) = centre - half, centre + half
    return float(left), float(right), float(bottom), float(top)


def plane(ax: Axes, X: ArrayLike, limits: Limits | None = None, *, equal: bool = True) -> Limits:
    """Set up axes for the two columns of X: their names, fixed limits, and one scale for both if `equal`."""
    limits = limits or window(X, 1 if equal else None)
    across, up = getattr(X, "columns", ("x", "y"))
    ax.set_xlabel(str(across), parse_math=False)
    ax.set_ylabel(str(up), parse_math=False)
    ax.set(xlim=limits[:2], ylim=limits[2:], aspect="equal" if equal else "auto")
    ax.set_facecolor("white")  # the marks are made for white, also in a figure of a dark style
    ax.spines[:].set_visible(True)
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    return limits


def points(ax: Axes, X: ArrayLike, y: ArrayLike, styles: Styles | None = None, size: float = 0) -> None:
    """Draw each row with its class's colour and shape. The more rows, the smaller, unless `size` is given."""
    xy, labels = _xy(X), np.asarray(y)
    size = size or float(np.clip(24 / max(len(xy), 1) ** 0.25, 2, 12))
    for label, (colour, marker) in (styles or class_styles(labels)).items():
        edge = "#6b4c00" if colour == GOLD else "white"  # gold alone is too light to show on its own tint
        look: Any = {"ls": "", "marker": marker, "ms": size, "mfc": colour, "mec": edge, "mew": size / 12}
        ax.add_artist(Line2D(*xy[labels == label].T, zorder=3, **look))


def point_names(ax: Axes, X: ArrayLike, names: Iterable, *, outward: bool = False) -> None:
    """Write each point's name beside it: above right, or `outward`, clear of a query in the middle."""
    middle = np.mean([ax.get_xlim(), ax.get_ylim()], axis=1) if outward else None
    look: Any = {"textcoords": "offset points", "ha": "center", "va": "center", "weight": "bold", "c": INK}
    for xy, name in zip(_xy(X), names, strict=True):
        angle = np.pi / 4 + (0 if middle is None else np.arctan2(*(xy - middle)[::-1]))
        ax.annotate(str(name), xy, (14 * np.cos(angle), 14 * np.sin(angle)), parse_math=False, **look)


def legend(where: Axes | Figure, styles: Styles, *, query: bool = False, **options: Any) -> Legend:
    """A key to the classes: in a row under a Figure, or to the right of an Axes."""
    handles = [Line2D([], [], ls="", marker=marker, ms=8, color=colour) for colour, marker in styles.values()]
    names = [name if len(name) <= 18 else name[:17] + "…" for name in map(str, styles)]
    if query:
        handles, names = [*handles, Line2D([], [], **_QUERY | {"ms": 13})], [*names, "query"]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    if isinstance(where, Figure):
        place = {"loc": "outside lower center", "ncols": 6}
    # Named afterwards, because matplotlib reads a leading _ in a label as "leave me out".
    key = where.legend(handles, ["-"] * len(names), **{"handlelength": 1} | place | options)
    for text, name in zip(key.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)
    return key


def query_point(ax: Axes, query: ArrayLike, colour: str = "white") -> None:
    """Draw the query as a star, filled with `colour` once its class is predicted."""
    ax.add_artist(Line2D(*_xy(query).T, zorder=5, clip_on=False, **_QUERY | {"mfc": colour}))


def rings(ax: Axes, X: ArrayLike, marker: Literal["o", "x"] = "o", size: float = 13) -> None:
    """Single out some points with a ring, or a cross."""
    ax.add_artist(Line2D(*_xy(X).T, ls="", marker=marker, ms=size, mfc="none", mec=INK, mew=1.2, zorder=4))


def _segments(ax: Axes, starts: Floats, ends: Floats, **look: Any) -> None:
    # One line with gaps draws far sooner than many lines.
    path = np.stack(np.broadcast_arrays(starts, ends, np.nan), axis=1).reshape(-1, 2)
    ax.add_artist(Line2D(*path.T, **look))


def spokes(ax: Axes, query: ArrayLike, neighbours: ArrayLike) -> None:
    """Join the query to each of its neighbours."""
    _segments(ax, _xy(query), _xy(neighbours), color=INK, lw=1.2, zorder=2.5)


def ball(
    ax: Axes, centre: ArrayLike, radius: float, metric: str = "euclidean", p: float = 2, scale: ArrayLike = 1
) -> None:
    """Outline all places within `radius` of the centre, when each column is first divided by `scale`."""
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)  # with every corner of a diamond or square
    directions = np.c_[np.cos(angles), np.sin(angles)]
    outline = directions * (radius / distance(directions, np.zeros(2), metric, p))[:, None]
    corners = _xy(centre) + outline * np.asarray(scale)
    ax.add_artist(Polygon(corners, fc=(0, 0, 0, 0.06), ec=INK, ls="--", lw=1.1, zorder=2))


def voronoi_edges(ax: Axes, X: ArrayLike, scale: ArrayLike = 1) -> None:
    """Draw the borders between the points' Euclidean Voronoi cells, worked out by geometry."""
    xy, divisor = _xy(X), np.asarray(scale)
    in_view = np.vstack([xy, np.c_[ax.get_xlim(), ax.get_ylim()]])
    centre = in_view.mean(axis=0)
    unit = divisor * np.abs((in_view - centre) / divisor).max()
    # Four far corners close every cell, also for one point or points in a row, and own nothing in view.
    cells = Voronoi(np.vstack([(xy - centre) / unit, [[-9, -9], [-9, 9], [9, -9], [9, 9]]]))
    ridges = np.array(cells.ridge_vertices)[(cells.ridge_points < len(xy)).all(axis=1)]
    corners = cells.vertices * unit + centre
    _segments(ax, corners[ridges[:, 0]], corners[ridges[:, 1]], color=GREY, lw=0.8, zorder=1.5)


def scatter(
    ax: Axes,
    X: Any,
    y: ArrayLike,
    limits: Limits | None = None,
    *,
    query: ArrayLike | None = None,
    names: bool = False,
    equal: bool = True,
    key: bool = True,
) -> None:
    """Draw labelled points on a plane of their own. With `names`, X's row names stand beside them."""
    plane(ax, X, limits, equal=equal)
    points(ax, X, y)
    if names:
        point_names(ax, X, X.index, outward=True)
    if query is not None:
        query_point(ax, query)
    if key:
        legend(ax, class_styles(np.asarray(y)), query=query is not None)
