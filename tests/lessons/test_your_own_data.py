import numpy as np
import pytest

from knnlib import read_table, run_study
from knnlib.exercises import grade
from knnlib.tables import PENGUINS


def test_the_choice_of_k_for_sex_is_a_close_race():
    study = run_study(read_table(PENGUINS, "Sex"))
    scores = np.concatenate([curve.scores for curve in study.curves.values()])
    behind = np.round((scores.max() - scores) * len(study.choosing))
    assert study.settings == "k = 15, Manhattan, 1/d weights"
    assert 0.86 <= scores.min() < scores.max() <= 0.94
    assert behind.max() == 18
    assert (behind <= 3).sum() > 20
    assert (scores.max(), study.score) == pytest.approx((0.938, 0.914), abs=0.0005)
    assert study.recall["MALE"] < study.recall["FEMALE"]


def test_body_mass_alone_loses_the_chinstraps():
    whole = run_study(read_table(PENGUINS, "Species"))
    mass = run_study(read_table(PENGUINS, "Species", features=["Body Mass (g)"]))
    assert whole.score == pytest.approx(0.988, abs=0.0005)
    assert whole.score - mass.score > 0.2
    assert mass.recall.idxmin().startswith("Chinstrap")
    adelie, chinstrap, _ = (rows for _, rows in mass.table.X.iloc[:, 0].groupby(mass.table.y))
    assert adelie.mean() == pytest.approx(chinstrap.mean(), rel=0.02)
    assert len(adelie) > len(chinstrap)


def test_a_full_clutch_is_predicted_for_every_test_row():
    study = run_study(read_table(PENGUINS, "Clutch Completion"))
    assert set(study.predicted) == {"Yes"}
    assert study.score == study.baseline


def test_a_wrong_recall_is_told_where_to_look():
    assert "row `No`" in grade("rare_class_recall", 0.5).message
