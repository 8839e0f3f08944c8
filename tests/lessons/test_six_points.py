import pytest
from sklearn.neighbors import KNeighborsClassifier

from knnlib import datasets, widgets
from tests.lessons.counting import answers_by_k, sentences, totals

X, y = datasets.six_points()
SWAPPED = [0, 1, 2, 3, 5, 4]


def result(k, order=range(6)):
    tally = totals(X.iloc[list(order)], y[list(order)], (4, 4), k)
    return "{} wins {} to {}".format(next(iter(tally)), *tally.values())


def claims():
    yield f"{result(3)} at k = 3, and {result(5)} at k = 5"
    yield f"F votes instead of E, and {result(5, SWAPPED)}"
    [blue] = [k for k, [answer] in enumerate(answers_by_k(X, y, [(4, 4)], 6), start=1) if answer == "Blue"]
    yield f"Red wins at every k except {blue}"
    yield f"would say {KNeighborsClassifier(4).fit(X.to_numpy(), y).predict([[4, 4]])[0]} here"


@pytest.mark.parametrize("swap", [False, True])
def test_the_sentence_counts_the_vote(swap):
    order = SWAPPED if swap else list(range(6))
    for k, sentence in sentences(widgets.six_points(swap=swap), range(1, 7)):
        tally = totals(X.iloc[order], y[order], (4, 4), k)
        assert ", ".join(f"{label} {count}" for label, count in tally.items()) + ":" in sentence
        assert f"{next(iter(tally))} wins" in sentence
        assert ("tie for the last place" in sentence) == (k == 5)


def test_in_scikit_learn_two_neighbours_can_differ_from_one():
    one, two = (KNeighborsClassifier(k).fit(X.to_numpy(), y).predict([[3.3, 3.1]]) for k in (1, 2))
    assert one != two
