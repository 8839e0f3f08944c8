from functools import cache

import nbformat
import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from knnlib import datasets, widgets
from knnlib.exercises import solution
from tests.refresh_notebooks import NOTEBOOKS


@cache
def project(**settings):
    """The notebook's variables, after running its steps with other values for its names in capitals."""
    names = {}
    for cell in nbformat.read(NOTEBOOKS / "17_project.ipynb", as_version=4).cells:
        if cell.cell_type == "code" and "check(" not in cell.source:
            lines = [(line, line.partition(" = ")[0]) for line in cell.source.splitlines()]
            exec(
                "\n".join(f"{name} = {settings[name]}" if name in settings else line for line, name in lines),
                names,
            )
    return names


def claims():
    run = project()
    raw, usable, right = run["raw"], run["usable"], run["right"]
    yield f"{len(usable)} of the {len(raw)} rows of the Palmer penguins, and dropped {len(raw) - len(usable)}"
    yield f"We put {len(right)} rows aside"
    yield f"chose k = {run['search'].best_params_['knn__n_neighbors']} for"
    yield f"right for {right.sum()} of {len(right)} test penguins, or {right.mean():.0%}"
    yield f"interval: {run['low']:.0%} to {run['high']:.0%}"
    yield f"baseline scored {np.mean(run['y_test'] == 'MALE'):.0%}"
    adelie = run["X_test"]["Species"].str.startswith("Adelie")
    yield f"{(adelie & ~right).sum()} of its {(~right).sum()} errors on Adelie"
    yield f'"b"])` is {solution("worst_group")([True, False, True], ["a", "a", "b"])}'
    yield f"Delta {raw.columns[14].split()[1]} N, Delta {raw.columns[15].split()[1]} C"


def test_the_folds_disagree_on_the_best_k():
    results = project()["search"].cv_results_
    folds = np.array([results[f"split{fold}_test_score"] for fold in range(5)])
    means = dict(zip(results["param_knn__n_neighbors"], results["mean_test_score"], strict=True))
    assert len(set(folds.argmax(axis=1))) > 2
    assert means[5] == pytest.approx(means[9], abs=0.005)


def test_some_ids_come_back_and_the_id_gives_the_sex_away():
    usable = project()["usable"]
    assert usable.duplicated(["Species", "Island", "Individual ID"]).any()
    pairs = zip(usable["Individual ID"], usable["Sex"], strict=True)
    assert solution("leaky_id") == sum(
        (name[-1], sex) in [("1", "FEMALE"), ("2", "MALE")] for name, sex in pairs
    )


def test_the_suggested_questions_run():
    blood = "['Delta 15 N (o/oo)', 'Delta 13 C (o/oo)']"
    assert project(TARGET="'Species'", NUMBERS=blood, CATEGORIES="['Island']")["right"].mean() > 0.7
    assert len(project(TARGET="'Clutch Completion'", MEASURE="'balanced_accuracy'")["usable"]) == 344


def test_a_learners_file_with_gaps_and_no_categories_runs(tmp_path):
    X, y = datasets.iris()
    X.mask(np.random.default_rng(0).random(X.shape) < 0.05).assign(kind=y).to_csv(tmp_path / "mine.csv")
    file = repr(str(tmp_path / "mine.csv"))
    assert project(FILE=file, TARGET="'kind'", NUMBERS=repr(list(X)), CATEGORIES="[]")["right"].mean() > 0.8


def test_the_widget_states_the_folds_at_the_best_of_the_other_settings():
    X, y = datasets.wine()
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [9, 1, 5], "p": [2, 1]}).fit(X, y)
    live = widgets.fold_scores(search)
    assert live.main.value == search.best_params_["n_neighbors"]
    for k in (1, 5, 9):
        live.main.value = k
        scores = cross_val_score(KNeighborsClassifier(k, p=search.best_params_["p"]), X, y)
        assert (
            f"mean {scores.mean():.3f}, with folds from {scores.min():.3f} to {scores.max():.3f}"
            in live.caption
        )


def test_a_search_that_is_not_fitted_or_has_no_k_is_refused():
    search = GridSearchCV(KNeighborsClassifier(), {"p": [1, 2]})
    with pytest.raises(ValueError, match="fit"):
        widgets.fold_scores(search)
    with pytest.raises(ValueError, match="no n_neighbors"):
        widgets.fold_scores(search.fit(*datasets.iris()))
