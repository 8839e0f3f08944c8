"""Lessons in real JupyterLab and Notebook 7: sliders, their pictures, and the page around them."""

import base64
import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from knnlib import widgets
from tests.driving import shown


def on_screen(live):
    url = live.canvas.evaluate("(canvas) => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB"))


def test_a_slider_in_a_lesson_gives_the_right_picture(front):
    with front.open("02_six_points.ipynb", run=False) as notebook:
        expect(notebook.page.locator(".jp-RenderedImage img").first).to_be_visible()
        expect(notebook.page.get_by_text("model not found")).to_have_count(0)
        notebook.command("notebook:run-all-cells")
        live = notebook.live()
        place = live.box.bounding_box()
        live.slider.press("ArrowRight")
        live.slider.press("ArrowRight")
        expect(live.caption).to_contain_text("k = 5. Blue 3, Red 2: Blue wins")
        np.testing.assert_array_equal(on_screen(live.settle()), shown(widgets.six_points(k=5)))
        live.box.get_by_role("checkbox").check()
        expect(live.caption).to_contain_text("k = 5. Red 3, Blue 2: Red wins")
        live.slider.press("ArrowLeft")
        live.slider.press("ArrowRight")  # a frame drawn ahead before the tick would say Blue
        np.testing.assert_array_equal(on_screen(live.settle()), shown(widgets.six_points(k=5, swap=True)))
        assert live.box.bounding_box() == place


def test_the_first_picture_is_on_the_first_screen(front):
    with front.open("00_start_here.ipynb") as notebook:
        live = notebook.live()
        notebook.page.locator(".jp-WindowedPanel-outer").evaluate("(panel) => panel.scrollTop = 0")
        expect(notebook.page.get_by_role("heading", name="Which penguin")).to_be_in_viewport()
        expect(live.canvas).to_be_in_viewport(ratio=1)
        expect(live.caption).to_be_in_viewport(ratio=0.9)


def test_a_slider_is_safe_and_leaves_no_backlog_while_another_cell_plots(front):
    plotting = (
        "import time, matplotlib.pyplot as plt\n"
        "until = time.time() + 2\n"
        "while time.time() < until:\n"
        "    figure, ax = plt.subplots()\n"
        "    ax.set_title(r'$\\sqrt{x^2}$')\n"
        "    figure.canvas.draw()\n"
        "    plt.close(figure)"
    )
    source = (
        "import threading\n"
        "from knnlib import widgets\n"
        "shown, threads = widgets.weighted_maps(k=1), []\n"
        "shown.main.observe(lambda _: threads.append(threading.current_thread().name), 'value')\n"
        "shown"
    )
    with front.scratch(source) as notebook:
        live = notebook.live()
        notebook.start(plotting)
        for _ in range(15):
            live.slider.press("ArrowRight")
        expect(live.canvas).to_have_attribute("aria-label", re.compile("k = 16"))
        live.settle()
        assert notebook.evaluate("print(shown.main.value, set(threads), len(threads) < 15)") == (
            "16 {'MainThread'} True"
        )
        # Two requests to use the pause, both waiting on a busy kernel, must not keep each other going.
        notebook.start("time.sleep(1)")
        for width in (1100, 1000):
            notebook.page.set_viewport_size({"width": width, "height": 768})
            notebook.page.wait_for_timeout(200)
        live.settle()
