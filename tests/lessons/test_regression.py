import numpy as np
import pytest

from knnlib import KNNRegressor, datasets, loo_curve, widgets
from knnlib.datasets import true_curve, wave
from knnlib.exercises import grade

X, y = wave()


def drawn(**settings):
    """The prediction curve as the widget draws it."""
    return widgets.regression_curve(**settings).axes[0].lines[2].get_data()


def test_the_weighted_mean_of_the_five_penguins():
    model = KNNRegressor(3, weights="distance").fit([[190], [198], [205]], [3600, 3900, 4500])
    by_hand = (0.5 * 3900 + 0.2 * 4500 + 0.1 * 3600) / (0.5 + 0.2 + 0.1)
    assert model.predict([[200]]) == pytest.approx(by_hand)


@pytest.mark.parametrize(("k", "weights"), [(1, "uniform"), (6, "uniform"), (40, "distance")])
def test_the_widget_draws_the_models_predictions(k, weights):
    xs, curve = drawn(k=k, weights=weights, beyond=True)
    assert curve == pytest.approx(KNNRegressor(k, weights=weights).fit(X, y).predict(xs[:, None]))
    assert y.min() <= curve.min() + 1e-9 and curve.max() <= y.max() + 1e-9
    if k == 1 or weights == "distance":
        assert curve[np.searchsorted(xs, X[:, 0])] == pytest.approx(y)
    if weights == "uniform":
        assert np.ptp(curve[xs > 10]) < 1e-9 and np.ptp(curve[xs < 0]) < 1e-9


def test_all_points_give_one_flat_line():
    assert drawn(k=40)[1] == pytest.approx(y.mean())


def test_the_scores_that_the_lesson_quotes():
    plain, weighted = (
        loo_curve(KNNRegressor(weights=w), X, y, range(1, 40)) for w in ("uniform", "distance")
    )
    assert "RMSE 1.555" in widgets.regression_curve(k=1).caption
    assert "RMSE 1.273" in widgets.regression_curve(k=6).caption
    assert plain.best_k == 6 and plain.scores[3] - plain.best_score < 0.005
    assert weighted.scores[-1] < plain.scores[0] < plain.scores[-1]


def test_the_weighted_curve_levels_off():
    far = KNNRegressor(6, weights="distance").fit(X, y).predict([[1e6]])
    assert far == pytest.approx(KNNRegressor(6).fit(X, y).predict([[12]]), abs=1e-4)


def test_even_the_true_curve_has_an_rmse_of_one():
    many, targets = wave(100_000)
    assert np.sqrt(np.mean((true_curve(many[:, 0]) - targets) ** 2)) == pytest.approx(1, abs=0.01)


def test_gentoos_are_the_heaviest_and_have_the_shallowest_bills():
    penguins, species = datasets.penguins()
    means = penguins.groupby(species).mean()
    assert len(penguins) == 333
    assert means["body mass (g)"].idxmax() == means["bill depth (mm)"].idxmin() == "Gentoo"


def test_a_wrong_k_is_told_its_rmse():
    assert "1.506, and at k = 1 it is 1.555. A larger k" in grade("too_smooth", 21).message
    assert "Go back" in grade("too_smooth", 30).message
    assert "1 to 39" in grade("too_smooth", 40).message
