"""Balls, cells and the looks of classes."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from knnlib import KNNClassifier, datasets, nearest, plots


def test_a_class_keeps_its_colour_when_others_are_absent():
    assert plots.class_styles(["Blue"])["Blue"] == plots.class_styles(["Red", "Blue", "Adelie"])["Blue"]
    assert len(set(plots.class_styles(range(20)).values())) == 20


@pytest.mark.parametrize("count", [2, 3, 40])
def test_voronoi_edges_are_equally_far_from_their_two_nearest_points(count):
    X, scale, ax = datasets.blobs(count)[0].to_numpy(), np.array([3, 1]), Figure().subplots()
    plots.plane(ax, X, (0, 10, 0, 10))
    plots.voronoi_edges(ax, X, scale)
    starts, ends, _ = ax.lines[0].get_xydata().reshape(-1, 3, 2).transpose(1, 0, 2)
    distances, _ = nearest(X / scale, (starts + ends) / 2 / scale, k=2)
    assert len(starts) >= count - 1
    np.testing.assert_allclose(distances[:, 0], distances[:, 1])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
def test_the_ball_holds_the_neighbours_and_no_others(metric):
    (X, y), ax = datasets.stretched(), Figure().subplots()
    model = KNNClassifier(9, metric, p=3 if metric == "minkowski" else 2, standardize=True).fit(X, y)
    rows = plots.vote(ax, model, (400, 5)).rows
    within = set(np.flatnonzero(ax.patches[0].get_path().contains_points(X.to_numpy())))
    assert within | {rows[-1]} == set(rows)
