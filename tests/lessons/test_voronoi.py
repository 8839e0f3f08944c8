import re

import numpy as np

from knnlib import KNNClassifier, datasets, widgets
from knnlib.lessons.voronoi.widgets import stripe_and_patch


def test_the_island_goes_at_three_unless_votes_are_weighted():
    assert ["Blue wins" in widgets.island(k).caption for k in (1, 2, 3)] == [True, True, False]
    assert "Red 6, Blue 1" in widgets.island(7).caption
    assert "Blue wins" in widgets.island(15, "distance").caption


def test_manhattan_borders_are_level_upright_or_at_45_degrees():
    model = KNNClassifier(1, "manhattan").fit([[2, 2], [8, 4]], ["Red", "Blue"])
    heights, xs = np.arange(0, 6.1, 0.5), np.arange(0.005, 10, 0.01)
    border = [np.mean(model.predict(np.c_[xs, 0 * xs + height]) == "Red") * 10 for height in heights]
    assert set(np.degrees(np.arctan2(np.abs(np.diff(border)), 0.5)).round()) == {0, 45}


def test_the_patch_goes_first_and_then_the_stripe():
    assert np.count_nonzero(stripe_and_patch()[1] == "Gold") == 8
    live, found = widgets.lost_regions(), {}
    for k in (1, 6, 12, 25, 40):
        live.main.value = k
        found[k] = [int(share) for share in re.findall(r"(\d+)%", live.caption)]
    assert min(found[1] + found[6] + found[12]) > 75
    assert found[25][0] > found[25][1] == 0
    assert "6% of the Blue" in live.caption


def test_small_k_varies_and_large_k_cuts_off_the_inner_tips():
    places, tips = datasets.moons(2000, noise=0.9, seed=9)[0], [[6.5, 4.25], [3.5, 5.75]]
    samples = [datasets.moons(100, noise=0.9, seed=seed) for seed in range(3)]
    disagreement = {}
    for k in (1, 75):
        a, b, c = (KNNClassifier(k).fit(*sample).predict(places) for sample in samples)
        disagreement[k] = np.mean((a != b) | (b != c))
    assert disagreement[1] > 1.5 * disagreement[75]
    for sample in samples:
        assert KNNClassifier(75).fit(*sample).predict(tips).tolist() == [
            "Blue",
            "Red",
        ]  # each the wrong way round
