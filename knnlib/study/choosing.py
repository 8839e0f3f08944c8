"""Choose the columns' stretch, the metric, the weights and k by leave-one-out."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from knnlib.evaluation import Curve, loo_curve
from knnlib.models import KNNClassifier, KNNRegressor
from knnlib.study.preparing import usefulness

MOST_CHOOSING_ROWS = 3_000
LARGEST_K = 50
POWERS = (0, 0.5, 1)  # of a column's usefulness, which give its stretch: all alike, mildly apart, far apart
SETTINGS = list(product(["euclidean", "manhattan"], ["uniform", "distance"]))


@dataclass
class Choice:
    """What each column is multiplied by, the best model (not yet fitted), and the curves at that stretch."""

    stretch: NDArray
    knn: KNNClassifier | KNNRegressor
    curves: dict[tuple[str, str], Curve]


def choose(columns: NDArray, y: NDArray, measure: str, done: Callable[[float], object]) -> Choice:
    """First the stretch, with one metric and weighting; then the rest. `done` is told the share done."""
    ks = range(1, min(LARGEST_K, len(y) // 2) + 1)
    shares = iter(np.linspace(0.2, 1, len(POWERS) + len(SETTINGS)))

    def curve(stretch: NDArray, metric: str, weights: str) -> Curve:
        done(next(shares))
        return loo_curve(_model(measure, 1, metric, weights), columns * stretch, y, ks, measure)

    useful = usefulness(columns, y, measure)
    stretches = [np.round(useful**power, 3) for power in POWERS]
    stretch = min(stretches, key=lambda each: _loss(curve(each, "euclidean", "distance")))
    curves = {settings: curve(stretch, *settings) for settings in SETTINGS}
    best = min(curves, key=lambda settings: (_loss(curves[settings]), curves[settings].best_k))
    return Choice(stretch, _model(measure, curves[best].best_k, *best), curves)


def _model(measure: str, k: int, metric: str, weights: str) -> KNNClassifier | KNNRegressor:
    if measure == "RMSE":
        return KNNRegressor(k, metric, weights=weights)
    return KNNClassifier(
        k, metric, weights=weights, class_weight=None if measure == "accuracy" else "balanced"
    )


def _loss(curve: Curve) -> float:
    """Lower is better. Scores that differ only by rounding are equal."""
    score = float(f"{curve.best_score:.9g}")
    return -score if curve.higher_is_better else score
