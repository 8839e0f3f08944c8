"""Exercises: scaling."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.scaling.facts import blobs_old_and_new, stretched_model

STANDARDISE = '''
    import numpy as np

    def standardise(train, rows):
        """The table `rows`, standardised column by column with the means and spreads of `train`."""
        train, rows = np.array(train), np.array(rows)
        mean = train.mean(axis=0)
        spread = train.std(axis=0)
        spread[train.min(axis=0) == train.max(axis=0)] = 1  # safer than spread == 0, given rounding
        return (rows - mean) / spread
'''


def _scaled(rows: list, by: list, axis: int | None = 0, power: int = 1, ddof: int = 0) -> np.ndarray:
    """`rows` standardised by the statistics of `by`, with room for the usual slips."""
    spread = np.std(by, axis=axis, ddof=ddof, keepdims=True) ** power
    return (rows - np.mean(by, axis=axis, keepdims=True)) / np.where(spread == 0, 1, spread)


def _either_spread(mistake: Callable) -> OneOf:
    """A mistake as made with NumPy's standard deviation, and with that of pandas (which divides by n - 1)."""
    return OneOf(partial(mistake, ddof=0), partial(mistake, ddof=1))


EXERCISES = [
    Value(
        "standardise_by_hand",
        solution="""
            train, query = [1, 5, 7, 9, 13], 17
            mean = sum(train) / len(train)  # 7
            mean_square = sum((x - mean) ** 2 for x in train) / len(train)  # 16
            answer = (query - mean) / mean_square**0.5
        """,
        also=[Edit("in train) / len(train)", "in train) / (len(train) - 1)")],
        mistakes={
            "no square root. It is the last step in finding the standard deviation.": OneOf(10 / 16, 10 / 20),
            "the gaps from the mean were averaged without squaring. Square, average, take the root.": 10
            / 3.2,
            "the mean was not subtracted.": Edit("(query - mean)", "query"),
            "you subtracted the mean, but did not divide by the standard deviation.": Edit(
                " / mean_square**0.5", ""
            ),
            "the query went into the mean and the spread. They come from the training values alone.": Edit(
                "13], 17", "13, 17], 17"
            ),
            "the subtraction is the wrong way round. Above the mean is positive.": Edit(
                "query - mean", "mean - query"
            ),
            "missing brackets. Subtract first, then divide.": Edit("(query - mean)", "query - mean"),
            "the squares were added, but not averaged, before the root.": Edit(
                "in train) / len(train)", "in train)"
            ),
            "you scaled by the smallest and largest values. Use the mean and standard deviation.": 16 / 12,
        },
        hints=[
            "Find the mean of the five training values. The query takes no part in it.",
            "Square each training value's gap from the mean, average the squares, and take the square root. "
            "That is the standard deviation.",
            "The answer is (query - mean) / standard deviation.",
        ],
        why="The query lies 2.5 standard deviations above the training mean. (A calculator that divides by "
        "n - 1 gives 2.24. Either will do for kNN, as it shrinks every column alike.)",
    ),
    Value(
        "how_much_stretch",
        solution="""
            from knnlib import KNNClassifier, datasets

            X, y = datasets.blobs()
            fresh, truth = datasets.blobs(600, seed=1)
            for answer in [1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000]:
                model = KNNClassifier(k=5).fit(X * [answer, 1], y)
                if (model.predict(fresh * [answer, 1]) == truth).sum() < 500:
                    break
        """,
        # A factor between two stops of the slider will do too.
        accept=lambda factor: 30 < factor <= 50 and stretched_model(*blobs_old_and_new(), factor)[1] < 500,
        mistakes={
            "too early. The count there is still above 500.": OneOf(1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30),
            "the count is below 500 there, but it already was at a smaller factor.": OneOf(
                100, 200, 500, 1000
            ),
        },
        hints=["Untick the box, set k to 5, and read the sentence under the picture at each stop."],
        why="Such factors are common. From metres to centimetres is 100, and from kilograms to grams 1,000.",
    ),
    Function(
        "standardise",
        solution=STANDARDISE,
        cases=lambda: [
            ([[1.0, 100.0], [5.0, 300.0]], [[7.0, 150.0], [2.0, 400.0]]),
            ([[2.0, 30.0], [4.0, 10.0], [9.0, 80.0]], [[3.0, 20.0], [8.0, 90.0], [0.0, 45.0]]),
            ([[1.0, 0.2, 50.0], [3.0, 0.9, 20.0], [8.0, 0.4, 90.0], [4.0, 0.5, 10.0]], [[5.0, 0.1, 70.0]]),
            ([[0.0, 5.0], [6.0, 9.0]], [[1.0, 6.0], [9.0, 2.0]]),
            ([[1.0, 3.0], [5.0, 3.0]], [[4.0, 3.0], [0.0, 5.0]]),
            ([[1, 100], [5, 300]], [[7, 150], [2, 400]]),
        ],
        also=[
            Edit("std(axis=0)", "std(axis=0, ddof=1)"),
            Edit("= train.mean(axis=0)", "= train.mean(axis=0) * (np.ptp(train, axis=0) > 0)"),
        ],
        generate=lambda dice: (dice.points(dice.size), dice.points(dice.integer(1, 3))),
        mistakes={
            "dividing by the square of the standard deviation. Use `std`, not `var`.": _either_spread(
                lambda train, rows, ddof: _scaled(rows, train, power=2, ddof=ddof)
            ),
            "scaling rows instead of columns. A feature is a column, so use `axis=0`.": OneOf(
                *_either_spread(lambda train, rows, ddof: _scaled(rows, rows, axis=1, ddof=ddof)),
                lambda train, rows: _scaled(rows, train, axis=1),
                lambda train, rows: (np.array(rows) - np.mean(train, axis=1)) / np.std(train, axis=1),
            ),
            "`rows` is scaled by its own mean and spread. Take them from `train`, so that both tables are "
            "scaled in the same way.": _either_spread(
                lambda train, rows, ddof: _scaled(rows, rows, ddof=ddof)
            ),
            "`rows` went into the mean and the spread. They come from `train` alone.": _either_spread(
                lambda train, rows, ddof: _scaled(rows, train + rows, ddof=ddof)
            ),
            "one mean and one spread for the whole table. Each column needs its own: use `axis=0`.": (
                lambda train, rows: _scaled(rows, train, axis=None)
            ),
            "dividing by zero. A constant column has no spread, so divide it by 1.": _either_spread(
                lambda train, rows, ddof: (rows - np.mean(train, axis=0)) / np.std(train, axis=0, ddof=ddof)
            ),
            "the results were put into an array of whole numbers, which cuts off their decimals. Make it "
            "with `np.array(rows, dtype=float)`.": Edit(
                "(rows - mean) / spread", "((rows - mean) / spread).astype(rows.dtype)"
            ),
            "one constant column sets every spread to 1. Change only that column's.": Edit(
                "spread[train.min(axis=0) == train.max(axis=0)] = 1", "spread = 1 if 0 in spread else spread"
            ),
            "`train` is scaled and returned. Learn from `train`, but scale `rows`.": Edit(
                "(rows - m", "(train - m"
            ),
            "the mean is not subtracted.": Edit("(rows - mean)", "rows"),
            "the mean is subtracted, but nothing is divided by the spread.": Edit(" / spread", ""),
            "missing brackets. Subtract first, then divide.": Edit("(rows - mean)", "rows - mean"),
            "you scaled by the smallest and largest values. Use the mean and standard deviation.": (
                lambda train, rows: MinMaxScaler().fit(train).transform(rows)
            ),
        },
        hints=[
            "After `train = np.array(train)`, `train.mean(axis=0)` gives one mean per column, and "
            "`train.std(axis=0)` one standard deviation per column.",
            "`(np.array(rows) - mean) / spread` applies each column's two numbers to every row.",
            "Before dividing, `spread[spread == 0] = 1` sets the spread of each constant column to 1.",
        ],
        why="`standardise(train, train)` scales the training rows and `standardise(train, queries)` the "
        "queries, both in the same way.",
    ),
    Model(
        "manhattan_pipeline",
        solution="""
            from sklearn.model_selection import train_test_split
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import Pipeline
            from sklearn.preprocessing import StandardScaler

            from knnlib import datasets

            X, y = datasets.penguins()
            X_train, _, y_train, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)

            knn = KNeighborsClassifier(n_neighbors=7, metric="manhattan")
            model = Pipeline([("scale", StandardScaler()), ("knn", knn)]).fit(X_train, y_train)
        """,
        hints=[
            "Start from the lesson's `Pipeline([...])`. Only the settings of the second step change.",
            "`KNeighborsClassifier` calls k `n_neighbors`. End with `.fit(X_train, y_train)`.",
        ],
        why="The pipeline takes raw measurements and scales them itself. Try `model.score(X_test, y_test)`.",
    ),
    Question(
        "unscaled_features",
        question="Penguins are described by bill length in millimetres (about 30 to 60) and body mass in "
        "grams (about 2,700 to 6,300). Without scaling, what mostly decides who the neighbours are?",
        options={
            "Both features equally": "Both enter the formula alike, but not with the same size: a gap of "
            "300 g adds 90,000 to the squared distance, and a gap of 10 mm adds 100.",
            "Whichever tells the species apart better": "A distance never sees the labels, so it cannot "
            "favour the more useful feature.",
            "Body mass, unless the metric is Manhattan": "Manhattan adds 300 g and 10 mm as 300 + 10. It "
            "needs scaling as well.",
            "Body mass, with Euclidean and Manhattan alike": "Its gaps are far larger numbers, only "
            "because of its unit. In tonnes it would hardly count at all.",
        },
        right="d",
    ),
    Question(
        "whose_statistics",
        question="Which mean and standard deviation should standardise the held-out rows?",
        options={
            "Their own": "A penguin's numbers would then depend on which other rows are held out. Also, "
            "a single query has no spread at all.",
            "Those of the training rows": "Both sets are then scaled in the same way, and the held-out "
            "rows stay as unseen as a future query.",
            "Those of all rows together": "The held-out rows would then help to build the model that they "
            "are meant to test. A future query cannot do that.",
            "None: only the training rows are standardised": "A raw mass of 4,000 would then be compared "
            "with standardised masses near 0, and the heaviest training penguins would be "
            "nearest to everything.",
        },
        right="b",
    ),
    Question(
        "when_scaling_hurts",
        question="Why can standardising make kNN worse on images of digits?",
        options={
            "It magnifies pixels that hardly ever vary": "All pixels already share one unit. Dividing an "
            "almost blank pixel by its tiny spread turns one small dot into a huge gap.",
            "It makes some values negative": "A distance uses only differences, and subtracting the same "
            "mean from every row changes none of them.",
            "It throws information away": "Nothing is lost: multiply by the spread and add the mean, and "
            "the image is back. What changes is how much each pixel counts.",
        },
        right="a",
    ),
]
