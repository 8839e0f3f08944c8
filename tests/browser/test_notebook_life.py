"""A widget in the notebook around it: Shift + Enter, keys, saving, reloading, and kernels that end."""

import base64
import io
import shutil

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE_MS, LiveFigure, free_port, serving
from tests.refresh_notebooks import METADATA

SIMPLE = """\
from knnlib import plots
from knnlib.widgets.controls import menu, slider
from knnlib.widgets.live import Live

def stage(figure, word):
    ax = figure.subplots()
    return lambda n: plots.cursor(ax, n / 100) or f"{n}:" + f" {word}" * n

shown = Live(stage, {"n": slider("n", 1, 1, 99), "word": menu("word", "one", ["one", "two", "red"])})
shown"""


def assert_saved_with_a_note(page):
    picture = page.locator(".jp-RenderedImage img").first
    expect(picture).to_be_visible()
    image = Image.open(io.BytesIO(base64.b64decode(picture.get_attribute("src").partition(",")[2])))
    band = np.asarray(image.convert("RGB"))[:28].astype(int)
    assert band[0, 0, 0] - band[0, 0, 2] > 30 and (band.max(axis=-1) < 100).sum() > 500  # words on yellow
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_tomorrow_a_lesson_opens_on_saved_pictures_that_say_what_to_do(front):
    name = front.copy("00_start_here.ipynb")
    with front.open(name) as notebook:
        notebook.live()
        notebook.command("docmanager:save")
    with front.open(name, run=False) as notebook:
        assert_saved_with_a_note(notebook.page)


def test_after_a_reload_a_half_run_notebook_says_what_to_do(front):
    with front.scratch(SIMPLE, "1 + 1", run=False) as notebook:
        notebook.cell("Live")
        notebook.command("notebook:run-cell")
        notebook.live()
        notebook.command("docmanager:save")
        notebook.reload()
        assert_saved_with_a_note(notebook.page)


@pytest.mark.parametrize("name", ["01_distances.ipynb", "02_six_points.ipynb", "05_voronoi.ipynb"])
def test_shift_enter_puts_the_controls_where_the_picture_was(front, name):
    with front.open(name, run=False) as notebook:
        notebook.cell("widgets.")
        notebook.command("notebook:run-all-above")
        for _ in ("over the saved picture", "over the live one"):
            cell = notebook.cell("widgets.")
            cell.locator(".jp-InputPrompt").click()
            cell.locator(".jp-OutputArea :is(img, canvas)").evaluate("(old) => old.dataset.old = true")
            notebook.page.wait_for_timeout(300)
            notebook.page.keyboard.press("Shift+Enter")
            expect(cell.locator("[data-old]")).to_have_count(0)
            live = LiveFigure(cell.locator(".knn-live")).settle()
            expect(live.slider).to_be_in_viewport(ratio=0.999)
            expect(live.canvas).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("action", ["restart", "shutdown"])
def test_a_picture_whose_kernel_has_ended_says_so_and_stands_still(front, action):
    with front.scratch(SIMPLE) as notebook:
        live = notebook.live()
        expect(live.notice).to_be_hidden()
        notebook.kernel(action)
        expect(live.notice).to_contain_text("no longer live")
        live.slider.press("ArrowRight")
        notebook.page.wait_for_timeout(200)
        expect(live.caption).to_have_text("1: one")


def test_a_slide_whose_server_has_stopped_says_so(browser, tmp_path):
    deck, port = tmp_path / "deck.ipynb", free_port()
    cell = nbformat.v4.new_code_cell(SIMPLE, metadata={"slideshow": {"slide_type": "slide"}})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=METADATA), deck)
    with browser.new_context() as context:
        page = context.new_page()
        with serving(["present", 1, tmp_path, "--token=secret"], port):
            shutil.copy(deck, next(tmp_path.glob("lectures/1_*.ipynb")))
            page.goto(f"http://localhost:{port}/?token=secret", timeout=PATIENCE_MS)
            live = LiveFigure(page.locator(".knn-live")).settle()
            expect(live.notice).to_be_hidden()
        expect(live.notice).to_contain_text("no longer live")
        live.slider.press("ArrowRight")
        page.wait_for_timeout(200)
        expect(live.caption).to_have_text("1: one")


def test_a_picture_that_waits_for_a_busy_kernel_says_so_until_it_is_answered(lab):
    with lab.scratch(SIMPLE) as notebook:
        live = notebook.live()
        notebook.start("import time; time.sleep(5)")
        live.slider.press("End")
        expect(live.notice).to_contain_text("busy")
        expect(live.caption).to_contain_text("99:")
        expect(live.notice).to_be_hidden()


def test_keys_on_a_menu_work_the_menu_and_not_the_notebook(front):
    with front.scratch(SIMPLE, "1 + 1") as notebook:
        live, keyboard = notebook.live(), notebook.page.keyboard
        cells, menu = notebook.cell_types(), live.box.get_by_role("combobox")
        menu.focus()
        keyboard.press("ArrowDown")
        expect(live.caption).to_have_text("1: two")
        keyboard.press("r")
        expect(live.caption).to_have_text("1: red")
        for control in (menu, live.slider):
            control.focus()
            keyboard.type("bxdd")
            expect(control).to_be_focused()
        assert notebook.cell_types() == cells
        keyboard.press("Shift+Enter")
        expect(live.caption).to_have_text("1: one")


def test_a_menu_is_answered_from_a_frame_drawn_ahead(lab):
    with lab.scratch(SIMPLE) as notebook:
        live = notebook.live()
        notebook.start("import time; time.sleep(600)")
        live.box.get_by_role("combobox").select_option("red")
        expect(live.caption).to_have_text("1: red")
        notebook.kernel("interrupt")


def test_a_long_sentence_shows_whole_and_keeps_its_room(front):
    with front.scratch(SIMPLE) as notebook:
        live = notebook.live()
        short = live.box.bounding_box()["height"]
        live.slider.press("End")
        expect(live.settle().caption).to_contain_text("99:")
        tall = live.box.bounding_box()["height"]
        assert tall > short and live.caption.evaluate("(node) => node.scrollHeight <= node.clientHeight")
        live.slider.press("Home")
        expect(live.settle().caption).to_have_text("1: one")
        assert live.box.bounding_box()["height"] == tall


def test_two_views_of_one_widget_are_quiet_and_in_step(lab):
    with lab.scratch(SIMPLE, device_scale_factor=2) as notebook:
        notebook.live()
        notebook.cell("Live")
        notebook.command("notebook:create-output-view")
        boxes = notebook.page.locator(".knn-live")
        expect(boxes).to_have_count(2)
        boxes.last.evaluate("(node) => node.style.width = '500px'")
        first, second = (LiveFigure(box) for box in boxes.all())
        second.slider.press("ArrowRight")
        expect(first.caption).to_have_text("2: one one")
        first.settle(), second.settle()
        notebook.page.locator(".jp-Notebook .jp-InputPrompt").first.click()  # back to the notebook
        notebook.evaluate("heard = []; shown.screen.on_msg(lambda *message: heard.append(message))")
        notebook.page.wait_for_timeout(1000)
        assert notebook.evaluate("print(heard)") == "[]"


def test_a_finger_drags_the_query_on_a_dense_screen(front):
    source = "from knnlib import widgets\nshown = widgets.six_points()\nshown"
    with front.scratch(source, has_touch=True, device_scale_factor=2) as notebook:
        live, page = notebook.live(), notebook.page
        assert live.canvas.evaluate("(canvas) => canvas.width / canvas.clientWidth") == pytest.approx(2, 0.01)
        place, screen = live.box.bounding_box(), page.context.new_cdp_session(page)
        for kind, xy in [("touchStart", (4, 4)), ("touchMove", (5, 3)), ("touchMove", (6, 1))]:
            x, y = live.pixel(notebook, "shown", xy)
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(live.settle().caption).to_contain_text("(6, 1)")
        assert live.box.bounding_box() == place
        live.box.get_by_role("checkbox").tap()
        track = live.box.locator(".slider-container").first.bounding_box()
        page.touchscreen.tap(track["x"] + track["width"] - 4, track["y"] + track["height"] / 2 + 10)
        expect(live.caption).to_contain_text("k = 6")


def test_a_server_without_anywidget_names_the_cause_and_the_cure(front):
    with front.scratch(SIMPLE, blocked="**/extensions/anywidget/**") as notebook:
        expect(notebook.page.get_by_text("pip install anywidget")).to_be_visible()
    with front.scratch(SIMPLE) as notebook:
        notebook.live()
        expect(notebook.page.get_by_text("pip install anywidget")).to_be_hidden()


def test_a_lesson_is_imported_while_it_is_read_and_another_notebook_is_left_alone(lab):
    code = "import sys; print('knnlib.lessons.six_points.widgets' in sys.modules, 'numpy' in sys.modules)"
    with lab.open("02_six_points.ipynb", run=False) as notebook:
        assert notebook.evaluate(code) == "True True"
        assert notebook.evaluate("print('widgets' in dir())") == "False"
        expect(notebook.page.get_by_text("Jupyter news")).to_have_count(0)
    with lab.scratch("from sklearn import svm", run=False) as notebook:
        assert notebook.evaluate(code) == "False False"
