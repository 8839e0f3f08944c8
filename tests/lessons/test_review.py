import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from knnlib import KNNClassifier, datasets, loo_curve, nearest, widgets
from knnlib.exercises.lookup import exercise_named
from knnlib.lessons.review.facts import contest_on


def claims():
    X, y = datasets.wine()
    scaled = StandardScaler().fit_transform(X)
    straight, grid = (nearest(scaled, k=1, metric=metric)[1][:, 0] for metric in ("euclidean", "manhattan"))
    yield f"for {np.mean(straight != grid):.0%} of the standardised wines"
    yield f"different class for only {np.mean(y[straight] != y[grid]):.0%}"
    assert (
        f"about {round(60e6 * datasets.digits()[0].to_numpy()[0].nbytes / 1e9, -1):.0f} gigabytes"
        in exercise_named("analysis_2").why
    )
    yield "archive of 60 million digits"


@pytest.mark.parametrize(
    ("name", "rival"), [("logistic regression", LogisticRegression), ("naive Bayes", GaussianNB)]
)
def test_simple_models_lose_on_spirals_and_keep_up_on_blobs(name, rival):
    leads = []
    for data, source in [("spirals", datasets.spirals), ("three blobs", datasets.blobs)]:
        train, test = source(seed=1), source(1000, seed=2)
        ours, theirs = (model.fit(*train).score(*test) for model in (KNNClassifier(5), rival()))
        assert (
            widgets.rivals(5, name, data).caption
            == f"Accuracy on 1,000 test points: kNN {ours:.0%}, {name} {theirs:.0%}."
        )
        leads.append(ours - theirs)
    assert leads[0] > 0.15 and leads[1] <= 0


def test_other_data_is_standardised_and_scored_on_rows_contest_on():
    X, y = datasets.wine()
    live = widgets.rivals(X, y, k=1, rival="SVM")
    live.controls["data"].children[1].value = "proline"
    train, test = contest_on(X[["alcohol", "proline"]].to_numpy(), y)
    assert list(np.unique(test[1], return_counts=True)[1]) == [59 // 4, 71 // 4, 48 // 4]
    assert len(train[1]) + len(test[1]) == len(y)
    ours, theirs = (
        make_pipeline(StandardScaler(), m).fit(*train).score(*test) for m in (KNeighborsClassifier(1), SVC())
    )
    assert live.caption == f"Accuracy on 43 test points: kNN {ours:.0%}, SVM {theirs:.0%}."


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (datasets.six_points(), "four rows"),
        (([[0, 1]] * 9, ["a"] * 9), "two or more"),
        (datasets.blobs(2001), "2,000"),
    ],
)
def test_data_that_allows_no_contest_is_refused(data, words):
    with pytest.raises(ValueError, match=words):
        widgets.rivals(*data)


@pytest.mark.parametrize(
    "settings",
    [
        {"weights": "distance"},
        {"p": 1},
        {"p": 3},
        {"p": 3, "metric": "minkowski"},
        *({"metric": metric} for metric in ("manhattan", "chebyshev", "cosine")),
    ],
)
def test_the_settings_that_the_table_calls_the_same_are(settings):
    rng = np.random.default_rng(0)
    X, y, queries = rng.normal(size=(60, 3)), rng.integers(2, size=60), rng.normal(size=(200, 3))
    ours, theirs = (kind(5, **settings).fit(X, y) for kind in (KNNClassifier, KNeighborsClassifier))
    assert ours.predict_proba(queries) == pytest.approx(theirs.predict_proba(queries))


def test_where_the_table_says_that_scikit_learn_differs():
    assert (
        KNeighborsClassifier(1, metric="euclidean", p=1).fit([[3, 3], [5, 0]], [0, 1]).predict([[0, 0]]) == 0
    )
    assert "class_weight" not in KNeighborsClassifier().get_params()


def test_the_model_of_analysis_6_finds_no_faulty_part():
    X, y = datasets.imbalanced(n=1000, noise=4)
    train, test, known, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=1)
    k = loo_curve(KNNClassifier(), train, known, range(1, 26, 2)).best_k
    assert set(KNNClassifier(k).fit(train, known).predict(test)) == {"Red"}
