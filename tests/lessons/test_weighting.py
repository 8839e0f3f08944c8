import re

from knnlib import widgets
from knnlib.exercises import solution


def test_the_example_of_shares():
    assert solution("weighted_shares")(["Red", "Blue"], [1.0, 3.0]) == {"Red": 0.75, "Blue": 0.25}


def test_red_wins_every_weighted_vote():
    live = widgets.weighted_vote()
    for k in range(1, 7):
        live.main.value = k
        assert "Red wins" in live.caption.split("Weighted")[1]
    live.main.value = 4
    assert "Red 2, Blue 2: a tie" in live.caption and "Red 1.707, Blue 0.947" in live.caption


def test_only_the_plain_vote_overrules_points_and_only_from_three():
    live = widgets.weighted_maps()
    for k in range(1, 21):
        live.main.value = k
        plain, total, weighted = map(int, re.findall(r"\d+", live.caption))
        assert (plain > 0, total, weighted) == (k >= 3, 30, 0)
