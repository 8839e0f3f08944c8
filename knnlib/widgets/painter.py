"""Quick frames: the still parts of a figure are drawn once, and each frame is laid over a copy of them."""

from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist

from knnlib.plots.figures import DPI, Size, encode, new_canvas
from knnlib.plots.maps import MapArtist
from knnlib.plots.theme import theme


class Painter:
    """One figure. `stage(figure)` draws its still parts, and returns the function that draws a frame."""

    def __init__(self, stage: Callable[..., Callable[..., str]], size: Size, density: float) -> None:
        with theme():
            self.canvas = new_canvas(size, density)
            self.figure = self.canvas.figure
            self.frame = stage(self.figure)
        self._still = {artist for ax in self.figure.axes for artist in ax.get_children()}
        self._titles: list[Artist] = [ax.title for ax in self.figure.axes if not ax.get_title()]
        self._moving: list[Artist] = []
        self._background: Any = None
        for ax in self.figure.axes:
            ax.get_xlim(), ax.get_ylim()  # settles any pending autoscaling
            ax.set_autoscale_on(False)

    @property
    def maps(self) -> list[MapArtist]:
        return [artist for artist in self._moving if isinstance(artist, MapArtist)]

    @property
    def title(self) -> str:
        """The titles of all panels, as sentences."""
        return " ".join(f"{ax.get_title().rstrip('.')}." for ax in self.figure.axes if ax.get_title())

    def compose(self, settings: dict[str, Any]) -> str:
        """Replace the last frame's artists with a new frame's, and return its sentence."""
        for artist in self._moving:
            artist.remove()
        try:
            with theme():
                return self.frame(**settings)
        finally:
            added = [a for ax in self.figure.axes for a in ax.get_children() if a not in self._still]
            self._moving = sorted(added, key=Artist.get_zorder)

    def set_density(self, density: float) -> None:
        self.figure.set_dpi(DPI * density)
        self._background = None

    def paint(self, *, hurry: bool) -> bytes:
        """The current frame as an image file. In a hurry, its maps may be coarse."""
        if self._background is None:
            self._paint_background()
        self.canvas.restore_region(self._background)
        renderer = self.canvas.get_renderer()
        for artist in self.maps:
            artist.hurry = hurry
        for moving in self._moving + self._titles:
            moving.draw(renderer)
        return encode(self.canvas, quick=hurry)

    def _paint_background(self) -> None:
        for artist in self._moving:
            artist.set(animated=True, in_layout=False)
        for title in self._titles:
            title.set_alpha(0)  # unseen, but the layout keeps room for it
        with theme():
            self.canvas.draw()
        self.figure.set_layout_engine("none")
        self._background = self.canvas.copy_from_bbox(self.figure.bbox)
        for title in self._titles:
            title.set_alpha(1)
