"""A lesson in Firefox. Playwright drives only its own build of Firefox, so this goes by Selenium."""

import base64
import io

import numpy as np
from PIL import Image

from knnlib import widgets
from tests.browser.lab import PANEL, PATIENCE_MS
from tests.driving import shown


def test_a_lesson_from_shift_enter_to_a_restart(firefox, front):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def until(expression):
        waiting = WebDriverWait(firefox, PATIENCE_MS / 1000, poll_frequency=0.1)
        return waiting.until(lambda _: firefox.execute_script(f"return {expression}"), expression)

    def part(selector):
        return until(f"document.querySelector('.knn-live {selector}')")

    def says(words):
        part("[data-settled=true]")
        until(f"document.querySelector('.knn-caption').textContent.includes({words!r})")

    firefox.get(front.address(front.copy("02_six_points.ipynb")))
    until(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
    try:
        cells = firefox.execute_script(f"""
            const notebook = {PANEL}.content;
            const hasWidget = ({{model}}) => model.sharedModel.source.includes("widgets.six_points(");
            notebook.activeCellIndex = notebook.widgets.findIndex(hasWidget);
            return jupyterapp.commands.execute("notebook:run-all-above")
                .then(() => notebook.scrollToCell(notebook.activeCell, "start"))
                .then(() => notebook.widgets.length)""")
        until("document.querySelector('.jp-Cell.jp-mod-active .jp-InputPrompt')").click()
        ActionChains(firefox).key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()
        says("k = 3")
        box = firefox.execute_script("return document.querySelector('.knn-live').getBoundingClientRect()")
        assert box["top"] > 80 and box["bottom"] <= until("innerHeight") + 1

        part("[role=slider]").send_keys(Keys.RIGHT, Keys.RIGHT, "b")
        says("k = 5")
        part("[type=checkbox]").click()
        expected = widgets.six_points(k=5, swap=True)
        says(expected.caption)
        url = firefox.execute_script("return arguments[0].toDataURL()", part("[data-settled=true]"))
        pixels = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")
        np.testing.assert_array_equal(pixels, shown(expected))
        assert until(f"{PANEL}.content.widgets.length") == cells

        ax, (width, height) = expected.axes[0], expected.size
        start, end = ([x - width / 2, height / 2 - y] for x, y in ax.transData.transform([(4, 4), (6, 1)]))
        drag = ActionChains(firefox).move_to_element_with_offset(part("canvas"), *start).click_and_hold()
        drag.move_to_element_with_offset(part("canvas"), *end).release().perform()
        says("(6, 1)")

        firefox.execute_script(f"return {PANEL}.sessionContext.session.kernel.restart()")
        until("document.querySelector('.knn-notice').textContent.includes('no longer live')")
    finally:
        firefox.execute_script("return jupyterapp.serviceManager.sessions.shutdownAll()")
