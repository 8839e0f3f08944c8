"""The scores behind a scikit-learn search for k."""

from typing import Any

import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knnlib import datasets


def wine_search() -> GridSearchCV:
    """A small fitted search, for when the caller has none."""
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
    return GridSearchCV(pipeline, {"kneighborsclassifier__n_neighbors": range(1, 26, 4)}).fit(
        *datasets.wine()
    )


def scores_by_fold(search: Any) -> pd.DataFrame:
    """A fitted search's scores, with a row for each k and a column for each fold.

    If it tried other settings too, they are held at their best values.
    """
    if not hasattr(search, "best_params_"):
        raise ValueError("This needs a fitted GridSearchCV; call search.fit(X, y) first.")
    others = dict(search.best_params_)
    name = next((name for name in others if name.rpartition("__")[2] in ("n_neighbors", "k")), None)
    if name is None:
        raise ValueError(f"The search tried {list(others)}, but no n_neighbors; add that to its grid.")
    del others[name]
    results = pd.DataFrame(search.cv_results_)
    results = results[[tried == others | {name: tried.get(name)} for tried in results["params"]]]
    scores = results.set_index(f"param_{name}").filter(regex=r"^split\d+_test_score$").dropna()
    if scores.empty:
        raise ValueError("The search has no k with one score in every fold; look at its warnings.")
    return scores.set_axis(scores.index.astype(int)).sort_index()
