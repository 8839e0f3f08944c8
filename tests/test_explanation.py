"""An explanation says what happened, in text and in HTML."""

import re
from html import unescape

import pandas as pd
import pytest

from knnlib import KNNClassifier, KNNRegressor, datasets

X6, Y6 = datasets.six_points()


def explained(query=(4, 4), y=Y6, **settings):
    return KNNClassifier(**settings).fit(X6, y).explain(query)


def test_fields_and_text():
    explanation = explained(k=3)
    assert (explanation.prediction, explanation.names) == ("Red", ["A", "B", "D"])
    assert (explanation.rows.tolist(), explanation.labels.tolist()) == ([0, 1, 3], ["Red", "Red", "Blue"])
    assert repr(explanation).splitlines() == [
        "rank  row  label  distance",
        "   1    A    Red     1.000",
        "   2    B    Red     1.414",
        "   3    D   Blue     2.000",
        "Red 2, Blue 1: Red wins.",
    ]


def test_the_winner_leads_the_tally():
    assert list(explained(k=5).tally.items()) == [("Blue", 3), ("Red", 2)]
    assert list(explained(k=4, ties="lowest").tally) == ["Blue", "Red"]


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"k": 4}, "Red 2, Blue 2: a tie, and Red wins as the tied class with the nearest member."),
        ({"k": 4, "ties": "lowest"}, "a tie, and Blue wins as the lowest label."),
        (
            {"k": 2, "query": (3.5, 3)},
            "Red wins because its nearest member, though no nearer, is listed first",
        ),
        ({"k": 5}, "Rows E and F tie for the last place, and F is left out"),
        ({"k": 5, "weights": "distance"}, "Red 1.707, Blue 1.183: Red wins."),
        ({"k": 3, "weights": "distance", "query": (6, 3)}, "Blue 1: Blue wins. 1 neighbour is at distance 0"),
        ({"k": 2, "weights": "distance", "query": (3.5, 3.00001)}, "Red 0.89443, Blue 0.89442: Red wins."),
        ({"k": 3, "y": [7, 7, 1, 1, 1, 7]}, "Class 7 (2), class 1 (1): class 7 wins."),
    ],
)
def test_summary(settings, phrase):
    assert phrase in explained(**settings).summary


def test_the_verdict_and_the_notes_come_apart():
    explanation = explained(k=5)
    assert (explanation.verdict, explanation.weight_note) == ("Blue 3, Red 2: Blue wins.", "")
    assert explanation.tie_note.startswith("Rows E and F tie")
    assert explanation.summary == f"{explanation.verdict} {explanation.tie_note}"


def test_class_weights_show_in_the_table():
    explanation = explained(k=3, y=["{a}", "{a}", "{a}", "b", "{a}", "{a}"], class_weight="balanced")
    assert explanation.weights.tolist() == [6 / (2 * 5), 6 / (2 * 5), 6 / (2 * 1)]
    assert (
        explanation.summary == "b 3.000, {a} 1.200: b wins. The rarer a class is, the more its votes count."
    )


def test_no_tie_is_reported_when_nobody_is_left_out():
    assert "last place" not in explained(k=6).summary


@pytest.mark.parametrize("query", [[4, 4], [[4, 4]], {"x": 4, "y": 4}, pd.Series({"x": 4, "y": 4})])
def test_forms_of_a_query(query):
    assert explained(query, k=3).names == ["A", "B", "D"]


def test_regressor():
    model = KNNRegressor(3).fit([[0], [1], [3], [9]], [10, 20, 45, 0])
    explanation = model.explain(1)
    assert (explanation.prediction, explanation.names) == (25, [1, 0, 2])
    assert explanation.summary == "The mean of 20, 10 and 45 is 25."
    model.set_params(weights="distance")
    assert model.explain([2]).summary == "The weighted mean of 20, 45 and 10 is 28."
    assert model.explain([3]).prediction == 45


def test_labels_and_names_stay_text_in_html():
    labels = ["<script>x</script>", "$5_$10", r"\(a\) & b"]
    X = pd.DataFrame({"x": [0, 1, 2]}, index=["<b>", "q", "r"])
    html = KNNClassifier(3).fit(X, labels).explain([0])._repr_html_()
    assert set(re.findall(r"<(\w+)", html)) == {
        "div",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "p",
        "span",
    }
    texts = re.split(r"<[^>]*>", html)
    assert all(len(text) == 1 for text in texts if "$" in text or "\\" in text)
    assert all(label in unescape("".join(texts)) for label in [*labels, "<b>"])
