import re
from functools import cache

import numpy as np
import pytest
from matplotlib.contour import QuadContourSet
from sklearn.metrics import (
    balanced_accuracy_score,
    brier_score_loss,
    confusion_matrix,
    roc_auc_score,
    roc_curve,
)
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from knnlib import datasets, read_table, run_study, widgets
from knnlib.exercises import grade, solution
from knnlib.widgets.controls import slider_values

X, y = datasets.breast_cancer()
MALIGNANT = y == "malignant"
RARE = ~MALIGNANT | (MALIGNANT.cumsum() % 10 == 1)


@cache
def votes(columns, rare=False):
    """Leave-one-out, row by row: [row, k - 1] is the number of malignant tumours among k neighbours."""
    keep = RARE if rare else slice(None)
    points, truth, found = X.to_numpy()[keep, :columns], MALIGNANT[keep], []
    for row, point in enumerate(points):
        others = np.delete(points, row, axis=0)
        order = (((others - point) / others.std(axis=0)) ** 2).sum(axis=1).argsort(kind="stable")
        found.append(np.delete(truth, row)[order].cumsum())
    return np.array(found)


def counts(alarms, truth=MALIGNANT):
    _, false_alarms, missed, found = confusion_matrix(truth, alarms).ravel()
    return found, missed, false_alarms


def numbers(live):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", live.caption.replace(",", ""))]


def worst_group(k):
    groups = sum(10 * votes(30)[:, k - 1] >= tenths * k for tenths in (1, 4, 7, 9))
    members = [groups == group for group in set(groups)]
    found = [(rows.sum(), votes(30)[rows, k - 1].mean() / k, MALIGNANT[rows].mean()) for rows in members]
    return max(found, key=lambda group: abs(group[1] - group[2]))


def brier(k):
    return brier_score_loss(MALIGNANT, votes(30)[:, k - 1] / k)


def costs(cost):
    every = [counts(votes(30)[:, 14] >= needed) for needed in range(17)]
    return [cost * missed + false_alarms for _, missed, false_alarms in every]


def rare_alarms(k, balanced):
    truth, for_rare = MALIGNANT[RARE], votes(2, rare=True)[:, k - 1]
    if balanced:  # the held-out row is not counted in its class
        return for_rare / (truth.sum() - truth) > (k - for_rare) / ((~truth).sum() - ~truth)
    return for_rare > k / 2


def claims():
    yield '"80% malignant"'  # a made-up example, as are the next three
    yield "share of 80% comes true 80% of the time"
    yield "share of about 80%. If about 80% of them"
    yield f"that get 100%, only {worst_group(1)[2]:.0%} are malignant"
    yield "every share is {:.0%} or {:.0%}".format(*np.unique(votes(30)[:, 0]))
    yield "nearer to 0% or 100% than the truth"
    ks = slider_values(widgets.calibration().main)
    yield f"At k = {ks[-1]} the model is not sure enough"
    yield "mean share of {:.0%} is {:.0%} malignant".format(*worst_group(ks[-1])[1:])
    yield f"between these ends, at k = {min(ks, key=brier)}"
    yield f"precision is only {MALIGNANT.mean():.0%}"
    yield f"the cheapest rule needs {np.argmin(costs(1))} of 15 votes"
    yield f"costs 10, it needs only {np.argmin(costs(10))} of 15 votes"
    yield f"then {min(costs(10))}, against {costs(10)[8]} for"
    rare = MALIGNANT[RARE].sum()
    yield f"needs {45 // 2 + 1} votes, and there are only {rare} malignant"
    yield f"about {(~MALIGNANT).sum() / rare:.0f} benign ones"
    for start, balanced in [("At k = 15 the plain", False), ("The balanced", True)]:
        found, _, false_alarms = counts(rare_alarms(15, balanced), MALIGNANT[RARE])
        yield f"{start} vote finds {found} of {rare}, with {false_alarms} false alarms"
    yield f"jumps at k = {next(k for k in range(1, 46, 2) if (k - 1) * rare > (~MALIGNANT).sum())}"
    example = [0.2, 0.6, 0.8], [True, False, True], 0.6, 5
    yield f"total_cost{example}` is {solution('total_cost')(*example)}"
    yield "k = 15. What is the highest threshold on the slider at which recall is at least 90%"


def test_the_shares_match_the_reference_values():
    assert [round(brier(k), 4) for k in (1, 5, 15)] == [0.0492, 0.0265, 0.0308]
    assert round(roc_auc_score(MALIGNANT, votes(30)[:, 14]), 4) == 0.9912


def test_calibration_states_the_brier_score_and_the_worst_group():
    live = widgets.calibration()
    for k in slider_values(live.main):
        live.main.value = k
        size, said, real = worst_group(k)
        assert numbers(live) == [k, round(brier(k), 3), size, round(100 * said), round(100 * real)]


@pytest.mark.parametrize("k", [1, 5, 15])
def test_the_threshold_states_its_counts_and_rates(k):
    live = widgets.threshold_map(k=k)
    for threshold in slider_values(live.main):
        live.main.value = threshold
        found, _, false = counts(100 * votes(2)[:, k - 1] >= threshold * k)
        rates = [round(100 * rate) for rate in (found / 212, false / 357, found / (found + false))]
        assert numbers(live) == [found, 212, false, *rates]


def test_the_roc_curve_and_the_map_are_those_of_scikit_learn():
    live = widgets.threshold_map(threshold=20)
    plane, _, roc, _ = live.axes
    rate, recall, _ = roc_curve(MALIGNANT, votes(2)[:, 14], drop_intermediate=False)
    drawn = max((line.get_xydata() for line in roc.lines), key=len)
    assert np.allclose(drawn[::-1], 100 * np.c_[rate, recall])
    two = X.to_numpy()[:, :2]
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(15)).fit(two, MALIGNANT)
    places = np.random.default_rng(0).uniform(two.min(axis=0), two.max(axis=0), (500, 2))
    [regions] = plane.findobj(QuadContourSet)
    red = regions.get_paths()[1].contains_points(places)
    assert np.mean(red == (model.predict_proba(places)[:, 1] >= 0.2)) > 0.98


def test_the_cheapest_threshold():
    live = widgets.error_costs()
    for cost in slider_values(live.main):
        live.main.value = cost
        best = np.argmin(costs(cost))
        _, missed, false_alarms = counts(votes(30)[:, 14] >= best)
        assert numbers(live) == [best, 15, missed, false_alarms, min(costs(cost)), costs(cost)[8]]


def test_the_rare_class_under_both_votes():
    live, truth = widgets.rare_class(), MALIGNANT[RARE]
    for k in slider_values(live.main):
        live.main.value, expected = k, []
        for balanced in (False, True):
            found, missed, false = counts(rare_alarms(k, balanced), truth)
            accuracies = [1 - (missed + false) / len(truth), (found / 22 + 1 - false / 357) / 2]
            expected += [found, 22, false, *(round(100 * accuracy) for accuracy in accuracies)]
        assert numbers(live) == expected


@pytest.mark.parametrize("name", ["calibration", "threshold_map", "error_costs", "rare_class"])
def test_other_data_is_taken_and_one_class_is_refused(name):
    wines, cultivars = datasets.wine()
    live = getattr(widgets, name)(wines, cultivars)
    live.main.value = slider_values(live.main)[-1]
    assert name == "error_costs" or "cultivar 3" in live.caption
    with pytest.raises(ValueError, match="two or more"):
        getattr(widgets, name)(wines, ["red"] * len(wines))


def test_a_study_by_balanced_accuracy_uses_the_balanced_vote():
    table = read_table(X[RARE].iloc[:, :2].assign(kind=y[RARE]), target="kind")
    study = run_study(table, measure="balanced accuracy")
    assert study.model[-1].class_weight == "balanced"
    assert study.score == pytest.approx(balanced_accuracy_score(study.truth, study.predicted))


def test_the_answer_to_the_widget_exercise():
    enough = [t for t in range(0, 101, 5) if np.mean(100 * votes(2)[MALIGNANT, 14] >= 15 * t) >= 0.9]
    assert solution("threshold_for_recall") == max(enough)


@pytest.mark.parametrize(("k", "status"), [(25, "correct"), (15, "wrong")])
def test_the_clinics_pipeline_may_have_any_step_names(k, status):
    pipeline = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier(k))])
    assert grade("clinic_model", FixedThresholdClassifier(pipeline, threshold=0.1)).status == status
