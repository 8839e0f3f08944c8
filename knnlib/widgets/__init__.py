"""The course's live pictures. Each function's arguments are the settings that its widget opens on."""

from knnlib.widgets.exploring.app import explorer
from knnlib.widgets.lesson_01 import minkowski_ball, nearest_point
from knnlib.widgets.lesson_02 import six_points
from knnlib.widgets.lesson_03 import weighted_maps, weighted_vote
from knnlib.widgets.lesson_04 import stretch
from knnlib.widgets.lesson_05 import island, lost_regions, voronoi
from knnlib.widgets.lesson_06 import choose_k, held_out, lucky_peak
from knnlib.widgets.lesson_07 import regression_curve
from knnlib.widgets.lesson_08 import bayes_limit, bias_and_variance, three_maps
from knnlib.widgets.lesson_09 import bunching, junk_columns
from knnlib.widgets.lesson_10 import tree_search
from knnlib.widgets.lesson_11 import digit_neighbours, draw_digit
from knnlib.widgets.lesson_12 import alarm, local_scale
from knnlib.widgets.lesson_13 import choice_of_k
from knnlib.widgets.lesson_14 import rivals
from knnlib.widgets.one_vote import simple_explorer
from knnlib.widgets.own_data_app import own_data

__all__ = [
    "alarm", "bayes_limit", "bias_and_variance", "bunching", "choice_of_k", "choose_k", "digit_neighbours",
    "draw_digit", "explorer", "held_out", "island", "junk_columns", "local_scale", "lost_regions",
    "lucky_peak", "minkowski_ball", "nearest_point", "own_data", "regression_curve", "rivals",
    "simple_explorer", "six_points", "stretch", "three_maps", "tree_search", "voronoi", "weighted_maps",
    "weighted_vote",
]  # fmt: skip
