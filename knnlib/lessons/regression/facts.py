"""Regression's numbers: the predictions and the held-out error at every k."""

from numpy.typing import ArrayLike

from knnlib.distances import Floats
from knnlib.evaluation import loo_curve
from knnlib.models import KNNRegressor
from knnlib.voting import running_means

LARGEST_K = 40


def rmse_by_k(X: ArrayLike, y: Floats, weights: str = "uniform") -> Floats:
    """The leave-one-out RMSE from k = 1 to LARGEST_K, or as far as the other rows reach."""
    return loo_curve(KNNRegressor(weights=weights), X, y, range(1, min(LARGEST_K + 1, len(y)))).scores


def predictions_by_k(model: KNNRegressor, xs: Floats) -> Floats:
    """What a model with one feature predicts at each of xs: one row for each k from 1."""
    distances, rows = model.kneighbors(xs[:, None], min(LARGEST_K, len(model.y_)))
    return running_means(model.y_[rows], distances, model.weights).T
