"""A finished study: its result in words, and predictions for new rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.evaluation import Curve
from knnlib.explanation import Explanation
from knnlib.study.preparing import KNNPipeline
from knnlib.study.recipe import pipeline_code, study_code
from knnlib.tables import Table
from knnlib.tables.new_rows import as_written, features_of, read_second, read_typed
from knnlib.tables.wording import Advice, count, figure, listing, quoted

SIGNIFICANT = 0.05


@dataclass(repr=False)
class Study:
    """The chosen `model`, and its `score` (by `measure`) on the test rows, with a 95% `interval`.

    `train` and `test` are row numbers in `table.X`. The model holds the `stored` rows: `train`, shuffled and
    without exact copies. It multiplies each prepared column by its `stretch`. `curves` has the leave-one-out
    curve of each metric and weighting, measured on the `choosing` rows. `p_value` is from comparing the model
    with the `baseline` row by row.
    """

    table: Table
    seed: int
    measure: str
    train: NDArray
    test: NDArray
    stored: NDArray
    choosing: NDArray
    duplicates: int
    stretch: pd.Series
    curves: dict[tuple[str, str], Curve]
    model: KNNPipeline
    predicted: NDArray
    score: float
    interval: tuple[float, float]
    baseline: float
    p_value: float

    @property
    def truth(self) -> NDArray:
        """The test rows' targets."""
        return self.table.y[self.test]

    @property
    def choosing_y(self) -> NDArray:
        """The targets of the rows on which the settings were chosen."""
        return self.table.y[self.choosing]

    @property
    def recall(self) -> pd.Series:
        """For each class among the test rows, the share of its rows that were predicted correctly."""
        return pd.Series(self.predicted == self.truth, name="recall").groupby(self.truth).mean()

    @property
    def settings(self) -> str:
        """The chosen k, metric and weights, in words."""
        weights = "1/d" if self.model.weights == "distance" else "equal"
        return f"k = {self.model.k}, {self.model.metric.title()}, {weights} weights"

    @property
    def code(self) -> str:
        """Python that repeats this study, and then builds its model in scikit-learn alone."""
        again = study_code(self.table, self.seed, self.measure)
        return f"{again}\n\n{pipeline_code(self.model, self.stretch, self.measure)}"

    def written(self, score: float) -> str:
        """A score as people write it: a percentage, or an RMSE in the target's unit."""
        return figure(score) if self.measure == "RMSE" else f"{score:.1%}"

    @property
    def sentences(self) -> list[str]:
        """The result as it is printed, line by line."""
        score, low, high, baseline = map(self.written, (self.score, *self.interval, self.baseline))
        guess = "mean" if self.measure == "RMSE" else "commonest class"
        sample = "a random " if len(self.choosing) < len(self.stored) - self.duplicates else ""
        text = [
            f"Test {self.measure}: {score} (95% interval {low} to {high}) on {count(len(self.test), 'row')}.",
            f"Baseline, always predicting the training rows' {guess}: {baseline}. {self._verdict()}",
            f"Chosen by leave-one-out on {sample}{len(self.choosing):,} training rows: {self.settings}.",
        ]
        if self.stretch.min() < 1:
            largest = self.stretch.sort_values(ascending=False, kind="stable").items()
            text.append(
                f"Columns are stretched: {listing((f'{quoted(n)} ×{by:.2f}' for n, by in largest), 3)}."
            )
        if self.duplicates:
            text.append(
                f"Possible copies: {count(self.duplicates, 'row')}, each in the same set as its original."
            )
        return text + ([] if self.measure == "RMSE" else self._on_rare_classes())

    def _verdict(self) -> str:
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        if self.p_value >= SIGNIFICANT:
            return f"These test rows do not show that kNN beats the baseline ({p})."
        better = self.score < self.baseline if self.measure == "RMSE" else self.score > self.baseline
        return f"kNN {'beats' if better else 'does worse than'} the baseline ({p})."

    def _on_rare_classes(self) -> list[str]:
        text = []
        if untested := sorted(set(self.table.y.tolist()) - set(self.truth.tolist())):
            text.append(f"Too rare to be among the test rows: {listing(map(quoted, untested), 4)}.")
        missed = listing(map(quoted, self.recall.index[self.recall == 0].tolist()), 4)
        if missed and self.measure == "accuracy":
            fact = f"The model got none of the {missed} test rows right. If every class matters,"
            text.append(Advice(fact, "pass measure='balanced accuracy'.", "tick 'balance classes'."))
        return text

    def __repr__(self) -> str:
        return "\n".join(self.sentences)

    def explain(self, row: dict[str, Any]) -> Explanation:
        """The prediction for one new row, with its neighbours named by their lines in the file."""
        return self.model.explain(features_of(self.table, read_typed(self.table, row))[0])

    def predict(self, path: str | Path | pd.DataFrame, **options: Any) -> pd.DataFrame:
        """A second file's rows by line, as they were written, each with its prediction and any problem."""
        source = read_second(self.table, path, **options)
        X, problems = features_of(self.table, source)
        result = as_written(source)
        added = pd.DataFrame(None, result.index, [f"predicted {self.table.target}", "problem"], dtype=object)
        added.loc[source.lines] = np.column_stack([self.model.predict(X).astype(object), problems])
        for line in result.index.difference(source.lines):
            added.loc[line] = None, f"line {line}: {source.skipped[line][0]}"
        while set(added) & set(result):
            added = added.add_suffix(" (new)")
        result = pd.concat([result, added], axis=1).rename_axis("line")
        result.attrs["notes"] = source.notes
        return result
