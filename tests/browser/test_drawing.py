"""The digit pad, with a real mouse and keyboard."""

from playwright.sync_api import expect

from tests.lessons.test_digits import KEYED_FOUR, KEYS, strokes


def test_a_digit_drawn_with_the_mouse_is_read(lab):
    with lab.scratch("from knnlib import widgets\npad = widgets.draw_digit()\npad") as notebook:
        live, mouse = notebook.live(), notebook.page.mouse
        expect(live.caption).to_contain_text("Read as 3.")
        for stroke in strokes(4):
            start, *rest = (live.pixel(notebook, "pad", place) for place in stroke.tolist())
            mouse.move(*start)
            mouse.down()
            for place in rest:
                mouse.move(*place, steps=12)
            mouse.up()
        expect(live.settle().caption).to_contain_text("Read as 4.")
        live.box.get_by_role("button", name="Clear").click()
        expect(live.caption).to_contain_text("Draw one digit")


def test_a_digit_drawn_with_the_keys_alone_is_read(lab):
    with lab.scratch("from knnlib import widgets\nwidgets.draw_digit()") as notebook:
        live, keyboard = notebook.live(), notebook.page.keyboard
        live.box.get_by_role("button", name="Clear").focus()
        keyboard.press("Tab")
        for key in KEYED_FOUR:
            keyboard.press(KEYS[key])
        expect(live.caption).to_contain_text("The pen, at (6, 1), is down")
        expect(live.caption).to_contain_text("Read as 4.")
