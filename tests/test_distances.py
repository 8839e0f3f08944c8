"""Distances, against SciPy and at the extremes."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knnlib.distances import METRICS, distance


@pytest.mark.parametrize("metric", METRICS)
def test_distance_agrees_with_scipy(metric):
    a, b = np.random.default_rng(8).integers(1, 9, (2, 6, 5))
    options = {"p": 3} if metric == "minkowski" else {}
    expected = cdist(a, b, metric.replace("manhattan", "cityblock"), **options)
    np.testing.assert_allclose(distance(a[:, None], b, metric, **options), expected)
    assert distance(a[0].tolist(), b[0].tolist(), metric, **options) == pytest.approx(expected[0, 0])


def test_distance_at_the_extremes():
    assert distance([0, 0], [3e200, 4e200]) == pytest.approx(5e200)
    assert distance([0, 0], [3e-200, 4e-200]) * 1e200 == pytest.approx(5)
    assert distance([0, 0], [3000, 4000], "minkowski", 1000) == pytest.approx(4000)
    assert distance([0, 0], [3, 4], "minkowski", np.inf) == 4
    assert distance([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], "cosine") == 0
    assert distance([0, 0], [0, 0], "cosine") == distance([0, 0], [1, 2], "cosine") == 1
