import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, recall_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from knnlib import datasets, read_table, run_study
from knnlib.plots import results
from knnlib.plots.figures import new_canvas
from knnlib.study import run, scoring, splitting
from knnlib.tables import PENGUINS, write_csv


@pytest.fixture
def table_of(tmp_path):
    def save_and_read(X, y, **options):
        write_csv(
            pd.DataFrame(X).rename(columns="f{}".format).assign(t=y), tmp_path / "t.csv", overwrite=True
        )
        return read_table(tmp_path / "t.csv", **options)

    return save_and_read


@pytest.fixture(scope="module")
def penguins():
    return run_study(read_table(PENGUINS, "Species", features=["Culmen Length (mm)", "Island"]))


def noisy(n, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    return X * [1, 100, 1], X[:, 0] + X[:, 1] + rng.normal(size=n)


@pytest.mark.parametrize("classes", [True, False])
def test_the_score_is_what_scikit_learn_gets_on_the_same_split(table_of, classes):
    X, y = noisy(200)
    y = np.where(y > 0.5, "high", "low") if classes else y
    study = run_study(table_of(X, y))
    model, train, test = study.model, study.train, study.test
    assert sorted([*train, *test]) == list(range(200))
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    stretch = FunctionTransformer(lambda columns: columns * study.stretch.to_numpy())
    theirs = make_pipeline(
        StandardScaler(), stretch, kind(model.k, metric=model.metric, weights=model.weights)
    )
    predicted = theirs.fit(X[train], y[train]).predict(X[test])
    if classes:
        clear = np.ptp(theirs.predict_proba(X[test]), axis=1) > 1e-9  # the two break ties differently
        assert (study.predicted == predicted)[clear].all()
        assert study.score == np.mean(study.predicted == y[test])
        assert study.baseline == np.mean(y[test] == "low")
        assert study.recall.tolist() == recall_score(y[test], study.predicted, average=None).tolist()
        exact = stats.binomtest(round(study.score * len(test)), len(test)).proportion_ci(method="wilson")
        assert study.interval == pytest.approx(exact)
        assert study.curves[model.metric, model.weights].best_score == max(
            curve.scores.max() for curve in study.curves.values()
        )
    else:
        assert study.score == pytest.approx(np.sqrt(np.mean((predicted - y[test]) ** 2)))
        assert study.baseline == pytest.approx(np.sqrt(np.mean((y[train].mean() - y[test]) ** 2)))
        assert study.curves[model.metric, model.weights].best_score == min(
            curve.scores.min() for curve in study.curves.values()
        )


def test_the_split_is_stratified_shuffled_and_seeded(table_of):
    table = table_of(noisy(100)[0], ["a"] * 80 + ["b"] * 20)
    first, again, other = (run_study(table, seed).test for seed in (0, 0, 1))
    assert table.y[first].tolist() == ["a"] * 20 + ["b"] * 5
    assert first.tolist() == again.tolist() != other.tolist()


def test_the_test_rows_have_no_say_in_the_model(table_of):
    X, y = datasets.blobs()
    study = run_study(table_of(X, y))
    X.iloc[study.test] *= 1000
    moved = run_study(table_of(X, y))
    assert moved.settings == study.settings
    assert (moved.model["knn"].X_ == study.model["knn"].X_).all()
    assert all((moved.curves[each].scores == study.curves[each].scores).all() for each in study.curves)
    assert moved.score < study.score


def test_copies_neither_leak_nor_narrow_the_interval(table_of):
    X, y = noisy(120)[0], np.random.default_rng(1).choice(["a", "b"], 120)
    once, thrice = run_study(table_of(X, y)), run_study(table_of(np.tile(X, (3, 1)), np.tile(y, 3)))
    assert (once.duplicates, thrice.duplicates) == (0, 240)
    assert not set(thrice.train % 120) & set(thrice.test % 120)
    assert thrice.settings == once.settings
    assert (thrice.score, *thrice.interval) == pytest.approx((once.score, *once.interval))
    assert "do not show that kNN beats the baseline" in str(thrice)


def test_the_rmse_interval_covers_the_truth_about_95_times_in_100():
    errors = np.random.default_rng(0).normal(0, 2, (1000, 80))
    intervals = np.array([scoring.rmse_interval(row**2, np.ones(80)) for row in errors])
    assert 0.92 < np.mean((intervals[:, 0] < 2) & (intervals[:, 1] > 2)) < 0.97


def test_a_large_table_is_sampled_and_says_so(table_of, monkeypatch):
    monkeypatch.setattr(splitting, "MOST_TEST_ROWS", 20)
    monkeypatch.setattr(run, "MOST_CHOOSING_ROWS", 120)
    shares = []
    study = run_study(table_of(*noisy(400)), progress=lambda share, doing: shares.append(share))
    assert (len(study.test), len(study.stored)) == (20, 380)
    assert "a random 120 training rows" in str(study)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_small_classes_get_their_share_of_the_test_rows(table_of):
    rng = np.random.default_rng(0)
    X = np.r_[
        rng.normal(size=(200, 2)) + np.repeat([[20, 0], [0, 20]], 100, axis=0), rng.normal(size=(200, 2))
    ]
    study = run_study(table_of(X, ["a"] * 100 + ["b"] * 100 + [f"rare {i // 2}" for i in range(200)]))
    assert study.score == pytest.approx(0.5, abs=0.04)
    assert "Too rare to be among the test rows: 'rare" in str(study)


def passengers(n, seed=0):
    """Few distinct rows: the chance of "yes" is 0.9 or 0.1, so the best accuracy is 90%."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"deck": rng.integers(1, 4, n), "sex": rng.choice(["f", "m"], n, p=[0.35, 0.65])})
    return frame.assign(saved=np.where((frame.sex == "f") ^ (rng.random(n) < 0.1), "yes", "no"))


def test_few_distinct_rows_are_normal():
    frame = passengers(800)
    study = run_study(read_table(frame))
    assert study.score == pytest.approx(0.9, abs=0.04)
    assert study.baseline == pytest.approx(np.mean(frame.saved == "no"), abs=0.01)
    assert np.ptp(study.interval) < 0.1


def test_a_short_file_of_few_distinct_rows_is_studied():
    frame = pd.DataFrame(
        {"sky": list("ssorrrossrsoor"), "wind": list("nynnnyynnnyyny"), "play": list("nnyyynynyyyyyn")}
    )
    assert len(run_study(read_table(frame)).test) >= 2


@pytest.mark.parametrize("doubled", [300, 100])
def test_doubled_records_among_few_distinct_rows_stay_together(doubled):
    frame = passengers(300)
    if doubled < 300:  # only another column can show which are the same person
        frame = frame.assign(fare=np.random.default_rng(1).random(300))
    table = read_table(pd.concat([frame, frame[:doubled]]), "saved", features=["deck", "sex"])
    sizes = np.bincount(splitting.copy_groups(table))
    assert (len(sizes), sum(sizes == 2)) == (300, doubled)


def test_people_with_the_same_features_are_told_apart_by_their_names():
    frame = passengers(200).assign(
        age=np.arange(200) % 50, name=[f"Passenger of cabin {i}" for i in range(200)]
    )
    assert frame.duplicated(["deck", "sex", "age"]).any()
    groups = splitting.copy_groups(read_table(pd.concat([frame, frame[:30]]), "saved"))
    assert groups.tolist() == [*range(200), *range(30)]


def test_one_record_entered_many_times_is_no_crowd(table_of):
    X, y = noisy(30)
    assert splitting.copy_groups(table_of(np.tile(X, (20, 1)), np.tile(y, 20))).tolist() == [*range(30)] * 20


def test_ten_wins_to_two_losses_beat_the_baseline():
    truth = np.array(["b"] * 10 + ["a"] * 90)
    predicted = np.array(["b"] * 12 + ["a"] * 88)
    scores = scoring.score_classes(truth, predicted, "a", np.arange(100), balanced=False)
    assert scores.p_value == pytest.approx(2 * (1 + 12 + 66) / 2**12)


def test_numbers_are_compared_with_the_baseline_row_by_row():
    truth, predicted = np.random.default_rng(0).normal(size=(2, 40))
    paired = stats.ttest_rel((predicted - truth) ** 2, (0.5 - truth) ** 2)
    assert scoring.score_numbers(truth, predicted, 0.5, np.arange(40)).p_value == pytest.approx(paired.pvalue)


def test_balanced_accuracy_finds_a_rare_class(table_of):
    rng = np.random.default_rng(0)
    rare = np.arange(800) < 44
    table = table_of(rng.normal(size=(800, 1)) + 1.2 * rare[:, None], np.where(rare, "rare", "usual"))
    plain, balanced = run_study(table), run_study(table, measure="balanced accuracy")
    assert plain.recall["rare"] < 0.2 < 0.5 <= balanced.recall["rare"]
    assert balanced.score == pytest.approx(balanced_accuracy_score(balanced.truth, balanced.predicted))
    assert balanced.baseline == pytest.approx(0.5)
    names = {}
    exec(balanced.code, names)
    assert names["predicted"].tolist() == balanced.predicted.tolist()


def test_junk_columns_shrink_even_where_no_one_column_tells(table_of):
    X = np.random.default_rng(0).normal(size=(500, 12))
    study = run_study(table_of(X, np.where(X[:, 0] * X[:, 1] > 0, "same", "differ")))
    assert set(study.stretch.nlargest(2).index) == {"f0", "f1"}
    assert study.score > 0.85


def test_gaps_and_categories_are_prepared_from_the_training_rows_as_the_code_says():
    table = read_table(
        PENGUINS, "Culmen Depth (mm)", features=["Sex", "Delta 13 C (o/oo)", "Culmen Length (mm)"]
    )
    study, names = run_study(table), {}
    prepared = pd.DataFrame(study.model["prepare"].transform(table.X), columns=study.stretch.index)
    column = table.X["Delta 13 C (o/oo)"]
    filled = column.fillna(column.iloc[study.stored].median())
    training = filled.iloc[study.stored]
    np.testing.assert_allclose(prepared[column.name], (filled - training.mean()) / training.std(ddof=0))
    assert set(prepared["Sex = MALE"]) == {0, 1}
    assert len(study.train) + len(study.test) == 342
    exec(study.code, names)
    np.testing.assert_allclose(names["predicted"], study.predicted)


def test_a_long_label_is_stored_once(table_of):
    study = run_study(table_of(noisy(40)[0], ["a", "b" * 2000] * 20))
    arrays = [study.table.y, study.predicted, *(curve.predictions for curve in study.curves.values())]
    assert {array.itemsize for array in arrays} == {8}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("aba", "8 or more rows.*has 3"),
        ("a" * 12, "nothing to predict"),
        ("abcdefghij", "10 classes"),
        (np.arange(12) * 1e200, "too large"),
    ],
)
def test_hopeless_tables_get_a_plain_message(table_of, labels, message):
    with pytest.raises(ValueError, match=message):
        run_study(table_of(noisy(len(labels))[0], list(labels)))


def test_the_printed_code_repeats_the_study(tmp_path, capsys, penguins):
    path = tmp_path / "it's mine.csv"
    path.write_text("a'\\b;t\n" + "".join(f"{i % 9 + 1},{i * 37 % 900 + 100};{i % 3}\n" for i in range(40)))
    for study in (penguins, run_study(read_table(path, decimal=",", task="numbers"), seed=3)):
        names = {}
        exec(study.code, names)
        assert capsys.readouterr().out == f"{study}\n"
        assert names["study"].predicted.tolist() == study.predicted.tolist()


def test_a_new_row_is_explained_by_lines_of_the_file(penguins):
    explanation = penguins.explain({"island": "biscoe", "Culmen Length (mm)": 50})
    neighbours = pd.read_csv(PENGUINS).iloc[np.array(explanation.names) - 2]
    assert explanation.prediction.startswith("Gentoo")
    assert neighbours["Species"].tolist() == explanation.labels.tolist()
    assert set(neighbours["Island"]) == {"Biscoe"}
    assert penguins.explain({"Island": "Atlantis", "Culmen Length (mm)": 35}).prediction.startswith("Adelie")
    assert penguins.explain({"Island": "Torgersen", "Culmen Length (mm)": None}).labels.size
    with pytest.raises(ValueError, match=r"'long' in .* is not a number"):
        penguins.explain({"Island": "Dream", "Culmen Length (mm)": "long"})


def test_a_second_file_is_matched_by_name_and_loses_no_row(tmp_path, penguins):
    path = tmp_path / "new.csv"
    path.write_text("id;ISLAND;culmen length (mm)\n007;Biscoe;50,5\n=1+1;Dream;\n12;Torgersen;36\n13;Dream\n")
    result = penguins.predict(path)
    assert result["id"].tolist() == ["007", "=1+1", "12", "13"]
    assert result["predicted Species"].notna().tolist() == [True, True, True, False]
    assert result["predicted Species"].loc[[2, 4]].str[:6].tolist() == ["Gentoo", "Adelie"]
    filled = "no value in 'Culmen Length (mm)', so filled in"
    assert result["problem"].tolist() == ["", filled, "", "line 5: too few cells"]
    path.write_text("Island,beak\nBiscoe,50\n")
    with pytest.raises(ValueError, match=r"no column 'Culmen Length \(mm\)', which the study needs"):
        penguins.predict(path)


def test_a_second_file_may_have_one_column(tmp_path):
    (tmp_path / "new.csv").write_text("Flipper Length (mm)\n180\n230\n")
    study = run_study(read_table(PENGUINS, "Species", features=["Flipper Length (mm)"]))
    assert study.predict(tmp_path / "new.csv")["predicted Species"].str[:6].tolist() == ["Adelie", "Gentoo"]


def test_a_second_file_in_another_unit_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("mass,t\n" + "".join(f"{i / 2} kg,{'ab'[i > 5]}\n" for i in range(12)))
    (tmp_path / "b.csv").write_text("name,mass\nnew,500 g\n")
    with pytest.raises(ValueError, match="comes in g and kg"):
        run_study(read_table(tmp_path / "a.csv")).predict(tmp_path / "b.csv")


def test_the_confusion_matrix_shows_counts_and_recall():
    truth, predicted = ["$a^$", "$a^$", "$a^$", "_b"], ["$a^$", "$a^$", "c", "$a^$"]
    canvas = new_canvas((400, 300))
    results.confusion(ax := canvas.figure.subplots(), truth, predicted)
    canvas.draw()  # would fail if a label were read as mathematics
    shown = np.zeros((3, 3))
    for text in ax.texts:
        if text.get_text().isdigit():
            shown[text.get_position()[::-1]] = int(text.get_text())
    assert (shown == confusion_matrix(truth, predicted)).all()
    assert [text.get_text() for text in ax.texts[-3:]] == ["67%", "0%", "no rows"]


def test_rare_classes_share_a_row_and_their_mix_ups_are_still_errors():
    truth = np.r_[np.repeat(range(11), 3), 11, 12]
    results.confusion(ax := new_canvas((400, 300)).figure.subplots(), truth, np.r_[truth[:-2], 12, 11])
    assert ax.get_yticklabels()[-1].get_text() == "(others)"
    assert ax.texts[-1].get_text() == "0%"


def test_residuals_are_true_minus_predicted():
    results.residuals(ax := new_canvas((400, 300)).figure.subplots(), [1, 5], [2, 3])
    assert ax.lines[-1].get_xydata().tolist() == [[2, -1], [3, 2]]
