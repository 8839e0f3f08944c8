"""Decision maps: every pixel coloured by the class that the model predicts at its centre."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from knnlib.distances import Floats
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits, legend, plane, points
from knnlib.plots.theme import GREY, Styles, class_styles
from knnlib.validation import check_k

Places = tuple[Floats, Floats]  # the x of each column of pixels, and the y of each row

TINT = 0.3  # how much of its class's colour a region gets
_LEVELS = 32  # shades, from an even vote to a unanimous one
_DRAFT_SIDE, _MOVING_SIDE = 64, 300  # squares along a side of the maps that stand in while a control moves
_BAND = 120_000  # neighbours found in one step of work, so that no step holds up a slider


def tinted(colour: str, strength: Any = TINT) -> NDArray:
    """The colour thinned with white, as red, green and blue from 0 to 1."""
    return 1 - strength * (1 - np.array(to_rgb(colour)))


def _centres(low: float, high: float, count: int) -> Floats:
    return low + (np.arange(count) + 0.5) * (high - low) / count


class _Sheet:
    """One grid of predictions for each of some k, worked out a band of rows at a time."""

    def __init__(self, model: KNNClassifier, places: Places, ks: Iterable[int], shade: bool) -> None:
        self.model, self.places, self.shade = model, places, shade
        self.nearest = np.empty((len(places[1]), len(places[0])), np.int32)
        self.grids = {k: np.empty(self.nearest.shape, np.uint16) for k in ks}
        self.rows_done = 0

    @property
    def done(self) -> bool:
        return self.rows_done == len(self.nearest)

    def covers(self, k: int, places: Places) -> bool:
        return k in self.grids and all(map(np.array_equal, places, self.places))

    def fill(self) -> Iterator[None]:
        model, (xs, ys) = self.model, self.places
        most, classes = max(self.grids), len(model.classes_)
        while not self.done:
            rows = slice(self.rows_done, min(len(ys), self.rows_done + 1 + _BAND // (len(xs) * (most + 3))))
            queries = np.stack(np.meshgrid(xs, ys[rows]), axis=-1).reshape(-1, 2)
            distances, indices = model.kneighbors(queries, most)
            self.nearest[rows].flat[:] = indices[:, 0]
            votes = model.votes_by_k(distances, indices)
            for k, (winners, totals) in enumerate(votes, start=1):
                if k in self.grids:
                    level: Any = _LEVELS
                    if self.shade and classes > 1:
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
        self._fitted = copy(model)  # maps are worked out later, when the model may have been fitted anew
        self._ahead = self._even_sheet(_MOVING_SIDE, ks)
        self._exact: _Sheet | None = None
        styles = styles or class_styles(model.classes_)
        strengths = np.linspace(0.03, 0.45, _LEVELS + 1) if shade else np.full(_LEVELS + 1, TINT)
        tints = [tinted(styles[label].colour, strengths[:, None]) for label in model.classes_]
        colours = np.vstack([*tints, to_rgb(GREY)])
        self._palette = np.rint(255 * np.c_[colours, np.ones(len(colours))]).astype(np.uint8).view(np.uint32)

    def draw(self, ax: Axes, k: int | None = None) -> None:
        """Put the map for k (by default the model's own) behind everything else on the axes."""
        k = self.model.k if k is None else k
        check_k(k, len(self._fitted.X_))
        ax.add_artist(MapArtist(self, k))

    def prepare(self) -> Iterator[None]:
        """Work out the maps for all `ks` from one search, step by step."""
        if self._ahead.grids:
            yield from self._ahead.fill()

    def _even_sheet(self, side: int, ks: Iterable[int]) -> _Sheet:
        left, right, bottom, top = self.limits
        places = _centres(left, right, side), _centres(bottom, top, side)
        return _Sheet(self._fitted, places, ks, self.shade)

    def _exact_sheet(self, k: int, places: Places) -> _Sheet:
        if self._exact is None or not self._exact.covers(k, places):
            self._exact = _Sheet(self._fitted, places, [k], self.shade)
        return self._exact

    def _colours(self, sheet: _Sheet, k: int, *, cells: bool) -> NDArray[np.uint32]:
        colours = self._palette.ravel().take(sheet.filled().grids[k])
        if cells:
            colours[1:][np.diff(sheet.nearest, axis=0) != 0] = self._palette[-1, 0]
            colours[:, 1:][np.diff(sheet.nearest, axis=1) != 0] = self._palette[-1, 0]
        return colours

    def _pixels(self, k: int, places: Places, *, hurry: bool) -> NDArray[np.uint32]:
        """The colour at each place: exact or, in a hurry, from the finest sheet that is at hand."""
        if not hurry or (self._exact and self._exact.done and self._exact.covers(k, places)):
            return self._colours(self._exact_sheet(k, places), k, cells=self.cells)
        if k in self._ahead.grids and self._ahead.done:
            colours = self._colours(self._ahead, k, cells=self.cells)
        else:
            colours = self._colours(self._even_sheet(_DRAFT_SIDE, [k]), k, cells=False)
        columns, rows = (
            ((at - low) / (high - low) * len(colours)).astype(int)
            for at, (low, high) in zip(places, (self.limits[:2], self.limits[2:]), strict=True)
        )
        return colours.take(columns, axis=1, mode="clip").take(rows, axis=0, mode="clip")


class MapArtist(Artist):
    """Copies a map straight to the canvas, where `imshow` would spend most of a frame on resampling."""

    zorder = 0.5

    def __init__(self, maps: DecisionMaps, k: int) -> None:
        super().__init__()
        self.maps, self.k = maps, k
        self.set_in_layout(False)

    def _locate(self, magnification: float = 1) -> tuple[Floats, Places]:
        """The corner of the part in view, and its pixels' centres, however the axes are turned or zoomed."""
        ax: Any = self.axes
        limits = np.sort(np.reshape(self.maps.limits, (2, 2)))
        in_view = np.array([np.clip(limits[0], *ax.get_xbound()), np.clip(limits[1], *ax.get_ybound())])
        box = Bbox(np.sort(ax.transData.transform(in_view.T), axis=0))
        (left, bottom), (right, top) = corners = np.rint(box.get_points() * magnification)
        across, up = _centres(box.x0, box.x1, int(right - left)), _centres(box.y0, box.y1, int(top - bottom))
        to_data = ax.transData.inverted().transform
        xs, ys = to_data(np.c_[across, 0 * across + box.y0])[:, 0], to_data(np.c_[0 * up + box.x0, up])[:, 1]
        return corners[0] / magnification, (xs, ys)

    def sharpen(self) -> Iterator[None]:
        """Work out the exact map, step by step."""
        _, places = self._locate()
        if all(map(len, places)):
            yield from self.maps._exact_sheet(self.k, places).fill()

    def draw(self, renderer: RendererBase, *, hurry: bool = False) -> None:
        # PDF and SVG measure in points, with several pixels of an image to each.
        (left, bottom), places = self._locate(renderer.get_image_magnification())
        if not (self.get_visible() and all(map(len, places))):
            return
        rgba = self.maps._pixels(self.k, places, hurry=hurry)[..., None].view(np.uint8)
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        renderer.draw_image(context, left, bottom, rgba)
        context.restore()

    def draw_over_frame(self, renderer: RendererBase, *, hurry: bool) -> None:
        """Draw on axes that are drawn already, and mend the inner half of their frame."""
        self.draw(renderer, hurry=hurry)
        for spine in self.axes.spines.values() if self.axes and self.axes.axison else ():
            spine.draw(renderer)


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
        # Only a figure that lays itself out makes room beside the axes; a next panel would cover the key.
        inside: Any = {"loc": "upper right", "frameon": True}
        legend(ax, styles, **({} if ax.figure.get_figure(root=True).get_layout_engine() else inside))
