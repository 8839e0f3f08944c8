"""Drawing. Each function draws on an Axes that the caller passes; `picture` supplies some and shows them."""

from knnlib.plots.curves import HELD_OUT, PEAK, TRAINING, cursor, k_axis, line, log_scale, show_curve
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
from knnlib.plots.maps import DecisionMaps, decision_map
from knnlib.plots.theme import BLUE, GOLD, GREEN, GREY, INK, PURPLE, RED, class_styles
from knnlib.plots.votes import vote

__all__ = [
    "BLUE", "GOLD", "GREEN", "GREY", "HELD_OUT", "INK", "PEAK", "PURPLE", "RED", "TRAINING", "DecisionMaps",
    "ball", "class_styles", "cursor", "decision_map", "k_axis", "legend", "line", "log_scale", "picture",
    "plane", "point_names", "points", "query_point", "rings", "scatter", "show_curve", "spokes",
    "voronoi_edges", "vote", "window",
]  # fmt: skip
