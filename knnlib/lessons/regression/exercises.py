"""Exercises: predicting a number."""

import math
from itertools import combinations

import numpy as np

from knnlib import KNNRegressor, datasets
from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.regression.facts import rmse_by_k


def _on_a_line(targets: list[float], distances: list[float], k: int, weights: str = "distance") -> float:
    """knnlib's prediction, with the points set out on a line at their distances from a query at 0."""
    return KNNRegressor(k, weights=weights).fit(np.c_[distances], targets).predict([[0]])[0]


def _against_one(k: int) -> str:
    """What the widget shows at a wrong k."""
    if k not in range(1, 40):
        return "Leave-one-out has an RMSE only for the whole numbers from 1 to 39."
    first, this = rmse_by_k(*datasets.wave())[[0, int(k) - 1]]
    advice = "A larger k is still below that." if this <= first else "Go back until you are below that."
    return f"At k = {k:g} the RMSE is {this:.3f}, and at k = 1 it is {first:.3f}. {advice}"


def _mean_for_some_tie_rule(mean: float, targets: list[float], distances: list[float], k: int) -> bool:
    """Whether this is the weighted mean when any of the rows that tie for the last place are kept."""
    last = sorted(distances)[k - 1]
    nearer = [row for row, distance in enumerate(distances) if distance < last]
    tied = [row for row, distance in enumerate(distances) if distance == last]
    choices = ([*nearer, *rest] for rest in combinations(tied, k - len(nearer)))
    weights = 1 / np.array(distances)
    return any(
        math.isclose(mean, np.average(np.take(targets, rows), weights=weights[rows]), abs_tol=1e-9)
        for rows in choices
    )


EXERCISES = [
    Value(
        "rmse_by_hand",
        solution="""
            import math

            targets, predictions = [10, 12, 15, 20], [11, 11, 18, 15]
            errors = [p - t for p, t in zip(predictions, targets)]  # 1, -1, 3 and -5
            answer = math.sqrt(sum(e**2 for e in errors) / 4)
        """,
        mistakes={
            "no square root. This is the mean squared error, in squared units.": Edit("math.sqrt", ""),
            "no mean. Divide the sum of the squares by 4 before you take the root.": Edit(" / 4", ""),
            "this is the sum of the squared errors. Take their mean, then its root.": 1 + 1 + 9 + 25,
            "the root came before the division. Divide by 4 first.": Edit(" / 4)", ") / 4"),
            "you averaged the sizes of the errors. Square them, average, and take the root.": (1 + 1 + 3 + 5)
            / 4,
            "you added the sizes of the errors. Square them, average, and take the root.": 1 + 1 + 3 + 5,
            "errors of opposite sign have cancelled. Square each one before you add.": OneOf(-0.5, 0.5),
            "you divided by 3. The mean of four squares divides by 4.": Edit("/ 4", "/ 3"),
        },
        hints=[
            "Read the name backwards: find the errors, square them, take the mean, take the root.",
            "The errors are 1, -1, 3 and -5. A negative number has a positive square.",
        ],
        why="The errors are 2.5 in size on average. The RMSE is higher, because squaring stresses "
        "the big miss.",
    ),
    Function(
        "weighted_mean",
        solution='''
            def weighted_mean(targets, distances, k):
                """The mean target of the k nearest rows, each weighted by 1/d. No distance is 0."""
                rows = sorted(range(len(targets)), key=lambda row: distances[row])[:k]
                total = sum(targets[row] / distances[row] for row in rows)
                weight = sum(1 / distances[row] for row in rows)
                return total / weight
        ''',
        cases=lambda: [
            ([90.0, 10.0, 40.0], [5.0, 1.0, 2.0], 2),
            ([3.0, 8.0, 5.0, 1.0, 7.0], [4.0, 0.5, 6.0, 2.5, 1.5], 3),
            ([-2.0, 6.5, 4.0, 11.0], [0.8, 3.0, 0.2, 7.0], 1),
            ([12.0, 30.0, 21.0, 17.0], [2.0, 9.0, 0.4, 3.5], 4),
            ([5.0, 20.0, 8.0, 14.0], [2.0, 1.0, 2.0, 6.0], 3),
        ],
        generate=lambda dice: (
            dice.numbers(dice.size),
            dice.distances(dice.size),
            dice.integer(1, dice.size),
        ),
        accept=_mean_for_some_tie_rule,
        mistakes={
            "this is the plain mean. Weigh each target by 1/d.": lambda targets, distances, k: _on_a_line(
                targets, distances, k, "uniform"
            ),
            "you divided by k. Divide by the sum of the weights.": Edit("total / weight", "total / k"),
            "the weighted targets are added, but not divided by the sum of the weights.": Edit(
                "total / weight", "total"
            ),
            "you divided by the sum of the distances. Divide by the sum of the weights.": Edit(
                "sum(1 / ", "sum("
            ),
            "weights of d instead of 1/d, so the farthest neighbour counts the most.": Edit(
                "/ dist", "* dist"
            ),
            "weights of 1/d². Divide by the distance itself.": Edit("[row] for", "[row] ** 2 for"),
            "`index` finds the first of two equal distances both times. Sort the row numbers instead.": Edit(
                "sorted(range(len(targets)), key=lambda row: distances[row])",
                "[list(distances).index(d) for d in sorted(distances)]",
            ),
            "every row counts. Keep only the k nearest.": Edit("[:k]", ""),
            "these are the first k rows, which need not be the nearest. Sort by distance.": Edit(
                "lambda row: distances[row]", "lambda row: row"
            ),
            "these are the k farthest rows instead of the nearest.": Edit("[:k]", "[-k:]"),
            "the rows are sorted by target. Sort them by distance.": Edit("row: distances", "row: targets"),
            "k is off by one. `[:k]` keeps exactly k rows.": OneOf(
                Edit("[:k]", "[:k + 1]"), Edit("[:k]", "[:k - 1]")
            ),
            "the distances were sorted, but the targets stayed in their old order. Sort the row numbers.": (
                lambda targets, distances, k: _on_a_line(targets, sorted(distances), k)
            ),
        },
        hints=[
            "First find the rows of the k smallest distances, as in lesson 02.",
            "You need two sums over those rows: of target / distance, and of 1 / distance. "
            "Divide the first by the second.",
        ],
        why="Dividing by the sum of the weights keeps the result between the lowest and the highest "
        "of the neighbours' targets.",
    ),
    Value(
        "too_smooth",
        solution="""
            from knnlib import KNNRegressor, datasets, loo_curve

            # What the slider shows, for every k at once.
            curve = loo_curve(KNNRegressor(), *datasets.wave(), ks=range(1, 40))
            answer = max(k for k, rmse in zip(curve.ks, curve.scores) if rmse < curve.scores[0])
        """,
        otherwise=_against_one,
        mistakes={
            "this is the best k. Keep sliding, until the RMSE is about to pass that of k = 1.": Edit(
                "rmse < curve.scores[0]", "k == curve.best_k"
            ),
            "this is the first k that is worse than k = 1. Go back one.": Edit("max(k", "max(k + 1"),
            "this is the smallest k that beats k = 1. Look for the largest.": Edit("max(", "min("),
            "the mean is set to weighted, or you looked for a higher RMSE. Lower is better.": Edit(
                "KNNRegressor()", "KNNRegressor(weights='distance')"
            ),
        },
        hints=[
            "Note the RMSE at k = 1. It is in the sentence under the picture.",
            "Click the slider's handle and use the arrow keys to step up the rising side of the curve.",
        ],
        why="Averaging over half of the points is about as bad as trusting a single one, for the "
        "opposite reason.",
    ),
    Model(
        "regression_pipeline",
        solution="""
            from sklearn.neighbors import KNeighborsRegressor
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), KNeighborsRegressor(n_neighbors=10, weights="distance"))
        """,
        mistakes={
            "this model votes for a class. A mass needs `KNeighborsRegressor`.": Edit(
                "Regressor", "Classifier"
            ),
            'this is the plain mean. Add `weights="distance"`.': Edit(', weights="distance"', ""),
        },
        hints=[
            "`make_pipeline` takes the steps in order: first `StandardScaler()`, then the regressor.",
            'The regressor needs two settings: `n_neighbors`, and `weights="distance"`.',
        ],
        why="The scaler changes only the features. The predictions are still in grams.",
    ),
    Question(
        "beyond_the_data",
        question="A kNN model predicts rent from floor area. It is trained on homes of 30 to 120 square "
        "metres, and rent rises steadily with area. At k = 5, what does it predict for 300 square metres?",
        options={
            "Far more than any rent that it has seen": "A straight line would. A mean can never be "
            "higher than the highest of the targets that go into it.",
            "The mean rent of all the homes": "Only the 5 nearest count, however far away they are.",
            "The mean rent of the five largest homes": "They are the nearest five for every query beyond "
            "120, so the prediction is flat out there.",
            "Nothing, since no home is near": "Some homes are always the nearest. kNN answers, and gives "
            "no warning that they are far away.",
        },
        right="c",
    ),
    Question(
        "zero_training_rmse",
        question="With weights of 1/d and k = 10, a model has an RMSE of 0 on its own training points. "
        "What does that tell you?",
        options={
            "Nothing about new queries": "Each training point is at distance 0 from itself, so it alone "
            "sets its prediction. Use leave-one-out, or a test set.",
            "The targets have no noise": "The weighted curve passes through noisy targets just as exactly.",
            "k = 10 is the best k": "Every other k would score 0 as well, so this cannot choose "
            "between them.",
        },
        right="a",
    ),
]
