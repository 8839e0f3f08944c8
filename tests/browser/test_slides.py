"""`knn-course present`, as a lecturer uses it."""

import base64
import io
import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.lab import PATIENCE_MS, LiveFigure, free_port, serving
from tests.lessons.test_lectures import DECKS, kind, slides
from tests.refresh_notebooks import METADATA

OTHER_PROJECTORS = [{"width": 1920, "height": 1080}, {"width": 1024, "height": 768}]
FAULTS = """async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const slide = document.querySelector(".slide.current"), room = slide.getBoundingClientRect(), faults = [];
    const parts = ".words, .words :is(p, li, table), pre, img, canvas, .knn-controls > *, .knn-caption";
    for (const node of slide.querySelectorAll(parts)) {
        if (!node.getClientRects().length) continue;  // hidden, and so nowhere
        const box = node.getBoundingClientRect();
        const over = [room.x - box.x, room.y - box.y, box.right - room.right, box.bottom - room.bottom];
        if (Math.max(...over) > 4) faults.push(`off the slide: ${node.className} ${node.textContent}`);
    }
    const texts = "h1, h2, p, li, td, pre, .knn-caption, .widget-label, .widget-readout";
    for (const node of slide.querySelectorAll(texts)) {
        if (!node.clientWidth) continue;
        if (node.scrollHeight > node.clientHeight + 4 || node.scrollWidth > node.clientWidth + 4)
            faults.push(`cut off: ${node.textContent}`);
        if (parseFloat(getComputedStyle(node).fontSize) < 24 * innerWidth / 1280)
            faults.push(`small: ${node.textContent}`);
    }
    for (const node of slide.querySelectorAll("img, canvas"))
        if (Math.max(node.clientWidth / room.width, node.clientHeight / room.height) < 0.6)
            faults.push("small picture");
    for (const track of slide.querySelectorAll(".slider-container"))
        if (track.clientWidth < innerWidth / 10) faults.push("short slider");
    if (slide.querySelector(".error, .knn-failed, img[alt='']")) faults.push("an error, or no alt text");
    return faults;
}"""


@contextmanager
def presenting(browser, number, folder):
    """A page, and the address of a lecture. No script may fail, and nothing may be asked of another host."""
    port, token, faults = free_port(), secrets.token_hex(), []
    with serving(["present", number, folder, f"--token={token}"], port), browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        context.route(
            lambda url: urlsplit(url).netloc != f"localhost:{port}",
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.set_viewport_size({"width": 1280, "height": 720})
        page.on("pageerror", lambda error: faults.append(error))
        yield page, f"http://localhost:{port}/?token={token}"
    assert not faults


def move_slider(figure):
    before = figure.canvas.get_attribute("aria-label")
    at_end = figure.slider.get_attribute("aria-valuenow") == figure.slider.get_attribute("aria-valuemax")
    figure.slider.press("Home" if at_end else "End")
    expect(figure.canvas).not_to_have_attribute("aria-label", before)


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_every_slide_fits_and_every_widget_lives(browser, tmp_path, path):
    deck = slides(path)
    with presenting(browser, path.name[0], tmp_path) as (page, address):
        page.goto(address)
        current = page.locator(".slide.current")
        for number, cells in enumerate(deck, start=1):
            expect(page.locator("#place")).to_have_text(f"{number} / {len(deck)}")
            for _ in filter(lambda cell: kind(cell) == "fragment", cells):
                expect(current.locator(".words").last).to_be_hidden()
                page.keyboard.press("PageDown")
                expect(current.locator(".words").last).to_be_visible()
            if any(cell.source.startswith("widgets.") for cell in cells):
                figure = LiveFigure(current.locator(".knn-live"))
                expect(figure.caption).not_to_be_empty()
                assert page.evaluate(FAULTS) == [], number
                move_slider(figure)
            expect(current).not_to_contain_text("$$")
            expect(current).not_to_contain_text("widgets.")
            assert page.evaluate(FAULTS) == [], number
            page.keyboard.press("PageDown")
        assert "Usual mistake" not in page.locator("body").text_content()

        assert len(printed(page)) == len(deck)

        for projector in OTHER_PROJECTORS:
            page.set_viewport_size(projector)
            for number in range(1, len(deck) + 1):
                page.evaluate("(number) => { location.hash = number }", number)
                assert page.evaluate(FAULTS) == [], (number, projector)


def test_a_deck_fits_lives_and_prints_in_firefox(firefox, tmp_path):
    from selenium.webdriver.common.print_page_options import PrintOptions
    from selenium.webdriver.support.wait import WebDriverWait

    port, token, deck = free_port(), secrets.token_hex(), slides(DECKS[2])
    wait = WebDriverWait(firefox, PATIENCE_MS / 1000)
    figures = sum(cell.source.startswith("widgets.") for slide in deck for cell in slide)
    with serving(["present", 3, tmp_path, f"--token={token}"], port):
        firefox.get(f"http://localhost:{port}/?token={token}")
        wait.until(
            lambda _: len(firefox.find_elements("css selector", ".knn-caption:not(:empty)")) == figures
        )
        for number in range(1, len(deck) + 1):
            firefox.execute_script(f"location.hash = {number}")
            assert firefox.execute_async_script(f"({FAULTS})().then(arguments[0])") == [], number
        options = PrintOptions()
        options.orientation = "landscape"
        assert len(PdfReader(io.BytesIO(base64.b64decode(firefox.print_page(options)))).pages) == len(deck)


def cell(slide_type, source, code=False):
    new = nbformat.v4.new_code_cell if code else nbformat.v4.new_markdown_cell
    return new(source, metadata={"slideshow": {"slide_type": slide_type}})


def pasted_picture():
    file, slide = (
        io.BytesIO(),
        cell("slide", "## A photograph\n\n![Teal](attachment:large.png)\n\nIts source."),
    )
    Image.new("RGB", (2400, 1600), "teal").save(file, "png")
    slide.attachments = {"large.png": {"image/png": base64.b64encode(file.getvalue()).decode()}}
    return slide


def edit_deck(folder, *cells):
    (folder / "lectures").mkdir(exist_ok=True)
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata=METADATA)
    nbformat.write(notebook, folder / "lectures" / DECKS[0].name)


@pytest.fixture(scope="module")
def edited(browser, tmp_path_factory):
    """Lecture 1 as an instructor has rewritten it: its folder, page and address."""
    folder = tmp_path_factory.mktemp("teaching")
    edit_deck(
        folder,
        cell("slide", "# My own title"),
        cell("notes", r"**2 min.** Breathe. $\sqrt{x^2}$"),
        cell("slide", "from knnlib import widgets\nwidgets.six_points(k=3)", code=True),
        cell("notes", "**3 min.** Drag the star."),
        cell("slide", "## Why?"),
        cell("fragment", "Because."),
        pasted_picture(),
        cell("slide", "from knnlib import datasets\ndatasets.penguins()[0].head()", code=True),
        cell("slide", "## Too much\n" + "- words\n" * 20),
    )
    with presenting(browser, 1, folder) as (page, address):
        page.goto(address)
        yield folder, page, address


@pytest.fixture
def page(edited):
    page = edited[1]
    page.keyboard.press("Escape")
    page.keyboard.press("Home")
    return page


def press(page, *keys):
    """Press keys, and give the number of the slide that is then shown."""
    for key in keys:
        page.keyboard.press(key)
    return int(page.locator("#place").inner_text().split()[0])


def test_arrows_turn_slides_unless_a_control_has_them_but_a_clicker_always_does(page):
    expect(page.locator(".current h1")).to_contain_text("My own title")
    assert [press(page, key) for key in ["ArrowLeft", "Space", "ArrowRight", "ArrowLeft"]] == [1, 2, 3, 2]
    figure = LiveFigure(page.locator(".knn-live"))
    figure.slider.click()
    assert press(page, "ArrowRight") == 2
    expect(figure.caption).to_contain_text("(4, 4), k = 4")
    assert press(page, "PageDown", "ArrowLeft") == 2
    figure.box.get_by_role("application").focus()
    assert press(page, "ArrowLeft") == 2
    expect(figure.caption).to_contain_text("(3.9, 4), k = 4")
    assert press(page, "PageUp") == 1

    press(page, "PageDown")
    figure.box.locator(".noUi-base").click(position={"x": 1, "y": 1})
    expect(figure.caption).to_contain_text("k = 1")
    expect(figure.box.locator(".noUi-state-tap")).to_have_count(0)
    assert press(page, "ArrowRight") == 2
    expect(figure.caption).to_contain_text("k = 2")
    assert press(page, "Escape", "ArrowRight") == 3
    page.get_by_role("button", name="Back").click()
    assert press(page) == 2


def test_notes_show_only_in_the_speakers_window_which_follows_and_leads(page):
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    speaker = opened.value
    expect(speaker.locator("#notes")).to_be_hidden()
    speaker.get_by_role("button").click()
    expect(speaker.get_by_text("Breathe.")).to_be_visible()
    expect(speaker.locator("#notes mjx-container")).to_be_visible()
    expect(speaker.locator("#notes")).not_to_contain_text("$")
    press(page, "PageDown")
    expect(speaker.locator("#notes")).to_contain_text("Drag the star.")
    expect(speaker.locator("#plan")).to_have_text("Slide 2 of 6: minutes 2 to 5")
    assert "Drag the star" not in page.content()
    speaker.keyboard.press("PageDown")
    expect(speaker.locator("#next")).to_have_text("Next: Because.")
    expect(page.get_by_text("Why?")).to_be_visible()
    expect(page.get_by_text("Because.")).to_be_hidden()
    speaker.close()
    page.wait_for_timeout(500)  # until the slides have heard of it


def test_the_speakers_window_and_its_clock_outlast_a_reload(page):
    with page.expect_popup() as opened:
        page.keyboard.press("n")
    speaker = opened.value
    speaker.get_by_role("button").click()
    speaker.evaluate("started -= 7 * 60000")
    page.reload()
    expect(page.locator(".knn-caption")).not_to_be_empty()
    speaker.keyboard.press("PageDown")
    expect(speaker.locator("#notes")).to_contain_text("Drag the star.")
    expect(speaker.locator("#clock")).to_have_text("7 min gone")
    speaker.close()
    page.wait_for_timeout(500)  # until the slides have heard of it


@pytest.mark.parametrize(("number", "part"), [(4, "img"), (5, "table")])
def test_a_pasted_picture_and_a_dataframe_fit_and_are_large(page, number, part):
    page.evaluate("(number) => { location.hash = number }", number)
    expect(page.locator(f".current {part}")).to_be_visible()
    assert page.evaluate(FAULTS) == []


def printed(page):
    return PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages


def test_printing_gives_a_page_for_each_slide_and_the_notes_only_on_request(page):
    expect(page.locator(".knn-caption")).not_to_be_empty()
    pages = printed(page)
    texts = [sheet.extract_text() for sheet in pages]
    assert page.locator(".knn-caption").text_content() in texts[1] and pages[1].images
    assert texts[2].index("Why?") < texts[2].index("Because.") and "A photograph" in texts[3]
    assert "Drag the star" not in "".join(texts)
    page.evaluate("window.print = () => {}")  # the dialogue, which a test cannot answer
    press(page, "Shift+P")
    assert "Drag the star" in printed(page)[1].extract_text()
    assert "Drag the star" not in page.content()


def test_b_blanks_the_screen_until_the_next_turn(page):
    colour = "getComputedStyle(document.body, '::after').backgroundColor"
    press(page, "b")
    assert page.evaluate(colour) == "rgb(0, 0, 0)"
    press(page, "PageDown")
    assert page.evaluate(colour) == "rgba(0, 0, 0, 0)"


def test_the_overflow_check_can_fail(page):
    press(page, "End")
    assert any("off the slide" in fault for fault in page.evaluate(FAULTS))


def test_the_token_is_needed_and_is_not_projected(browser, edited):
    folder, page, address = edited
    assert "token" not in page.url
    (folder / "lectures" / "marks.png").write_bytes(b"private")
    home = address.split("?")[0]
    kernel = page.evaluate("JSON.parse(document.querySelector('#jupyter-config-data').text).kernelId")
    assert page.request.get(f"{home}api/kernels/{kernel}").ok
    with browser.new_context() as stranger:
        assert "/login" in stranger.request.get(home, max_redirects=0).headers["location"]
        for path in [f"api/kernels/{kernel}", f"api/kernels/{kernel}/channels", "voila/files/marks.png"]:
            assert stranger.request.get(home + path, max_redirects=0).status == 403, path


def test_reloading_shows_an_edit_on_the_cell_that_fails_and_ends_the_old_kernel(edited):
    folder, page, address = edited
    kernel = page.evaluate("JSON.parse(document.querySelector('#jupyter-config-data').text).kernelId")
    edit_deck(folder, cell("slide", "# Fine"), cell("slide", "## Broken"), cell("skip", "oops", code=True))
    press(page, "Escape", "Home")
    page.reload()
    expect(page.locator(".current .error")).to_have_text("NameError: name 'oops' is not defined")
    assert page.request.get(f"{address.split('?')[0]}api/kernels/{kernel}").status == 404
