"""Quick frames: a figure is drawn in layers, and a layer is drawn again only when its own settings change."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from matplotlib.artist import Artist
from matplotlib.text import Text

from knnlib.plots.figures import DPI, Size, draw, encode, new_canvas
from knnlib.plots.maps import MapArtist
from knnlib.plots.theme import theme

Settings = dict[str, Any]


def asked_for(function: Callable, settings: Settings) -> Settings:
    """The settings that the function's parameters name."""
    return {name: settings[name] for name in inspect.signature(function).parameters if name in settings}


@dataclass
class _Layer:
    values: Settings
    result: Any = ""  # the function that draws the next layer or, from the last, the sentence
    artists: list[Artist] = field(default_factory=list)
    titles: list[Text] = field(default_factory=list)
    pixels: Any = None  # the canvas with this layer and all below it


class Painter:
    """One figure. `stage(figure)` draws its still parts, and returns the function that draws over them."""

    def __init__(self, stage: Callable, settings: Settings, size: Size, density: float) -> None:
        self.canvas = new_canvas(size, density)
        self.figure = self.canvas.figure
        self._layers: list[_Layer] = []
        self._add(stage, asked_for(stage, settings), self.figure)
        for ax in self.figure.axes:
            ax.get_xlim(), ax.get_ylim()  # settles any pending autoscaling
            ax.set_autoscale_on(False)

    @property
    def staged_with(self) -> Settings:
        return self._layers[0].values

    @property
    def maps(self) -> list[MapArtist]:
        return [a for layer in self._layers[1:] for a in layer.artists if isinstance(a, MapArtist)]

    @property
    def title(self) -> str:
        """The titles of all panels, as sentences."""
        return " ".join(f"{ax.get_title().rstrip('.')}." for ax in self.figure.axes if ax.get_title())

    def compose(self, settings: Settings) -> str:
        """Bring the layers above the stage up to date, the last one always, and return the sentence."""
        depth = 1
        while callable(function := self._layers[depth - 1].result):
            values = asked_for(function, settings)
            old = self._layers[depth] if depth < len(self._layers) else None
            if not (old and callable(old.result) and old.values == values):
                self._drop(depth)
                self._add(function, values)
            depth += 1
        return function

    def _add(self, function: Callable, values: Settings, *arguments: Any) -> None:
        below = {artist for layer in self._layers for artist in (*layer.artists, *layer.titles)}
        layer = _Layer(values)
        self._layers.append(layer)
        try:
            with theme():
                layer.result = function(*arguments, **values)
        finally:
            axes = self.figure.axes
            added = [a for ax in axes for a in ax.get_children() if a not in below and a is not ax.title]
            layer.artists = sorted(added, key=Artist.get_zorder)
            layer.titles = [ax.title for ax in axes if ax.get_title() and ax.title not in below]

    def _drop(self, depth: int) -> None:
        while len(self._layers) > depth:
            layer = self._layers.pop()
            for artist in layer.artists:
                artist.remove()
            for title in layer.titles:
                title.set_text("")

    def set_density(self, density: float) -> None:
        self.figure.set_dpi(DPI * density)
        for layer in self._layers:
            layer.pixels = None

    def paint(self, *, hurry: bool) -> bytes:
        """The figure as an image file. In a hurry, its maps may be coarse."""
        if self._layers[0].pixels is None:
            self._paint_stage()
        for artist in self.maps:
            artist.hurry = hurry
        kept = max(i for i, layer in enumerate(self._layers) if layer.pixels is not None) if hurry else 0
        self.canvas.restore_region(self._layers[kept].pixels)
        renderer = self.canvas.get_renderer()
        for layer in self._layers[kept + 1 :]:
            for part in (*layer.artists, *layer.titles):
                part.draw(renderer)
            if callable(layer.result):
                layer.pixels = self.canvas.copy_from_bbox(self.figure.bbox)
        return encode(self.canvas, quick=hurry)

    def _paint_stage(self) -> None:
        stage, *above = self._layers
        titles = [title for layer in above for title in layer.titles]
        for layer in above:
            for artist in layer.artists:
                artist.set(animated=True, in_layout=False)
        for title in titles:
            title.set_alpha(0)  # unseen, but the layout keeps room for it
        with theme():
            draw(self.canvas)
        stage.pixels = self.canvas.copy_from_bbox(self.figure.bbox)
        for title in titles:
            title.set_alpha(1)
