import math

from knnlib import widgets
from knnlib.lessons.distances.widgets import POWERS


def test_u_stays_put_while_v_comes_closer():
    for p, v in [(1, 2), (2, 1.414), (math.inf, 1)]:
        caption = widgets.minkowski_ball(p).caption
        assert "(1, 0) is at distance 1.000" in caption and f"(1, 1) is at distance {v:.3f}" in caption


def nearest_at_each_p(live):
    names = ""
    for p in POWERS:
        live.main.value = p
        names += live.screen.frame["title"][-2]
    return names


def test_the_nearest_point_changes_only_in_a_close_call():
    assert nearest_at_each_p(widgets.nearest_point()) == "PPPPQQQQQQQRRRRRR"
    assert set(nearest_at_each_p(widgets.nearest_point(query=(3.5, 0.5)))) == {"P"}
