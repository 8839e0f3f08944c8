"""Decision maps: every pixel coloured by the class that the model predicts at its centre."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from numpy.typing import NDArray
from PIL import Image

from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits, legend, plane, points
from knnlib.plots.theme import GREY, Styles, class_styles

Shape = tuple[int, int]  # pixels across and up

TINT = 0.3  # how much of its class's colour a region gets
_LEVELS = 32  # shades, from an even vote to a unanimous one
_DRAFT, _MOVING = (64, 64), (300, 300)
_BAND = 120_000  # neighbours found in one step of work, so that no step holds up a slider


def tinted(colour: str, strength: Any = TINT) -> NDArray:
    """The colour thinned with white, as red, green and blue from 0 to 1."""
    return 1 - strength * (1 - np.array(to_rgb(colour)))


class _Sheet:
    """One grid of predictions for each of some k, worked out a band of rows at a time."""

    def __init__(self, maps: "DecisionMaps", shape: Shape, ks: Iterable[int]) -> None:
        self.shape = shape
        self.grids = {k: np.empty(shape[::-1], np.uint16) for k in ks}
        self.nearest = np.empty(shape[::-1], np.int32)
        self.rows_done = 0
        self._maps = maps

    @property
    def done(self) -> bool:
        return self.rows_done == self.shape[1]

    def fill(self) -> Iterator[None]:
        model, (left, right, bottom, top), (across, up) = self._maps.model, self._maps.limits, self.shape
        xs = left + (np.arange(across) + 0.5) * (right - left) / across
        ys = bottom + (np.arange(up) + 0.5) * (top - bottom) / up
        most, classes = max(self.grids), len(model.classes_)
        while not self.done:
            rows = slice(self.rows_done, min(up, self.rows_done + 1 + _BAND // (across * (most + 3))))
            queries = np.stack(np.meshgrid(xs, ys[rows]), axis=-1).reshape(-1, 2)
            distances, indices = model.kneighbors(queries, most)
            self.nearest[rows].flat[:] = indices[:, 0]
            votes = model.votes_by_k(distances, indices)
            for k, (winners, totals) in enumerate(votes, start=1):
                if k in self.grids:
                    level: Any = _LEVELS
                    if self._maps.shade and classes > 1:
                        share = totals.max(axis=1) / totals.sum(axis=1)
                        level = np.rint(_LEVELS * (classes * share - 1) / (classes - 1))
                    self.grids[k][rows].flat[:] = winners.astype(np.uint16) * (_LEVELS + 1) + level
            self.rows_done = rows.stop
            yield

    def filled(self) -> "_Sheet":
        for _ in self.fill():
            pass
        return self


class DecisionMaps:
    """A fitted classifier's maps within `limits`. Those for `ks` are made ready ahead, for a slider.

    With `shade`, a closer vote is paler. With `cells`, a line marks where the nearest point changes.
    """

    def __init__(
        self,
        model: KNNClassifier,
        limits: Limits,
        ks: Iterable[int] = (),
        styles: Styles | None = None,
        *,
        shade: bool = False,
        cells: bool = False,
    ) -> None:
        self.model, self.limits, self.shade, self.cells = model, limits, shade, cells
        self._ahead = _Sheet(self, _MOVING, ks)
        self._exact: _Sheet | None = None
        styles = styles or class_styles(model.classes_)
        strengths = np.linspace(0.03, 0.45, _LEVELS + 1) if shade else np.full(_LEVELS + 1, TINT)
        tints = [tinted(styles[label].colour, strengths[:, None]) for label in model.classes_]
        colours = np.vstack([*tints, to_rgb(GREY)])
        self._palette = np.rint(255 * np.c_[colours, np.ones(len(colours))]).astype(np.uint8).view(np.uint32)

    def draw(self, ax: Axes, k: int | None = None) -> None:
        """Put the map for k (by default the model's own) behind everything else on the axes."""
        ax.add_artist(MapArtist(self, self.model.k if k is None else k))

    def prepare(self) -> Iterator[None]:
        """Work out the maps for all `ks` from one search, step by step."""
        if self._ahead.grids:
            yield from self._ahead.fill()

    def exact(self, k: int, shape: Shape) -> _Sheet:
        """The sheet with one prediction for each pixel. It is empty until filled."""
        if self._exact is None or self._exact.shape != shape or k not in self._exact.grids:
            self._exact = _Sheet(self, shape, [k])
        return self._exact

    def pixels(self, k: int, shape: Shape, *, hurry: bool = False) -> NDArray[np.uint8]:
        """The map as RGBA rows, lowest first: exact or, in a hurry, the finest that is at hand."""
        sheet = self._exact if hurry else self.exact(k, shape)
        if sheet is None or (hurry and not (sheet.done and sheet.shape == shape and k in sheet.grids)):
            ready = k in self._ahead.grids and self._ahead.done
            sheet = self._ahead if ready else _Sheet(self, _DRAFT, [k])
        colours = self._palette.ravel().take(sheet.filled().grids[k])
        if self.cells and sheet.shape != _DRAFT:
            colours[1:][np.diff(sheet.nearest, axis=0) != 0] = self._palette[-1, 0]
            colours[:, 1:][np.diff(sheet.nearest, axis=1) != 0] = self._palette[-1, 0]
        image = Image.frombuffer("RGBA", sheet.shape, colours, "raw", "RGBA", 0, 1)
        return np.array(image.resize(shape, Image.Resampling.NEAREST))


class MapArtist(Artist):
    """Copies a map straight to the canvas, where `imshow` would spend most of a frame on resampling."""

    zorder = 0.5
    hurry = False

    def __init__(self, maps: DecisionMaps, k: int) -> None:
        super().__init__()
        self.maps, self.k = maps, k
        self.set_in_layout(False)

    def _place(self) -> tuple[int, int, Shape]:
        corners = self.get_transform().transform(np.reshape(self.maps.limits, (2, 2)).T)
        (left, bottom), (right, top) = np.rint(corners).astype(int).tolist()
        return left, bottom, (max(right - left, 1), max(top - bottom, 1))

    def sharpen(self) -> Iterator[None]:
        """Work out the exact map, step by step."""
        return self.maps.exact(self.k, self._place()[2]).fill()

    def draw(self, renderer: RendererBase) -> None:
        left, bottom, shape = self._place()
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        renderer.draw_image(context, left, bottom, self.maps.pixels(self.k, shape, hurry=self.hurry))
        context.restore()
        for spine in self.axes.spines.values() if self.axes else ():
            spine.draw(renderer)  # again, since the map has covered half of it


def decision_map(
    ax: Axes,
    model: KNNClassifier,
    limits: Limits | None = None,
    *,
    equal: bool = True,
    key: bool = True,
    size: float = 0,
    **options: Any,
) -> None:
    """Draw a fitted classifier's map under its training points. `options` go to `DecisionMaps`."""
    styles = options.pop("styles", None) or class_styles(model.classes_)
    DecisionMaps(model, plane(ax, model.X_, limits, equal=equal), styles=styles, **options).draw(ax)
    across, up = getattr(model, "feature_names_in_", ("x", "y"))
    ax.xaxis.label.set_text(across)
    ax.yaxis.label.set_text(up)
    points(ax, model.X_, model.y_, styles, size)
    if key:
        legend(ax, styles)
