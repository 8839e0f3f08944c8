import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from knnlib import KNNClassifier, datasets, widgets
from knnlib.exercises import grade
from knnlib.lessons.digits.facts import prepared
from tests.driving import click, drag, press

# Model-written strokes, each as across, up, across, up and so on. The site replays those in the file.
REPLAYED = json.loads((Path(__file__).parents[2] / "docs/_ext/digit_strokes.json").read_text())
DIGITS = {digit: REPLAYED[str(digit)] for digit in range(10)}
OTHER_HANDS = {
    "1 with a flag and a base": ["3.5 7.5 5 9 5 1", "3 1 7 1"],
    "1 with a long flag": ["2.8 6 5.8 9 5.8 1"],
    "4, closed": ["6.5 1 6.5 9 2 3.5 8 3.5"],
    "4, closed, with a low bar": ["6.5 9 2 3 8 3", "6.5 9 6.4 1"],
    "7 with a bar": ["2.4 9 7.6 9 4.4 1", "3.8 5 7.8 5"],
    "9 with a curled tail": ["7 7.8 5.2 9 3.3 8.2 3 6.4 4.6 5.2 7 6.4 7 7.8 7 3.5 6 1.4 4.4 1 3 1.8"],
}
# A closed 4 by the keys, from where the pen starts. A space lowers or lifts it.
KEYED_FOUR = "R " + "LD" * 4 + "D" + "R" * 6 + " " + "LL" + "U" * 5 + " " + "D" * 8
KEYS = {"L": "ArrowLeft", "R": "ArrowRight", "U": "ArrowUp", "D": "ArrowDown", " ": " "}
CROSS = [[(2, 9), (8, 1)], [(8, 9), (2, 1)]]
TABLE, LABELS = datasets.digits()
IMAGES = TABLE.to_numpy()
TRAIN, TEST, KNOWN, TRUTH = train_test_split(IMAGES, LABELS, test_size=0.25, random_state=0)


def readings(k, shift):
    """Each shifted test image's reading and its neighbours' labels, by plain sorting and counting."""
    padded = np.pad(TEST.reshape(-1, 8, 8), [(0, 0), (0, 0), (2, 2)])
    moved = padded[:, :, 2 - shift : 10 - shift].reshape(-1, 64)
    voters = KNOWN[cdist(moved, TRAIN, "sqeuclidean").argsort(kind="stable")[:, :k]].tolist()
    return np.array([max(labels, key=labels.count) for labels in voters]), voters


def claims():
    description = " ".join(load_digits().DESCR.split())
    side, writers = (
        re.search(r"(\d+)x\d+ bitmaps", description)[1],
        re.search(r"different (\d+) to the test", description)[1],
    )
    assert "copy of the test set" in description
    yield from [f"square of {side} × {side}", f"just {writers} writers", f"The {writers} writers"]
    yield from [
        f"holds {len(IMAGES):,} digits",
        f"all {len(IMAGES):,} images",
        f"to {IMAGES.max():.0f} (full",
    ]
    pixels = IMAGES.shape[1]
    yield from [f"image's {pixels} pixels", f"with {pixels} features", f"pixels out of {pixels}"]

    read, voters = readings(3, 0)
    wrong = read != TRUTH
    yield from [f"all {np.sum(~wrong[:25])} images are read", f"accuracy was {1 - wrong.mean():.1%}"]
    yield "one {} and one {} were read as a 3".format(*sorted(TRUTH[wrong & (read == 3)]))
    assert (wrong.sum(), np.sum(np.array(voters)[wrong, 0] == TRUTH[wrong])) == (5, 3)
    yield "In three of the five"
    closest = cdist(TEST[:25], TRAIN).min(axis=1)
    assert np.mean((closest >= 10) & (closest <= 25)) > 0.8
    yield "distance of 10 to 25"
    differ = np.flatnonzero(KNeighborsClassifier(3).fit(TRAIN, KNOWN).predict(TEST) != read)
    assert [len(set(voters[row])) for row in differ] == [3, 3, 3]
    yield "disagree only on three images"

    once, twice = (readings(3, shift)[0] != TRUTH for shift in (1, 2))
    assert once[13] and not wrong[13] and twice[:25].sum() > 20
    yield f"shift of 1, the model misreads {once[:25].sum()} of the 25"


def strokes(digit):
    return [np.array(stroke.split(), float).reshape(-1, 2) for stroke in (DIGITS | OTHER_HANDS)[digit]]


@pytest.fixture(scope="module")
def model():
    return KNNClassifier(3).fit(IMAGES, LABELS)


@pytest.mark.parametrize("digit", DIGITS | OTHER_HANDS)
def test_a_digit_is_mostly_read_whatever_its_size_place_slant_and_wobble(model, digit):
    rng, drawings = np.random.default_rng(0), []
    for _ in range(20):
        warp = rng.uniform(0.4, 1) * np.array([[rng.uniform(0.75, 1.25), 0], [rng.normal(0, 0.12), 1]])
        place = rng.uniform(0, 3, 2)
        drawings.append(prepared([(s + rng.normal(0, 0.15, s.shape)) @ warp + place for s in strokes(digit)]))
    assert np.mean(model.predict(drawings) == int(str(digit)[0])) >= 0.8


def test_drawings_have_the_height_ink_and_upright_stance_of_the_data():
    for images in (IMAGES, np.array([prepared(strokes(digit)) for digit in DIGITS])):
        squares = images.reshape(-1, 8, 8)
        assert squares[:, [0, 7]].any(axis=2).all() and squares.max() == 16
        assert np.median(images.sum(axis=1)) == pytest.approx(312, abs=5)
        top, bottom = (squares[:, [0, 7]] > 0).argmax(axis=2).T
        assert np.mean(abs(top - bottom) <= 1) > 0.95


def test_a_cross_is_farther_from_the_data_than_most_digits(model):
    distances, _ = model.kneighbors([prepared(CROSS), *(prepared(strokes(digit)) for digit in DIGITS)], 1)
    assert distances[0, 0] > np.quantile(distances[1:], 0.75)


def test_the_pad_replaces_its_example_joins_strokes_and_clears():
    live = widgets.draw_digit()
    assert live.caption.startswith("Read as 3.")
    for stroke in strokes(4):
        drag(live, *stroke)
    assert live.caption.startswith("Read as 4.")
    click(live, "Clear")
    drag(live, (5, 5))
    assert live.caption.startswith("Draw one digit")
    drag(live, (1, 5), (9, 5))
    assert live.caption.startswith("Read as")


def test_the_keys_draw_only_while_the_pen_is_down():
    live = widgets.draw_digit()
    press(live, "ArrowUp", "ArrowUp", "ArrowDown")
    assert live.caption.startswith("Read as 3.") and "at (5, 9), is up" in live.caption
    press(live, *(KEYS[key] for key in KEYED_FOUR))
    assert live.caption.startswith("Read as 4.") and "at (6, 1), is down" in live.caption
    click(live, "Clear")
    press(live, "ArrowDown", "ArrowDown")
    assert live.caption.startswith("Draw one digit")


@pytest.mark.parametrize(("row", "k", "shift"), [(0, 3, 0), (13, 3, 1), (24, 8, -2)])
def test_the_sentence_gives_what_plain_counting_does(row, k, shift):
    read, voters = readings(k, shift)
    assert widgets.digit_neighbours(row, k, shift).caption == (
        f"Test image {row} is labelled {TRUTH[row]}. Read as {read[row]}. "
        f"The neighbours' labels: {str(voters[row])[1:-1]}.\n"
        f"Misread with this k and shift: {np.sum(read[:25] != TRUTH[:25])} of these 25 images, "
        f"and {np.sum(read != TRUTH)} of all 450."
    )


def test_a_wrong_image_is_told_how_it_is_read():
    assert "labelled 6, and with the shift it is read as 6. Look" in grade("first_misread", 3).message
    assert "earlier image" in grade("first_misread", 13).message
