"""The two models. They are scikit-learn estimators, so they work in `Pipeline` and `GridSearchCV`."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import column_or_1d, validate_data

from knnlib.distances import Floats, Ints, exponent
from knnlib.explanation import Explanation, explain_mean, explain_vote
from knnlib.neighbors import Neighbors
from knnlib.search import Search, copied
from knnlib.validation import (
    as_column,
    as_queries,
    as_table,
    as_targets,
    check_choice,
    check_class_weight,
    check_k,
    column_names,
)
from knnlib.voting import (
    TIES,
    WEIGHTS,
    balanced_weights,
    neighbor_weights,
    renumbered,
    running_means,
    running_votes,
    vote,
)


class KNN(BaseEstimator):
    """What both models share: storing the training points, and finding a query's neighbours."""

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        standardize: bool = False,
    ) -> None:
        self.k = k
        self.metric = metric
        self.p = p
        self.weights = weights
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the training points X, one per row, and their answers y."""
        self._check_settings()
        points = as_table(X)
        answers = as_column(y, len(points))
        self._store(answers if answers.ndim == 1 else column_or_1d(answers, warn=True))
        self.X_ = copied(points)  # Later edits to X must not reach the model.
        self.names_ = X.index if isinstance(X, pd.DataFrame) else range(len(points))
        self.columns_ = column_names(X)
        # This records n_features_in_ and feature_names_in_. scikit-learn takes only distinct text names.
        named = len({name for name in self.columns_ if type(name) is str}) == points.shape[1]
        validate_data(self, X if named else points, skip_check_array=True)
        self.search_ = Search(self.X_, self.metric, self.p, self.standardize)
        self._fitted_with = self.metric, self.p, self.standardize
        self.scale_ = self.search_.scale
        return self

    def kneighbors(self, queries: ArrayLike | None = None, k: int | None = None) -> Neighbors:
        """The distances and row numbers of each query's neighbours. Without queries: leave-one-out."""
        self._check_fitted()
        points = None if queries is None else self._queries(queries)
        return self.search_.nearest(points, self.k if k is None else k)

    def _store(self, y: NDArray) -> None:
        self.y_ = y

    def _check_settings(self) -> None:
        check_k(self.k)
        exponent(self.metric, self.p)
        check_choice("weights", self.weights, WEIGHTS)
        check_choice("standardize", self.standardize, (True, False))

    def _check_fitted(self) -> None:
        if not hasattr(self, "scale_"):
            raise NotFittedError("This model has no training points yet; call fit(X, y) first.")
        self._check_settings()
        if self._fitted_with != (self.metric, self.p, self.standardize):
            raise NotFittedError(
                "The metric, p or standardize has changed since fitting; call fit(X, y) again."
            )

    def _queries(self, queries: ArrayLike) -> Floats:
        self._check_fitted()
        return as_queries(queries, self.n_features_in_, self.columns_, type(self).__name__)

    def _one_query(self, query: Any) -> Neighbors:
        """One query's neighbours, followed by the runner-up if there is one."""
        if isinstance(query, pd.Series | dict):
            query = pd.DataFrame([query])
        while np.ndim(query) < 2:  # One number is a row, and one row is a table.
            query = [query]
        points = self._queries(query)
        if len(points) != 1:
            raise ValueError(f"explain takes one query, but got {len(points)}; pass a single row.")
        check_k(self.k, len(self.X_))
        return self.search_.nearest(points, min(self.k + 1, len(self.X_)))


class KNNClassifier(ClassifierMixin, KNN):
    """Predicts the most common label among the k nearest training points.

    metric: "euclidean", "manhattan", "chebyshev", "minkowski" (with p >= 1), "cosine" or "hamming".
    p: Minkowski's power. As in scikit-learn, setting it alone is enough: p=1 gives Manhattan distance.
    weights: "uniform" gives each neighbour one vote, "distance" gives it 1/d.
    standardize: whether to measure each feature in standard deviations of the training points.
    ties: a tied vote goes to the class with the "nearest" member, or to the "lowest" label.
    class_weight: "balanced" makes a vote count for more the rarer its class is. A dict such as
        {"malignant": 5} multiplies the votes of the classes that it names.
    """

    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        standardize: bool = False,
        ties: str = "nearest",
        class_weight: str | dict | None = None,
    ) -> None:
        super().__init__(k, metric, p, weights, standardize)
        self.ties = ties
        self.class_weight = class_weight

    def predict(self, X: ArrayLike) -> NDArray:
        """The winning label for each row of X."""
        queries = self._queries(X)
        predicted = np.empty(len(queries), dtype=np.intp)
        for batch, (distances, rows) in self.search_.batches(queries, self.k):
            codes, classes = renumbered(self.codes_[rows], len(self.classes_))
            winners, _ = vote(codes, self.vote_weights(distances, rows), classes.shape[1], self.ties)
            predicted[batch] = classes[np.arange(len(rows)), winners]
        return self.classes_[predicted]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote for each row of X, in the order of `classes_`."""
        queries = self._queries(X)
        n_classes = len(self.classes_)
        result = np.empty((len(queries), n_classes))
        for batch, (distances, rows) in self.search_.batches(queries, self.k, n_classes):
            worth = self.vote_weights(distances, rows)
            winners, totals = vote(self.codes_[rows], worth, n_classes, self.ties)
            shares = totals / totals.sum(axis=1, keepdims=True)
            # A tie's winner gets the smallest possible lead, so that argmax agrees with predict.
            tied = np.flatnonzero(shares.argmax(axis=1) != winners)
            shares[tied, winners[tied]] = np.nextafter(shares[tied].max(axis=1), 1)
            result[batch] = shares
        return result

    def explain(self, query: ArrayLike) -> Explanation:
        """One prediction spelled out: the neighbours, the tally and any tie."""
        return explain_vote(self, *self._one_query(query))

    def vote_weights(self, distances: Floats, rows: Ints, held_out: slice | None = None) -> Floats:
        """What each neighbour from `kneighbors` counts for. `held_out` is the rows left out, if any."""
        worth = neighbor_weights(distances, self.weights)
        if self.class_weight == "balanced":
            own = None if held_out is None else self.codes_[held_out]
            worth *= balanced_weights(self.codes_[rows], self.counts_, own)
        elif isinstance(self.class_weight, dict):
            factors = np.array([self.class_weight.get(label, 1) for label in self.classes_], dtype=float)
            worth *= factors[self.codes_[rows]]
        return worth

    def votes_by_k(self, distances: Floats, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
        """For k = 1, 2, 3, ... of the neighbours from `kneighbors`: the winners' codes, and the totals."""
        worth = self.vote_weights(distances, rows)
        return running_votes(self.codes_[rows], worth, len(self.classes_), self.ties)

    def _store(self, y: NDArray) -> None:
        if y.dtype.kind in "fc" and (fractions := as_targets(y) % 1).any():
            raise ValueError(
                f"Unknown label type: y holds continuous values, such as {y[fractions.argmax()]}; "
                "use KNNRegressor to predict numbers, or y.astype(str) if these are classes."
            )
        classes = np.unique(y)
        check_class_weight(self.class_weight, classes)
        self.y_, self.classes_, self.codes_ = y, classes, np.searchsorted(classes, y)
        self.counts_ = np.bincount(self.codes_)

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice("ties", self.ties, TIES)

    def _check_fitted(self) -> None:
        super()._check_fitted()
        check_class_weight(self.class_weight, self.classes_)


class KNNRegressor(RegressorMixin, KNN):
    """Predicts the mean target of the k nearest training points. The settings are those of KNNClassifier."""

    def predict(self, X: ArrayLike) -> Floats:
        """The neighbours' mean target for each row of X."""
        queries = self._queries(X)
        means = np.empty(len(queries))
        for batch, (distances, rows) in self.search_.batches(queries, self.k):
            means[batch] = running_means(self.y_[rows], distances, self.weights)[:, -1]
        return means

    def explain(self, query: ArrayLike) -> Explanation:
        """One prediction spelled out: the neighbours, their mean and any tie."""
        return explain_mean(self, *self._one_query(query))

    def _store(self, y: NDArray) -> None:
        self.y_ = as_targets(y)
