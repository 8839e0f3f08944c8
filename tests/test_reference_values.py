"""The figures that the course is built on."""

import pytest

from knnlib import KNNClassifier, datasets, loo_curve, nearest

X6, Y6 = datasets.six_points()


def test_six_points_distances():
    distances, rows = nearest(X6, [[4, 4]], k=6)
    assert "".join(X6.index[rows[0]]) == "ABDCEF"
    assert distances[0].round(3).tolist() == [1, 1.414, 2, 2.236, 4.243, 4.243]
    assert nearest(X6, [[4, 4]], k=6, metric="manhattan")[0].tolist() == [[1, 2, 2, 3, 6, 6]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "Red Red Red Red Blue Red"),
        ({"ties": "lowest"}, "Red Red Red Blue Blue Blue"),
        ({"weights": "distance"}, "Red Red Red Red Red Red"),
    ],
)
def test_six_points_at_every_k(settings, expected):
    predictions = [KNNClassifier(k, **settings).fit(X6, Y6).predict([[4, 4]])[0] for k in range(1, 7)]
    assert predictions == expected.split()


def test_listing_f_before_e_turns_the_vote():
    order = [0, 1, 2, 3, 5, 4]
    assert KNNClassifier(5).fit(X6.iloc[order], Y6[order]).explain([4, 4]).tally == {"Red": 3, "Blue": 2}


@pytest.mark.parametrize(
    ("load", "n", "raw", "standardized"),
    [
        (datasets.wine, 178, [137, 128], [170, 173]),
        (datasets.penguins, 333, [289, 266], [327, 328]),
        (datasets.breast_cancer, 569, [521, 531], [541, 552]),
        (datasets.iris, 150, [144, 145], [142, 142]),
        (datasets.digits, 1797, [1776, 1775], [1748, 1763]),
    ],
)
def test_rows_correct_under_leave_one_out_at_k_1_and_5(load, n, raw, standardized):
    X, y = load()
    for standardize, correct in ((False, raw), (True, standardized)):
        assert loo_curve(KNNClassifier(standardize=standardize), X, y, [1, 5]).scores * n == pytest.approx(
            correct
        )
