import math

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from knnlib import KNNRegressor, datasets, loo_curve, widgets
from knnlib.datasets import true_curve, wave
from knnlib.exercises import grade, solution

X, y = wave()


def drawn(**settings):
    """The prediction curve as the widget draws it."""
    return widgets.regression_curve(**settings).axes[0].lines[2].get_data()


def held_out_rmse(X, y, k, weights="uniform"):
    predictions = cross_val_predict(KNeighborsRegressor(k, weights=weights), X, y, cv=LeaveOneOut())
    return np.sqrt(np.mean((predictions - y) ** 2))


def claims():
    yield from [f"picks {len(y)} random values", f"at k = {len(y)}, when every", f"At k = {len(y)} the curve"]
    rmse = {k: held_out_rmse(X, y, k) for k in range(1, 11)}
    best, second = sorted(rmse, key=rmse.get)[:2]
    yield f"overfitting, and the RMSE is {rmse[1]:.3f}"
    yield f"lowest at k = {best}, with {rmse[best]:.3f}. At k = {second} it is almost the same"
    yield f"the {len(datasets.penguins()[1])} real penguins"

    weights, masses = [1 / 2, 1 / 5, 1 / 10], [3900, 4500, 3600]
    yield "here {}, {} and {}".format(*weights)
    top = " + ".join(f"{weight} \\times {mass}" for weight, mass in zip(weights, masses, strict=True))
    yield f"{{{top}}}{{{' + '.join(map(str, weights))}}} = {np.average(masses, weights=weights):g}"
    assert X.max() < 10
    yield "predict at x = 12, and at x = 1000"
    assert solution("rmse_by_hand") == math.dist([10, 12, 15, 20], [11, 11, 18, 15]) / math.sqrt(4)
    yield "targets are 10, 12, 15 and 20. A model predicts 11, 11, 18 and 15"
    mean = solution("weighted_mean")([90, 10, 40], [5, 1, 2], 2)
    yield f"`[90, 10, 40]`, the distances `[5, 1, 2]` and k = 2, the answer is {mean:g}"


@pytest.mark.parametrize(("k", "weights"), [(1, "uniform"), (7, "distance"), (39, "uniform")])
def test_the_sentence_gives_what_scikit_learn_does(k, weights):
    caption = widgets.regression_curve(k, weights, False, 2.5).caption
    [prediction] = KNeighborsRegressor(k, weights=weights).fit(X, y).predict([[2.5]])
    assert caption.startswith(f"k = {k}. Leave-one-out RMSE {held_out_rmse(X, y, k, weights):.3f}.")
    assert "x = 2.5." in caption and f"{prediction:.4g}" in caption


def test_a_large_k_does_less_harm_with_weights():
    assert held_out_rmse(X, y, 39, "distance") < held_out_rmse(X, y, 1) < held_out_rmse(X, y, 39)


def test_other_data_with_a_choice_of_feature():
    table = datasets.wine()[0].iloc[::6]
    live = widgets.regression_curve(table[["ash", "color_intensity"]], table["proline"], k=3)
    live.controls["columns"].children[0].value = "color_intensity"
    [score] = loo_curve(KNNRegressor(), table[["color_intensity"]], table["proline"], [3]).scores
    assert f"RMSE {score:.1f}." in live.caption and live.main.max == len(table)
    assert (live.axes[0].get_xlabel(), live.axes[0].get_ylabel()) == ("color_intensity", "proline")


def test_equal_targets_have_an_rmse_of_zero():
    assert "RMSE 0.000" in widgets.regression_curve([[1], [2], [4]], [5, 5, 5]).caption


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
