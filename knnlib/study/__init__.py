"""An honest study of a table: put test rows aside, choose the settings on the rest, and score once."""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from knnlib.evaluation import Curve, loo_curve
from knnlib.explanation import Explanation
from knnlib.models import KNNClassifier, KNNRegressor
from knnlib.tables import PENGUINS, Progress, Table, count, read_source
from knnlib.tables.columns import MISSING, listing, read_column, unguard

FEWEST_ROWS = 8
MOST_TEST_ROWS = 2_000
MOST_CHOOSING_ROWS = 3_000
LARGEST_K = 50
SETTINGS = list(product(["euclidean", "manhattan"], ["uniform", "distance"]))


@dataclass(repr=False)
class Study:
    """The chosen `model`, and its `score` (accuracy, or RMSE) on the test rows, with a 95% `interval`.

    `train`, `test` and `choosing` are row numbers in `table.X`. `curves` has the leave-one-out curve of each
    metric and weighting, measured on the `choosing` rows, whose targets are `choosing_y`.
    """

    table: Table
    seed: int
    train: NDArray
    test: NDArray
    choosing: NDArray
    choosing_y: NDArray
    duplicates: int
    curves: dict[tuple[str, str], Curve]
    model: KNNClassifier | KNNRegressor
    predicted: NDArray
    score: float
    interval: tuple[float, float]
    baseline: float

    @property
    def truth(self) -> NDArray:
        """The test rows' targets."""
        return self.table.y[self.test]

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
        """Python that repeats this study."""
        table, path = self.table, self.table.source.path
        chosen = {
            "target": table.target,
            "task": table.task,
            "features": table.features,
            **table.source.options,
        }
        chosen |= {"exact_labels": True} if table.exact_labels else {}
        lines = ["from knnlib import read_table, run_study"]
        lines += ["from knnlib.tables import PENGUINS"] * (path == PENGUINS)
        lines += ["", "table = read_table(", f"    {'PENGUINS' if path == PENGUINS else repr(str(path))},"]
        for name, value in chosen.items():
            lines.append(f"    {name}={_wrapped(value)},")
        return "\n".join([*lines, ")", f"study = run_study(table, seed={self.seed})", "print(study)"])

    def __repr__(self) -> str:
        model, classes = self.model, self.table.task == "classes"
        score, low, high, baseline = (
            f"{value:.1%}" if classes else _rounded(value)
            for value in (self.score, *self.interval, self.baseline)
        )
        measure, guess = ("accuracy", "commonest class") if classes else ("RMSE", "mean")
        sample = "a random " if len(self.choosing) < len(model.X_) else ""
        text = [
            f"Test {measure}: {score} (95% interval {low} to {high}) on {count(len(self.test), 'row')}.",
            f"Baseline, always predicting the training rows' {guess}: {baseline}.",
            f"Chosen by leave-one-out on {sample}{len(self.choosing):,} training rows: {self.settings}.",
            f"Duplicates: {count(self.duplicates, 'row')} with the same features as an earlier one.",
        ]
        if self.duplicates:
            text[-1] += " Copies stay on one side of the split, and train as one row."
        if self.interval[0] <= self.baseline if classes else self.interval[1] >= self.baseline:
            text.append("These test rows do not show that kNN beats the baseline.")
        if classes and (unseen := sorted(set(self.table.y.tolist()) - set(self.truth.tolist()))):
            text.append(f"Too rare to be among the test rows: {listing(map(repr, unseen))}.")
        return "\n".join(text)

    def explain(self, row: dict[str, Any]) -> Explanation:
        """The prediction for one new row, with its neighbours named by their lines in the file."""
        X, [problem] = self.table.encode({name: read_column(name, [str(cell)]) for name, cell in row.items()})
        if problem:
            raise ValueError(f"This row has no prediction: {problem}.")
        return self.model.explain(X)

    def predict(self, path: str | Path, **options: Any) -> pd.DataFrame:
        """A second file's rows by line, each with its prediction or the reason why it has none."""
        source = read_source(path, **options)
        X, problems = self.table.encode(source.columns)
        written = {}
        for name, column in source.columns.items():
            # An identifier such as 007 must come out as it went in.
            measured = column.numeric and not column.objection and not column.unit
            cells = zip(column.cells.tolist(), column.numbers.tolist(), strict=True)
            written[name] = [_as_written(cell, value, measured) for cell, value in cells]
        result = pd.DataFrame(written, source.lines, dtype=object)
        answers = np.full(len(X), None)
        if (usable := problems == "").any():
            answers[usable] = self.model.predict(X[usable])
        added = pd.DataFrame({f"predicted {self.table.target}": answers, "problem": problems}, result.index)
        for reason in source.skipped.keys() - {"blank", "above the table", "repeats the header"}:
            broken = source.skipped[reason]
            added = pd.concat(
                [added, pd.DataFrame({"problem": [f"line {n}: {reason}" for n in broken]}, broken)]
            )
        while set(added) & set(result):
            added = added.add_suffix(" (new)")
        result = result.join(added, how="outer").rename_axis("line")
        result.attrs["notes"] = source.notes
        return result


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= value < 1e15 else f"{value:.4g}"


def _wrapped(value: object) -> str:
    return pformat(value, width=80, compact=True).replace("\n", "\n" + " " * len("    features="))


def _as_written(cell: str, value: float, measured: bool) -> float | str | None:
    if cell in MISSING:
        return None
    if math.isnan(value) or not (measured or cell == f"{value:.15g}"):
        return unguard(cell)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def run_study(table: Table, seed: int = 0, progress: Progress = lambda share, doing: None) -> Study:
    """Study a table from `read_table`. The same table and seed give the same result."""
    if not isinstance(table, Table):
        raise TypeError(f"run_study needs what read_table returns, but got a {type(table).__name__}.")
    progress(0, "Putting test rows aside")
    X, y, classes, rng = table.X, table.y, table.task == "classes", np.random.default_rng(seed)
    _, first, copy_of = np.unique(X.to_numpy() + 0.0, axis=0, return_index=True, return_inverse=True)
    # Rows with the same features form a group. Groups are numbered in a shuffled order, and split whole.
    group = rng.permutation(len(first))[first.argsort().argsort()][copy_of]
    _, leader = np.unique(group, return_index=True)
    answer = _commonest(y, group, rng) if classes else np.bincount(group, y) / np.bincount(group)
    _check(table, answer)
    aside = _put_aside(answer, np.bincount(group), classes)
    train, test = np.flatnonzero(~aside[group]), np.flatnonzero(aside[group])
    points, targets = X.set_axis(table.lines).iloc[leader[~aside]], answer[~aside]

    kind = KNNClassifier if classes else KNNRegressor
    curves: dict[tuple[str, str], Curve] = {}
    sample = slice(MOST_CHOOSING_ROWS)
    ks = range(1, min(LARGEST_K, len(points) // 2) + 1)
    for metric, weights in SETTINGS:
        progress(0.1 + 0.15 * len(curves), "Choosing k, the metric and the weights")
        candidate = kind(metric=metric, weights=weights, standardize=True)
        curves[metric, weights] = loo_curve(candidate, points.iloc[sample], targets[sample], ks)
    metric, weights = min(curves, key=lambda each: _rank(curves[each]))
    model = kind(curves[metric, weights].best_k, metric, weights=weights, standardize=True).fit(
        points, targets
    )

    batches = np.array_split(leader[aside], min(10, aside.sum()))
    found = []
    for done, rows in enumerate(batches):
        progress(0.7 + 0.3 * done / len(batches), "Scoring the test rows")
        found.append(model.predict(X.iloc[rows]))
    _, place, sizes = np.unique(group[test], return_inverse=True, return_counts=True)
    predicted = np.concatenate(found)[place]
    if classes:
        score = float(np.mean(predicted == y[test]))
        interval = wilson(score, sizes.sum() ** 2 / (sizes**2).sum())  # copies are no fresh evidence
        baseline = np.mean(y[test] == _commonest(y[train], np.zeros(len(train)), rng)[0])
    else:
        squares = np.bincount(place, (predicted - y[test]) ** 2)
        score, interval = math.sqrt(squares.sum() / len(test)), _rmse_interval(squares, sizes)
        baseline = math.sqrt(np.mean((y[test] - y[train].mean()) ** 2))
    progress(1, "Done")
    choosing, duplicates = leader[~aside][sample], len(y) - len(leader)
    return Study(
        table, seed, train, test, choosing, targets[sample], duplicates, curves, model,
        predicted, score, interval, float(baseline),
    )  # fmt: skip


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share that was measured on n independent rows."""
    z = stats.norm.ppf(0.975)
    centre, reach = share + z**2 / (2 * n), z * math.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + z**2 / n), 0, 1).tolist()
    return min(low, share), max(high, share)


def _rmse_interval(squares: NDArray, sizes: NDArray) -> tuple[float, float]:
    """A t interval for the logarithm of the mean squared error, from each group's sum of squares and size."""
    mean, n = squares.sum() / sizes.sum(), len(sizes)
    if mean == 0:
        return 0.0, 0.0
    error = np.std((squares - mean * sizes) / mean, ddof=1) * math.sqrt(n) / sizes.sum()
    factor = math.exp(stats.t.ppf(0.975, n - 1) * error)
    return math.sqrt(mean / factor), math.sqrt(mean * factor)


def _rank(curve: Curve) -> tuple[float, int]:
    """The better score comes first, then the smaller k."""
    return float(f"{curve.best_score:.9g}") * (-1 if curve.measure == "accuracy" else 1), curve.best_k


def _commonest(y: NDArray, group: NDArray, rng: np.random.Generator) -> NDArray:
    """Each group's most common label, with ties drawn by lot."""
    rows = pd.DataFrame({"group": group, "label": y}).iloc[rng.permutation(len(y))]
    votes = rows.groupby(["group", "label"], sort=False)["label"].transform("size")
    return y[votes.groupby(rows["group"]).idxmax()]


def _put_aside(answer: NDArray, sizes: NDArray, classes: bool) -> NDArray:
    """Which of the shuffled groups are for the test: the same share of each class, or of each value range."""
    every = max(4, math.ceil(len(answer) / MOST_TEST_ROWS))
    strata = answer if classes else answer.argsort(kind="stable").argsort() // every
    # Dealing a class's groups out in order of size gives the test its share of rows, not just of groups.
    place = pd.Series(sizes if classes else np.ones(len(sizes))).groupby(strata).rank(method="first")
    aside = place.to_numpy() % every == every // 2 + 1
    if aside.sum() < 2:
        raise ValueError(
            f"{count(len(answer), 'row')} in {count(len(set(strata)), 'class')} leave too few for a test. "
            "Choose a target with fewer classes or, if it holds measurements, task='numbers'."
        )
    return aside


def _check(table: Table, answer: NDArray) -> None:
    if len(answer) < FEWEST_ROWS:
        raise ValueError(
            f"A study needs {FEWEST_ROWS} or more rows with different features, and there "
            f"{'is' if len(answer) == 1 else 'are'} {len(answer)}. Add rows, or choose other features."
        )
    if table.task == "numbers" and np.abs(table.y).max() > 1e150:
        raise ValueError(f"{table.target!r} has values past 1e150, too large to square. Use a larger unit.")
    if len(np.unique(table.y)) == 1:
        raise ValueError(
            f"Every row has {table.y.tolist()[0]!r} in {table.target!r}, so there is nothing to predict. "
            "Choose another target."
        )
