"""Decision maps on a caller's own axes, and in each kind of file."""

import base64
import io
import re

import matplotlib.style
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import RendererPdf
from matplotlib.figure import Figure
from PIL import Image

from knnlib import KNNClassifier, datasets, plots

SQUARE = (1, 9, 1, 9)


def small_axes():
    return FigureCanvasAgg(Figure((2, 2))).figure.subplots()


def pixels(ax):
    ax.figure.canvas.draw()
    return np.array(ax.figure.canvas.buffer_rgba())[::-1, :, :3]


def assert_shows(ax, model):
    """Each of a grid of pixels inside the axes has the tint of what is predicted at its place."""
    image, (left, bottom, right, top) = pixels(ax), ax.bbox.extents.astype(int)
    grid = np.mgrid[left + 4 : right - 4 : 3, bottom + 4 : top - 4 : 3].reshape(2, -1).T
    predicted = model.predict(ax.transData.inverted().transform(grid + 0.5))
    tints = {c: np.rint(255 * plots.tinted(s.colour)) for c, s in plots.class_styles(model.classes_).items()}
    assert len(set(predicted)) > 1
    assert np.mean((image[grid[:, 1], grid[:, 0]] == [tints[c] for c in predicted]).all(axis=1)) > 0.98


@pytest.fixture
def model():
    return KNNClassifier().fit(*datasets.moons())


def bare_map(model):
    ax = small_axes()
    plots.decision_map(ax, model, SQUARE, equal=False, key=False, size=1e-6)
    return ax


def test_a_map_shows_the_model_as_it_was_when_drawn(model):
    ax = bare_map(model)
    model.set_params(k=1, metric="manhattan", weights="distance").fit(*datasets.rings())
    assert_shows(ax, KNNClassifier().fit(*datasets.moons()))


@pytest.mark.parametrize(
    "view",
    [{}, {"ylim": (9, 1)}, {"xlim": (9, 1)}, {"xlim": (4, 4.001)}, {"xscale": "log", "yscale": "log"}],
    ids=str,
)
def test_a_map_follows_axes_that_are_turned_zoomed_or_logarithmic(model, view):
    ax = bare_map(model)
    ax.set(**view)
    assert_shows(ax, model)


def test_a_map_out_of_view_draws_nothing(model):
    ax = bare_map(model)
    ax.set(xlim=(20, 30), xticks=[], yticks=[])
    assert np.ptp(pixels(ax), axis=-1).max() == 0


def test_a_k_beyond_the_data_is_refused_at_once():
    with pytest.raises(ValueError, match="only 6 training points"):
        bare_map(KNNClassifier(7).fit(*datasets.six_points()))


@pytest.mark.parametrize("dpi", [100, 200])
def test_in_svg_the_map_fills_its_axes(model, dpi):
    ax, file = bare_map(model), io.StringIO()
    ax.figure.savefig(file, format="svg", dpi=dpi)
    [tag] = re.findall(r"<image[^>]*>", file.getvalue())
    found = dict(re.findall(r'([\w:]+)="([^"]*)"', tag))
    place = [float(found[name]) for name in ("x", "width", "height")]
    np.testing.assert_allclose(place, 144 * np.array(ax.get_position().bounds)[[0, 2, 3]], atol=1)
    image = Image.open(io.BytesIO(base64.b64decode(found["xlink:href"].partition(",")[2])))
    assert image.width == pytest.approx(2 * dpi * ax.get_position().width, abs=1)


def test_in_pdf_the_map_fills_its_axes(model, monkeypatch):
    ax, drawn = bare_map(model), []

    def note(renderer, _context, x, y, image):
        drawn.append([x, y, *np.array(image.shape[1::-1]) * 72 / renderer.image_dpi])

    monkeypatch.setattr(RendererPdf, "draw_image", note)
    ax.figure.savefig(io.BytesIO(), format="pdf")
    np.testing.assert_allclose(drawn, [144 * np.array(ax.get_position().bounds)], atol=1)


def test_a_vote_shows_on_axes_of_a_dark_style(model):
    with matplotlib.style.context("dark_background"):
        ax = small_axes()
        plots.plane(ax, model.X_, SQUARE)
        before = pixels(ax).astype(int)
        plots.spokes(ax, (2, 2), [(8, 8)])
        assert np.abs(pixels(ax) - before).max() > 150


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_the_key_is_clear_of_the_next_panel(model, layout):
    first, second = FigureCanvasAgg(Figure((6, 3), layout=layout)).figure.subplots(1, 2)
    plots.decision_map(first, model, SQUARE)
    pixels(first)
    assert first.get_legend().get_window_extent().x1 < second.bbox.x0
