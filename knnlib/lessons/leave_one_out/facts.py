"""Leave-one-out: the lesson's simulated data, and the training accuracy that it is compared with."""

import numpy as np

from knnlib import datasets
from knnlib.datasets import Data
from knnlib.distances import Floats
from knnlib.evaluation import Curve, loo_curve
from knnlib.models import KNNClassifier

SAMPLES = 30


def twenty_points() -> Data:
    """Few enough simulated points to hold out one at a time."""
    return datasets.moons(20, noise=0.9, seed=5)


def peaked_sample() -> Data:
    """Simulated data whose curve has a real peak."""
    return datasets.spirals(seed=1)


def blob_curves() -> list[Curve]:
    """The curves of many samples of the three blobs, whose peaks are luck."""
    return [loo_curve(KNNClassifier(), *datasets.blobs(seed=seed)) for seed in range(SAMPLES)]


def training_accuracies(model: KNNClassifier) -> Floats:
    """A fitted model's accuracy on its own rows, at each k from 1 to its own."""
    votes = model.votes_by_k(*model.kneighbors(model.X_))
    return np.array([np.mean(winners == model.codes_) for winners, _ in votes])
