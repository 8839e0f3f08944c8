"""The Explorer under a real mouse, finger and keyboard."""

import ast
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import LiveFigure

BLANK = "from knnlib import widgets\nfirst = widgets.explorer(data='blank canvas')\nfirst"
TEXT = (
    "second = widgets.explorer([[0, 0], [1, 1], [2, 0], [3, 3]], ['$5_$10', '_other', '<b>', '<b>'])\nsecond"
)


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.scratch(BLANK, TEXT, has_touch=True, device_scale_factor=2) as opened:
        yield opened


@pytest.fixture
def live(notebook):
    figure = notebook.live(0)
    figure.box.get_by_role("button", name="Reset").click()
    figure.box.get_by_role("button", name="add").click()
    figure.box.get_by_label("class", exact=True).select_option("Red")
    expect(figure.caption).to_contain_text("no points")
    return figure.settle()


def assert_points(notebook, live, expected):
    live.settle()
    points, labels = ast.literal_eval(notebook.evaluate("print((first.X.values.tolist(), first.y.tolist()))"))
    assert labels == [label for *_, label in expected]
    assert points == [pytest.approx(xy, abs=0.06) for *xy, _ in expected]


def test_clicks_and_drags(notebook, live):
    page = notebook.page

    def drag(start, end):
        start, end = live.pixel(notebook, "first", start), live.pixel(notebook, "first", end)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=25)
        page.mouse.up()

    page.mouse.click(*live.pixel(notebook, "first", (3, 4)))
    expect(live.caption).to_contain_text("Red 1: Red wins")
    live.box.get_by_label("class", exact=True).select_option("Blue")
    for xy in [(9, 9), (9, 1)]:
        page.mouse.click(*live.pixel(notebook, "first", xy))
    drag((9, 9), (5, 6))
    expect(live.caption).to_contain_text("Blue 1: Blue wins")
    assert_points(notebook, live, [(3, 4, "Red"), (5, 6, "Blue"), (9, 1, "Blue")])
    drag((5, 5), (2, 2))
    expect(live.caption).to_contain_text("Red 1: Red wins")
    page.mouse.click(*live.pixel(notebook, "first", (2, 0.5), panel=1))
    expect(live.slider).to_have_attribute("aria-valuenow", "2.0")
    for tool, xy in [("relabel", (3, 4)), ("remove", (9, 1))]:
        live.box.get_by_role("button", name=tool).click()
        page.mouse.click(*live.pixel(notebook, "first", xy))
    expect(live.caption).to_contain_text("Blue 2: Blue wins")
    assert_points(notebook, live, [(3, 4, "Blue"), (5, 6, "Blue")])


def test_a_finger_taps_and_drags_without_scrolling(notebook, live):
    (x, y), (_, lower) = (live.pixel(notebook, "first", xy) for xy in [(2, 8), (2, 2)])
    notebook.page.touchscreen.tap(x, y)
    expect(live.caption).to_contain_text("Red wins")
    place, touch = live.box.bounding_box(), notebook.page.context.new_cdp_session(notebook.page)
    for kind, heights in [("Start", [y]), ("Move", [(y + lower) / 2]), ("Move", [lower]), ("End", [])]:
        fingers = [{"x": x, "y": height} for height in heights]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    assert_points(notebook, live, [(2, 2, "Red")])
    assert live.box.bounding_box() == place


def test_keys_go_to_the_picture_and_not_to_the_notebook(notebook, live):
    cells = notebook.page.locator(".jp-Cell").count()
    live.box.get_by_role("button", name="More").focus()
    for key in ["Tab", "a", "Shift+ArrowDown", "a", "n", "ArrowRight", "z", "ArrowLeft"]:
        notebook.page.keyboard.press(key)
    expect(live.canvas).to_have_attribute("aria-label", re.compile(r"Selected: Red at \(4.9, 4.5\)"))
    assert_points(notebook, live, [(5, 5, "Red"), (4.9, 4.5, "Red")])
    assert notebook.page.locator(".jp-Cell").count() == cells


def test_play_steps_through_k(notebook, live):
    live.box.get_by_label("data", exact=True).select_option("six points")
    expect(live.caption).to_contain_text("at k = 1")
    live.box.locator(".widget-play button").first.click()
    expect(live.caption).to_contain_text("Leave-one-out stops at k = 5")
    expect(live.slider).to_have_attribute("aria-valuenow", "6.0")


def test_it_fits_a_laptop_and_is_sharp_on_a_dense_screen(notebook, live):
    assert live.canvas.evaluate("(canvas) => canvas.width / canvas.clientWidth") == 2
    assert float(notebook.evaluate("print(min(first.axes[0].bbox.size))")) >= 2 * 300
    expect(live.box).to_be_in_viewport(ratio=1)
    live.box.get_by_role("button", name="More").click()
    expect(live.box.get_by_role("button", name="Save picture")).to_be_visible()
    live.box.evaluate("(node) => node.scrollIntoView({block: 'center'})")
    expect(live.box).to_be_in_viewport(ratio=1)
    live.box.get_by_role("button", name="More").click()


def test_a_second_explorer_is_independent_and_its_labels_stay_text(notebook, live):
    second = notebook.live(1)
    second.slider.press("ArrowLeft")
    second.slider.press("ArrowRight")
    expect(second.caption).to_contain_text(re.compile(r"_other.*(<b>.*\$5_\$10|\$5_\$10.*<b>)"))
    expect(second.box.locator(":is(.knn-caption, .knn-controls) :is(b, mjx-container)")).to_have_count(0)
    second.settle()  # A frame drawn ahead shows before the kernel has heard of the move.
    assert notebook.evaluate("print(len(first.X), first.model.k, second.model.k)") == "0 1 4"


def test_running_the_cell_again_leaves_nothing_behind(notebook):
    count = "import ipywidgets; print(len(ipywidgets.widgets.widget._instances))"
    before = notebook.evaluate(count)
    notebook.command("notebook:run-all-cells")
    assert notebook.evaluate(count) == before
    assert notebook.evaluate("print([old for old in Out.values() if not old.comm])") == "[]"
    expect(notebook.live(0).caption).to_contain_text("no points")


def test_points_are_on_offer_after_a_restart_and_the_tally_is_in_view(lab):
    with lab.open("explorer.ipynb", run=False) as notebook:
        notebook.page.keyboard.press("Shift+Enter")
        notebook.page.keyboard.press("Shift+Enter")
        live = LiveFigure(notebook.page.locator(".knn-explorer").first).settle()
        expect(live.box).to_be_in_viewport(ratio=0.99)
        notebook.page.mouse.click(*live.pixel(notebook, "sandbox", (0.5, 9.5)))
        expect(live.caption).to_contain_text("of 151 right")
        name = live.box.get_by_label("data", exact=True).input_value()
    with lab.open("explorer.ipynb") as notebook:
        live = notebook.live(0)
        expect(live.caption).to_contain_text("of 150 right")
        live.box.get_by_label("data", exact=True).select_option(name)
        expect(live.caption).to_contain_text("of 151 right")
