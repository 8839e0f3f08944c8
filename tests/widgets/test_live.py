"""The live-figure mechanism, and the maps that it shows."""

import gc
import weakref
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pytest
from matplotlib.figure import Figure

from knnlib import KNNClassifier, datasets, nearest, plots, widgets
from knnlib.plots.maps import tinted
from knnlib.widgets import lifetime
from knnlib.widgets.controls import slider, tick
from knnlib.widgets.live import Live
from tests.driving import rest, shown


def bare_map(**settings):
    X, y = datasets.blobs(60, noise=2)
    model = KNNClassifier(**settings).fit(X * [3, 1], y)

    def stage(figure):
        ax = figure.subplots()
        maps = plots.DecisionMaps(model, plots.plane(ax, X, (0, 30, 0, 10), equal=False), range(1, 9))
        return lambda k: maps.draw(ax, k) or f"k is {k}"

    return model, Live(stage, {"k": slider("k", 1, 1, 8)}, (300, 240))


@pytest.mark.parametrize("density", [1, 2])
@pytest.mark.parametrize(
    "settings", [{}, {"metric": "manhattan", "weights": "distance", "standardize": True}]
)
def test_at_rest_every_pixel_is_what_predict_says(settings, density):
    model, live = bare_map(**settings)
    model.k = live.main.value = 4
    rest(live, density)
    pixels, (left, bottom, right, top) = shown(live)[::-1], np.rint(live.axes[0].bbox.extents).astype(int)
    assert live.screen.frame["sharp"] and pixels.shape[:2] == (240 * density, 300 * density)
    xs, ys = (
        (np.arange(right - left) + 0.5) * 30 / (right - left),
        (np.arange(top - bottom) + 0.5) * 10 / (top - bottom),
    )
    predicted = model.predict(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).reshape(len(ys), -1)
    inner = np.s_[4:-4, 4:-4]  # the frame covers the rest
    for label, style in plots.class_styles(model.classes_).items():
        painted = (pixels[bottom:top, left:right] == np.rint(255 * tinted(style.colour))).all(axis=-1)
        np.testing.assert_array_equal(painted[inner], (predicted == label)[inner])


def test_frames_sent_ahead_are_those_that_the_slider_would_get():
    live, sent = widgets.six_points(), {}
    live.screen.send = lambda answer, images: sent.update(
        {
            frame["position"]: frame | {"image": image}
            for frame, image in zip(answer["frames"], images, strict=True)
        }
    )
    for _ in range(20):
        live.receive({"kind": "rest", "density": 1})
    assert sorted(sent) == list(range(6)) and "k = 3" in live.caption
    for position, frame in sent.items():
        live.main.value = 1 + (position + 1) % 6
        live.main.value = position + 1
        assert live.screen.frame == frame
    live.controls["swap"].value = True
    assert live.screen.frame["epoch"] != frame["epoch"]


def test_an_error_shows_in_place_and_the_widget_recovers(widget_errors):
    def stage(figure, broken):
        ax = figure.subplots()
        assert not broken, "no stage"
        return lambda n: plots.cursor(ax, 0.5) or f"{6 // n}"

    live = Live(stage, {"n": slider("n", 2, 0, 3), "broken": tick("broken")})
    before = live.png()
    for name, bad, good, words in [("n", 0, 2, "ZeroDivisionError"), ("broken", True, False, "no stage")]:
        live.controls[name].value = bad
        assert live.screen.frame["failed"] and words in live.screen.frame["caption"]
        live.controls[name].value = good
        assert (live.caption, live.png()) == ("3", before) and "failed" not in live.screen.frame
    assert len(widget_errors.records) == 2
    widget_errors.clear()


def test_running_a_cell_again_frees_its_widgets_and_no_others(monkeypatch):
    def run(cell, number):
        request = {"metadata": {"cellId": cell}, "header": {"msg_id": number}}
        monkeypatch.setattr(
            lifetime, "get_ipython", lambda: SimpleNamespace(parent_header=request, user_ns={})
        )
        return widgets.explorer(data="six points")

    other, first, twin = run("other", 0), weakref.ref(run("cell", 1)), weakref.ref(run("cell", 1))
    assert first().comm and twin().comm
    run("cell", 2)
    count = len(ipywidgets.widgets.widget._instances)
    run("cell", 3)
    gc.collect()
    assert first() is None and twin() is None and other.comm
    assert len(ipywidgets.widgets.widget._instances) == count


def test_a_class_keeps_its_colour_when_others_are_absent():
    assert plots.class_styles(["Blue"])["Blue"] == plots.class_styles(["Red", "Blue", "Adelie"])["Blue"]
    assert len(set(plots.class_styles(range(20)).values())) == 20


@pytest.mark.parametrize("count", [2, 3, 40])
def test_voronoi_edges_are_equally_far_from_their_two_nearest_points(count):
    X, scale, ax = datasets.blobs(count)[0].to_numpy(), np.array([3, 1]), Figure().subplots()
    plots.plane(ax, X, (0, 10, 0, 10))
    plots.voronoi_edges(ax, X, scale)
    starts, ends, _ = ax.lines[0].get_xydata().reshape(-1, 3, 2).transpose(1, 0, 2)
    distances, _ = nearest(X / scale, (starts + ends) / 2 / scale, k=2)
    assert len(starts) >= count - 1
    np.testing.assert_allclose(distances[:, 0], distances[:, 1])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski"])
def test_the_ball_holds_the_neighbours_and_no_others(metric):
    (X, y), ax = datasets.stretched(), Figure().subplots()
    model = KNNClassifier(9, metric, p=3, standardize=True).fit(X, y)
    rows = plots.vote(ax, model, (400, 5)).rows
    within = set(np.flatnonzero(ax.patches[0].get_path().contains_points(X.to_numpy())))
    assert within | {rows[-1]} == set(rows)
