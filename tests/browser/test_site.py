"""The built site in Chromium, with no kernel behind it."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect

from knnlib import widgets
from tests.browser.lab import LAPTOP
from tests.test_site import DOCS, build, needs_sphinx

pytestmark = needs_sphinx
LESSON = "notebooks/02_six_points"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "site"
    # Without -W, since the links to the other lessons lead nowhere.
    result = build(DOCS, folder, "-D", f"include_patterns=docs/index.md,{LESSON}.ipynb")
    assert result.returncode == 0, result.stderr
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(browser, site):
    """The lesson. A test fails if a script does, or if the page asks for anything beyond the local server."""
    page, trouble = browser.new_page(viewport=LAPTOP), []
    page.route(
        lambda url: not url.startswith(site), lambda route: (trouble.append(route.request.url), route.abort())
    )
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("response", lambda response: response.status < 400 or trouble.append(response.url))
    page.goto(f"{site}{LESSON}.html")
    yield page
    page.close()
    assert not trouble


def pixels(file):
    return Image.open(io.BytesIO(file)).convert("RGB").tobytes()


def test_the_slider_shows_the_widgets_own_picture_and_sentence(page):
    figure = page.locator("[data-frames]").first
    slider, picture = figure.get_by_role("slider", name="k"), figure.locator("img")
    expect(slider).to_have_value("2")
    for key, k, verdict in [("End", 6, "a tie"), ("ArrowLeft", 5, "Blue wins"), ("Home", 1, "Red wins")]:
        slider.press(key)
        live = widgets.six_points(k=k)
        live.rest(density=1.5)
        assert verdict in live.caption
        expect(figure.locator(".knn-caption span:visible")).to_have_text(live.caption)
        expect(slider).to_have_attribute("aria-valuetext", str(k))
        expect(picture).to_have_attribute("alt", live.alt)
        assert pixels(page.request.get(picture.evaluate("img => img.src")).body()) == pixels(live.png())
    expect(figure).to_contain_text("Only this slider works here")


def test_frames_load_only_near_the_viewport(page):
    loaded = """JSON.parse(document.querySelector("[data-frames]").dataset.frames)
        .filter(({src}) => performance.getEntriesByName(new URL(src, location).href).length).length"""
    page.wait_for_load_state("networkidle")
    assert page.evaluate(loaded) <= 1
    page.locator("[data-frames]").first.scroll_into_view_if_needed()
    page.wait_for_function(f"{loaded} === 6")


def test_the_old_frame_stays_until_the_new_one_has_come(page):
    figure, held = page.locator("[data-frames]").first, []
    sentence = figure.locator(".knn-caption span:visible")
    second = figure.evaluate("node => new URL(JSON.parse(node.dataset.frames)[1].src, location).href")
    page.route(second, lambda route: held.append(route))
    with page.expect_request(second):
        figure.get_by_role("slider").press("ArrowLeft")
    expect(figure.locator(".knn-slider span")).to_have_text("2")
    assert "k = 3" in figure.locator("img").get_attribute("alt")
    assert "k = 3" in sentence.inner_text()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(sentence).to_contain_text("k = 2")


def test_hints_and_answers_unfold(page):
    for summary in ["What you should see", "Hint 1"]:
        folded = page.locator(f"details:has(> summary:text-is('{summary}'))").first
        expect(folded.locator("p").first).to_be_hidden()
        folded.locator("summary").first.click()
        expect(folded.locator("p").first).to_be_visible()


def test_a_phone_does_not_scroll_sideways(page):
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for part in page.locator("article :is(img, input, math, .cell)").all():
        box = part.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= PHONE["width"]
    wide = page.locator("[data-frames] img").first
    wide.click()
    assert wide.bounding_box()["width"] >= 2 * PHONE["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_search_leads_from_the_front_page_to_the_lesson(page, site):
    page.goto(site)
    page.get_by_placeholder("Search").fill("plurality")
    page.keyboard.press("Enter")
    page.locator("#search-results").get_by_role("link", name="Six points").click()
    expect(page.locator("math msqrt").first).to_be_visible()
