"""The steps of a study, in order."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.preprocessing import FunctionTransformer

from knnlib.study.choosing import MOST_CHOOSING_ROWS, choose
from knnlib.study.preparing import KNNPipeline, preparation, prepared_names
from knnlib.study.result import Study
from knnlib.study.scoring import score_classes, score_numbers
from knnlib.study.splitting import split_rows
from knnlib.tables import Progress, Table
from knnlib.validation import check_choice

MEASURES = {"classes": ("accuracy", "balanced accuracy"), "numbers": ("RMSE",)}
LARGEST_VALUE = 1e150  # whose square still fits in a float


def run_study(
    table: Table, seed: int = 0, progress: Progress = lambda share, doing: None, measure: str | None = None
) -> Study:
    """Study a table from `read_table`. The same table and seed give the same result.

    With measure="balanced accuracy", every class counts the same, in the vote and in the score.
    """
    _check(table)
    measure = measure or MEASURES[table.task][0]
    check_choice("measure", measure, MEASURES[table.task])
    X, y = table.X, table.y

    progress(0, "Putting test rows aside")
    split = split_rows(table, seed)
    prepare = preparation(X)
    columns = prepare.fit_transform(X.iloc[split.stored])

    choosing = split.leaders[:MOST_CHOOSING_ROWS]
    sample = prepare.transform(X.iloc[choosing])
    choice = choose(
        sample, y[choosing], measure, lambda share: progress(0.7 * share, "Choosing the settings")
    )

    progress(0.7, "Scoring the test rows")
    columns *= choice.stretch
    knn = choice.knn.fit(pd.DataFrame(columns, index=table.lines[split.stored], copy=False), y[split.stored])
    stretch = FunctionTransformer(partial(np.multiply, choice.stretch))
    model = KNNPipeline([("prepare", prepare), ("stretch", stretch), ("knn", knn)])
    predicted = model.predict(X.iloc[split.test]).astype(y.dtype)

    truth, groups = y[split.test], pd.factorize(split.groups[split.test])[0]
    if table.task == "classes":
        commonest = pd.Series(y[split.train]).mode()[0]
        scores = score_classes(truth, predicted, commonest, groups, balanced=measure != "accuracy")
    else:
        scores = score_numbers(truth, predicted, y[split.train].mean(), groups)
    progress(1, "Done")
    return Study(
        table=table,
        seed=seed,
        measure=measure,
        train=split.train,
        test=split.test,
        stored=split.stored,
        choosing=choosing,
        duplicates=len(y) - len(set(split.groups)),
        stretch=pd.Series(choice.stretch, prepared_names(prepare), name="stretch"),
        curves=choice.curves,
        model=model,
        predicted=predicted,
        **vars(scores),
    )


def _check(table: Table) -> None:
    if not isinstance(table, Table):
        raise TypeError(f"run_study needs what read_table returns, but got a {type(table).__name__}.")
    for name in [*table.features, table.target]:
        if (np.abs(table.source.columns[name].values) > LARGEST_VALUE).any():
            raise ValueError(f"{name!r} has values past 1e150, too large to square. Use a larger unit.")
    if len(set(table.y)) == 1:
        raise ValueError(
            f"Every row has {table.y.tolist()[0]!r} in {table.target!r}, so there is nothing to predict. "
            "Choose another target."
        )
