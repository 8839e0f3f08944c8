from functools import cache
from statistics import mode

import numpy as np
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from knnlib import read_table, run_study, widgets
from knnlib.exercises import grade, solution
from knnlib.lessons.your_own_data.facts import clutch_study
from knnlib.study.result import SIGNIFICANT
from knnlib.tables import PENGUINS


@cache
def sex_study():
    return run_study(read_table(PENGUINS, "Sex"))


def claims():
    yield from [
        "The **95% interval**",
        "about 95 studies out of 100",
        "near 100%, where its upper end can pass 100%",
    ]
    study = sex_study()
    knn, baseline = study.predicted == study.truth, study.truth == mode(study.table.y[study.train])
    wins, losses = sum(knn & ~baseline), sum(baseline & ~knn)
    yield f"Would {wins + losses} tosses split {wins} to {losses}?"
    yield f"When it is below {SIGNIFICANT}"
    (found, missed), (false_alarms, well) = (6, 14), (2, 78)
    assert solution("recall_by_hand") == found / (found + missed)
    yield f"tested on {found + missed + false_alarms + well} imaginary"
    yield from [f"| truly ill | {found} | {missed} |", f"| truly well | {false_alarms} | {well} |"]
    train, new = [1, None, 2, 9], [None, 5]
    yield f"`fill_gaps({train}, {new})` is `{solution('fill_gaps')(train, new)}`"


def test_the_choice_of_k_for_sex_is_a_close_race():
    study = sex_study()
    scores = np.concatenate([curve.scores for curve in study.curves.values()])
    behind = np.round((scores.max() - scores) * len(study.choosing))
    assert (behind <= 3).sum() > 10
    assert study.recall.min() > 0.8


@pytest.mark.parametrize(
    ("k", "metric", "weights"), [(1, "euclidean", "uniform"), (9, "manhattan", "distance")]
)
def test_the_widgets_sentence_agrees_with_scikit_learn(k, metric, weights):
    study = sex_study()
    columns = study.model["prepare"].transform(study.table.X.iloc[study.choosing]) * study.stretch.to_numpy()
    theirs = KNeighborsClassifier(k, metric=metric, weights=weights).fit(columns, study.choosing_y)
    share = np.mean(theirs.predict(None) == study.choosing_y)  # without queries, each row is left out
    live = widgets.choice_of_k(study, k)
    live.controls["metric"].value, live.controls["weights"].value = metric, weights
    assert live.caption.startswith(f"k = {k}: leave-one-out accuracy {share:.1%} on {len(columns)} rows.")


def test_body_mass_alone_loses_the_chinstraps():
    whole = run_study(read_table(PENGUINS, "Species"))
    mass = run_study(read_table(PENGUINS, "Species", features=["Body Mass (g)"]))
    assert whole.score - mass.score > 0.2
    assert mass.recall.idxmin().startswith("Chinstrap")
    adelie, chinstrap, _ = (rows for _, rows in mass.table.X.iloc[:, 0].groupby(mass.table.y))
    assert adelie.mean() == pytest.approx(chinstrap.mean(), rel=0.02)
    assert len(adelie) > len(chinstrap)


def test_a_full_clutch_is_predicted_for_every_test_row():
    study = clutch_study()
    assert set(study.predicted) == {"Yes"}
    assert study.score == study.baseline
    assert "pass measure='balanced accuracy'" in str(study)


def test_the_pipeline_is_marked_by_what_it_does_to_each_column():
    def marked(for_numbers, numbers):
        steps = [
            ("a", OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["town"]),
            ("b", for_numbers, numbers),
        ]
        return grade("mixed_pipeline", make_pipeline(ColumnTransformer(steps), KNeighborsRegressor(7)))

    right = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    assert marked(right, ["age", "area"])
    assert "the columns that it uses" in marked(right, ["age"]).message
    assert "their order for `area`" in marked(StandardScaler(), ["area", "age"]).message
    assert "list of columns" in marked(right, "age").message


def test_a_wrong_recall_is_told_where_to_look():
    assert "row `No`" in grade("rare_class_recall", 0.5).message
