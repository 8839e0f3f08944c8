from functools import cache

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from knnlib import KNNClassifier, datasets, widgets
from knnlib.exercises import grade, solution
from knnlib.lessons.voronoi import facts
from tests.lessons.counting import answers_by_k, sentences, totals


@cache
def found(label):
    """The share of a class's true region that the map finds, by k."""
    centres = np.arange(1 / 16, 10, 1 / 8)
    places = np.array([(x, y) for x in centres for y in centres])
    own = answers_by_k(*facts.stripe_and_patch(), places[facts.true_class(places) == label], 40)
    return dict(enumerate(np.mean(own == label, axis=1), start=1))


def island_totals(k, weights="uniform"):
    points, labels, stray = facts.one_wrong_label()
    return totals(points, labels, points[stray] + [0.05, 0], k, weights)


def held_out_penguins():
    X, y = datasets.penguins(datasets.BILL)
    _, test, _, truth = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    return test, truth


def claims():
    outvoted = next(k for k in range(1, 16) if next(iter(island_totals(k))) == "Red")
    yield f"At k = {outvoted} the wrong point loses the vote"
    yield "at k = 7 it loses {Red} to {Blue}".format(**island_totals(7))
    assert found("Gold")[25] == 0 < found("Blue")[25]
    gold = np.sum(facts.stripe_and_patch()[1] == "Gold")
    yield f"only {gold} points. What happens to it when 25 neighbours"
    assert min(found(label)[k] for label in ("Blue", "Gold") for k in (1, 6, 12)) > 0.75
    yield "Up to about k = 12 the map has both regions"
    yield f"at k = 40 only {found('Blue')[40]:.0%} of it is left"
    points, labels = datasets.wavy_classes(20_000)
    wrong = np.mean((points[:, 1] > datasets.true_border(points[:, 0])) != (labels == "Red"))
    assert round(1 / wrong) == 7
    yield "about one label in seven is wrong"
    yield f"although {np.sum(held_out_penguins()[1] == 'Chinstrap')} test birds are Chinstraps"


@pytest.mark.parametrize(("weights", "form"), [("uniform", "d"), ("distance", ".3f")])
def test_the_islands_sentence_counts_the_vote(weights, form):
    for k, sentence in sentences(widgets.island(weights=weights), range(1, 16)):
        tally = island_totals(k, weights)
        assert ", ".join(f"{label} {total:{form}}" for label, total in tally.items()) + ":" in sentence
        assert ("Blue wins" in sentence) == (k < 3 or weights == "distance")


def test_the_sentence_on_lost_regions_measures_them():
    for k, sentence in sentences(widgets.lost_regions(), range(1, 41)):
        assert f"finds {found('Blue')[k]:.0%} of the Blue stripe and {found('Gold')[k]:.0%} of" in sentence


def test_points_in_one_place_share_a_cell():
    assert widgets.voronoi(7).caption.startswith("7 points, so 7 cells")
    twins = widgets.voronoi([[0, 0], [0, 0], [1, 2], [3, 1]], list("abab"))
    assert twins.caption.startswith("4 points, but only 3 cells")


def test_manhattan_borders_are_level_upright_or_at_45_degrees():
    model = KNNClassifier(1, "manhattan").fit([[2, 2], [8, 4]], ["Red", "Blue"])
    heights, xs = np.arange(0, 6.1, 0.5), np.arange(0.005, 10, 0.01)
    border = [np.mean(model.predict(np.c_[xs, 0 * xs + height]) == "Red") * 10 for height in heights]
    assert set(np.degrees(np.arctan2(np.abs(np.diff(border)), 0.5)).round()) == {0, 45}


def test_small_k_varies_far_more_and_large_k_cuts_off_the_wave():
    places, samples = (
        datasets.wavy_classes(2000, seed=9)[0],
        [datasets.wavy_classes(seed=s) for s in range(3)],
    )
    differ = {}
    for k in (1, 121):
        a, b, c = (KNNClassifier(k).fit(*sample).predict(places) for sample in samples)
        differ[k] = np.mean((a != b) | (b != c))
    assert differ[1] > 5 * differ[121]
    under_a_top, above_a_bottom = (6.25, 7), (3.75, 3)
    for sample in samples:
        assert list(KNNClassifier(121).fit(*sample).predict([under_a_top, above_a_bottom])) == ["Red", "Blue"]


def test_weights_bring_some_chinstraps_back():
    test, truth = held_out_penguins()
    model = solution("weighted_pipeline")
    said = model.predict(test) == "Chinstrap"
    assert f"says Chinstrap {said.sum()} times" in grade("weighted_pipeline", model).message
    assert 0 < np.sum(said & (truth == "Chinstrap")) < np.sum(truth == "Chinstrap")
