"""Small k and large k: points with one wrong label, and a truth with a thin region and a small one."""

import numpy as np
from numpy.typing import NDArray

from knnlib.distances import Floats
from knnlib.models import KNNClassifier

PATCH_CENTRE, PATCH_RADIUS = (7.5, 2.5), 1.0
STRIPE = (1.1, 2.9)  # the least and the greatest y - x within it
GRID = 80  # places along each side of the square, at which a map is compared with the truth


def one_wrong_label() -> tuple[Floats, NDArray, int]:
    """80 simulated points, Red on the left and Blue on the right, and the row wrongly labelled Blue."""
    points = np.random.default_rng(4).uniform(0.2, 9.8, (80, 2))
    labels = np.where(points[:, 0] < 5, "Red", "Blue")
    stray = int(np.linalg.norm(points - [2, 5], axis=1).argmin())
    labels[stray] = "Blue"
    return points, labels, stray


def true_class(points: Floats) -> NDArray:
    """A Blue stripe and a Gold patch on a Red ground."""
    height = points[:, 1] - points[:, 0]
    in_stripe = (STRIPE[0] < height) & (height < STRIPE[1])
    in_patch = np.linalg.norm(points - PATCH_CENTRE, axis=1) < PATCH_RADIUS
    return np.select([in_stripe, in_patch], ["Blue", "Gold"], "Red")


def stripe_and_patch() -> tuple[Floats, NDArray]:
    """200 simulated points, each labelled with its true class."""
    points = np.random.default_rng(1).uniform(0, 10, (200, 2))
    return points, true_class(points)


def shares_found(label: str, largest_k: int) -> list[float]:
    """How much of a class's true region the map of `stripe_and_patch` finds, at each k from 1 up."""
    centres = (np.arange(GRID) + 0.5) * 10 / GRID
    places = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
    model = KNNClassifier(largest_k).fit(*stripe_and_patch())
    votes = model.votes_by_k(*model.kneighbors(places[true_class(places) == label]))
    return [float(np.mean(model.classes_[winners] == label)) for winners, _ in votes]
