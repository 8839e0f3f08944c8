"""Leave-one-out: predict each training point from all the others, for many k at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib.distances import TIE, Floats, Ints, length
from knnlib.models import KNNClassifier, KNNRegressor
from knnlib.validation import check_k
from knnlib.voting import running_means, running_votes


@dataclass(frozen=True, repr=False, eq=False)
class Curve:
    """The leave-one-out score at each k. `predictions[i]` holds every row's prediction at `ks[i]`."""

    ks: Ints
    scores: Floats
    predictions: NDArray
    measure: str

    @property
    def best_k(self) -> int:
        """The smallest k that reaches the best score: the highest accuracy, or the lowest RMSE."""
        if self.measure == "accuracy":
            return int(self.ks[self.scores == self.scores.max()].min())
        return int(self.ks[self.scores <= self.scores.min() * (1 + TIE)].min())

    @property
    def best_score(self) -> float:
        """The score at `best_k`."""
        return float(self.scores[self.ks == self.best_k][0])

    def plot(self, ax: Any = None) -> None:
        """Draw the score against k."""
        from knnlib.plots import show_curve

        show_curve(self, ax)

    def __repr__(self) -> str:
        score = f"{self.best_score:.3f}" if self.measure == "accuracy" else f"{self.best_score:.4g}"
        tried = f"k from {self.ks.min()} to {self.ks.max()}"
        return f"Leave-one-out curve for {tried}: best {self.measure} {score} at k={self.best_k}"


def loo_curve(
    model: KNNClassifier | KNNRegressor, X: ArrayLike, y: ArrayLike, ks: Iterable[int] | None = None
) -> Curve:
    """Score the model's settings at each of `ks` (1 to 25 unless given), from a single search."""
    if not isinstance(model, KNNClassifier | KNNRegressor):
        raise TypeError(f"loo_curve needs a KNNClassifier() or a KNNRegressor(), but got {model!r}.")
    model = type(model)(**model.get_params()).fit(X, y)
    n = len(model.X_)
    wanted = _checked_ks(range(1, max(2, min(26, n))) if ks is None else ks, n)
    if isinstance(model, KNNClassifier):
        predictions = _held_out_labels(model, wanted)
        return Curve(
            wanted,
            np.array([np.count_nonzero(row == model.y_) for row in predictions]) / n,
            predictions,
            "accuracy",
        )
    means = np.empty((len(wanted), n))
    for batch, (distances, rows) in model.search_.batches(None, wanted.max()):
        means[:, batch] = running_means(model.y_[rows], distances, model.weights).T[wanted - 1]
    return Curve(wanted, np.array([length(row - model.y_) for row in means]) / np.sqrt(n), means, "RMSE")


def _checked_ks(ks: Iterable[int], n: int) -> Ints:
    wanted = []
    for k in ks if isinstance(ks, Iterable) else ():
        check_k(k, n, leave_one_out=True)
        wanted.append(k)
    if not wanted:
        raise ValueError(f"ks={ks!r} lists no k to try; pass something like ks=range(1, 26) or ks=[5].")
    return np.array(wanted, dtype=np.intp)


def _held_out_labels(model: KNNClassifier, ks: Ints) -> NDArray:
    labels = np.empty((len(ks), len(model.X_)), dtype=model.classes_.dtype)
    n_classes = len(model.classes_)
    for batch, (distances, rows) in model.search_.batches(None, ks.max(), n_classes):
        votes = running_votes(model.codes_[rows], distances, n_classes, model.weights, model.ties)
        labels[:, batch] = model.classes_[np.array([winners for winners, _ in votes])[ks - 1]]
    return labels
