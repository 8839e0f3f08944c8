import numpy as np
import pytest
from scipy.stats import norm

from knnlib import KNNClassifier, datasets, loo_curve, nearest, widgets
from knnlib.exercises import grade, solution
from knnlib.lessons.many_dimensions.facts import JUNK, junk_scores, relative_distances, with_junk

BILLS, SPECIES = datasets.penguins(datasets.BILL)
TABLES = dict(zip(JUNK, with_junk(BILLS), strict=True))


def votes(table, y, row, k):
    """The labels of one row's neighbours, nearest first, by plain sorting."""
    others, labels = np.delete(table, row, axis=0), np.delete(y, row)
    distances = np.linalg.norm((others - table[row]) / others.std(axis=0), axis=1)
    return list(labels[distances.round(9).argsort(kind="stable")[:k]])


def winner(labels):
    return max(labels, key=labels.count)


def nearest_over_farthest(dimensions):
    rng = np.random.default_rng(0)
    queries, points = rng.random((100, dimensions)), rng.random((1000, dimensions))
    distances = [np.linalg.norm(points - query, axis=1) for query in queries]
    return np.median([row.min() / row.max() for row in distances])


def claims():
    yield from [
        "Scatter 1,000 points evenly",
        f"must fill {10 / 1000} of the space",
        f"it is {10 / 1000} wide",
    ]
    yield f"its side is {0.01**0.5:g}, because {0.01**0.5:g} × {0.01**0.5:g} = {10 / 1000}"
    yield f"cover {0.01 ** (1 / 100):.0%} of the range"
    assert round(nearest_over_farthest(30), 2) == 0.5
    yield "In 30 dimensions the nearest is half as far away as the farthest"
    yield f"In 1,000 the ratio is {nearest_over_farthest(1000):.2f}"
    assert norm.cdf(300, 100 * 3.5, np.sqrt(100 * np.var(range(1, 7)))) < 0.005
    yield "100 dice is nearly always between 300 and 400"

    yield f"All {TABLES[100].shape[1]} columns"
    right = [winner(votes(TABLES[junk], SPECIES, 274, 5)) == SPECIES[274] for junk in JUNK]
    assert right == sorted(right, reverse=True)
    yield from [
        f"one {SPECIES[274]} penguin",
        f"wrong species from {JUNK[right.index(False)]} junk columns on",
    ]
    score = dict(zip(JUNK, junk_scores()[:, 4], strict=True))
    yield f"falls from {score[0]:.1%} to {score[10]:.1%} with 10 junk columns"
    yield f"and to {score[500]:.1%} with 500"
    yield f"than the {np.mean(SPECIES == 'Adelie'):.1%} that"
    yield f"with 50 junk columns, the penguins were down to {score[50]:.1%}"

    images, pixels = datasets.digits()[0].shape
    yield from [f"includes {images:,} handwritten", f"All {pixels} features", f"in {pixels} dimensions"]
    yield f"images with {pixels} features"
    yield f"and {5 * 5} for two"
    table, scores = [[1, 2, 3], [4, 5, 6]], [0.7, 0.4, 0.9]
    yield f"`{table}`, the scores `{scores}` and a count of 2"
    yield f"that is `{solution('keep_columns')(table, scores, 2)}`"


@pytest.mark.parametrize("dimensions", [2, 100])
def test_the_sentence_on_bunching_gives_the_median_ratio(dimensions):
    assert f"typically {nearest_over_farthest(dimensions):#.2g} times" in widgets.bunching(dimensions).caption


def test_the_sentence_on_junk_gives_what_plain_counting_does():
    live = widgets.junk_columns(50, 5)
    voters = [votes(TABLES[50], SPECIES, row, 5) for row in range(len(SPECIES))]
    accuracy = np.mean([winner(labels) == truth for labels, truth in zip(voters, SPECIES, strict=True)])
    assert live.caption == (
        f"Junk columns: 50. Accuracy at k = 5: {accuracy:.1%}, "
        f"against {146 / 333:.1%} for always saying Adelie.\n"
        f"The query is Chinstrap. Neighbours of that class: {voters[274].count('Chinstrap')} of 5. "
        f"The vote says {winner(voters[274])}: wrong."
    )
    live.main.value = 0
    assert live.caption.endswith("of that class: 5 of 5. The vote says Chinstrap: right.")


def test_junk_on_other_data_with_a_choice_of_columns():
    X, y = datasets.wine()
    live = widgets.junk_columns(X, y, k=3, row=100)
    live.controls["columns"].children[1].value = "proline"
    pair = X[["alcohol", "proline"]].to_numpy()
    accuracy = np.mean([winner(votes(pair, y, row, 3)) == y[row] for row in range(len(y))])
    assert f"k = 3: {accuracy:.1%}, against {71 / 178:.1%} for always saying cultivar 2." in live.caption
    with pytest.raises(ValueError, match="at most 2,000"):
        widgets.junk_columns(*datasets.blobs(2001))
    with pytest.raises(ValueError, match="from 0 to 177"):
        widgets.junk_columns(X, y, row=178)


@pytest.mark.parametrize(
    ("dimensions", "ratio"), [(2, 0.01), (10, 0.27), (30, 0.5), (100, 0.7), (1000, 0.89)]
)
def test_distances_bunch_up(dimensions, ratio):
    assert np.median(relative_distances(dimensions).min(axis=1)) == pytest.approx(ratio, abs=0.005)


def test_a_larger_k_slows_the_fall_but_does_not_stop_it():
    scores = junk_scores()
    assert (scores[JUNK.index(5) :, 24] > scores[JUNK.index(5) :, 4]).all()
    assert (np.diff(scores[:, 24]) < 0).all() and scores[-1].max() < 0.6


def test_most_pixels_tell_something_and_the_side_edges_are_blank():
    pixels, digit = datasets.digits()
    assert pixels.shape == (1797, 64)
    between_digits = pixels.groupby(digit).transform("mean").var() / pixels.var()
    assert (between_digits > 0.1).sum() > 40
    assert np.mean(pixels.to_numpy().reshape(-1, 8, 8)[:, :, [0, 7]] == 0) > 0.95


def test_enlarging_the_digits_keeps_every_neighbour():
    pixels = datasets.digits()[0].to_numpy()[:400]
    assert np.array_equal(nearest(pixels)[1], nearest(pixels.repeat(4, axis=1))[1])


def test_choosing_columns_on_all_rows_finds_skill_in_pure_junk():
    X, y = np.random.default_rng(0).normal(size=(60, 5000)), np.arange(60) % 2
    keep = np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0)).argsort()[-10:]
    assert loo_curve(KNNClassifier(), X[:, keep], y, [5]).scores[0] > 0.8


def test_a_wrong_amount_of_junk_is_told_its_accuracy():
    assert "k = 25 with 100 junk columns, the accuracy is 67.9%" in grade("junk_tolerance", [10, 100]).message
    assert "next setting is above" in grade("junk_tolerance", [5, 50]).message
    assert "no setting of 15" in grade("junk_tolerance", [15, 50]).message
