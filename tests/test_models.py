"""The models: their predictions, their place among scikit-learn's tools, and their errors."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from knnlib import KNNClassifier, KNNRegressor, datasets, nearest
from knnlib.distances import METRICS
from knnlib.search import shortlists
from knnlib.voting import TIES, WEIGHTS
from tests import literal

X6, Y6 = datasets.six_points()


@parametrize_with_checks([KNNClassifier(), KNNRegressor(weights="distance", standardize=True)])
def test_scikit_learn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", [metric for metric in METRICS if metric != "hamming"])
def test_agrees_with_scikit_learn_where_no_distances_tie(metric, weights):
    rng = np.random.default_rng(0)
    X, queries, y = (
        rng.normal(size=(300, 4)) * [1, 5, 50, 1] + 9,
        rng.normal(9, 2, (80, 4)),
        rng.integers(0, 3, 300),
    )
    settings = {"metric": metric, "weights": weights, "p": 3 if metric == "minkowski" else 2}
    for standardize in (False, True):
        scaler = StandardScaler(with_mean=standardize, with_std=standardize)
        ours = KNNClassifier(6, standardize=standardize, ties="lowest", **settings).fit(X, y)
        theirs = make_pipeline(scaler, KNeighborsClassifier(6, **settings)).fit(X, y)
        np.testing.assert_array_equal(ours.predict(queries), theirs.predict(queries))
        np.testing.assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-7)
        ours = KNNRegressor(6, standardize=standardize, **settings).fit(X, y)
        theirs = make_pipeline(scaler, KNeighborsRegressor(6, **settings)).fit(X, y)
        np.testing.assert_allclose(ours.predict(queries), theirs.predict(queries), atol=1e-7)


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("metric", METRICS)
def test_follows_the_rules_where_everything_ties(metric, weights, ties, monkeypatch):
    monkeypatch.setattr(shortlists, "BATCH", 64)
    p = 3 if metric == "minkowski" else 2
    rng = np.random.default_rng(1)
    X, queries, y = rng.integers(0, 4, (60, 3)), rng.integers(0, 4, (30, 3)), rng.choice(list("abcd"), 60)
    model = KNNClassifier(4, metric, p, weights, ties=ties).fit(X, y)
    found = zip(*literal.nearest(X, queries, 4, metric, p), strict=True)
    expected = [literal.vote(y[rows], distances, weights, ties) for distances, rows in found]
    assert model.predict(queries).tolist() == expected
    assert model.classes_[model.predict_proba(queries).argmax(axis=1)].tolist() == expected
    assert [model.explain(query).prediction for query in queries] == expected


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("class_weight", ["balanced", {"b": 2, "c": 0.5}])
@pytest.mark.parametrize("k", [2, 7])
def test_class_weights_count_wherever_there_is_a_vote(k, class_weight, weights):
    rng = np.random.default_rng(3)
    X, queries = rng.integers(0, 9, (2, 60, 2))
    y = rng.permutation(list("a" * 36 + "b" * 18 + "c" * 6))
    factors = literal.balanced(y) if class_weight == "balanced" else class_weight
    model = KNNClassifier(k, weights=weights, class_weight=class_weight).fit(X, y)
    found = list(zip(*literal.nearest(X, queries, k), strict=True))
    expected = [literal.vote(y[rows], near, weights, "nearest", factors) for near, rows in found]
    assert expected != [literal.vote(y[rows], near, weights) for near, rows in found]
    assert model.predict(queries).tolist() == expected
    assert [model.explain(query).prediction for query in queries] == expected
    *_, (winners, _) = model.votes_by_k(*model.kneighbors(queries))
    assert model.classes_[winners].tolist() == expected
    for query, shares, (near, rows) in zip(queries, model.predict_proba(queries), found, strict=True):
        tally = literal.tally(y[rows], near, weights, factors)
        assert model.explain(query).tally == pytest.approx(tally)
        assert shares == pytest.approx([tally.get(label, 0) / sum(tally.values()) for label in "abc"])


def test_renaming_classes_changes_nothing_and_two_neighbours_predict_as_one():
    rng = np.random.default_rng(2)
    X, queries, codes = rng.integers(0, 6, (50, 2)), rng.integers(0, 6, (99, 2)), rng.integers(0, 3, 50)
    names = np.array(["z", "a", "m"])
    by_code = {k: KNNClassifier(k).fit(X, codes).predict(queries) for k in (1, 2, 4)}
    np.testing.assert_array_equal(KNNClassifier(4).fit(X, names[codes]).predict(queries), names[by_code[4]])
    np.testing.assert_array_equal(by_code[1], by_code[2])


def test_works_in_a_pipeline_under_grid_search():
    X, y = datasets.wine()
    ours = GridSearchCV(make_pipeline(StandardScaler(), KNNClassifier()), {"knnclassifier__k": [1, 5, 9]})
    built_in = GridSearchCV(KNNClassifier(standardize=True), {"k": [1, 5, 9]})
    scores = [search.fit(X, y).cv_results_["mean_test_score"].tolist() for search in (ours, built_in)]
    assert scores[0] == scores[1]
    assert min(scores[0]) > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("X", [X6, X6.to_numpy(), X6.to_numpy().tolist(), X6.astype("Int64")])
@pytest.mark.parametrize("y", [Y6, Y6.tolist(), pd.Series(Y6), pd.Categorical(Y6)])
def test_takes_lists_arrays_and_data_frames(X, y):
    model = KNNClassifier(3).fit(X, y)
    for queries in ([[4, 4]], np.array([[4, 4]]), pd.DataFrame({"x": [4], "y": [4]})):
        assert model.predict(queries).tolist() == ["Red"]
    assert model.score(X, y) == np.mean(model.predict(X) == Y6)


def test_a_constant_column_is_left_unscaled_and_hamming_ignores_scaling():
    X = [[0.1, 0], [0.1, 2], [0.1, 4]]
    assert KNNRegressor(1, standardize=True).fit(X, [1, 2, 3]).scale_ == pytest.approx([1, (8 / 3) ** 0.5])
    assert KNNRegressor(1, "hamming", standardize=True).fit(X, [1, 2, 3]).scale_.tolist() == [1, 1]


@pytest.mark.parametrize("width", [1, 5_000_000])
def test_later_edits_to_the_data_do_not_reach_the_model(width):
    X, y = np.zeros((2, width)), np.array([1.0, 2.0])
    model = KNNRegressor(1).fit(X, y)
    assert not np.shares_memory(model.X_, X)
    assert not np.shares_memory(model.y_, y)


@pytest.mark.parametrize(("p", "row"), [(1, 1), (2, 0), (1.2, 1), (np.inf, 0)])
def test_p_alone_means_minkowski_as_in_scikit_learn(p, row):
    X, query = [[3, 3], [5, 0]], [[0, 0]]
    assert KNeighborsClassifier(1, p=p).fit(X, [0, 1]).predict(query) == row
    assert KNNClassifier(1, p=p).fit(X, [0, 1]).predict(query) == row
    assert nearest(X, query, 1, p=p)[1] == nearest(X, query * 2000, 1, p=p)[1][0] == row


def test_a_metric_may_be_given_its_own_p():
    assert nearest([[3, 4]], [[0, 0]], 1, "manhattan", p=1)[0] == 7
    assert nearest([[3, 4]], [[0, 0]], 1, "chebyshev", p=np.inf)[0] == 4


@pytest.mark.parametrize("names", [["x", 2020], [2020, 2021], [0, 1], [("a", 1), ("a", 2)], ["x", np.nan]])
def test_columns_are_matched_whatever_their_names(names):
    X = X6.set_axis(names, axis=1)
    model = KNNClassifier(1).fit(X, Y6)
    assert model.predict(X.copy()).tolist() == model.predict(pd.DataFrame(X.to_numpy())).tolist() == list(Y6)
    for search in (model.predict, lambda queries: nearest(X, queries)):
        with pytest.raises(ValueError, match="same columns in the same order"):
            search(X.iloc[:, ::-1])


def test_a_refit_forgets_the_old_names():
    model = KNNClassifier().fit(X6, Y6)
    assert model.feature_names_in_.tolist() == ["x", "y"]
    assert not hasattr(model.fit(X6.set_axis(["x", "x"], axis=1), Y6), "feature_names_in_")


MASKED = np.ma.masked_equal([[1, 2], [-9, 4]], -9)
GAPPY = pd.Categorical([1, None])


@pytest.mark.parametrize(
    "table",
    [
        MASKED,
        list(MASKED),
        [[1, 2], [np.ma.masked, 4]],
        pd.DataFrame({"a": GAPPY, "b": [2, 4]}),
        pd.DataFrame({"a": GAPPY, "b": GAPPY}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*converting a masked element")
def test_a_gap_in_a_table_is_never_taken_for_a_number(table):
    with pytest.raises(ValueError, match=r"missing value \(NaN\) in row 1"):
        KNNClassifier().fit(table, [0, 1])
    with pytest.raises(ValueError, match=r"missing value \(NaN\) in row 1"):
        nearest([[0, 0]], table, k=1)


@pytest.mark.parametrize(
    "y", [MASKED[:, 0], list(MASKED[:, 0]), GAPPY, pd.Series(GAPPY), pd.DataFrame({"y": GAPPY})]
)
@pytest.mark.parametrize("model", [KNNClassifier(), KNNRegressor()])
@pytest.mark.filterwarnings("ignore:.*converting a masked element")
def test_a_gap_in_y_is_never_taken_for_an_answer(model, y):
    with pytest.raises(ValueError, match=r"missing value \(NaN\) in row 1"):
        model.fit([[0], [1]], y)


def test_a_used_model_can_be_pickled():
    X, y = datasets.blobs(2000)
    model = KNNClassifier(standardize=True).fit(X, y)
    expected = model.predict(X)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), expected)


def test_a_refused_fit_leaves_the_model_as_it_was():
    model = KNNClassifier(3).fit(X6, Y6)
    with pytest.raises(ValueError, match="Unknown metric"):
        model.set_params(metric="taxi").fit([[0, 0]], ["Gold"])
    assert model.set_params(metric="euclidean").predict([[4, 4]]) == ["Red"]


def fitted(**settings):
    return KNNClassifier(**settings).fit(X6, Y6)


MISTAKES = {
    r"NaN\) in row 2 .*column 'y'": lambda: KNNClassifier().fit(X6.replace({"y": {3: np.nan}}), Y6),
    r"NaN\) in row 2 .*column 'x'": lambda: KNNClassifier().fit(X6.astype("Int64").replace(6, pd.NA), Y6),
    r"NaN\) in row 0 .*column 1": lambda: fitted().predict([[4, None]]),
    r"-inf in row 1 .*column 0": lambda: nearest([[1], [-np.inf]], k=1),
    r"1e\+305 in row 0": lambda: nearest([[1e305], [1]], k=1),
    r"'big' in row 0 .*column 'size'": lambda: KNNClassifier().fit(X6.assign(size="big"), Y6),
    r"y has a missing value \(NaN\) in row 1": lambda: KNNClassifier().fit([[1], [2]], ["a", np.nan]),
    "y has inf in row 1": lambda: KNNRegressor().fit([[1], [2]], [1, np.inf]),
    "y mixes text": lambda: KNNClassifier().fit([[1], [2]], ["1", 1]),
    "use KNNClassifier": lambda: KNNRegressor().fit(X6, Y6),
    "such as 1.5; use KNNRegressor": lambda: KNNClassifier().fit([[1], [2]], [1, 1.5]),
    "k=9, but there are only 6 .* from 1 to 6": lambda: fitted(k=9).predict([[4, 4]]),
    "k=7, but there are only 6": lambda: fitted(k=7).explain([4, 4]),
    "only 5 training points once one is left out": lambda: nearest(X6, k=6),
    "k=1000000000000, but": lambda: nearest(X6, X6, k=10**12),
    "at least 2 training points": lambda: nearest([[1]], k=1),
    "k=0, .* whole number": lambda: fitted(k=0),
    "k=2.5, .* whole number": lambda: fitted(k=2.5),
    "k='3', .* whole number": lambda: fitted(k="3"),
    "no rows": lambda: KNNClassifier().fit([], []),
    "differ in length": lambda: nearest([[1, 2], [3]]),
    r"6 rows, but y has shape \(5,\)": lambda: KNNClassifier().fit(X6, Y6[:5]),
    "X has 3 features, .* expecting 2": lambda: fitted().predict([[1, 2, 3]]),
    "queries has 1 features": lambda: nearest(X6, [[1]]),
    "one row per point": lambda: fitted().predict([4, 4]),
    r"columns \['y', 'x'\], but": lambda: fitted().predict(X6[["y", "x"]]),
    r"columns \['x', 'z'\], but": lambda: nearest(X6, X6.rename(columns={"y": "z"})),
    "Unknown metric 'taxi'; choose from euclidean": lambda: fitted(metric="taxi"),
    "p=0.5 .* at least 1": lambda: fitted(metric="minkowski", p=0.5),
    "'uniform' or 'distance'": lambda: fitted(weights="1/d"),
    "'nearest' or 'lowest'": lambda: fitted(ties="random"),
    "None or 'balanced'": lambda: fitted(class_weight="equal"),
    "names 'red', but y has no such class": lambda: fitted().set_params(class_weight={"red": 2}).predict(X6),
    "gives 'Red' the weight 0": lambda: fitted(class_weight={"Red": 0}),
    "'manhattan' has no use for p=3": lambda: fitted(metric="manhattan", p=3),
    "'cosine' has no use for p=1": lambda: nearest(X6, metric="cosine", p=1),
    "'hamming' has no use for p=1": lambda: fitted(metric="hamming", p=1),
    "p='1' .* at least 1": lambda: fitted(p="1"),
    r"NaN\) in row 0 .*column 0": lambda: fitted().explain(MASKED[1]),
    "True or False": lambda: fitted(standardize="no"),
    r"call fit\(X, y\) first": lambda: KNNClassifier().explain([4, 4]),
    r"call fit\(X, y\) again": lambda: fitted().set_params(metric="manhattan").predict([[4, 4]]),
    "one query, but got 6": lambda: fitted().explain(X6),
    "too large": lambda: KNNRegressor(1, standardize=True).fit([[0], [1e-200]], [1, 2]).predict([[1e200]]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_gets_a_plain_error(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()
