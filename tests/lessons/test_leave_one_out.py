import numpy as np

from knnlib import KNNClassifier, datasets, loo_curve, widgets


def test_sixteen_of_twenty():
    assert "16 of 20 right" in widgets.held_out(19).caption


def test_the_chosen_draw_peaks_by_a_row_or_two():
    right = np.rint(150 * loo_curve(KNNClassifier(), *datasets.blobs(seed=249)).scores)
    assert (right[8] - right[7], right[8] - right[9]) == (1, 2)
    assert round(right[8] / 150, 2) == 0.95


def test_the_blobs_peak_is_luck():
    curves = [loo_curve(KNNClassifier(), *datasets.blobs(seed=seed)) for seed in range(30)]
    mean = np.mean([curve.scores for curve in curves], axis=0)
    assert "from 1 to 25" in widgets.lucky_peak().caption
    assert set(mean[6:].round(2)) == {0.94} and mean[0] < mean[6:].min()
    assert np.mean([curve.best_score > mean[curve.best_k - 1] for curve in curves]) > 0.6
