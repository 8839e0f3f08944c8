import numpy as np
import pytest
from sklearn.neighbors import KDTree, NearestNeighbors

from knnlib import nearest, widgets
from knnlib.exercises import grade, solution
from knnlib.lessons.query_cost.widgets import search, tree
from tests.driving import drag

QUERIES = np.random.default_rng(1).uniform((0, 0), (20, 8), (100, 2))


@pytest.mark.parametrize(("n", "k"), [(128, 1), (128, 25), (512, 5)])
def test_the_search_is_exact_and_opens_just_the_boxes_that_the_circle_reaches(n, k):
    groups, boxes = tree(n)
    points, gap_to_box = groups.reshape(-1, 2), solution("gap_to_box")
    assert ((boxes[:, :1] <= groups) & (groups <= boxes[:, 1:])).all()
    for query, distances, rows in zip(QUERIES, *nearest(points, QUERIES, k=k), strict=True):
        opened, best = search(groups, boxes, query, k)
        assert np.array_equal(best, points[rows])
        assert set(opened) == {i for i, box in enumerate(boxes) if gap_to_box(query, *box) <= distances[-1]}


@pytest.mark.parametrize("n", [128, 2048])
def test_most_queries_open_one_or_two_boxes_and_a_larger_k_opens_more(n):
    built = tree(n)
    few, many = (np.array([len(search(*built, query, k)[0]) for query in QUERIES]) for k in (1, 25))
    assert np.mean(few <= 2) > 0.75
    assert (many >= few).all() and np.mean(many > few) > 0.9


def test_dragging_moves_the_search():
    live = widgets.tree_search()
    assert "Boxes opened: 1 of 16. Points measured: 8 of 128" in live.caption
    drag(live, (8, 4), (13.5, 4))
    assert "Boxes opened: 4 of 16. Points measured: 32 of 128" in live.caption


def test_ten_times_the_points_put_the_failure_off_by_about_four_features():
    rng = np.random.default_rng(1)

    def over_half(n):
        for d in range(4, 25):
            index = KDTree(rng.random((n, d)), leaf_size=8)
            index.query(rng.random((40, d)), k=5)
            if index.get_n_calls() / 40 > n / 2:
                return d

    assert 3 <= over_half(10_000) - over_half(1_000) <= 6


def test_scikit_learn_gives_up_on_trees_above_15_features():
    methods = [NearestNeighbors().fit(np.eye(100, d))._fit_method for d in (15, 16)]
    assert methods == ["kd_tree", "brute"]


def test_a_million_rows_of_100_features_fill_800_megabytes():
    assert np.broadcast_to(0.0, (1_000_000, 100)).nbytes == 800 * 10**6


def test_a_wrong_place_is_told_its_boxes():
    assert "opens 3 of the boxes" in grade("four_boxes", (11, 5.5)).message
    assert "outside" in grade("four_boxes", (30, 4)).message
