"""Each answer in the Explorer's notebook proves what its text says."""

import numpy as np
import pytest

from knnlib import loo_curve, widgets
from tests.driving import drag


def answer(number):
    explorer = widgets.explorer(data="blank canvas", answers=True)
    explorer.data.value = f"answer {number}"
    return explorer


def claims():
    explorer = answer(3)
    manhattan = explorer.model.kneighbors([explorer.query], 2)[0][0]
    yield "puts Blue at {:g} and Red at {:g}".format(*manhattan)
    explorer.controls["metric"].value = "euclidean"
    yield f"Red is now at {explorer.model.explain(explorer.query).distances[0]:.2f}"
    explorer = answer(4)
    yield f"at most {list(explorer.y).count('Blue')} of the {explorer.model.k} votes"
    explorer = answer(7)
    right = np.sum(explorer.model.predict(explorer.X) == explorer.y)
    yield f"{right} of the {len(explorer.y)} points are right"


def test_a_tie_at_odd_k():
    assert (
        "Red 1, Blue 1, Gold 1: a tie, and Red wins as the tied class with the nearest" in answer(1).caption
    )


def test_plain_against_weighted():
    explorer = answer(2)
    assert "Red wins" in explorer.caption
    explorer.controls["weights"].value = "uniform"
    assert "Blue 2, Red 1: Blue wins" in explorer.caption


def test_manhattan_against_euclidean():
    explorer = answer(3)
    assert "Blue wins" in explorer.caption
    assert explorer.model.kneighbors([explorer.query], 2)[0].tolist() == [[3, 4]]
    explorer.controls["metric"].value = "euclidean"
    assert "Red wins" in explorer.caption
    assert explorer.model.explain(explorer.query).distances == pytest.approx([2.83], abs=0.005)


def test_a_class_vanishes():
    explorer, places = answer(4), np.random.default_rng(0).uniform(0, 10, (5000, 2))
    assert "Blue" in explorer.y and "Blue" not in explorer.model.predict(places)
    explorer.main.value = 3
    assert "Blue" in explorer.model.predict(places)


def test_leave_one_out_gets_nothing_right():
    caption = answer(5).caption
    assert "k = 1: 0 of 6 right" in caption and "Training accuracy: 1.000" in caption


def test_one_beats_every_k_from_three():
    explorer = answer(6)
    scores = loo_curve(explorer.model, explorer.X, explorer.y).scores
    assert scores[0] == scores[1] == 1 > scores[2:].max()


def test_twins_spoil_training_accuracy():
    explorer = answer(7)
    assert explorer.model.score(explorer.X, explorer.y) == 5 / 6


def test_a_far_point_changes_the_scale():
    explorer = answer(8)
    assert "Red 1: Red wins" in explorer.caption
    drag(explorer, (9.5, 4.5), (4, 9.5))
    assert "Blue 1: Blue wins" in explorer.caption
