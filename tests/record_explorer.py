"""Record the README's animation from the real Explorer.

Usage: python -m tests.record_explorer
"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.lab import chromium, jupyterlab

TARGET = Path(__file__).parent.parent / "docs" / "_static" / "explorer.gif"
SOURCE = "from knnlib import widgets\nshown = widgets.explorer(data='spirals', k=9, query=(2, 2.5))\nshown"


def frames(notebook):
    """Yield each screenshot with the milliseconds for which it stays."""
    live, mouse = notebook.live(), notebook.page.mouse

    def shot(milliseconds):
        return Image.open(io.BytesIO(live.settle().box.screenshot())).convert("RGB"), milliseconds

    yield shot(900)
    start = live.pixel(notebook, "shown", "shown.query")
    for end in np.linspace(start, live.pixel(notebook, "shown", (8, 7.5)), 13)[1:]:
        mouse.move(*start)
        mouse.down()
        mouse.move(*end)
        mouse.up()
        start = end
        yield shot(170)
    for key, presses, times in [("ArrowRight", 4, 4), ("ArrowLeft", 4, 6)]:
        for _ in range(times):
            for _ in range(presses):
                live.slider.press(key)
            yield shot(450)
    for xy in [(1, 9.5), (0.5, 1.5), (3, 0.3)]:
        mouse.click(*live.pixel(notebook, "shown", xy))
        yield shot(800)


if __name__ == "__main__":
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(browser, folder) as lab,
        lab.scratch(SOURCE) as opened,
    ):
        images, durations = zip(*frames(opened), strict=True)
    palette = images[0].quantize(255, Image.Quantize.MEDIANCUT)
    first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(TARGET, save_all=True, append_images=others, duration=durations, loop=0)
    print(f"{TARGET.name}: {TARGET.stat().st_size / 1e6:.2f} MB")
