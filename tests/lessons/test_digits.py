import re

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from knnlib import KNNClassifier, datasets, widgets
from knnlib.exercises import grade
from knnlib.lessons.digits.widgets import prepared
from tests.driving import click, drag

# Model-written strokes, each as across, up, across, up and so on.
DIGITS = {
    0: ["5 9 3.2 8.2 2.4 6 2.4 3.6 3.4 1.5 5.2 1 7 2.2 7.5 5 7 7.8 5.6 9"],
    1: ["5.1 9 5 6 5.1 3 4.9 1"],
    2: ["2.6 7.6 3.6 8.8 5.4 9 6.8 8 6.8 6.2 5 3.8 2.5 1.2 5 1.2 7.8 1"],
    3: ["2.8 8.3 4.6 9 6.5 8.4 6.6 6.6 4.5 5.2 6.6 4.4 7.2 2.8 6 1.3 4.2 1 2.6 1.8"],
    4: ["3.8 9 2.4 4.2 7.8 4.3", "6.2 8.4 6.1 1"],
    5: ["3.3 9 3 5.5 5 5.9 6.8 5 7.2 3 6 1.3 4.2 1 2.7 1.8", "3.3 9 7.3 9"],
    6: ["6.4 9 4.4 8 3 5.6 2.8 3 4 1.2 6 1.1 7.2 2.8 6.4 4.6 4.6 4.8 3 3.6"],
    7: ["2.4 8.8 7.6 9 5.8 5 4.4 1"],
    8: ["6.6 8.2 5 9 3.3 8 3.6 6.3 6.6 4 6.9 2.2 5 1 3.1 2 3.4 3.9 6.3 6.4 6.6 8.2"],
    9: ["6.9 8 5.2 9 3.4 8.3 2.9 6.6 4.2 5.3 6 5.6 6.9 7.8 6.9 4 6.4 1"],
}
CROSS = [[(2, 9), (8, 1)], [(8, 9), (2, 1)]]
TABLE, LABELS = datasets.digits()
IMAGES = TABLE.to_numpy()


def strokes(digit):
    return [np.array(stroke.split(), float).reshape(-1, 2) for stroke in DIGITS[digit]]


@pytest.fixture(scope="module")
def model():
    return KNNClassifier(3).fit(IMAGES, LABELS)


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_is_mostly_read_whatever_its_size_place_slant_and_wobble(model, digit):
    rng, drawings = np.random.default_rng(digit), []
    for _ in range(20):
        warp = rng.uniform(0.4, 1) * np.array([[rng.uniform(0.75, 1.25), 0], [rng.normal(0, 0.12), 1]])
        place = rng.uniform(0, 3, 2)
        drawings.append(prepared([(s + rng.normal(0, 0.15, s.shape)) @ warp + place for s in strokes(digit)]))
    assert np.mean(model.predict(drawings) == digit) >= 0.8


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


def test_the_first_25_are_read_until_they_are_shifted():
    def misread(shift):
        live, rows = widgets.digit_neighbours(shift=shift), []
        for row in range(25):
            live.main.value = row
            if len(set(re.findall(r"(?:labelled|Read as) (\d)", live.caption))) > 1:
                rows.append(row)
        return rows

    assert misread(0) == []
    assert misread(1)[:2] == [9, 13]
    assert misread(-1)[0] == 4


def test_the_errors_and_the_usual_distances():
    X_train, X_test, y_train, y_test = train_test_split(IMAGES, LABELS, test_size=0.25, random_state=0)
    fitted = KNNClassifier(3).fit(X_train, y_train)
    predicted, (distances, rows) = fitted.predict(X_test), fitted.kneighbors(X_test)
    wrong = predicted != y_test
    assert sorted(y_test[wrong & (predicted == 3)]) == [2, 8]
    assert (y_train[rows[wrong, 0]] == y_test[wrong]).sum() == 3
    assert np.mean((distances[:25, 0] >= 10) & (distances[:25, 0] <= 25)) > 0.8


def test_the_facts_about_the_data():
    description = " ".join(load_digits().DESCR.split())
    assert IMAGES.shape == (1797, 64)
    assert "32x32 bitmaps" in description and "different 13 to the test set" in description
    assert "copy of the test set" in description


def test_a_wrong_image_is_told_how_it_is_read():
    assert "labelled 6, and with the shift it is read as 6. Look" in grade("first_misread", 3).message
    assert "earlier image" in grade("first_misread", 13).message
