"""A study written out as Python."""

from pprint import pformat

import pandas as pd

from knnlib.study.preparing import KNNPipeline
from knnlib.tables import PENGUINS, Table

# Before scikit-learn 1.9, a search without a tree fails on text labels with the Manhattan distance.
_PIPELINE = """\
# The same model in scikit-learn alone. Where distances or votes tie, it may decide otherwise.
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.neighbors import {kind}
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

numbers = {numbers}
categories = {categories}
stretch = {stretch}
for_numbers = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
for_categories = make_pipeline(
    SimpleImputer(strategy="most_frequent", keep_empty_features=True),
    OneHotEncoder(handle_unknown="ignore", sparse_output=False),
)
pipeline = make_pipeline(
    ColumnTransformer([("numbers", for_numbers, numbers), ("categories", for_categories, categories)]),
    FunctionTransformer(lambda columns: columns * stretch),
    {kind}({model.k}, metric={model.metric!r}, weights={model.weights!r}, algorithm="ball_tree"),
)
# study.stored is study.train, shuffled and without exact copies.
X_train, y_train, X_test = table.X.iloc[study.stored], table.y[study.stored], table.X.iloc[study.test]
pipeline.fit(X_train, y_train)
"""
_BALANCED_VOTE = """\
sizes = [sum(y_train == label) for label in pipeline.classes_]  # a vote is divided by its class's size
predicted = pipeline.classes_[(pipeline.predict_proba(X_test) / sizes).argmax(axis=1)]"""


def study_code(table: Table, seed: int, measure: str) -> str:
    """The lines that read the table and run its study."""
    path = table.source.path
    arguments = {
        "target": table.target,
        "task": table.task,
        "features": table.features,
        **table.source.options,
    }
    lines, origin = ["from knnlib import read_table, run_study"], f"{str(path)!r},"
    if table.exact_labels:
        arguments["exact_labels"] = True
    if path == PENGUINS:
        lines, origin = [*lines, "from knnlib.tables import PENGUINS"], "PENGUINS,"
    elif path is None:
        origin = "frame,  # your DataFrame"
    lines += ["", "table = read_table(", f"    {origin}"]
    lines += [f"    {name}={_wrapped(value, f'    {name}=')}," for name, value in arguments.items()]
    balanced = f", measure={measure!r}" if measure == "balanced accuracy" else ""
    return "\n".join([*lines, ")", f"study = run_study(table, seed={seed}{balanced})", "print(study)"])


def pipeline_code(model: KNNPipeline, stretch: pd.Series, measure: str) -> str:
    """The lines that build the model from scikit-learn's parts, and predict the test rows."""
    values = {name: names for name, _, names in model["prepare"].transformers} | {"stretch": stretch.tolist()}
    written = {name: _wrapped(value, f"{name} = ") for name, value in values.items()}
    kind = "KNeighborsRegressor" if measure == "RMSE" else "KNeighborsClassifier"
    last = _BALANCED_VOTE if measure == "balanced accuracy" else "predicted = pipeline.predict(X_test)"
    return _PIPELINE.format(kind=kind, model=model, **written) + last


def _wrapped(value: object, before: str) -> str:
    return pformat(value, width=80, compact=True).replace("\n", "\n" + " " * len(before))
