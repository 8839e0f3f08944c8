"""The alarm's scores for the simulated network traffic."""

from functools import cache

from knnlib.datasets import Data, connections
from knnlib.distances import Floats
from knnlib.neighbors import nearest

LARGEST_K = 40


def normal_traffic() -> Data:
    """Monday's normal connections."""
    monday, kinds = connections("Monday")
    return monday[kinds == "normal"], kinds[kinds == "normal"]


@cache
def scores_by_k(day: str, keep_attacks: bool = False) -> Floats:
    """The distance from each of the day's connections to its k-th stored neighbour: a row for each k."""
    stored, _ = connections("Monday") if keep_attacks else normal_traffic()
    return nearest(stored, connections(day)[0], k=LARGEST_K)[0].T
