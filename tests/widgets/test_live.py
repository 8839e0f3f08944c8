"""The live-figure mechanism, and the maps that it shows."""

import base64
import gc
import io
import weakref

import ipywidgets
import matplotlib.style
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from PIL import Image
from traitlets.config import Config

from knnlib import KNNClassifier, datasets, plots, widgets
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
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    monkeypatch.setattr(lifetime, "get_ipython", lambda: shell)
    shell.user_ns.update(widgets=widgets, weakref=weakref, made=(made := []))
    source = "w = widgets.six_points(); made.append(weakref.ref(w)); w"

    def run(cell, source):
        shell.run_cell(source, store_history=True, cell_id=cell).raise_error()

    run("other", source)
    run("cell", f"{source}\n{source}")
    assert all(widget().comm for widget in made)
    run("cell", source)
    count = len(ipywidgets.widgets.widget._instances)
    for _ in range(3):  # IPython's _, __ and ___ hold the last three results
        run("cell", source)
    gc.collect()
    assert made[0]().comm and made[1]() is None and made[2]() is None and made[-1]().comm
    assert len(ipywidgets.widgets.widget._instances) == count


def test_a_live_picture_is_the_same_under_any_style_and_leaves_that_style_alone():
    plain = widgets.weighted_maps().png()
    with matplotlib.style.context(["ggplot", "dark_background"]):
        theirs = dict(matplotlib.rcParams.copy())
        assert widgets.weighted_maps().png() == plain
        assert dict(matplotlib.rcParams.copy()) == theirs


def test_only_the_saved_picture_carries_the_note():
    live = widgets.six_points()
    data, metadata = live._repr_mimebundle_()
    saved = np.asarray(Image.open(io.BytesIO(base64.b64decode(data["image/png"]))))
    np.testing.assert_array_equal(saved[metadata["knnlib"]["note_height"] :], shown(live))
    assert "Shift + Enter" in metadata["image/png"]["alt"] and "Shift" not in live.alt
