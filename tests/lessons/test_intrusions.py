import re

import nbformat
import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from knnlib import KNNClassifier, nearest, widgets
from knnlib.datasets import connections
from knnlib.exercises import grade
from tests.driving import drag
from tests.refresh_notebooks import NOTEBOOKS

MONDAY, MONDAY_KINDS = connections("Monday")
NORMAL = MONDAY[MONDAY_KINDS == "normal"].to_numpy()


def scored(day, k=5, stored=NORMAL):
    """The day's scores by scikit-learn, and which connections are attacks."""
    X, kinds = connections(day)
    return NearestNeighbors(n_neighbors=k).fit(stored).kneighbors(X.to_numpy())[0][:, -1], kinds != "normal"


def radii(query, k):
    """The query's distance to its k-th neighbour, and the mean of the same for its neighbours."""
    finder = NearestNeighbors(n_neighbors=k).fit(NORMAL)
    [distances], [rows] = finder.kneighbors([query])
    return distances[-1], finder.kneighbors()[0][rows, -1].mean()


def claims():
    (tuesday, kinds), floods = connections("Tuesday"), MONDAY_KINDS == "flood"
    yield from [f"*flood*: {floods.sum()} almost", f"only {floods.mean():.0%} of Monday's"]
    yield f"flood of {np.sum(kinds == 'flood')}, and also something new: {np.sum(kinds == 'theft')} *thefts*"
    yield f"Each day has {len(MONDAY):,} connections"
    scores, attack = scored("Tuesday")
    yield f"is {KNNClassifier(5).fit(MONDAY, floods).score(tuesday, attack):.1%} accurate"
    yield f"catches all {attack.sum()} attacks"

    threshold = np.quantile(NearestNeighbors().fit(NORMAL).kneighbors()[0][:, -1], 0.99)
    yield from [
        f"threshold is {threshold:.1f} kB",
        f"cost is {np.sum(scores[~attack] > threshold)} false alarms",
    ]
    perfect = [limit for limit in range(1, 31) if np.array_equal(scores > limit, attack)]
    assert np.sum(scores[~attack] > 1) > 200
    yield f"From {perfect[0]} to {perfect[-1]} the alarm is perfect"
    luck = np.random.default_rng(0).random(10_000)
    yield f"Random scores give about {roc_auc_score(np.tile(attack, 10), luck):.1f}"
    yield "Among 1,000 connections, 20 are attacks"  # made up

    scores, impostor = scored("Wednesday")
    lof = LocalOutlierFactor(20, novelty=True).fit(NORMAL)
    rung = lof.score_samples(connections("Wednesday")[0].to_numpy()) < np.quantile(
        lof.negative_outlier_factor_, 0.01
    )
    yield f"there are {impostor.sum()} *impostors*"
    yield f"all {rung[impostor].sum()} impostors with {rung[~impostor].sum()} false alarms"
    yield f"raised {np.sum(scores[~impostor] >= scores[impostor].min())} false alarms"
    yield "the value that 99% of these scores"
    yield f"**(a)** {1 / (1 + 0.01 * 9999):.0%}\n- **(b)** 50%\n- **(c)** 99%\n- **(d)** 100%"
    yield from [f"radius is about {radii((20, 15), 5)[0]:.1f}", "Near (18, 58)"]


@pytest.mark.parametrize("keep_attacks", [False, True])
@pytest.mark.parametrize(("day", "k"), [("Tuesday", 5), ("Tuesday", 31), ("Wednesday", 3)])
def test_the_sentence_on_the_alarm_gives_what_scikit_learn_does(day, k, keep_attacks):
    live = widgets.alarm(7, k, day, keep_attacks)
    scores, attack = scored(day, k, MONDAY.to_numpy() if keep_attacks else NORMAL)
    for threshold in (1, 4, 7):
        live.main.value, rung = threshold, scores > threshold
        assert live.caption == (
            f"Attacks caught: {sum(rung[attack])} of {sum(attack)}. False alarms: {sum(rung[~attack])}.\n"
            f"Recall {recall_score(attack, rung):.0%}, precision {precision_score(attack, rung):.0%}."
        )


@pytest.mark.parametrize(("k", "query"), [(5, (20, 15)), (20, (70, 80))])
def test_the_sentence_on_the_circles_gives_what_scikit_learn_does(k, query):
    own, theirs = radii(query, k)
    assert widgets.local_scale(k, query).caption.endswith(
        f"Its radius is {own:#.3g}; its neighbours' mean radius is {theirs:#.3g}.\nRatio: {own / theirs:.1f}."
    )


def test_the_notebooks_auc_counts_a_tie_as_a_half():
    cells = nbformat.read(NOTEBOOKS / "12_intrusions.ipynb", as_version=4).cells
    [source] = [cell.source for cell in cells if cell.source.startswith("def auc")]
    names, rng = {"np": np}, np.random.default_rng(0)
    exec(source.partition("\n\n\n")[0], names)
    attack = rng.random(200) < 0.3
    shares = rng.binomial(5, np.where(attack, 0.6, 0.3)) / 5
    assert names["auc"](shares, attack) == pytest.approx(roc_auc_score(attack, shares))


def numbers(live):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", live.caption)]


def test_the_circles_on_other_data():
    line = [[0, 0], [1, 0], [3, 0], [3, 0]]
    assert widgets.local_scale(line, list("aabb"), k=1, query=(-4, 0)).caption.endswith("Ratio: 4.0.")
    assert "undefined" in widgets.local_scale(line, list("aabb"), k=1, query=(3, 0)).caption


def test_no_alarms_means_no_precision():
    assert "undefined" in widgets.alarm(threshold=30, day="Wednesday").caption


def test_equal_radii_have_unequal_ratios():
    live = widgets.local_scale()
    *_, radius, _, ratio = numbers(live)
    assert round(radius, 1) == 3.5 and ratio > 5
    drag(live, (18, 58))
    assert numbers(live)[2] == pytest.approx(radius, abs=0.3)
    for place in [(18, 58), (15, 15), (35, 62)]:
        drag(live, place)
        assert numbers(live)[-1] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("seed", range(5))
def test_the_story_holds_on_other_draws(seed):
    days = [connections(day, seed) for day in ("Monday", "Tuesday", "Wednesday")]
    monday, tuesday, wednesday = (X.to_numpy() for X, _ in days)
    known, attack, impostor = (kinds != "normal" for _, kinds in days)
    normal, kinds = monday[~known], days[1][1]

    def scores(stored, queries):
        return nearest(stored, queries, k=5)[0][:, -1]

    assert np.array_equal(KNNClassifier(5).fit(monday, known).predict(tuesday), kinds == "flood")
    assert roc_auc_score(attack, scores(normal, tuesday)) > 0.99
    assert roc_auc_score(attack, scores(monday, tuesday)) < 0.4
    assert scores(normal, wednesday)[impostor].max() < np.quantile(scores(normal, None), 0.99)
    lof = LocalOutlierFactor(novelty=True).fit(normal)
    alarms = lof.score_samples(wednesday) < np.quantile(lof.negative_outlier_factor_, 0.01)
    assert alarms[impostor].all() and alarms[~impostor].sum() < 25
    masked = -LocalOutlierFactor(novelty=True).fit(monday).score_samples(tuesday[kinds == "flood"])
    assert np.median(masked) < 1.2


def test_an_unknown_day_is_named():
    with pytest.raises(ValueError, match=r"Friday.*Monday"):
        connections("Friday")


def test_too_small_a_k_is_told_why_the_flood_hides():
    assert "from Monday's flood" in grade("unmask_the_flood", 20).message
