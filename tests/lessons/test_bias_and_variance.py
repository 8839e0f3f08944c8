import re

import numpy as np
import pytest
from scipy.stats import norm

from knnlib import KNNClassifier, KNNRegressor, widgets
from knnlib.datasets import wave
from knnlib.exercises import grade, solution
from knnlib.lessons.bias_and_variance.exercises import mystery_maps, mystery_rows
from knnlib.lessons.bias_and_variance.widgets import (
    error_parts,
    errors_by_size,
    true_border,
    true_error,
    wavy_classes,
)


def percentages(live):
    return re.findall(r"[\d.]+%", live.caption)


@pytest.mark.parametrize(("level", "best_k"), [(0, 1), (0.5, 3), (1, 5), (1.5, 7)])
def test_the_parts_add_up_and_more_noise_needs_a_larger_k(level, best_k):
    error, bias2, variance, noise = error_parts(level).curves
    assert error == pytest.approx(bias2 + variance + noise, rel=0.01)
    assert noise == pytest.approx(level**2, rel=0.02)
    assert error.argmin() + 1 == best_k
    assert bias2[0] < 0.02 and (np.diff(bias2) > 0).all() and variance.min() > 0.05


def test_at_a_noise_of_one_the_variance_drops_and_is_overtaken_at_nine():
    _, bias2, variance, _ = error_parts(1).curves
    assert variance[4] < variance[0] / 3
    assert np.argmax(bias2 > variance) + 1 == 9


def test_the_fits_are_the_models():
    xs = np.linspace(0.05, 9.95, 100)[:, None]
    assert error_parts(1).fits[6, 3] == pytest.approx(KNNRegressor(7).fit(*wave(40, seed=3)).predict(xs))


def test_the_three_maps():
    assert percentages(widgets.three_maps(k=1)) == ["43%", "1%"]
    assert percentages(widgets.three_maps(k=15)) == ["13%", "1%"]
    assert percentages(widgets.three_maps(k=121)) == ["6%", "16%"]


@pytest.mark.parametrize("seed", range(3))
def test_training_error_against_test_error(seed):
    (X, y), test = wavy_classes(seed=seed), wavy_classes(3000, 99)
    models = [KNNClassifier(k).fit(X, y) for k in (1, 15, 121)]
    seen, fresh = (np.array([1 - model.score(*data) for model in models]) for data in ((X, y), test))
    assert seen[0] == 0 and (fresh - seen).argmax() == 0
    assert fresh.argmin() == 1 and fresh[1] > 0.15 and seen[2] > max(seen[1], 0.15)


def test_wrong_labels_set_the_bayes_error_and_k_1_reaches_the_bound():
    X, y = wavy_classes(50_000, 1)
    assert np.mean((X[:, 1] > true_border(X[:, 0])) != (y == "Red")) == pytest.approx(0.15, abs=0.005)
    error = 1 - KNNClassifier(1).fit(*wavy_classes(50_000, 2)).score(X, y)
    assert error == pytest.approx(2 * 0.15 * 0.85, abs=0.01) == 0.255


@pytest.mark.parametrize("k", [1, 7])
def test_the_exact_error_is_what_the_classifier_makes(k):
    rng, blue = np.random.default_rng(0), np.arange(60) % 2
    x, grid = rng.normal(size=60) + 2 * blue - 1, np.linspace(-7, 7, 28_001)
    says_blue = KNNClassifier(k).fit(x[:, None], blue).predict(grid[:, None])
    expected = np.trapezoid(norm.pdf(grid, np.where(says_blue, -1, 1)), grid) / 2
    assert true_error(np.sort(x), blue[x.argsort()], k, 1) == pytest.approx(expected, abs=0.001)


def test_k_1_reaches_its_known_limit_on_bells_at_minus_one_and_one():
    assert errors_by_size(200 * norm.cdf(-1))[0, -1] == pytest.approx(0.2248, abs=0.003)


@pytest.mark.parametrize("overlap", range(10, 90, 10))
def test_k_1_stays_between_the_bounds_and_a_growing_k_closes_in(overlap):
    (single, growing), bayes = errors_by_size(overlap), overlap / 200
    assert (bayes < growing).all() and (growing < single).all() and (single < 2 * bayes * (1 - bayes)).all()
    assert np.ptp(single) < 0.015 and growing[-1] - bayes < min(0.01, (growing[0] - bayes) / 5)


def test_the_errors_that_the_lesson_quotes():
    assert errors_by_size(30)[0] == pytest.approx(0.215, abs=0.005)
    assert percentages(widgets.bayes_limit(10_000, 30))[1:] == ["15.2%", "15.0%", "25.5%"]


def test_the_example_in_the_disagreement_exercise():
    assert solution("disagreement")([["Red", "Red", "Blue", "Blue"], ["Red", "Blue", "Blue", "Blue"]]) == 0.25


def test_the_mystery_maps_show_what_the_feedback_says():
    lost, winding, islands, melted = mystery_maps().values()
    assert set(lost.predict(lost.X_)) == {"Red"}
    assert 0.93 < winding.score(winding.X_, winding.y_) < 1 == islands.score(islands.X_, islands.y_)
    assert melted.score(melted.X_, melted.y_) < 0.8
    rows, centres = mystery_rows(), [[2.3, 5], [7.7, 5]]
    assert all(list(model.predict(centres)) == ["Blue", "Red"] for model in rows["A"])
    assert all(list(model.predict(centres)) == ["Red", "Blue"] for model in rows["B"])


def test_a_wrong_k_is_told_its_bias_and_variance():
    assert "0.39 and the variance is 0.31. The bias is ahead" in grade("bias_overtakes", 12).message
    assert "Keep going" in grade("bias_overtakes", 3).message
