import numpy as np
import pytest

from knnlib import KNNClassifier, datasets, loo_curve, nearest, widgets
from knnlib.exercises import grade
from knnlib.lessons.many_dimensions.widgets import JUNK, junk_scores, relative_distances


@pytest.mark.parametrize(
    ("dimensions", "ratio"), [(2, 0.01), (10, 0.27), (30, 0.5), (100, 0.7), (1000, 0.89)]
)
def test_distances_bunch_up(dimensions, ratio):
    assert np.median(relative_distances(dimensions).min(axis=1)) == pytest.approx(ratio, abs=0.005)


def test_the_accuracies_that_the_lesson_quotes():
    live = widgets.junk_columns()
    for junk, accuracy in {0: "96.7%", 10: "86.5%", 50: "62.8%", 100: "56.8%", 500: "47.1%"}.items():
        live.main.value = junk
        assert f"k = 5: {accuracy}, against 43.8%" in live.caption


def test_a_larger_k_slows_the_fall_but_does_not_stop_it():
    scores = junk_scores()
    assert (scores[JUNK.index(5) :, 24] > scores[JUNK.index(5) :, 4]).all()
    assert (np.diff(scores[:, 24]) < 0).all() and scores[-1].max() < 0.6


def test_junk_brings_neighbours_from_afar_and_from_other_species():
    live, reach, captions = widgets.junk_columns(), [], []
    for junk in (0, 10, 500):
        live.main.value = junk
        *_, rings, star = live.axes[0].lines
        reach.append(np.abs(rings.get_xydata() - star.get_xydata()).mean())
        captions.append(live.caption)
    assert reach == sorted(reach)
    assert captions[0].endswith("5 of 5.") and not captions[-1].endswith("5 of 5.")


def test_most_pixels_tell_something_and_the_side_edges_are_blank():
    pixels, digit = datasets.digits()
    assert pixels.shape == (1797, 64)
    between_digits = pixels.groupby(digit).transform("mean").var() / pixels.var()
    assert (between_digits > 0.1).sum() > 40
    assert np.mean(pixels.to_numpy().reshape(-1, 8, 8)[:, :, [0, 7]] == 0) > 0.95


def test_enlarging_the_digits_keeps_every_neighbour():
    pixels = datasets.digits()[0].to_numpy()[:400]
    assert np.array_equal(nearest(pixels)[1], nearest(pixels.repeat(4, axis=1))[1])


def test_choosing_columns_on_all_rows_finds_skill_in_pure_junk():
    X, y = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 2
    keep = np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)).argsort()[-10:]
    assert loo_curve(KNNClassifier(), X[:, keep], y, [5]).scores[0] > 0.8


def test_a_wrong_amount_of_junk_is_told_its_accuracy():
    assert "k = 25 with 100 junk columns, the accuracy is 67.9%" in grade("junk_tolerance", [10, 100]).message
    assert "next setting is above" in grade("junk_tolerance", [5, 50]).message
    assert "no setting of 15" in grade("junk_tolerance", [15, 50]).message
