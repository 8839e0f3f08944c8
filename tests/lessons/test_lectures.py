"""The lectures' shape, and every figure that their slides and notes state."""

import math
import re

import nbformat
import numpy as np
import pytest
from sklearn.model_selection import train_test_split

from knnlib import KNNClassifier, KNNRegressor, datasets, loo_curve, nearest, widgets
from knnlib.datasets import connections, wave
from knnlib.lessons.bias_and_variance.facts import error_parts
from knnlib.lessons.query_cost.facts import measured_by_features
from tests.lessons.test_figures import NUMBER, value
from tests.lessons.test_notebooks import LESSONS, prose
from tests.refresh_notebooks import NOTEBOOKS

DECKS = sorted(NOTEBOOKS.glob("lectures/*.ipynb"))


def kind(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


def slides(path):
    found = []
    for cell in nbformat.read(path, as_version=4).cells:
        if kind(cell) == "slide":
            found.append([])
        found[-1].append(cell)
    return found


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_fifty_minutes_of_few_words_with_regular_questions(path):
    minute, asked = 0, [0]
    for slide in slides(path):
        [notes] = [cell.source for cell in slide if kind(cell) == "notes"]
        shown = " ".join(c.source for c in slide if c.cell_type == "markdown" and kind(c) != "notes")
        assert len(re.findall(r"[A-Za-z]{2,}", shown)) <= 50, shown
        if "question" in slide[0].metadata.get("tags", []):
            assert kind(slide[1]) == "fragment" and "Usual mistake" in notes
            asked.append(minute)
        minute += int(re.match(r"\*\*(\d+) min\.\*\*", notes)[1])
    assert minute == 50
    assert max(np.diff([*asked, minute])) < 15


def read(live, pattern):
    return re.search(pattern, live.caption)[1]


def the_vote():
    bills, species = datasets.penguins(["bill length (mm)", "bill depth (mm)"])
    yield f"{len(bills)} penguins"
    answers = [KNNClassifier(k).fit(bills, species).predict([[42.5, 17]])[0] for k in range(1, 26)]
    yield f"from {answers[0]} to {answers[-1]} at k = {answers.index(answers[-1]) + 1}"

    yield "**P** at (4, 0)\n- **Q** at (−3.5, 1)\n- **R** at (3, −3)"
    metrics = ["manhattan", "euclidean", "chebyshev"]
    found = [nearest([[4, 0], [-3.5, 1], [3, -3]], [[0, 0]], k=1, metric=metric) for metric in metrics]
    for metric, (_, rows) in zip(metrics, found, strict=True):
        yield f"{metric.title()} says **{'PQR'[rows[0, 0]]}**"
    yield "distances are {:.3g}, {:.3g} and {:.3g}.".format(*(distances[0, 0] for distances, _ in found))

    X, y = datasets.six_points()
    six = KNNClassifier(6).fit(X, y).explain([4, 4])
    yield "The order is " + ", ".join(six.names)
    for k in (6, 5):
        yield (
            f"| Class | {' | '.join(six.labels[:k])} |\n"
            f"| Distance | {' | '.join(f'{distance:.3f}' for distance in six.distances[:k])} |"
        )
    red, blue = ((1 / six.distances[:5])[six.labels[:5] == label].sum() for label in ("Red", "Blue"))
    yield f"**Red**, by {red:.3f} to {blue:.3f}"
    yield f"would say {KNNClassifier(4, ties='lowest').fit(X, y).predict([[4, 4]])[0]} at k = 4"


def mean_accuracy(X, y, standardize):
    model = KNNClassifier(k=5, standardize=standardize)
    splits = [train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed) for seed in range(10)]
    return np.mean([model.fit(train, known).score(test, truth) for train, test, known, truth in splits])


def choosing_k():
    yield "| Query | 39 | 3700 |\n| **A** | 39.5 | 3800 |\n| **B** | 52 | 3700 |"
    yield f"{52 - 39} against {math.hypot(0.5, 100):.0f}. In kilograms, **A**: {math.hypot(0.5, 0.1):.2f}"
    yield "from {} to {}".format(*(read(widgets.stretch(factor), r"(\d+%)") for factor in (1000, 1)))
    for source in (datasets.penguins, datasets.wine, datasets.digits):
        scores = [mean_accuracy(*source(), standardize) for standardize in (False, True)]
        yield " | ".join(f"**{score:.1%}**" if score == max(scores) else f"{score:.1%}" for score in scores)

    X, y = datasets.spirals(seed=1)
    shuffled = np.random.default_rng(0).permutation(y)
    training = KNNClassifier(1).fit(X, shuffled).score(X, shuffled)
    yield f"About 0%\n- **(b)** About 50%\n- **(c)** {training:.0%}"
    yield "final score is " + read(widgets.held_out(row=19), r"(\d+ of 20)")
    curve, guess = loo_curve(KNNClassifier(), X, y), round(math.sqrt(len(X)))
    assert f"peak {curve.best_score:.3f} at k = {curve.best_k}" in widgets.choose_k().caption
    yield f"(ragged, {curve.scores[0]:.0%}), at the peak, k = {curve.best_k} ({curve.best_score:.0%})"
    yield f"melts, {curve.scores[24]:.0%}"
    yield f"k = {guess}, which scores {curve.scores[guess - 1]:.0%}"
    yield f"peaks at k = {loo_curve(KNNClassifier(), *datasets.blobs(seed=249)).best_k}"
    yield "the best k ran " + read(widgets.lucky_peak(), r"all 30 .*(from \d+ to \d+)")

    for k in (1, 121):
        yield read(widgets.three_maps(k), r"(disagree on \d+%)")
    yield f"lowest at k = {error_parts(1).curves[0].argmin() + 1}"
    yield "Training error 0%, test error 30%"  # made up, as its notes say


def limits_and_uses():
    X, y = wave()
    yield f"lowest at k = {loo_curve(KNNRegressor(), X, y).best_k}"
    near, far = KNNRegressor(6).fit(X, y).predict([[12], [1000]])
    assert near == far and X.max() < 10
    yield from ["at x = 1000", f"flat, at {far:.3f}"]

    ratios = [float(read(widgets.bunching(d), r"(0\.\d+)")) for d in (30, 1000)]
    assert round(ratios[0], 1) == 0.5
    yield f"the ratio is {ratios[1]:.2f}"
    clean, junk = (read(widgets.junk_columns(junk), r"([\d.]+%)") for junk in (0, 100))
    yield from [f"get {clean} of penguins right\n\nWe add 100 columns", f"**(c)** {junk}"]

    verdicts = [read(widgets.junk_columns(junk), r"(right|wrong)\.$") for junk in (20, 50)]
    yield "still {} at 20 columns, and {} at 50".format(*verdicts)
    averages = [read(widgets.tree_search(n=n), r"measures (\d+) points") for n in (128, 2048)]
    yield "{} of 128 points, and {} of 2,048".format(*averages)

    yield f"with 100 features | {np.empty(100).nbytes} megabytes"
    shares = measured_by_features(10_000) / 10_000
    assert shares[0] < 0.01 and shares[-1] > 0.95
    yield from ["under 1%", "10,000 random points"]

    pixels, digit = datasets.digits()
    train, test, known, truth = train_test_split(pixels.to_numpy(), digit, test_size=0.25, random_state=0)
    model = KNNClassifier(3).fit(train, known)
    shifted = np.pad(test.reshape(-1, 8, 8), [(0, 0), (0, 0), (1, 0)])[:, :, :8].reshape(-1, 64)
    yield from [f"{train.shape[1]} features", f"{model.score(test, truth):.1%}"]
    yield f"About 60%\n- **(c)** About 10%, like guessing\n\n**(b)** {model.score(shifted, truth):.1%}"

    moved = model.predict(shifted[:25])
    assert model.predict(test[13:14]) == truth[13]
    yield f"Image 13, a {truth[13]}, is now read as a {moved[13]}, and {sum(moved != truth[:25])} of the 25"

    attack = connections("Tuesday")[1] != "normal"
    yield f"{attack.sum()} of {len(attack):,} connections"
    yield from [f"is {1 - attack.mean():.0%} accurate", f"scores {1 - attack.mean():.0%}"]

    measurements, diagnosis = datasets.breast_cancer()
    two, malignant = measurements[["mean radius", "mean texture"]], diagnosis == "malignant"
    shares = malignant[KNNClassifier(15, standardize=True).fit(two, diagnosis).kneighbors()[1]].mean(axis=1)
    (found, false), lower = [((shares >= t) & [malignant, ~malignant]).sum(axis=1) for t in (0.5, 0.2)]
    assert f"Found: {lower[0]} of" in widgets.threshold_map(threshold=20).caption
    yield f"finds {found} of {malignant.sum()} malignant tumours, with {false} false alarms"
    yield "to 20%: it finds {}, with {} false alarms".format(*lower)
    assert 'By embeddings: "my parcel came early' in widgets.two_searches("my parcel never came").caption


@pytest.mark.parametrize("claims", [the_vote, choosing_k, limits_and_uses])
def test_each_figure_is_the_one_that_the_code_gives(claims):
    [path] = [path for path in DECKS if path.stem[2:] == claims.__name__]
    text = prose(path)
    for claim in claims():
        assert claim in text
        text = text.replace(claim, "")
    assert not [
        written for written in NUMBER.findall(text) if "." in written or "%" in written or value(written) > 30
    ]


def test_the_instructors_page_gives_each_lessons_own_minutes():
    page = (NOTEBOOKS.parent / "docs" / "instructors.md").read_text("utf-8")
    listed = dict(re.findall(r"notebooks/(\w+)\.ipynb\)[ ★]*\| (\d+) \|", page))
    assert listed == {path.stem: re.search(r"bout (\d+) minutes", prose(path))[1] for path in LESSONS}
