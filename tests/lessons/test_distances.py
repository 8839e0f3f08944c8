import math

from knnlib import datasets, widgets
from knnlib.lessons.distances.facts import CANDIDATES, POWERS
from tests import literal
from tests.lessons.counting import answers_by_k, sentences

X, y = datasets.penguins(datasets.BILL)
OUR_PENGUIN, METRICS = (42.5, 17), ("euclidean", "manhattan")


def our_answers():
    return [answers_by_k(X, y, [OUR_PENGUIN], 25, metric=metric)[:, 0] for metric in METRICS]


def claims():
    differing = [f"k = {k}" for k, (a, b) in enumerate(zip(*our_answers(), strict=True), start=1) if a != b]
    yield f"differ only at {' and '.join(differing)}."
    place = (0.5, 0.5)
    yield f"{place} are both at Manhattan distance {literal.distance(place, (0, 0), 'manhattan'):g}"
    v = [literal.distance((1, 1), (0, 0), "minkowski", p) for p in (1, 2, math.inf)]
    yield "{:g} at p = 1, {:.3f} at p = 2, and {:g} at the end".format(*v)


def test_two_metrics_counts_the_shared_neighbours():
    first, second = (literal.nearest(X, [OUR_PENGUIN], 25, metric)[1][0] for metric in METRICS)
    euclidean, manhattan = our_answers()
    for k, sentence in sentences(widgets.two_metrics(), range(1, 26)):
        shared = len(set(first[:k]) & set(second[:k]))
        assert f"choose: {shared} of {k}." in sentence and shared > k / 2
        assert f"Euclidean answers {euclidean[k - 1]}, and Manhattan answers {manhattan[k - 1]}" in sentence


def test_u_stays_put_while_v_comes_closer():
    for p, sentence in sentences(widgets.minkowski_ball(), POWERS):
        assert "(1, 0) is at distance 1.000" in sentence
        assert f"(1, 1) is at distance {2 ** (1 / p):.3f}" in sentence


def nearest_at_each_p(query):
    live, nearest = widgets.nearest_point(query=query), ""
    for p, sentence in sentences(live, POWERS):
        [distances], [rows] = literal.nearest(CANDIDATES, [query], 3, "minkowski", p)
        listed = ", ".join(f"{'PQR'[row]} {d:.3f}" for row, d in zip(rows, distances, strict=True))
        assert sentence.endswith(f"nearest first: {listed}.")
        nearest += live.screen.frame["title"][-2]
    return nearest


def test_the_nearest_point_changes_with_p_unless_one_is_much_closer():
    assert nearest_at_each_p((0, 0)) == "PPPPQQQQQQQRRRRRR"
    assert set(nearest_at_each_p((3.5, 0.5))) == {"P"}
