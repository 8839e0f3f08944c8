"""What a lesson tells its reader to do with a widget can be done on the site."""

import re
import sys
from functools import cache
from pathlib import Path

import nbformat
import pytest

from knnlib import widgets
from knnlib.exercises import grade
from tests.test_site import needs_sphinx

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "docs/_ext"))

from site_controls import combinations, controls_of  # noqa: E402
from site_plans import PLANS, Plan, plan_for, widget_name  # noqa: E402

LESSONS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
# A verb, the rest of its clause, and the kinds of control that it can mean.
VERBS = {
    "slide": {"slider"},
    "raise": {"slider"},
    "step through": {"slider"},
    "tick": {"tick", "moves"},
    "untick": {"tick", "moves"},
    "switch": {"menu", "buttons"},
    "choose": {"menu", "buttons", "moves"},
    "set": {"slider", "menu"},
    "change": {"slider", "menu", "buttons"},
    "press": {"moves"},
    "open": {"moves"},
}
ORDER = re.compile(rf"(?:^|[.?,*] |\b(?:then|and|also|or) )({'|'.join(VERBS)}) ([^.,?]+)", re.I | re.M)
NO_OBJECT = ("from ", "up ", "again")
NO_CONTROL = ("tab ", "shift +", "space ", "enter ", "a point ")
FILLER = {"the", "to", "a", "and", "of", "in", "from", "on", "at", "by", "as", "all", "but"}


def words(text):
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]+(?:,\d+)?", text.lower())} - FILLER


def names(control):
    """The words by which a sentence may mean a control."""
    return words(
        " ".join([control.name, control.label, *(control.options if control.kind != "slider" else [])])
    )


def lacking(text, controls):
    """Each thing that the text asks for and the controls do not offer."""
    for verb, rest in ORDER.findall(text):
        able = [c for c in controls if {c.kind, c.name} & VERBS[verb.lower()]]
        thing = re.split(r" and | to see | in the widget", rest)[0]
        if quoted := re.match(r'(?:to )?[*"]([^*"]+)[*"]', thing):
            found = any(quoted[1] in name for c in able for name in [c.label, *c.options])
        else:
            found = any(thing.startswith(NO_OBJECT) or words(thing) & names(c) for c in able)
        if not found and not rest.lower().lstrip("*").startswith(NO_CONTROL):
            yield f"{verb} {thing}"
    for verb, name in [("drag", "query"), ("draw", "moves")]:
        if re.search(rf"\b{verb} (the star|it|with)\b", text, re.I) and name not in {
            c.name for c in controls
        }:
            yield verb
    for label in {c.label for c in controls}:
        offered = {option.rstrip("%") for c in controls if c.label == label for option in c.options}
        for value in re.findall(rf"\b{re.escape(label)}\*? (?:=|to|of|up to) (-?\d+(?:[.,]\d+)?)", text):
            if value not in offered:
                yield f"{label} = {value}"


@cache
def opened(name):
    return getattr(widgets, name)()


def instructions(notebook):
    """Each passage about a widget, with the site's controls: that widget's, or else the whole page's."""
    cells, controls = nbformat.read(notebook, 4).cells, {}
    for at, cell in enumerate(cells):
        if cell.cell_type == "code" and (name := widget_name(cell.source)):
            plan = plan_for([each.source for each in cells[: at + 1] if each.cell_type == "code"])
            controls[at] = controls_of(opened(name), plan)
            combinations(controls[at], plan)  # refuses too many
    page = [control for each in controls.values() for control in each]
    for at, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            before, _, task = cell.source.partition("Try it")
            yield task, controls.get(at + 1, page)
            if at - 1 in controls and before.startswith("<details>"):
                fold, _, before = before.partition("</details>")
                yield fold, controls[at - 1]
            yield from (
                (part, page) for part in re.split(r"^#+ ", before, flags=re.M) if "the widget" in part
            )


@pytest.mark.parametrize("notebook", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_names_no_control_that_its_page_lacks(notebook):
    """Add the control or value to the widget's plan in docs/_ext/site_plans.py, or reword the lesson."""
    assert [fault for passage in instructions(notebook) for fault in lacking(*passage)] == []


@pytest.mark.parametrize(
    ("name", "text", "left_out"),
    [
        ("stretch", "Go back, tick *standardise*, and slide the factor.", {"standardize": []}),
        ("voronoi", "Then switch to Manhattan, and look.", {"metric": []}),
        ("island", "Then switch to the weighted vote.", {"weights": []}),
        ("bias_and_variance", "Slide k. Then change the noise.", {"noise": []}),
        ("junk_columns", "Do it for k = 25.", {"k": [1]}),
        ("two_searches", 'Then choose "my vase was smashed".', {"example": ["the coat is too big"]}),
        ("digit_neighbours", "Set *shift right* to 1.", {"shift": [-1]}),
        ("six_points", "You can also drag the star.", {}),
        ("draw_digit", "Draw with the mouse.", {}),
    ],
)
def test_a_missing_control_is_noticed(name, text, left_out):
    assert not list(lacking(text, controls_of(opened(name), PLANS.get(name, Plan()))))
    assert list(lacking(text, controls_of(opened(name), Plan([left_out]))))


def test_every_plan_is_for_a_widget():
    assert {key.split()[0] for key in PLANS} <= set(widgets.__all__)


@pytest.mark.parametrize(
    ("name", "exercise"),
    [
        ("six_points", "outvoted_neighbour"),
        ("weighted_vote", "weights_favour_blue"),
        ("tree_search", "four_boxes"),
    ],
)
def test_one_marked_place_solves_the_exercise_with_the_star(name, exercise):
    assert sum(bool(grade(exercise, place)) for place in PLANS[name].places) == 1


def test_the_marked_places_show_what_the_folds_describe():
    def sentences(name, place, ks):
        return [getattr(widgets, name)(query=PLANS[name].places[place], k=k).caption for k in ks]

    assert "Votes: 25 for Gentoo." in sentences("simple_explorer", 0, [25])[0]
    assert float(sentences("local_scale", 0, [5])[0].split()[-1].rstrip(".")) == pytest.approx(1, abs=0.35)


def replayed(name):
    """The sentence after each of a widget's recorded moves."""
    from site_figures import view

    widget, sentences = getattr(widgets, name)(), {}
    for label, move in PLANS[name].moves[1].items():
        move(widget)
        sentences[label] = view(widget).caption
    return sentences


@needs_sphinx
def test_the_recorded_drawings_are_read_as_what_they_are():
    sentences = replayed("draw_digit")
    assert all(sentences[digit].startswith(f"Read as {digit}.") for digit in "0123456789")
    assert sentences["X"].startswith("Read as") and sentences["Clear"].startswith("Draw one digit")


@needs_sphinx
def test_each_recorded_study_shows_its_own_result():
    opening, mass, clutch, balanced = replayed("own_data").values()
    assert "'Species'" in opening and "1 feature," in mass and "attempt 2" in mass
    assert "'Clutch Completion'" in clutch and "balanced" not in clutch and "balanced accuracy" in balanced
