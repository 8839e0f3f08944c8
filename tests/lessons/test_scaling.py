from functools import cache

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from knnlib import datasets, widgets
from knnlib.exercises import solution
from knnlib.lessons.scaling import facts
from tests.lessons.counting import answers, sentences


def right(old, new, factor, k=5):
    return np.sum(answers(old[0] * [factor, 1], old[1], new[0].to_numpy() * [factor, 1], k) == new[1])


@cache
def penguin_answers(standardize):
    X, y = datasets.penguins()
    train, test, known, truth = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    return answers(train, known, test.to_numpy(), 5, standardize=standardize), truth


def claims():
    shares = [right(*facts.blobs_old_and_new(), factor) / 600 for factor in (1, 1000)]
    yield "falls from {:.0%} to {:.0%}".format(*shares)
    yield "rises from {:.0%} to {:.0%}".format(
        *(np.mean(np.equal(*penguin_answers(s))) for s in (False, True))
    )
    yield f"Each wine has {datasets.wine()[0].shape[1]} chemical"
    pixels = datasets.digits()[0].to_numpy()
    yield from [f"digit has {pixels.shape[1]} features", f"from {pixels.min():g} to {pixels.max():g}"]
    train, query = [1, 5, 7, 9, 13], 17
    assert solution("standardise_by_hand") == (query - np.mean(train)) / np.std(train)
    yield "values {}, {}, {}, {} and {}. A query arrives with the value {}".format(*train, query)
    table, rows = [[1, 100], [5, 300]], [[7, 150]]
    yield f"`standardise({table}, {rows})` is `{solution('standardise')(table, rows).tolist()}`"


@pytest.mark.parametrize("k", [1, 5])
def test_the_sentence_counts_the_new_points(k):
    for factor, sentence in sentences(widgets.stretch(k=k), [1, 30, 1000]):
        count = right(*facts.blobs_old_and_new(), factor, k)
        assert sentence.endswith(f"k = {k} gets {count} of 600 new points right ({count / 600:.0%}).")


def test_a_third_of_your_own_rows_is_held_out():
    old, new = facts.old_and_new(*datasets.moons(90))
    assert len(new[1]) == 30 and sorted([*old[0].index, *new[0].index]) == list(range(90))
    assert f"gets {right(old, new, 50)} of 30 " in widgets.stretch(*datasets.moons(90), 50).caption


def test_standardising_undoes_any_stretch():
    (X, y), (fresh, truth) = facts.blobs_old_and_new()
    count = np.sum(answers(X, y, fresh.to_numpy(), 5, standardize=True) == truth)
    for _, sentence in sentences(widgets.stretch(standardize=True), [1, 30, 1000]):
        assert f"gets {count} of 600" in sentence


def test_body_mass_confuses_adelie_with_chinstrap():
    X, y = datasets.penguins()
    assert np.mean(answers(X, y, None, 5)[y == "Chinstrap"] == "Adelie") > 0.5


def test_a_dot_at_the_side_of_a_digit_outweighs_a_stroke_in_the_middle():
    spreads = datasets.digits()[0].to_numpy().std(axis=0).reshape(8, 8)
    sides = spreads[:, [0, 7]]
    assert 1 / sides[sides > 0].min() > np.linalg.norm(16 / spreads[:, 3])
