"""A sentence is never cut off, but a long one makes its widget taller. It must still fit a laptop."""

import pytest

from knnlib.widgets.controls import choices
from knnlib.widgets.screen import Screen
from tests.catalogue import WIDGETS

# Of a 768-pixel window JupyterLab leaves 645 to the notebook, and two rows of controls take 70.
ROOM, MOST_LINES = 575, 4

MEASURE = """(caption, sentences) => sentences.map((sentence) => {
    caption.textContent = sentence;
    const lines = Math.round(caption.offsetHeight / parseFloat(getComputedStyle(caption).lineHeight));
    return {lines, height: caption.offsetHeight, cut: caption.scrollHeight > caption.clientHeight + 1};
})"""


def sentences(live):
    """The sentence at every position of every control, the others staying where they open."""
    for control in live.controls.values():
        opening = control.value
        for value in choices(control):
            control.value = value
            yield live.caption
        control.value = opening


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.parametrize("name", WIDGETS)
def test_every_sentence_fits(name, page):
    live = WIDGETS[name]()
    found = list(set(sentences(live)))
    # DejaVu Sans is wider than the other fonts that JupyterLab may find.
    page.set_content(
        f'<style>{Screen._css}</style><div class="{" ".join(live._dom_classes)}">'
        f'<div class="knn-caption" style="width: {live.size[0]}px; font-family: DejaVu Sans"></div></div>'
    )
    for sentence, box in zip(found, page.locator(".knn-caption").evaluate(MEASURE, found), strict=True):
        assert not box["cut"] and box["lines"] <= MOST_LINES and live.size[1] + box["height"] <= ROOM, (
            sentence
        )
