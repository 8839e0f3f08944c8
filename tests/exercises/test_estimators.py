"""Marking a scikit-learn model that the learner puts together."""

import numpy as np
import pytest
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier as Neighbours
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knnlib import KNNClassifier
from knnlib.exercises import Edit, Model, grade

X, y = np.arange(60.0).reshape(20, 3), np.arange(20) % 2
K = "kneighborsclassifier__n_neighbors"
START = """
import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = np.arange(60.0).reshape(20, 3), np.arange(20) % 2
model = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=7))
"""
PIPELINE = Model(
    "pipeline", solution=START, hints=[], mistakes={"nothing is scaled.": Edit("StandardScaler(), ", "")}
)
FITTED = Model("fitted", solution=START + "model.fit(X, y)", hints=[])
SEARCH = Model("search", solution=START + f"model = GridSearchCV(model, {{'{K}': [1, 3, 5]}})", hints=[])
FITTED_SEARCH = Model("fitted_search", solution=SEARCH.solution + ".fit(X, y)", hints=[])
WRAPPED = Model(
    "wrapped",
    solution=START
    + "from sklearn.model_selection import FixedThresholdClassifier\n"
    + "model = FixedThresholdClassifier(model, threshold=0.1)",
    hints=[],
)


def scaled(k=7, **settings):
    return make_pipeline(StandardScaler(), Neighbours(k, **settings))


def named():
    return Pipeline([("scale", StandardScaler()), ("knn", Neighbours(7))])


@pytest.mark.parametrize(
    ("exercise", "model"),
    [
        (PIPELINE, named()),
        (PIPELINE, scaled(np.int64(7), metric="euclidean", n_jobs=2, algorithm="brute")),
        (PIPELINE, scaled(p=2.0)),
        (PIPELINE, scaled().fit(X, y)),
        (WRAPPED, FixedThresholdClassifier(named(), threshold=0.1)),
        (FITTED, named().fit(X, y)),
        (SEARCH, GridSearchCV(scaled(5), {K: range(1, 6, 2)}, cv=5, scoring="accuracy")),
        (SEARCH, GridSearchCV(named(), [{"knn__n_neighbors": np.array([5, 3, 1])}], cv=StratifiedKFold(5))),
        (FITTED_SEARCH, GridSearchCV(named(), {"knn__n_neighbors": (1, 3, 5)}).fit(X, y)),
    ],
)
def test_the_same_model_passes_however_it_is_written(exercise, model):
    assert grade(exercise, model)


@pytest.mark.parametrize(
    ("exercise", "model", "words"),
    [
        (PIPELINE, Neighbours(7), "Likely cause: nothing is scaled."),
        (PIPELINE, make_pipeline(Neighbours(7), StandardScaler()), "steps or their order"),
        (PIPELINE, make_pipeline(MinMaxScaler(), Neighbours(7)), "MinMaxScaler, then"),
        (PIPELINE, make_pipeline(StandardScaler(), KNeighborsRegressor(7)), "KNeighborsRegressor"),
        (PIPELINE, KNNClassifier(7, standardize=True), "KNNClassifier"),
        (PIPELINE, scaled(5), "`n_neighbors` of `KNeighborsClassifier`"),
        (PIPELINE, scaled(weights="distance"), "`weights`"),
        (PIPELINE, scaled(metric="manhattan"), "'manhattan'"),
        (PIPELINE, make_pipeline(StandardScaler, Neighbours(7)), "`StandardScaler()`"),
        (PIPELINE, Pipeline([StandardScaler(), Neighbours(7)]), "(name, step) pairs"),
        (PIPELINE, make_pipeline([StandardScaler(), Neighbours(7)]), "without square brackets"),
        (PIPELINE, make_pipeline(StandardScaler(), ...), "still waiting"),
        (PIPELINE, Pipeline([]), "(name, step) pairs"),
        (PIPELINE, 0.97, "the scikit-learn model itself"),
        (WRAPPED, FixedThresholdClassifier(scaled(5), threshold=0.1), "(inside `FixedThresholdClassifier`)"),
        (WRAPPED, FixedThresholdClassifier(Neighbours(7), threshold=0.1), "steps or their order (inside"),
        (WRAPPED, FixedThresholdClassifier(scaled()), "`threshold`"),
        (FITTED, scaled(), "not fitted yet"),
        (FITTED, scaled().fit(X[:10], y[:10]), "10 rows of 3 columns"),
        (FITTED, scaled().fit(X * 2, y), "other numbers"),
        (SEARCH, scaled(), "GridSearchCV around StandardScaler"),
        (SEARCH, make_pipeline(StandardScaler(), GridSearchCV(Neighbours(), {})), "then GridSearchCV"),
        (SEARCH, GridSearchCV(scaled(), {"n_neighbors": [1, 3, 5]}), f"Write `{K}`"),
        (SEARCH, GridSearchCV(named(), {K: [1, 3, 5]}), "Write `knn__n_neighbors`"),
        (SEARCH, GridSearchCV(scaled(), {K: 5}), "a list of values"),
        (SEARCH, GridSearchCV(scaled(), {K: ...}), "a list of values"),
        (SEARCH, GridSearchCV(scaled(), {K: [1, 3]}), "a search over 1, 3\n"),
        (SEARCH, GridSearchCV(scaled(), {K: [1.0, 3.0, 5.0]}), "a search over 1.0"),
        (SEARCH, GridSearchCV(scaled(), {K: [1, 3, 5]}, cv=3), "n_splits=3"),
        (SEARCH, GridSearchCV(scaled(), {K: [1, 3, 5]}, cv=KFold(5)), "its folds"),
        (SEARCH, GridSearchCV(scaled(), {K: [1, 3, 5]}, cv=1), "`cv`"),
        (SEARCH, GridSearchCV(scaled(), {K: [1, 3, 5]}, scoring="recall"), "`scoring`"),
        (FITTED_SEARCH, GridSearchCV(scaled(), {K: [1, 3, 5]}), "not fitted yet"),
    ],
)
def test_the_first_difference_is_put_in_words(exercise, model, words):
    feedback = grade(exercise, model)
    assert feedback.status == "wrong"
    assert words in repr(feedback)
