"""From a table's features to the columns that distances are measured on, with scikit-learn's own steps."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from knnlib.explanation import Explanation

TREES = 60
MOST_TREE_COLUMNS = 100  # tried at each branch
MOST_TREE_CLASSES = 30


class KNNPipeline(Pipeline):
    """A scikit-learn pipeline with the steps "prepare", "stretch" and "knn". It takes rows of `table.X`."""

    k = property(lambda self: self["knn"].k)
    metric = property(lambda self: self["knn"].metric)
    weights = property(lambda self: self["knn"].weights)

    def explain(self, row: Any) -> Explanation:
        """One prediction spelled out, for a dict, a Series or a DataFrame of one row."""
        rows = row if isinstance(row, pd.DataFrame) else pd.DataFrame([row])
        return self["knn"].explain(self["stretch"].transform(self["prepare"].transform(rows)))


def preparation(X: pd.DataFrame) -> ColumnTransformer:
    """Numbers get the median in their gaps and are standardised. Categories get the commonest, and go 0/1."""
    numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
    categories = make_pipeline(
        SimpleImputer(strategy="most_frequent", keep_empty_features=True),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return ColumnTransformer(
        [
            ("numbers", numbers, list(X.select_dtypes("number"))),
            ("categories", categories, list(X.select_dtypes("category"))),
        ]
    )


def prepared_names(prepare: ColumnTransformer) -> list[str]:
    """The names of a fitted preparation's columns, such as "Age" and "Sex = female"."""
    (_, _, numbers), (_, steps, categories) = prepare.transformers_[:2]
    values = steps[-1].categories_ if categories else []
    return numbers + [
        f"{name} = {each}" for name, known in zip(categories, values, strict=True) for each in known
    ]


def usefulness(columns: NDArray, y: NDArray, measure: str) -> NDArray:
    """How much each column helps a forest of decision trees to predict y, from 0 up to 1 for the best.

    Unlike a correlation, this also sees a column that matters along a curve, or only together with another.
    """
    if measure == "RMSE":
        answers = (y - y.mean()) / (y.std() or 1)
    else:  # a 0/1 column for each of the commonest classes keeps the trees small
        commonest = pd.Series(y).value_counts(sort=False).nlargest(MOST_TREE_CLASSES).index
        answers = np.column_stack([y == label for label in commonest]).squeeze()
    tried = min(max(1, columns.shape[1] // 2), MOST_TREE_COLUMNS)
    forest = ExtraTreesRegressor(TREES, min_samples_leaf=3, max_features=tried, random_state=0)
    worth = compute_sample_weight("balanced", pd.factorize(y)[0]) if measure == "balanced accuracy" else None
    with np.errstate(invalid="ignore"):  # On a few rows, no branch may help at all.
        importances = forest.fit(columns, answers, worth).feature_importances_
    return importances / importances.max() if importances.max() > 0 else np.ones(columns.shape[1])
