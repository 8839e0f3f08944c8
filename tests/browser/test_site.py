"""The built site in Chromium, with no kernel behind it."""

import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.sync_api import expect

from knnlib import widgets
from knnlib.exercises import grade
from knnlib.exercises.lookup import exercise_named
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


def expect_widget(page, **settings):
    """The figure has the picture, alt text and sentence of a widget that is opened on these settings."""
    live = widgets.six_points(**settings)
    live.rest(density=1.5)
    picture = page.locator(".knn-figure img")
    expect(page.locator(".knn-caption span:visible")).to_have_text(live.caption)
    expect(picture).to_have_attribute("alt", live.alt)
    assert pixels(page.request.get(picture.evaluate("img => img.src")).body()) == pixels(live.png())


def edit_frames(page, edit):
    """Load the lesson again, with `edit` applied to the frames that were recorded."""
    html = page.request.get(page.url).text()
    old = page.locator(".knn-figure script").text_content()
    new = json.loads(old)
    edit(new["frames"])
    page.route(
        page.url,
        lambda route: route.fulfill(body=html.replace(old, json.dumps(new)), content_type="text/html"),
    )
    page.reload()


def test_each_control_shows_the_widgets_own_picture_and_sentence(page):
    slider = page.get_by_role("slider", name="k")
    for key, k in [("Home", 1), ("End", 6), ("ArrowLeft", 5)]:
        slider.press(key)
        expect(slider).to_have_attribute("aria-valuetext", str(k))
        expect_widget(page, k=k)
    page.get_by_role("checkbox", name="list F before E").check()
    expect_widget(page, k=5, swap=True)
    page.get_by_role("radio", name="(2.5, 3)").check()
    expect_widget(page, k=5, swap=True, query=(2.5, 3))


def test_a_drag_takes_the_star_from_ring_to_ring(page):
    page.locator(".knn-figure img").scroll_into_view_if_needed()
    rings = [ring.bounding_box() for ring in page.locator(".knn-mark").all()]
    for ring, place in [(rings[0], (2.5, 6)), (rings[3], (6.5, 5.5))]:
        page.mouse.move(ring["x"] + ring["width"] / 2 + 15, ring["y"] + ring["height"] / 2, steps=3)
        page.mouse.down()
        expect_widget(page, query=place)
    expect(page.get_by_role("radio", name="(6.5, 5.5)")).to_be_checked()


def test_a_combination_that_was_not_recorded_moves_another_control_and_says_so(page):
    edit_frames(page, lambda frames: frames.pop("2,1,1"))
    page.get_by_role("radio", name="(2.5, 6)").check()
    page.get_by_role("checkbox", name="list F before E").check()
    expect(page.get_by_role("status")).to_contain_text("star at: (4, 4)")
    expect(page.get_by_role("radio", name="(4, 4)")).to_be_checked()
    expect_widget(page, swap=True)


def test_frames_load_only_for_the_control_that_is_reached_for(page):
    loaded = """Object.values(JSON.parse(document.querySelector(".knn-figure script").textContent).frames)
        .map(({src}) => new URL(src, location).href)
        .filter((url, at, all) => all.indexOf(url) === at)
        .filter((url) => performance.getEntriesByName(url).length).length"""
    page.locator(".knn-figure").scroll_into_view_if_needed()
    page.wait_for_load_state("networkidle")
    assert page.evaluate(loaded) <= 1
    page.get_by_role("slider").focus()
    page.wait_for_function(f"{loaded} === 6")


def test_the_old_frame_stays_until_the_new_one_has_come(page):
    figure, held = page.locator(".knn-figure"), []
    sentence = figure.locator(".knn-caption span:visible")
    second = urljoin(page.url, json.loads(figure.locator("script").text_content())["frames"]["1,0,0"]["src"])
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


def test_a_click_on_an_option_gives_its_explanation_alone(page):
    name = page.locator(".knn-option").first.get_attribute("name")
    question, options = exercise_named(name), page.locator(f".knn-option[name={name}]")
    for at, (letter, option) in enumerate(question.lettered.items()):
        options.nth(at).locator("summary").click()
        verdict = "✓ Right." if grade(name, letter) else "✗ Not right."
        expect(page.locator(".knn-option[open]")).to_have_text(
            f"({letter}) {option} {verdict}{question.options[option]}".replace("`", "")
        )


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


def test_a_tap_enlarges_the_part_that_was_tapped_and_points_to_the_rest(browser, site):
    with browser.new_page(viewport=PHONE, has_touch=True) as page:
        page.goto(f"{site}{LESSON}.html")
        wide = page.locator(".knn-figure .knn-wide")
        hint = partial(wide.evaluate, "node => getComputedStyle(node, '::after').content")
        for across, arrow in [(20, "→"), (300, "←")]:
            wide.tap(position={"x": across, "y": 10})
            assert wide.locator("img").bounding_box()["width"] >= 2 * PHONE["width"]
            assert arrow in hint()
            assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
            wide.tap(position={"x": across, "y": 10})
        wide.locator(".knn-mark").first.tap()
        expect_widget(page, query=(2.5, 6))
        assert "enlarge" in hint()


@pytest.mark.parametrize("query", ["plurality", "02", "2", "Lesson 2", "lesson 02"])
def test_search_leads_from_the_front_page_to_the_lesson(page, site, query):
    page.goto(site)
    page.get_by_placeholder("Search").fill(query)
    page.keyboard.press("Enter")
    page.locator("#search-results a").first.click()
    expect(page.locator("h1")).to_contain_text("Six points")
    expect(page.locator("math msqrt").first).to_be_visible()


def test_the_front_page_installs_the_course_from_the_site_itself(page, site):
    page.get_by_role("link", name="run the course").first.click()
    command = page.locator(".knn-start pre").first
    expect(command).to_contain_text(f"pip install {site}knn_course-")
    [address] = [word for word in command.inner_text().split() if word.endswith(".whl")]
    assert "knnlib/course/cli.py" in ZipFile(io.BytesIO(page.request.get(address).body())).namelist()


def test_controls_and_questions_work_in_firefox(firefox, site):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def says(**settings):
        sentence = widgets.six_points(**settings).caption
        WebDriverWait(firefox, 20).until(lambda _: part(".knn-caption span").text == sentence)

    firefox.get(f"{site}{LESSON}.html")
    part = partial(firefox.find_element, "css selector")
    # Selenium would click while the theme's smooth scrolling is still under way.
    firefox.execute_script("document.documentElement.style.scrollBehavior = 'auto'")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", part(".knn-figure"))
    part("[type=range]").send_keys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
    part(".knn-tick input").click()
    says(k=5, swap=True)
    start, end = part(".knn-mark"), part(".knn-mark:last-child")
    across, down = (end.location[axis] - start.location[axis] for axis in "xy")
    ActionChains(firefox).drag_and_drop_by_offset(start, across, down).perform()
    says(k=5, swap=True, query=(6.5, 5.5))
    part(".knn-right summary").click()
    assert "✓ Right." in part(".knn-right").text
