"""matplotlib's canvas, made quick for many frames."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

_STEPS = 4  # places within a pixel at which a stamp can start


@lru_cache(maxsize=500)
def _stamp(text: str, font: FontProperties, colour: tuple, dpi: float, within: tuple) -> tuple[NDArray, int]:
    """A line of text as a small image, and the margin to the left of its start and below its baseline."""
    margin = round(font.get_size_in_points() * dpi / 72 / 2)
    width = RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, False)[0]
    paper = RendererAgg(round(width) + 2 * margin + 1, 4 * margin, dpi)
    pen = paper.new_gc()
    pen.set_foreground(colour)
    paper.draw_text(pen, margin + within[0] / _STEPS, 3 * margin + within[1] / _STEPS, text, font, 0)
    return np.array(paper.buffer_rgba())[::-1].copy(), margin


class _Renderer(RendererAgg):
    """In a `hurry`, it copies text that it has drawn before. Shaping letters takes a third of a frame."""

    hurry = False

    def draw_text(  # type: ignore[override]
        self, gc: Any, x: float, y: float, s: str, prop: FontProperties, angle: float, **options: Any
    ) -> None:
        if not self.hurry or angle or options.get("ismath") or gc.get_rgb()[3] < 1:
            return super().draw_text(gc, x, y, s, prop, angle, **options)
        (left, baseline), within = np.divmod(np.rint(_STEPS * np.array([x, y])), _STEPS)
        image, margin = _stamp(s, prop.copy(), gc.get_rgb()[:3], self.dpi, tuple(within))
        self.draw_image(gc, left - margin, self.height - baseline - margin, image)


_renderer = lru_cache(maxsize=8)(_Renderer)


class SharedCanvas(FigureCanvasAgg):
    """Figures of one size take turns on the same pixels, and so share the measurements of their text."""

    def get_renderer(self) -> Any:
        self.renderer = _renderer(*self.get_width_height(physical=True), self.figure.dpi)
        return self.renderer
