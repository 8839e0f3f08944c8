"""Drawing. Each function draws on an Axes that the caller passes; `picture` supplies some and shows them."""

from knnlib.plots.curves import (
    DOTS,
    FIT,
    HELD_OUT,
    PEAK,
    TRAINING,
    TRUTH,
    cursor,
    error_band,
    k_axis,
    line,
    line_key,
    log_scale,
    show_curve,
)
from knnlib.plots.figures import picture
from knnlib.plots.geometry import (
    ball,
    legend,
    plane,
    point_names,
    points,
    query_point,
    rings,
    scatter,
    spokes,
    voronoi_edges,
    window,
)
from knnlib.plots.images import gallery
from knnlib.plots.maps import DecisionMaps, decision_map, tinted
from knnlib.plots.network import traffic
from knnlib.plots.results import confusion, residuals
from knnlib.plots.theme import BLUE, GOLD, GREEN, GREY, INK, PURPLE, RED, class_styles
from knnlib.plots.votes import vote

__all__ = [
    "BLUE", "DOTS", "FIT", "GOLD", "GREEN", "GREY", "HELD_OUT", "INK", "PEAK", "PURPLE", "RED", "TRAINING",
    "TRUTH", "DecisionMaps", "ball", "class_styles", "confusion", "cursor", "decision_map", "error_band",
    "gallery", "k_axis", "legend", "line", "line_key", "log_scale", "picture", "plane", "point_names",
    "points", "query_point", "residuals", "rings", "scatter", "show_curve", "spokes", "tinted", "traffic",
    "voronoi_edges", "vote", "window",
]  # fmt: skip
