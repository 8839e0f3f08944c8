"""What every widget must do."""

import io

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from knnlib.widgets import moves
from knnlib.widgets.controls import choices, slider_values
from knnlib.widgets.pointer import ARROWS
from tests.catalogue import WIDGETS
from tests.driving import parts, press, rest, shown


def ends(control):
    if values := slider_values(control):
        return [values[0], values[-1]]
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return [not control.value, control.value]
    return [option[1] if isinstance(option, tuple) else option for option in getattr(control, "options", ())]


@pytest.fixture(params=WIDGETS)
def live(request):
    return WIDGETS[request.param]()


def assert_sound(live):
    assert not live.screen.frame.get("failed"), live.caption
    assert live.caption and "nan" not in live.caption.lower().split()
    assert live.screen.frame["title"]


def test_every_control_at_its_ends_and_in_every_corner_of_the_picture(live):
    controls = [control for control in parts(live) if ends(control)]
    assert controls
    for control in controls:
        for value in ends(control):
            control.value = value
            assert_sound(live)
    for end in (0, -1):
        with live.changes():
            for control in controls:
                control.value = ends(control)[end]
        assert_sound(live)
    for button in parts(live, ipywidgets.Button):
        if not button.description.startswith(("Save", "Replace")):
            button.click()
            assert_sound(live)
    if live.screen.help:
        for ax in live.axes:
            centre = ax.get_position().get_points().mean(axis=0).tolist()
            live.receive({"kind": "down", "at": centre, "reach": 0.01})
            for corner in ([-1, -1], [2, -1], [2, 2], [-1, 2]):
                live.receive({"kind": "move", "at": corner, "reach": 0.01})
                assert_sound(live)
            live.receive({"kind": "up", "at": corner, "reach": 0.01})
        press(live, *(key for key in ARROWS if key in live.screen.keys_used))
        assert_sound(live)


def test_nothing_is_cut_off_at_the_edge_of_the_picture(live):
    for value in ends(live.main):
        live.main.value = value
        rest(live, until_sharp=True)
        pixels = shown(live)
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        assert rim.min() > 200


def test_the_main_slider_changes_the_picture_and_leaves_no_trace(live):
    assert live.size[0] <= 860 and live.size[1] <= 440
    start, before, sentence = live.main.value, live.png(), live.caption
    pictures = []
    for value in ends(live.main):
        live.main.value = value
        pictures.append(shown(live))
    assert not np.array_equal(pictures[0], pictures[-1])
    live.main.value = start
    assert (live.caption, live.png()) == (sentence, before)


def test_frames_sent_ahead_are_those_that_the_controls_would_get(live):
    sent = []
    live.screen.send = lambda answer, images: sent.extend(zip(answer["frames"], images, strict=True))
    before, opening = live.png(), live.screen.frame["positions"]
    while live.rest():
        pass
    live.receive({"kind": "rest"})
    assert live.png() == before and len(sent) >= min(len(choices(live.main)), 6)
    listed = list(moves.listed(live.watched))
    for frame, image in sent[1::4] + sent[-4:]:
        for control, at in zip(listed, opening, strict=True):
            control.value = choices(control)[at]
        for control, was, at in zip(listed, opening, frame["positions"], strict=True):
            if at != was:
                control.value = choices(control)[at]
        assert (live.caption, live.screen.frame["title"]) == (frame["caption"], frame["title"])
        ahead = np.asarray(Image.open(io.BytesIO(image))).astype(int)
        assert np.mean(np.abs(ahead - shown(live)) > 60) < 0.01  # a map may be coarser in one than the other
