"""Quick frames: a figure is drawn in layers, and a layer is drawn again only when its own settings change."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from matplotlib.artist import Artist
from matplotlib.text import Text

from knnlib.plots.figures import DPI, Size, image_file, lay_out, new_canvas
from knnlib.plots.maps import MapArtist
from knnlib.plots.theme import theme
from knnlib.widgets.canvas import SharedCanvas

Settings = dict[str, Any]


def _asked_for(function: Callable, settings: Settings) -> Settings:
    return {name: settings[name] for name in inspect.signature(function).parameters if name in settings}


@dataclass
class _Layer:
    values: Settings
    result: Any = ""  # the function that draws the next layer or, from the last, the sentence
    artists: list[Artist] = field(default_factory=list)
    titles: list[Text] = field(default_factory=list)
    pixels: Any = None  # the canvas with this layer and all below it

    def fits(self, settings: Settings) -> bool:
        return callable(self.result) and self.values == {name: settings[name] for name in self.values}


class Painter:
    """One figure. `stage(figure)` draws its still parts, and returns the function that draws over them."""

    def __init__(self, stage: Callable, settings: Settings, size: Size, density: float) -> None:
        self._layers: list[_Layer] = []
        with theme():
            self.canvas = SharedCanvas(new_canvas(size, density).figure)
            self.figure = self.canvas.figure
            self._add(stage, settings, self.figure)
            for ax in self.figure.axes:
                ax.get_xlim(), ax.get_ylim()  # settles any pending autoscaling
                ax.set_autoscale_on(False)

    @property
    def maps(self) -> list[MapArtist]:
        return [a for layer in self._layers[1:] for a in layer.artists if isinstance(a, MapArtist)]

    @property
    def title(self) -> str:
        """The titles of all panels, as sentences."""
        return " ".join(f"{ax.get_title().rstrip('.')}." for ax in self.figure.axes if ax.get_title())

    def asks_for(self, name: str) -> bool:
        return any(name in layer.values for layer in self._layers)

    def layers_kept(self, settings: Settings) -> int:
        """How many layers, from the stage up, already suit these settings. The last is never kept."""
        return len(list(takewhile(lambda layer: layer.fits(settings), self._layers)))

    def compose(self, settings: Settings) -> str:
        """Bring the layers above the stage up to date, and return the sentence."""
        kept = self.layers_kept(settings)
        while len(self._layers) > kept:
            layer = self._layers.pop()
            for artist in layer.artists:
                artist.remove()
            for title in layer.titles:
                title.set_text("")
        with theme():
            while callable(result := self._layers[-1].result):
                self._add(result, settings)
        return result

    def _add(self, function: Callable, settings: Settings, *arguments: Any) -> None:
        below = {artist for layer in self._layers for artist in (*layer.artists, *layer.titles)}
        layer = _Layer(_asked_for(function, settings))
        self._layers.append(layer)
        try:
            layer.result = function(*arguments, **layer.values)
        finally:
            axes = self.figure.axes
            added = [a for ax in axes for a in ax.get_children() if a not in below and a is not ax.title]
            layer.artists = sorted(added, key=Artist.get_zorder)
            layer.titles = [ax.title for ax in axes if ax.get_title() and ax.title not in below]

    def set_density(self, density: float) -> None:
        self.figure.set_dpi(DPI * density)
        for layer in self._layers:
            layer.pixels = None

    def paint(self, *, hurry: bool) -> bytes:
        """The figure as an image file. In a hurry, its maps may be coarse."""
        with theme():
            if self._layers[0].pixels is None:
                self._paint_stage()
            kept = max(i for i, layer in enumerate(self._layers) if layer.pixels is not None) if hurry else 0
            self.canvas.restore_region(self._layers[kept].pixels)
            for layer in self._layers[kept + 1 :]:
                self._paint_layer(layer, hurry)
        return image_file(self.canvas, quick=hurry)

    def _paint_layer(self, layer: _Layer, hurry: bool) -> None:
        renderer = self.canvas.get_renderer()
        renderer.hurry = hurry
        for part in (*layer.artists, *layer.titles):
            if isinstance(part, MapArtist):
                part.draw_over_frame(renderer, hurry=hurry)
            else:
                part.draw(renderer)
        if callable(layer.result):
            layer.pixels = self.canvas.copy_from_bbox(self.figure.bbox)

    def _paint_stage(self) -> None:
        stage, *above = self._layers
        titles = [title for layer in above for title in layer.titles]
        for layer in above:
            for artist in layer.artists:
                artist.set(animated=True, in_layout=False)
        for title in titles:
            title.set_alpha(0)  # unseen, but the layout keeps room for it
        self.canvas.get_renderer().hurry = False
        lay_out(self.canvas)
        self.canvas.draw()
        stage.pixels = self.canvas.copy_from_bbox(self.figure.bbox)
        for title in titles:
            title.set_alpha(1)
