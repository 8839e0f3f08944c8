import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from knnlib import datasets, nearest, widgets
from knnlib.exercises import grade, solution
from knnlib.lessons.query_cost.facts import FEATURES, even_tree, measured_by_features
from tests.driving import drag

GAP_TO_BOX = solution("gap_to_box")


def search(tree, query, k):
    """The search as the lesson tells it: the boxes opened, the points measured, and the k best distances."""
    groups = np.split(tree.points, tree.sizes.cumsum()[:-1])
    gaps = [GAP_TO_BOX(query, *box) for box in tree.boxes.tolist()]
    opened, distances = [], []
    for box in np.argsort(gaps):
        if len(distances) >= k and gaps[box] > distances[k - 1]:
            break
        opened.append(box)
        distances = sorted([*distances, *np.linalg.norm(groups[box] - query, axis=1)])
    return opened, len(distances), distances[:k]


def mean_measured(tree, k):
    return np.mean([search(tree, query, k)[1] for query in tree.trial_queries.tolist()])


def claims():
    yield f"With 100 features, a million rows take {np.zeros(100).nbytes} megabytes"
    few, many = (mean_measured(even_tree(n), k=1) for n in (128, 2048))
    yield from ["from 128 points to 2,048", "With 128 points and k = 1"]
    yield f"about {few:.0f} of 128 points, and about {many:.0f} of 2,048"

    small, large = (measured_by_features(n) / n for n in (1000, 10_000))
    share = dict(zip(FEATURES, large, strict=True))
    assert share[2] < 0.01 and share[12] < 0.5 < share[16] and share[24] > 0.99
    yield "under 1% of the 10,000 points. With 16 it measures most of them, and with 24 nearly all"
    yield "With 10,000 points, when"
    assert np.interp(0.5, large, FEATURES) - np.interp(0.5, small, FEATURES) == pytest.approx(4, abs=0.9)

    on_trees = [d for d in range(1, 30) if NearestNeighbors().fit(np.eye(100, d))._fit_method == "kd_tree"]
    yield f"more than {max(on_trees)} features"
    yield f"which have {datasets.digits()[0].shape[1]} features"
    yield "A full scan needs 1,500 distances"


@pytest.mark.parametrize(("n", "k"), [(128, 1), (128, 25), (500, 5)])
def test_the_search_is_exact_and_opens_just_the_boxes_that_the_circle_reaches(n, k):
    tree = even_tree(n)
    low, high = tree.boxes.repeat(tree.sizes, axis=0).transpose(1, 0, 2)
    assert ((low <= tree.points) & (tree.points <= high)).all()
    for query, distances in zip(
        tree.trial_queries, nearest(tree.points, tree.trial_queries, k)[0], strict=True
    ):
        opened, _, best = search(tree, query, k)
        assert best == pytest.approx(distances)
        assert sorted(opened) == list(np.flatnonzero(tree.opened(query, distances[-1])))


@pytest.mark.parametrize(("n", "k"), [(128, 1), (512, 9)])
def test_the_sentence_counts_what_the_search_does(n, k):
    live, tree = widgets.tree_search(k, n), even_tree(n)
    drag(live, (8, 4), (13.5, 4))
    opened, measured, _ = search(tree, (13.5, 4), k)
    assert live.caption == (
        f"Query at (13.5, 4), k = {k}. "
        f"Boxes opened: {len(opened)} of {n // 8}. Points measured: {measured} of {n}.\n"
        f"On average over 100 random queries, the tree measures {mean_measured(tree, k):.0f} points."
    )


def test_a_tree_over_other_data_measures_at_least_the_neighbours():
    X, y = datasets.wine()
    live = widgets.tree_search(X, y, k=7, query=(13, 2))
    measured = live.axes[0].lines[1].get_xydata()
    assert f"Points measured: {len(measured)} of 178." in live.caption and len(measured) < 60
    assert nearest(measured, [[13, 2]], 7)[0] == pytest.approx(nearest(X.to_numpy()[:, :2], [[13, 2]], 7)[0])


def test_a_tree_over_a_few_rows_with_a_constant_column():
    assert "10 of 10" in widgets.tree_search([[row % 9, 1] for row in range(10)], [0, 1] * 5, k=10).caption


def test_the_sentence_on_many_features_counts_what_the_search_does():
    cube = np.array([[0.0] * 4, [1.0] * 4])
    small, large = (mean_measured(even_tree(n, cube), k=5) for n in (1000, 10_000))
    caption = widgets.tree_limit(4).caption
    assert f"{small:.0f} of 1,000 points ({small / 1000:.1%}), or {large:.0f} of 10,000 points" in caption


def test_a_wrong_place_is_told_its_boxes():
    assert "opens 3 of the boxes" in grade("four_boxes", (11, 5.5)).message
    assert "outside" in grade("four_boxes", (30, 4)).message
