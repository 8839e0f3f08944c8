import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor

from knnlib import KNNClassifier, nearest, widgets
from knnlib.datasets import connections
from knnlib.exercises import grade
from tests.driving import drag


def numbers(live):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", live.caption)]


def test_the_threshold_trades_false_alarms_for_misses():
    live, counts = widgets.alarm(), {}
    for threshold in range(1, 31):
        live.main.value = threshold
        caught, _, false, *_ = numbers(live)
        counts[threshold] = caught, false
    assert counts[1][0] == 50 and counts[1][1] > 200
    assert [threshold for threshold, count in counts.items() if count == (50, 0)] == list(range(15, 24))
    assert counts[30][0] < counts[24][0] < 50


def test_the_stored_flood_masks_the_new_one_up_to_its_own_size():
    assert [numbers(widgets.alarm(k=k, keep_attacks=True))[0] for k in (5, 30, 31)] == [15, 15, 50]
    assert np.mean(connections("Monday")[1] == "flood") == 0.03


def test_the_plain_distance_needs_85_false_alarms_to_catch_the_impostors():
    (monday, known), (wednesday, kinds) = connections("Monday"), connections("Wednesday")
    scores = nearest(monday[known == "normal"], wednesday, k=5)[0][:, -1]
    assert len(monday) == len(wednesday) == 1000
    assert (scores[kinds == "normal"] >= scores[kinds == "impostor"].min()).sum() == 85


def test_no_alarms_means_no_precision():
    assert "undefined" in widgets.alarm(threshold=30, day="Wednesday").caption


def test_equal_radii_have_unequal_ratios():
    live = widgets.local_scale()
    *_, radius, _, ratio = numbers(live)
    assert round(radius, 1) == 3.5 and ratio > 5
    drag(live, (18, 58))
    assert numbers(live)[2] == pytest.approx(radius, abs=0.3)
    for place in [(18, 58), (15, 15), (35, 62)]:
        drag(live, place)
        assert numbers(live)[-1] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("seed", range(5))
def test_the_story_holds_on_other_draws(seed):
    days = [connections(day, seed) for day in ("Monday", "Tuesday", "Wednesday")]
    monday, tuesday, wednesday = (X.to_numpy() for X, _ in days)
    known, attack, impostor = (kinds != "normal" for _, kinds in days)
    normal, kinds = monday[~known], days[1][1]

    def scores(stored, queries):
        return nearest(stored, queries, k=5)[0][:, -1]

    assert np.array_equal(KNNClassifier(5).fit(monday, known).predict(tuesday), kinds == "flood")
    assert roc_auc_score(attack, scores(normal, tuesday)) > 0.99
    assert roc_auc_score(attack, scores(monday, tuesday)) < 0.4
    assert scores(normal, wednesday)[impostor].max() < np.quantile(scores(normal, None), 0.99)
    lof = LocalOutlierFactor(novelty=True).fit(normal)
    alarms = lof.score_samples(wednesday) < np.quantile(lof.negative_outlier_factor_, 0.01)
    assert alarms[impostor].all() and alarms[~impostor].sum() < 25
    masked = -LocalOutlierFactor(novelty=True).fit(monday).score_samples(tuesday[kinds == "flood"])
    assert np.median(masked) < 1.2


def test_an_unknown_day_is_named():
    with pytest.raises(ValueError, match=r"Friday.*Monday"):
        connections("Friday")


def test_too_small_a_k_is_told_why_the_flood_hides():
    assert "from Monday's flood" in grade("unmask_the_flood", 20).message
    assert [np.sum(connections("Tuesday")[1] == kind) for kind in ("flood", "theft")] == [35, 15]
