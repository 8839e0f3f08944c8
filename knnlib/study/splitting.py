"""Put test rows aside, so that they stand for all the rows and none has a copy among the training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.tables import Table
from knnlib.tables.objections import Objection
from knnlib.tables.wording import Advice

FEWEST_ROWS = 8
MOST_TEST_ROWS = 2_000
CROWD = 4  # Features that this many rows would share by chance are no sign of copying.
SLIGHT_CHANCE = 0.01
MOST_COPIES = 5  # of one record within such a crowd


@dataclass
class Split:
    """Row numbers in `table.X`. `groups` has a number for each row, which its copies share.

    `stored` is `train` shuffled and without exact copies. `leaders` has one row of each training group.
    """

    groups: NDArray
    train: NDArray
    test: NDArray
    stored: NDArray
    leaders: NDArray


def split_rows(table: Table, seed: int) -> Split:
    """Take every fourth group for the test, in order of the target. A large table gives a smaller share."""
    rng, groups = np.random.default_rng(seed), copy_groups(table)
    n = groups.max() + 1
    if n < FEWEST_ROWS:
        raise ValueError(
            f"A study needs {FEWEST_ROWS} or more rows, not counting copies; this table has {n}."
        )
    groups = rng.permutation(n)[groups]
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    if table.task == "classes":
        codes, classes = pd.factorize(table.y)
        if len(classes) > max(0.8 * len(codes), 2):
            fact = f"{len(codes):,} rows are too few for the {len(classes):,} classes of {table.target!r}."
            if table.source.columns[table.target].numeric:
                raise ValueError(Advice(fact, "For measurements, pass task='numbers'.", "Try 'numbers'."))
            raise ValueError(f"{fact} Choose another target.")
        # Within a class, the order of size gives the test its share of rows, and not just of groups.
        order = np.lexsort([sizes, rng.permutation(len(classes))[codes[first]]])
    else:
        order = np.argsort(table.y[first], kind="stable")
    every = max(4, math.ceil(n / MOST_TEST_ROWS))
    is_test = np.isin(groups, order[rng.integers(every) :: every])
    train = np.flatnonzero(~is_test)
    rows = pd.DataFrame({"group": groups, "target": table.y}).iloc[train].sort_values("group", kind="stable")
    stored, leaders = rows.drop_duplicates().index, rows.drop_duplicates("group").index
    return Split(groups, train, np.flatnonzero(is_test), stored.to_numpy(), leaders.to_numpy())


def copy_groups(table: Table) -> NDArray:
    """Number the rows so that likely copies share a number.

    Rows with the same features count as copies, unless such rows are a crowd, as third-class men are on a
    ship. Within a crowd it takes more: agreement in the file's other columns too, or a whole file doubled.
    """
    source, y = table.source, pd.Series(table.y)
    features = [table.X[name] for name in table.features]
    texts = [name for name in table.report.columns if source.objections.get(name) == Objection.FREE_TEXT]
    unused = [name for name in table.report.columns if name not in source.objections] + texts
    alike, alike_by_chance = _agreement(features)
    rest, rest_by_chance = _agreement([y, *(source.values(name)[table.kept] for name in unused)])
    records = _agreement([alike, rest])[0]
    sharing, repeats = np.bincount(alike)[alike], _times_entered(records)

    targets_differ = y.groupby(alike).transform("nunique").to_numpy() > 1  # as those of true copies do not
    crowded = np.where(targets_differ, sharing, alike_by_chance) >= CROWD * repeats
    if alike.max() + 1 < FEWEST_ROWS:  # so few kinds of row that even a short file repeats them
        crowded |= alike_by_chance >= repeats
    if texts:  # a copy would have the same name or remark, so a slight chance is enough
        crowded |= alike_by_chance >= SLIGHT_CHANCE
    records_by_chance = sharing * rest_by_chance / len(y)
    is_copy = (records_by_chance < repeats) & (np.bincount(records)[records] <= MOST_COPIES)
    batches = np.where(is_copy, 0, y.groupby(records).cumcount() // repeats)
    return _agreement([alike, np.where(crowded, records, -1), np.where(crowded, batches, -1)])[0]


def _agreement(columns: Sequence[pd.Series | NDArray]) -> tuple[NDArray, NDArray]:
    """A number that equal rows share, and how many rows would equal each one if columns were unrelated."""
    n = len(columns[0])
    numbers, expected = np.zeros(n, dtype=np.int64), np.full(n, float(n))
    for column in columns:
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        numbers = pd.factorize(numbers * n + codes)[0]
        expected *= np.bincount(codes)[codes] / n
    return numbers, expected


def _times_entered(records: NDArray) -> int:
    """2 if every record occurs an even number of times, as in a file joined to itself, and so on."""
    counts = np.bincount(records)
    times = int(np.gcd.reduce(counts))
    return times if len(counts) >= FEWEST_ROWS and times <= MOST_COPIES else 1
