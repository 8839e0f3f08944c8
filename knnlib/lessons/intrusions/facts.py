"""The alarm's scores for the simulated network traffic."""

from functools import cache

from knnlib.datasets import connections
from knnlib.distances import Floats
from knnlib.neighbors import nearest

LARGEST_K = 40


def stored(keep_attacks: bool = False) -> Floats:
    """Monday's normal connections, or all of them."""
    monday, kinds = connections("Monday")
    return (monday if keep_attacks else monday[kinds == "normal"]).to_numpy()


@cache
def scores_by_k(day: str, keep_attacks: bool = False) -> Floats:
    """The distance from each of the day's connections to its k-th stored neighbour: a row for each k."""
    return nearest(stored(keep_attacks), connections(day)[0].to_numpy(), k=LARGEST_K)[0].T
