"""kNN's rivals, and the rows that all of them are fitted to and tested on."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from knnlib import datasets
from knnlib.models import KNNClassifier

SOURCES = {"spirals": datasets.spirals, "checkerboard": datasets.checkerboard, "three blobs": datasets.blobs}
LARGEST_K = 25


def rival_models() -> dict[str, Any]:
    """Five of scikit-learn's classifiers, untuned."""
    return {
        "logistic regression": LogisticRegression(),
        "SVM": SVC(),
        "decision tree": DecisionTreeClassifier(random_state=0),
        "random forest": RandomForestClassifier(50, random_state=0),
        "naive Bayes": GaussianNB(),
    }


class Contest(NamedTuple):
    train: tuple[NDArray, NDArray]
    test: tuple[NDArray, NDArray]


def simulated(name: str) -> Contest:
    """150 points from one of SOURCES to fit, and 1,000 more to test on."""
    (X, y), (fresh, truth) = SOURCES[name](seed=1), SOURCES[name](1000, seed=2)
    return Contest((X.to_numpy(), y), (fresh.to_numpy(), truth))


def contest_on(X: NDArray, y: NDArray) -> Contest:
    """Put a random quarter of each class aside to test on. A class with under four rows is only fitted."""
    shuffled = pd.Series(y).sample(frac=1, random_state=0)
    place_in_class = shuffled.groupby(shuffled).cumcount().sort_index().to_numpy()
    test = place_in_class % 4 == 3
    if len(set(y)) < 2 or not test.any():
        raise ValueError("A contest needs two or more classes in y, and one of them must have four rows.")
    return Contest((X[~test], y[~test]), (X[test], y[test]))


def knn_scores(contest: Contest, standardize: bool = False) -> NDArray:
    """kNN's test accuracy from k = 1 to LARGEST_K, or as far as the rows reach."""
    model = KNNClassifier(min(LARGEST_K, len(contest.train[1])), standardize=standardize).fit(*contest.train)
    fresh, truth = contest.test
    votes = model.votes_by_k(*model.kneighbors(fresh))
    return np.array([np.mean(model.classes_[winners] == truth) for winners, _ in votes])
