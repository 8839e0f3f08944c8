"""Leave-one-out from one search equals deleting each row and fitting again."""

import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knnlib import KNNClassifier, KNNRegressor, datasets, loo_curve
from knnlib.distances import METRICS
from knnlib.evaluation import Curve
from knnlib.search import shortlists
from knnlib.voting import TIES, WEIGHTS
from tests import literal


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", METRICS)
def test_curve_matches_delete_and_refit(metric, weights, standardize, monkeypatch):
    monkeypatch.setattr(shortlists, "BATCH", 256)
    p = 3 if metric == "minkowski" else 2
    rng = np.random.default_rng(0)
    X, y, ks = rng.integers(0, 3, (30, 4)) * [1, 100, 0.1, 0], rng.integers(0, 3, 30), [7, 1, 2, 4, 29]
    folds = list(zip(*literal.nearest(X, None, 29, metric, p, standardize), strict=True))
    for ties in TIES:
        curve = loo_curve(KNNClassifier(5, metric, p, weights, standardize, ties), X, y, ks)
        votes = [[literal.vote(y[rows[:k]], near[:k], weights, ties) for near, rows in folds] for k in ks]
        assert curve.predictions.tolist() == votes
        assert curve.scores.tolist() == (votes == y).mean(axis=1).tolist()
    curve = loo_curve(KNNRegressor(5, metric, p, weights, standardize), X, y, ks)
    means = [[literal.mean(y[rows[:k]], near[:k], weights) for near, rows in folds] for k in ks]
    np.testing.assert_allclose(curve.predictions, means)
    np.testing.assert_allclose(curve.scores, np.sqrt(((means - y) ** 2).mean(axis=1)))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("sizes", [(20, 6, 3, 1), (10, 10), (3, 2, 1) * 6])
def test_a_held_out_row_has_no_part_in_the_class_weights(sizes, weights, ties):
    rng = np.random.default_rng(1)
    y = rng.permutation(np.repeat(range(len(sizes)), sizes))
    X, ks = rng.integers(0, 5, (len(y), 2)), range(1, 9)
    model = KNNClassifier(weights=weights, ties=ties, class_weight="balanced")
    curve = loo_curve(model, X, y, ks, measure="balanced accuracy")
    for row, (near, rows) in enumerate(zip(*literal.nearest(X, None, 8), strict=True)):
        factors = literal.balanced(np.delete(y, row))
        votes = [literal.vote(y[rows[:k]], near[:k], weights, ties, factors) for k in ks]
        assert curve.predictions[:, row].tolist() == votes
    assert curve.scores == pytest.approx([balanced_accuracy_score(y, at_k) for at_k in curve.predictions])
    assert curve.best_score == pytest.approx(curve.scores.max())


@pytest.mark.parametrize("measure", ["accuracy", "balanced accuracy", "RMSE"])
def test_standard_errors_match_resampling_the_rows(measure):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(600, 2))
    y = X[:, 0] + rng.normal(size=600)
    model, y = (KNNRegressor(), y) if measure == "RMSE" else (KNNClassifier(), y > 1)
    curve = loo_curve(model, X, y, [1, 9], measure)
    samples = rng.integers(0, 600, (2000, 600))
    for predicted, error in zip(curve.predictions, curve.standard_errors, strict=True):
        truth, said = y[samples], predicted[samples]
        if measure == "RMSE":
            scores = np.sqrt(((truth - said) ** 2).mean(axis=1))
        elif measure == "accuracy":
            scores = (truth == said).mean(axis=1)
        else:
            scores = (said.mean(axis=1, where=truth) + (~said).mean(axis=1, where=~truth)) / 2
        assert error == pytest.approx(scores.std(), rel=0.06)


def test_good_ks_are_within_one_standard_error_of_the_best():
    ks, errors = np.array([9, 1, 3, 5]), np.array([0.5, 0.5, 0.02, 0.01])
    scores = np.array([0.885, 0.7, 0.9, 0.87])
    assert Curve(ks, scores, None, "accuracy", errors).good_ks.tolist() == [3, 9]
    assert Curve(ks, 1 - scores, None, "RMSE", errors).good_ks.tolist() == [3, 9]


@pytest.mark.parametrize(("model", "measure"), [(KNNClassifier(), "RMSE"), (KNNRegressor(), "accuracy")])
def test_a_measure_must_suit_the_model(model, measure):
    with pytest.raises(ValueError, match=f"measure='{measure}'; choose"):
        loo_curve(model, [[0], [1]], [0, 1], measure=measure)


def test_one_long_label_takes_no_room_in_the_other_rows():
    X, peaks = np.arange(4000.0)[:, None] ** 2, []
    for label in ("x", "x" * 2000):
        y = [label] * 2 + ["a"] * 3998
        tracemalloc.start()
        curve = loo_curve(KNNClassifier(), X, y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert curve.predictions[0].tolist() == [*y[:2], label, *y[3:]]
    assert peaks[1] < 2 * peaks[0] < 30e6


def test_standardised_curve_matches_a_scikit_learn_pipeline():
    X, y = (np.asarray(part)[::3] for part in datasets.wine())
    expected = cross_val_predict(
        make_pipeline(StandardScaler(), KNeighborsClassifier(2)), X, y, cv=LeaveOneOut()
    )
    curve = loo_curve(KNNClassifier(standardize=True, ties="lowest"), X, y, [2])
    np.testing.assert_array_equal(curve.predictions[0], expected)


def test_default_range_stops_at_25_or_one_short_of_n():
    assert loo_curve(KNNClassifier(), *datasets.blobs()).ks.tolist() == list(range(1, 26))
    assert loo_curve(KNNClassifier(), *datasets.six_points()).ks.tolist() == [1, 2, 3, 4, 5]
    assert loo_curve(KNNClassifier(standardize=True), [[0], [1]], ["a", "b"]).scores.tolist() == [0]


def test_best_k_is_the_smallest_with_the_top_score():
    X = [[0], [1], [2], [3], [50], [51], [52], [53]]
    curve = loo_curve(KNNClassifier(), X, list("aaaabbbb"), ks=[7, 3, 2])
    assert (curve.best_k, curve.best_score, curve.scores.tolist()) == (2, 1, [0, 1, 1])
    assert repr(curve) == "Leave-one-out curve for k from 2 to 7: best accuracy 1.000 at k=2"


def test_a_regressor_wants_the_lowest_error():
    curve = loo_curve(KNNRegressor(), [[0], [1], [2], [3]], [0, 1, 2, 3])
    assert (curve.measure, curve.best_k, curve.best_score) == ("RMSE", 1, 1)


def test_rounding_does_not_choose_a_regressors_k():
    curve = loo_curve(KNNRegressor(weights="distance"), datasets.blobs()[0], np.full(150, 0.1))
    assert (curve.best_k, curve.scores.max()) == (1, 0)


def test_the_model_passed_in_is_untouched():
    model = KNNClassifier(3).fit(*datasets.six_points())
    loo_curve(model, *datasets.iris())
    assert (model.k, len(model.X_)) == (3, 6)


@pytest.mark.parametrize(
    ("ks", "message"),
    [
        ([], "lists no k"),
        (3, "lists no k"),
        ([0], "k=0"),
        ([1.5], "k=1.5"),
        (range(1, 10**12), "from 1 to 5"),
    ],
)
def test_impossible_ks_are_refused(ks, message):
    with pytest.raises(ValueError, match=message):
        loo_curve(KNNClassifier(), *datasets.six_points(), ks=ks)


def test_other_models_are_refused():
    with pytest.raises(TypeError, match="needs a KNNClassifier"):
        loo_curve(KNeighborsClassifier(), *datasets.six_points())
