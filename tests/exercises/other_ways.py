"""The answers reached another way than by the solution on show, by knnlib or a widget where possible.

For a function this is another function. For a value it is a function that works the value out.
"""

import math

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from sklearn.dummy import DummyClassifier
from sklearn.metrics import confusion_matrix, recall_score, root_mean_squared_error
from sklearn.preprocessing import StandardScaler

from knnlib import KNNClassifier, datasets, loo_curve, nearest
from knnlib.lessons.bias_and_variance.facts import ROWS, SINGLES
from knnlib.lessons.leave_one_out.exercises import _CLASSES, _LINE, _rings_right
from knnlib.lessons.regression.exercises import _on_a_line
from knnlib.lessons.scaling.facts import FACTORS, blobs_old_and_new, stretched_model
from knnlib.lessons.six_points.exercises import _three_nearest
from knnlib.lessons.voronoi.facts import shares_found
from knnlib.lessons.your_own_data.facts import clutch_study


def _vote_on_a_line(labels: list[str], distances: list[float], k: int) -> str:
    """knnlib's vote, with the points set out on a line at their distances from a query at 0."""
    return KNNClassifier(k=k).fit(np.c_[distances], labels).predict([[0]])[0]


def _shares_on_a_line(labels: list[str], distances: list[float]) -> dict[str, float]:
    """knnlib's shares, with the points set out on a line at their distances from a query at 0."""
    model = KNNClassifier(k=len(labels), weights="distance").fit(np.c_[distances], labels)
    return dict(zip(model.classes_, model.predict_proba([[0]])[0], strict=True))


def _last_to_beat_one() -> int:
    """Read the scores off the widget, as the learner does."""
    from knnlib.lessons.regression.widgets import regression_curve

    ks, scores = regression_curve().axes[1].lines[0].get_data()
    return int(np.max(np.extract(np.less(scores, np.take(scores, 0)), ks)))


def _measured(source, k):
    """A model's fault, from how a smaller and a larger k do on fresh samples. Each class counts equally."""

    def score(k: int) -> float:
        pairs = [(source(seed), source(seed + 100)) for seed in range(8)]
        hits = [(KNNClassifier(k).fit(*old).predict(X) == y, y) for old, (X, y) in pairs]
        return float(np.mean([right[y == label].mean() for right, y in hits for label in set(y)]))

    gains = {"bias": score(max(k // 5, 1)), "variance": score(k + 8), "neither": score(k) + 0.03}
    return max(gains, key=gains.__getitem__)


def _crossing_on_the_widget() -> int:
    from knnlib.lessons.bias_and_variance.widgets import bias_and_variance

    live = bias_and_variance(noise=1.5)
    while float((words := live.caption.split())[5]) <= float(words[8]):
        live.main.value += 1
    return live.main.value


def _limits_on_the_widget() -> list[int]:
    from knnlib.lessons.many_dimensions.widgets import JUNK, junk_columns

    live, limits = junk_columns(), {}
    for k in (1, 25):
        for junk in JUNK:
            live.controls["k"].value, live.main.value = k, junk
            if float(live.caption.partition("%")[0].split()[-1]) > 70:
                limits[k] = junk
    return list(limits.values())


def _first_misread(shift: int) -> int:
    from knnlib.lessons.digits.widgets import digit_neighbours  # drawing code is slow to import

    live = digit_neighbours(shift=shift)
    for row in range(live.main.max + 1):
        live.main.value = row
        truth, verdict, *_ = live.caption.split(". ")
        if truth[-1] != verdict[-1]:
            break
    return row


def _smallest_k_that_catches_all() -> int:
    from knnlib.datasets import connections

    tuesday, kinds = connections("Tuesday")
    distances, _ = nearest(connections("Monday")[0], tuesday[kinds != "normal"], k=40)
    return int((distances > 7).all(axis=0).argmax()) + 1


def _best_on_the_board() -> str:
    from knnlib.lessons.review.facts import rival_models

    train, test = datasets.checkerboard(seed=1), datasets.checkerboard(1000, seed=2)
    scores = {name: model.fit(*train).score(*test) for name, model in rival_models().items()}
    best_knn = max(KNNClassifier(k).fit(*train).score(*test) for k in range(1, 26))
    [winner] = [name for name, score in scores.items() if score > best_knn + 0.01]
    return winner


OTHER_WAYS = {
    "parts_by_hand": lambda: [np.mean(np.subtract([5, 7, 7, 9], 10)) ** 2, np.var([5, 7, 7, 9])],
    "disagreement": lambda maps: (maps != maps[0]).any(axis=0).mean(),
    "bias_overtakes": _crossing_on_the_widget,
    "read_the_rows": lambda: {_measured(*setting): name for name, setting in ROWS.items()},
    "read_one_map": lambda: [_measured(*setting) for setting in SINGLES.values()],
    "stroke_by_hand": lambda: math.dist([0, 2, 0] * 3, [0, 0, 2] * 3),
    "first_misread": lambda: _first_misread(1),
    "confusions": lambda truth, predicted, classes: confusion_matrix(
        truth, predicted, labels=np.arange(classes)
    ),
    "euclidean_by_hand": lambda: nearest([[1, 5, 2]], [[3, 2, 8]], k=1)[0].item(),
    "manhattan_by_hand": lambda: nearest([[-1, 7]], [[6, 2]], k=1, metric="manhattan")[0].item(),
    "corner_takes_over": lambda: next(
        p
        for p in range(1, 9)
        if nearest([[4.0, 0], [-3.5, 1], [3.0, -3]], [[0, 0]], 1, "minkowski", p)[1] == 2
    ),
    "minkowski": lambda a, b, p: np.linalg.norm(a - b, ord=p),
    "alarms_by_hand": lambda: ["75%", "1/4"],
    "unmask_the_flood": _smallest_k_that_catches_all,
    "alarm_score": lambda normal, query, k: nearest(np.array(normal), [query], k=k)[0][0, -1],
    "leave_one_out_by_hand": lambda: _CLASSES[nearest(_LINE, k=1)[1][:, 0]],
    "pick_k": lambda: [
        best := max(range(1, 26), key=_rings_right),
        _rings_right(best) - _rings_right(1),
    ],
    "leave_one_out": lambda points, labels, k: round(
        loo_curve(KNNClassifier(), points, labels, ks=[k]).scores[0] * len(labels)
    ),
    "classify": lambda train, labels, queries, k: (
        KNNClassifier(k=k, weights="distance", standardize=True).fit(train, labels).predict(queries)
    ),
    "cells_by_hand": lambda: math.prod([10, *[5] * 6]),
    "keep_columns": lambda table, scores, count: table[:, np.sort(np.argsort(scores)[-count:])],
    "junk_tolerance": _limits_on_the_widget,
    "scan_by_hand": lambda: sum(1 for _query in range(30) for _point in range(2000)),
    "four_boxes": lambda: [2.5, 5],
    "gap_to_box": lambda query, low, high: np.linalg.norm(np.clip(query, low, high) - query),
    "rmse_by_hand": lambda: root_mean_squared_error([10, 12, 15, 20], [11, 11, 18, 15]),
    "weighted_mean": _on_a_line,
    "too_smooth": _last_to_beat_one,
    "review_by_hand": lambda: (
        KNNClassifier(3, "manhattan", weights="distance")
        .fit([[3, 3], [7, 5], [1, 0], [4, 1], [0, 4]], ["Red", "Red", "Blue", "Blue", "Blue"])
        .explain([3, 2])
        .tally
    ),
    "best_on_the_board": _best_on_the_board,
    "choose_k": lambda ks, scores: sorted(zip(-scores, ks, strict=True))[0][1],
    "standardise_by_hand": lambda: StandardScaler().fit(np.c_[[1, 5, 7, 9, 13]]).transform([[17]]).item(),
    "how_much_stretch": lambda: next(
        factor for factor in FACTORS if stretched_model(*blobs_old_and_new(), factor)[1] < 500
    ),
    "standardise": lambda train, rows: StandardScaler().fit(train).transform(rows),
    "neighbours_by_hand": lambda: _three_nearest([5, 3]),
    "outvoted_neighbour": lambda: [2, 3],
    "nearest_rows": lambda points, query, k: nearest(points, [query], k=k)[1][0],
    "vote": _vote_on_a_line,
    "border_by_hand": lambda: brentq(lambda x: math.dist([x, 0], [1, 2]) - math.dist([x, 0], [5, 4]), 0, 9),
    "patch_vanishes": lambda: shares_found("Gold", 40).index(0) + 1,
    "cell_counts": lambda points, queries: np.bincount(
        nearest(points, queries, k=1)[1][:, 0], minlength=len(points)
    ),
    "weighted_tally_by_hand": lambda: (
        (1 / pd.Series([0.5, 2, 2.5, 4, 5])).groupby(["Red", "Blue", "Blue", "Red", "Blue"]).sum()
    ),
    "weights_favour_blue": lambda: [6, 3.5],
    "vote_weights": lambda distances: 1 / distances if distances.all() else distances == 0,
    "weighted_shares": _shares_on_a_line,
    "recall_by_hand": lambda: recall_score([1] * 20 + [0] * 80, [1] * 6 + [0] * 14 + [1] * 2 + [0] * 78),
    "rare_class_recall": lambda: np.mean(clutch_study().predicted[clutch_study().truth == "No"] == "No"),
    "baseline_accuracy": lambda train, test: DummyClassifier().fit(train, train).score(test, test),
    "leaked_rows": lambda train, test: (np.array(test)[:, None] == train).all(axis=2).any(axis=1).sum(),
}
