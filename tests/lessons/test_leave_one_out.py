import re
from functools import cache
from importlib.resources import files

import nbformat
import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from knnlib import KNNClassifier, datasets, loo_curve, widgets
from knnlib.lessons.leave_one_out import facts
from tests.lessons.counting import answers, answers_by_k, sentences
from tests.refresh_notebooks import NOTEBOOKS


def right_by_k(X, y, queries=None, **search):
    return (answers_by_k(X, y, queries, 25, **search) == y).sum(axis=1)


@cache
def blob_counts():
    return np.array([right_by_k(*datasets.blobs(seed=seed)) for seed in range(facts.SAMPLES)])


def claims():
    X, y = facts.twenty_points()
    yield f"k = 3 has {np.sum(answers(X, y, None, 3) == y)} of the {len(y)} right"
    X, y = datasets.blobs(seed=249)
    right = right_by_k(X, y)
    peak = right.argmax()
    assert {right[peak] - right[peak - 1], right[peak] - right[peak + 1]} == {1, 2}
    yield from [f"as if k = {peak + 1} is the right k", f"one or two rows in {len(y)}"]
    peaks, mean = blob_counts().argmax(axis=1) + 1, blob_counts().mean(axis=0) / 150
    yield f"from k = {peaks.min()} to k = {peaks.max()}"
    [level] = set(mean[7 - 1 :].round(2))
    assert mean[0] < mean[7 - 1 :].min()
    yield f"flat, near {level}. So for these blobs, any k from about 7 to {len(mean)}"


def test_the_functions_to_read_are_where_the_lesson_says():
    cells = nbformat.read(NOTEBOOKS / "06_leave_one_out.ipynb", as_version=4).cells
    table = re.findall(r"^\| `(\w+\.py)` \|([^|]+)", "\n".join(cell.source for cell in cells), re.MULTILINE)
    assert table
    for file, names in table:
        defined = re.findall(r"def (\w+)\(", files("knnlib").joinpath(file).read_text("utf-8"))
        assert set(re.findall(r"\w+", names)) <= set(defined), file


def test_the_peaks_of_the_samples_are_optimistic():
    counts = blob_counts()
    assert np.mean(counts.max(axis=1) > counts.mean(axis=0)[counts.argmax(axis=1)]) > 0.6
    for seed, sentence in sentences(widgets.lucky_peak(), [0, 11, 29]):
        assert f"peaks at k = {counts[seed].argmax() + 1}, with {counts[seed].max() / 150:.3f}" in sentence
        assert sentence.endswith(
            f"from {counts.argmax(axis=1).min() + 1} to {counts.argmax(axis=1).max() + 1}."
        )


@pytest.mark.parametrize("k", [1, 4])
def test_held_out_keeps_the_record(k):
    X, y = facts.twenty_points()
    predicted = answers(X, y, None, k)
    for row, sentence in sentences(widgets.held_out(k=k), range(len(y))):
        right = (predicted == y)[: row + 1]
        assert f"{predicted[row]} wins" in sentence
        assert f"labelled {y[row]}, so that is {'right' if right[-1] else 'wrong'}." in sentence
        assert sentence.endswith(f"So far: {right.sum()} of {row + 1} right.")


def assert_scores(live, X, y, **search):
    right, training = right_by_k(X, y, **search), right_by_k(X, y, X.to_numpy(), **search)
    for k, sentence in sentences(live, [1, 2, 8, 25]):
        assert f"k = {k}: {right[k - 1]} of {len(y)} right ({right[k - 1] / len(y):.3f})" in sentence
        assert f"peak {right.max() / len(y):.3f} at k = {right.argmax() + 1}." in sentence
        assert f"Training accuracy: {training[k - 1] / len(y):.3f}." in sentence


def test_choose_k_scores_the_spirals():
    assert_scores(widgets.choose_k(), *facts.peaked_sample())


def test_choose_k_scores_the_two_chosen_columns():
    X, y = datasets.wine()
    live = widgets.choose_k(X, y)
    live.controls["columns"].children[1].value = "proline"
    live.controls["standardize"].value = True
    assert_scores(live, X[["alcohol", "proline"]], y, standardize=True)


def test_the_penguins_curve_has_a_broad_top_and_falls_on_both_sides():
    X, y = datasets.penguins(datasets.BILL)
    train, _, known, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
    good = loo_curve(KNNClassifier(standardize=True), train, known, range(1, 101)).good_ks
    assert good[0] > 1 and good[-1] < 100 and len(good) > 30
    assert 31 in good  # the choice of the lesson's grid search
