"""Answers to the course's own exercises, written as students write them."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knnlib.exercises import grade, solution


def by_index(labels, distances, k):
    voters = [labels[distances.index(d)] for d in sorted(distances)[:k]]
    return max(voters, key=voters.count)


def through_a_dict(labels, distances, k):
    label_at = dict(zip(distances, labels, strict=True))
    return Counter(label_at[d] for d in sorted(label_at)[:k]).most_common(1)[0][0]


def weighted(labels, distances, k):
    tally = Counter()
    for row in np.argsort(distances, kind="stable")[:k]:
        tally[labels[row]] += 1 / distances[row]
    return max(tally, key=tally.get)


def weighted_with_a_guard(labels, distances, k):
    return weighted(labels, [d + 1e-12 for d in distances], k)


def pops_distances_only(labels, distances, k):
    voters = []
    for _ in range(k):
        row = distances.index(min(distances))
        voters.append(labels[row])
        distances.pop(row)
    return max(voters, key=voters.count)


def pops_both(labels, distances, k):
    voters = []
    for _ in range(k):
        row = distances.index(min(distances))
        voters.append(labels.pop(row))
        distances.pop(row)
    return max(voters, key=voters.count)


def pops_points(points, query, k):
    rows = []
    for _ in range(k):
        rows.append(min(range(len(points)), key=lambda row: math.dist(points[row], query)))
        del points[rows[-1]]
    return rows


def red_or_blue(labels, distances, k):
    voters = [labels[row] for row in np.argsort(distances, kind="stable")[:k]]
    return "Red" if voters.count("Red") > voters.count("Blue") else "Blue"


def red_and_blue_totals(labels, distances):
    totals = {"Red": 0, "Blue": 0}
    for label, d in zip(labels, distances, strict=True):
        totals[label] += 1 / d
    return {label: total / sum(totals.values()) for label, total in totals.items()}


def one_tally_for_all_queries(train, labels, queries, k):
    scale, tally, predictions = solution("standardise"), Counter(), []
    points = scale(train, train)
    for query in scale(train, queries):
        rows = solution("nearest_rows")(points, query, k)
        weights = solution("vote_weights")([math.dist(points[row], query) for row in rows])
        for row, weight in zip(rows, weights, strict=True):
            tally[labels[row]] += weight
        predictions.append(tally.most_common(1)[0][0])
    return predictions


def one_tally_for_all_calls(labels, distances, tally=Counter()):  # noqa: B006
    for label, d in zip(labels, distances, strict=True):
        tally[label] += 1 / d
    return {label: weight / tally.total() for label, weight in tally.items()}


def columns_by_index(table, scores, count):
    keep = sorted(scores.index(score) for score in sorted(scores, reverse=True)[:count])
    return [[row[column] for column in keep] for row in table]


def kth_of_a_set(normal, query, k):
    return sorted({math.dist(point, query) for point in normal})[k - 1]


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("vote", by_index, "`index` finds the first"),
        ("vote", through_a_dict, "a dict with the distances"),
        ("vote", weighted, "weighted by 1/d"),
        ("vote", weighted_with_a_guard, "weighted by 1/d"),
        ("vote", pops_distances_only, "`pop`"),
        ("nearest_rows", pops_points, "`pop`"),
        ("vote", red_or_blue, "Red or Blue written into it"),
        ("weighted_shares", red_and_blue_totals, "Red or Blue written into it"),
        ("classify", one_tally_for_all_queries, "tally is not reset"),
        ("weighted_shares", one_tally_for_all_calls, "start that afresh"),
        ("alarm_score", kth_of_a_set, "a set holds equal distances only once"),
        ("keep_columns", columns_by_index, "`index` finds the first"),
        ("keep_columns", lambda t, s, count: t[:, s >= np.sort(s)[-count]], "ties with the last one"),
        ("minkowski", lambda a, b, p: str(np.linalg.norm(a - b, p)), "turned into text"),
        ("minkowski", lambda a, b, p: f"{np.linalg.norm(a - b, p):.2f}", "turned into text"),
        ("choose_k", lambda ks, scores: str(ks[scores == scores.max()].min()), "turned into text"),
    ],
)
def test_a_wrong_function_is_told_its_true_cause(name, function, words):
    feedback = grade(name, function)
    assert feedback.status == "wrong"
    assert words in feedback.message, feedback


def test_a_function_that_only_resembles_a_mistake_is_not_accused_of_it():
    def squared_weights(labels, distances, k):
        return weighted(labels, [d**2 + 1e-9 for d in distances], k)

    feedback = grade("vote", squared_weights)
    assert (feedback.status, feedback.causes) == ("wrong", ())


def test_the_smallest_failing_input_is_shown():
    def wrong_from_five_rows(labels, distances, k):
        return solution("vote")(labels, distances, k) if len(labels) < 5 else "none"

    assert len(eval(grade("vote", wrong_from_five_rows).evidence["labels"])) == 5


def test_twin_points_are_shown_only_if_distinct_ones_pass():
    def halved(normal, query, k):
        return sorted(math.dist(point, query) for point in normal)[k - 1] / 2

    def twins_count_once(normal, query, k):
        return solution("alarm_score")([list(point) for point in set(map(tuple, normal))], query, k)

    for function, distinct in [(halved, 2), (twins_count_once, 1)]:
        shown = eval(grade("alarm_score", function).evidence["normal"])
        assert (len(shown), len(set(map(tuple, shown)))) == (2, distinct)


def any_order(values):
    """Places from the smallest value to the largest, with equal values in no particular order."""
    return np.lexsort((np.random.default_rng(0).random(len(values)), values))


def mean_of_any_nearest(targets, distances, k):
    rows = any_order(distances)[:k]
    return np.average(targets[rows], weights=1 / distances[rows])


def sklearn_classify(train, labels, queries, k):
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights="distance", algorithm="kd_tree"))
    return model.fit(train, labels).predict(queries)


def leave_one_out_in_any_order(points, labels, k):
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, np.inf)
    return sum(
        np.mean(labels[any_order(row)[:k]] == labels[held]) > 0.5 for held, row in enumerate(distances)
    )


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("vote", pops_both),
        ("nearest_rows", lambda points, query, k: any_order(((points - query) ** 2).sum(axis=1))[:k]),
        ("cell_counts", lambda p, queries: np.bincount(KDTree(p).query(queries)[1], minlength=len(p))),
        ("weighted_mean", mean_of_any_nearest),
        ("keep_columns", lambda table, scores, count: table[:, sorted(any_order(scores)[-count:])]),
        ("baseline_accuracy", lambda train, test: test.count(max(set(train), key=train.count)) / len(test)),
        ("classify", sklearn_classify),
        ("leave_one_out", leave_one_out_in_any_order),
    ],
)
def test_a_tie_rule_that_the_task_leaves_open_is_the_students_choice(name, function):
    assert grade(name, function)


@pytest.mark.parametrize(
    ("name", "accepted", "refused"),
    [
        (
            "alarms_by_hand",
            [
                {"recall": 0.75, "precision": 0.25},
                {"Precision": 0.25, "Recall": 0.75},
                [0.75, 0.25],
                "75%, 25%",
            ],
            [{"recall": 0.25, "precision": 0.75}, [0.25, 0.75]],
        ),
        ("weighted_tally_by_hand", [(2.3, 1.1), (2.2, 1.1)], [(2.4, 1.1), (2.1, 1.1)]),
        ("cells_by_hand", ["156,250", "156 250", "156,250.0"], ["156.250", "15,6250"]),
        ("corner_takes_over", [4.47, 4.5, 5], [4, 4.4, 5.5, 6]),
        (
            "read_one_map",
            [
                ["underfitting", "neither", "Overfitting", "high bias"],
                "high bias, neither, overfit, underfit",
            ],
            [["overfitting", "neither", "underfitting", "overfitting"]],
        ),
        (
            "read_the_rows",
            [{"underfitting": "Row B", "overfitting": "c", "neither": "A"}, ["B", "C", "A"]],
            [{"overfitting": "B", "underfitting": "C", "neither": "A"}],
        ),
        ("parts_by_hand", [{"bias": 9, "variance": 2}], [{"variance": 9, "bias": 2}]),
        ("best_on_the_board", ["tree", "Decision Tree"], ["forest"]),
    ],
)
def test_right_values_pass_however_they_are_put(name, accepted, refused):
    assert [typed for typed in accepted if not grade(name, typed)] == []
    assert [typed for typed in refused if grade(name, typed)] == []


def test_a_mistake_is_named_in_other_words_too():
    assert (
        "map 1 is not chasing"
        in grade("read_one_map", ["overfitting", "neither", "variance", "bias"]).message
    )
