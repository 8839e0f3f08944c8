import json

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from knnlib import KNNClassifier, KNNRegressor, widgets
from knnlib.datasets import true_border, true_curve, wave, wavy_classes
from knnlib.exercises import grade, solution
from knnlib.lessons.bias_and_variance.facts import (
    XS,
    error_parts,
    errors_by_size,
    mystery_maps,
    mystery_rows,
    true_error,
)


def three_maps(k):
    """Where scikit-learn's three maps disagree, and where all are wrong, as shares of the widget's grid."""
    places = np.array([(across, up) for across in XS[1::3] for up in XS[1::3]])
    truth = np.where(places[:, 1] > true_border(places[:, 0]), "Red", "Blue")
    a, b, c = (KNeighborsClassifier(k).fit(*wavy_classes(seed=seed)).predict(places) for seed in range(3))
    return np.mean((a != b) | (b != c)), np.mean((a != truth) & (b != truth) & (c != truth))


def claims():
    best = {level: error_parts(level).curves[0].argmin() + 1 for level in (0, 1, 1.5)}
    yield f"slider at 1, the error is lowest near k = {best[1]}"
    yield f"at 1.5 the best k is about {best[1.5]}, and with no noise it is {best[0]}"
    yield "The maps disagree on {:.0%} of the square, and are all wrong together on only {:.0%}".format(
        *three_maps(1)
    )
    disputed, all_wrong = three_maps(121)
    yield from [f"k = 121 they disagree on only {disputed:.0%}", f"are wrong together on {all_wrong:.0%}"]
    example = [["Red", "Red", "Blue", "Blue"], ["Red", "Blue", "Blue", "Blue"]]
    yield f"`{json.dumps(example)}`, the answer is {solution('disagreement')(example)}"
    yield "Around k = 15 the islands are gone"
    assert three_maps(15)[0] < 0.15 and three_maps(15)[1] < 0.02

    X, y = wavy_classes(200_000)
    wrong = np.mean((X[:, 1] > true_border(X[:, 0])) != (y == "Red"))
    yield from [f"a {wrong:.0%} chance", f"miss the {wrong:.0%} of", f"where {wrong:.0%} of the labels"]
    yield f"2 \\times {wrong:.2f} \\times {1 - wrong:.2f} = {2 * round(wrong, 2) * round(1 - wrong, 2):.3f}"
    yield from [f"samples of {len(wavy_classes()[1])} points", f"only {len(wavy_classes()[1])} points"]

    (single, growing), bayes = errors_by_size(30), 0.30 / 2
    yield f"overlap of 30% it stays near {np.round(single.mean() * 200) / 200:.1%}"
    yield f"error of {bayes:.0%} and the bound of {2 * bayes * (1 - bayes):.1%}"
    yield f"reaches {growing[-1]:.1%} at n = 10,000"


def test_the_sentence_on_the_parts_gives_what_scikit_learn_does():
    fits = np.array(
        [KNeighborsRegressor(9).fit(*wave(40, 1.5, seed)).predict(XS[:, None]) for seed in range(300)]
    )
    bias2, variance = np.mean((fits.mean(axis=0) - true_curve(XS)) ** 2), fits.var(axis=0).mean()
    words = widgets.bias_and_variance(9, 1.5).caption.split()
    assert " ".join(words[:9]) == f"k = 9: squared bias {bias2:.2f} + variance {variance:.2f}"
    noise, total, measured = (float(words[at].rstrip(".")) for at in (11, 13, -1))
    assert noise == pytest.approx(1.5**2, abs=0.03)
    assert [total, measured] == pytest.approx([bias2 + variance + 1.5**2] * 2, abs=0.07)  # 3 standard errors


@pytest.mark.parametrize("k", [1, 15, 121])
def test_the_sentence_on_the_three_maps_gives_what_scikit_learn_does(k):
    caption, (disputed, all_wrong) = widgets.three_maps(k).caption, three_maps(k)
    assert f"disagree on {disputed:.0%} of" in caption and f"wrong together on {all_wrong:.0%} of" in caption


def test_the_sentence_on_the_bells_gives_what_a_plain_simulation_does():
    rng, centre = np.random.default_rng(5), norm.ppf(0.8)  # a Bayes error of 20%

    def sample(n):
        return (rng.normal(size=n) + np.resize([-centre, centre], n))[:, None], np.arange(n) % 2

    caption = widgets.bayes_limit(100, 40).caption
    shown = [float(word[:-1]) / 100 for word in caption.split() if word.endswith("%")]
    scores = [
        [KNeighborsClassifier(k).fit(*sample(100)).score(*sample(400)) for _ in range(100)] for k in (1, 11)
    ]
    assert shown == pytest.approx(1 - np.mean(scores, axis=1), abs=0.012)
    assert caption.endswith("k = 11.\nThe Bayes error is 20.0%, and the Cover-Hart bound is 32.0%.")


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
    assert error == pytest.approx(2 * 0.15 * 0.85, abs=0.01)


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
