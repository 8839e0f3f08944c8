"""Leave-one-out: predict each training point from all the others, for many k at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib.distances import TIE, Floats, Ints, length
from knnlib.models import KNNClassifier, KNNRegressor
from knnlib.validation import check_choice, check_k
from knnlib.voting import renumbered, running_means, running_votes


@dataclass(frozen=True, repr=False, eq=False)
class Curve:
    """The leave-one-out score at each k. `predictions[i]` holds every row's prediction at `ks[i]`.

    `standard_errors` says roughly how far each score would move on another sample of the same size.
    """

    ks: Ints
    scores: Floats
    predictions: NDArray
    measure: str
    standard_errors: Floats

    @property
    def higher_is_better(self) -> bool:
        """True for the two accuracies, and False for RMSE."""
        return self.measure != "RMSE"

    @property
    def best_k(self) -> int:
        """The smallest k that reaches the best score."""
        return int(self._ks_within(0).min())

    @property
    def best_score(self) -> float:
        """The score at `best_k`."""
        return float(self.scores[self.ks == self.best_k][0])

    @property
    def good_ks(self) -> Ints:
        """The ks that score within one standard error of the best, in rising order."""
        return self._ks_within(self.standard_errors[self.ks == self.best_k][0])

    def _ks_within(self, margin: float) -> Ints:
        best = self.scores.max() if self.higher_is_better else self.scores.min()
        return np.unique(self.ks[np.abs(self.scores - best) <= margin + best * TIE])

    def plot(self, ax: Any = None) -> None:
        """Draw the score against k."""
        from knnlib.plots import show_curve

        show_curve(self, ax)

    def __repr__(self) -> str:
        score = f"{self.best_score:.3f}" if self.higher_is_better else f"{self.best_score:.4g}"
        tried = f"k from {self.ks.min()} to {self.ks.max()}"
        return f"Leave-one-out curve for {tried}: best {self.measure} {score} at k={self.best_k}"


def loo_curve(
    model: KNNClassifier | KNNRegressor,
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int] | None = None,
    measure: str | None = None,
) -> Curve:
    """Score the model's settings at each of `ks` (1 to 25 unless given), from a single search.

    measure: "accuracy" (a classifier's default), "balanced accuracy" (the mean of each class's own
    accuracy), or "RMSE" for a regressor.
    """
    if not isinstance(model, KNNClassifier | KNNRegressor):
        raise TypeError(f"loo_curve needs a KNNClassifier() or a KNNRegressor(), but got {model!r}.")
    measures = ("accuracy", "balanced accuracy") if isinstance(model, KNNClassifier) else ("RMSE",)
    measure = measures[0] if measure is None else measure
    check_choice("measure", measure, measures)
    model = type(model)(**model.get_params()).fit(X, y)
    n = len(model.X_)
    wanted = _checked_ks(range(1, max(2, min(26, n))) if ks is None else ks, n)
    if isinstance(model, KNNRegressor):
        predictions = _held_out_means(model, wanted)
        results = [_rmse(means - model.y_) for means in predictions]
    else:
        codes = _held_out_codes(model, wanted)
        groups = model.codes_ if measure == "balanced accuracy" else np.zeros(n, dtype=np.intp)
        results = _accuracies(codes == model.codes_, groups)
        # As objects, the predictions all point to one copy of each text label.
        labels = model.classes_.astype(object) if model.classes_.dtype.kind == "U" else model.classes_
        predictions = labels[codes]
    scores, standard_errors = np.transpose(results)
    return Curve(wanted, scores, predictions, measure, standard_errors)


def _checked_ks(ks: Iterable[int], n: int) -> Ints:
    wanted = []
    for k in ks if isinstance(ks, Iterable) else ():
        check_k(k, n, leave_one_out=True)
        wanted.append(k)
    if not wanted:
        raise ValueError(f"ks={ks!r} lists no k to try; pass something like ks=range(1, 26) or ks=[5].")
    return np.array(wanted, dtype=np.intp)


def _held_out_codes(model: KNNClassifier, ks: Ints) -> Ints:
    """The class that the other rows give each row, at each k."""
    predicted = np.empty((len(ks), len(model.X_)), dtype=np.intp)
    for batch, (distances, rows) in model.search_.batches(None, ks.max()):
        worth = model.vote_weights(distances, rows, held_out=batch)
        codes, classes = renumbered(model.codes_[rows], len(model.classes_))
        winners = np.array([won for won, _ in running_votes(codes, worth, classes.shape[1], model.ties)])
        predicted[:, batch] = classes[np.arange(len(rows)), winners[ks - 1]]
    return predicted


def _held_out_means(model: KNNRegressor, ks: Ints) -> Floats:
    """The number that the other rows give each row, at each k."""
    means = np.empty((len(ks), len(model.X_)))
    for batch, (distances, rows) in model.search_.batches(None, ks.max()):
        means[:, batch] = running_means(model.y_[rows], distances, model.weights).T[ks - 1]
    return means


def _accuracies(correct: NDArray, groups: Ints) -> list[tuple[float, float]]:
    """For each k: the mean of the groups' shares of correct rows, and its standard error."""
    sizes = np.bincount(groups)
    shares = np.array([np.bincount(groups, at_k) for at_k in correct]) / sizes
    variances = (shares * (1 - shares) / sizes).sum(axis=1)
    return list(zip(shares.mean(axis=1), np.sqrt(variances) / len(sizes), strict=True))


def _rmse(errors: Floats) -> tuple[float, float]:
    """The root mean squared error, and its standard error: in proportion, half that of the mean square."""
    root_n = np.sqrt(len(errors))
    rmse = float(length(errors)) / root_n
    return rmse, rmse * np.std((errors / (rmse or 1)) ** 2) / root_n / 2
