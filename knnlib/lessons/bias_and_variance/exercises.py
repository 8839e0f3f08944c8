"""Exercises: bias, variance and the best possible."""

from itertools import product

import numpy as np

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.bias_and_variance.facts import ROWS, error_parts

_READINGS = ["bias", "neither", "variance", "bias"]
_OTHER_WORDS = {
    **dict.fromkeys(["high bias", "underfitting", "underfits", "underfit"], "bias"),
    **dict.fromkeys(["high variance", "overfitting", "overfits", "overfit"], "variance"),
}
_MISREADINGS = {
    (0, "variance"): "map 1 is not chasing single points. It ignores a whole group of them.",
    (0, "neither"): "map 1 is tidy, but see which colour lies under the cluster of Blue points.",
    (1, "variance"): "map 2 winds, but so do its classes. Each bend follows many points.",
    (1, "bias"): "map 2 has only a few points on the wrong colour, at the edges of the arms.",
    (2, "bias"): "map 3 loses no group: every point lies on its own colour. Look at the islands.",
    (
        2,
        "neither",
    ): "map 3 gets every training point right, but only by giving single points their own islands.",
    (3, "variance"): "map 4 has no islands. Its fault is whole stretches of an arm on the wrong colour.",
    (3, "neither"): "map 4 has lost the spiral. Follow one arm, and watch the colour under it.",
}


def _first_misread(place: int, word: str) -> OneOf:
    """Every answer that is right up to this map, and has this word for it."""
    rests = product(["bias", "variance", "neither"], repeat=len(_READINGS) - place - 1)
    return OneOf(*([*_READINGS[:place], word, *rest] for rest in rests))


def _rows(bias: str, variance: str, neither: str) -> dict[str, str]:
    return {"bias": bias, "variance": variance, "neither": neither}


def _parts_at(k: int) -> str:
    """What the widget shows at a wrong k."""
    if k not in range(1, 31):
        return "The slider has the whole numbers from 1 to 30."
    _, bias2, variance, _ = (curve[int(k) - 1] for curve in error_parts(1.5).curves)
    advice = "The bias is ahead at a smaller k too." if bias2 > variance else "Keep going."
    return f"At k = {k:g} the squared bias is {bias2:.2f} and the variance is {variance:.2f}. {advice}"


EXERCISES = [
    Value(
        "parts_by_hand",
        solution="""
            truth, predictions = 10, [5, 7, 7, 9]
            average = sum(predictions) / 4
            answer = {
                "squared bias": (average - truth) ** 2,
                "variance": sum((p - average) ** 2 for p in predictions) / 4,
            }
        """,
        synonyms=dict.fromkeys(["bias", "bias2", "bias squared", "squared_bias"], "squared bias"),
        mistakes={
            "the bias is not squared yet.": OneOf(
                Edit("(average - truth) ** 2", "average - truth"),
                Edit("(average - truth) ** 2", "truth - average"),
            ),
            "a square is never negative. In Python, write `(-3) ** 2`, with the brackets.": [-9, 2],
            "the variance is measured from the truth. Measure it from the average prediction.": Edit(
                "p - average", "p - truth"
            ),
            "you squared each prediction's error. For the bias, average the predictions first.": Edit(
                "(average - truth) ** 2", "sum((p - truth) ** 2 for p in predictions) / 4"
            ),
            "the squared gaps are added, but not averaged. Divide by 4.": Edit(
                "in predictions) / 4", "in predictions)"
            ),
            "you divided by 3, as some statistics books do. Here the variance is the plain mean.": Edit(
                "in predictions) / 4", "in predictions) / 3"
            ),
            "this is the standard deviation. The variance takes no square root.": [9, 2**0.5],
            "the gaps from the average are not squared.": Edit("(p - average) ** 2", "abs(p - average)"),
            "the two have changed places. The variance needs no truth; the bias does.": [2, 9],
        },
        hints=[
            "Start with the average of the four predictions.",
            "The bias is that average minus the truth. The variance is the mean squared gap between "
            "each prediction and that average.",
        ],
        why="The squared errors are 25, 9, 9 and 1. Their mean is 11, which is 9 + 2.",
    ),
    Function(
        "disagreement",
        solution='''
            def disagreement(maps):
                """The share of places at which the maps do not all give the same label."""
                places = len(maps[0])
                disputed = 0
                for place in range(places):
                    labels = [one_map[place] for one_map in maps]
                    if len(set(labels)) > 1:
                        disputed += 1
                return disputed / places
        ''',
        cases=lambda: [
            ([["Red", "Red", "Blue", "Blue"], ["Red", "Blue", "Blue", "Blue"]],),
            ([[{"R": "Red", "B": "Blue"}[c] for c in row] for row in ("RRBBR", "RBBBR", "RRRBB")],),
            (
                [
                    ["Gold", "Red", "Red"],
                    ["Gold", "Blue", "Red"],
                    ["Gold", "Gold", "Red"],
                    ["Gold", "Red", "Blue"],
                ],
            ),
            ([["Red", "Blue"], ["Red", "Blue"], ["Red", "Blue"]],),
        ],
        generate=lambda dice: ([dice.labels(dice.size) for _ in range(dice.integer(2, 4))],),
        mistakes={
            "this is the share of places where the maps agree.": Edit("> 1", "== 1"),
            "this is a count. Divide it by the number of places.": Edit("disputed / places", "disputed"),
            "you divided by the number of maps. Divide by the number of places.": Edit(
                "/ places", "/ len(maps)"
            ),
            "only two of the maps are compared. Any one of them may be the one that differs.": OneOf(
                Edit("in maps]", "in maps[:2]]"), Edit("in maps]", "in (maps[0], maps[-1])]")
            ),
            "you compared the labels within each map. Compare the maps at each place.": lambda maps: np.mean(
                [len(set(one_map)) > 1 for one_map in maps]
            ),
            "a place counts only if all its labels differ. One odd label is enough.": Edit(
                "> 1", "== len(maps)"
            ),
            "a place is counted once for each map that differs. Count it only once.": Edit(
                "disputed += 1", "disputed += len(labels) - labels.count(labels[0])"
            ),
            "three different labels are a disagreement too.": Edit("> 1", "== 2"),
            "this is a percentage. Return a share from 0 to 1.": Edit("return ", "return 100 * "),
        },
        hints=[
            "Go through the places. At each, collect the label that every map gives there.",
            "`set(labels)` drops repeats, so it has one item exactly when all the maps agree.",
        ],
        why="This needs no true labels, so it works on real data: fit to separate parts, and compare.",
    ),
    Value(
        "bias_overtakes",
        solution="""
            from knnlib.lessons.bias_and_variance.facts import error_parts

            # What the slider shows, for every k at once.
            error, bias2, variance, noise = error_parts(1.5).curves
            answer = min(k for k in range(1, 31) if bias2[k - 1] > variance[k - 1])
        """,
        otherwise=_parts_at,
        mistakes={
            "the noise is still 1. Set it to 1.5.": Edit("1.5", "1"),
            "here the variance is still the larger. Go one further.": Edit("min(k", "min(k - 1"),
            "this k has the lowest error, which need not be where the two curves cross.": Edit(
                "bias2[k - 1] > variance[k - 1]", "error[k - 1] == error.min()"
            ),
            "you compared the squared bias with the noise. Compare it with the variance.": Edit(
                "> variance", "> noise"
            ),
        },
        hints=[
            "Move the noise slider first. Then look for where the gold curve climbs past the green one.",
            "The sentence under the picture gives both numbers. Step k with the arrow keys.",
        ],
        why="With a noise of 1 they cross at k = 9. More noise means more variance, so the crossing "
        "moves right.",
    ),
    Value(
        "read_the_rows",
        solution="""
            # A: the three maps are much alike, and all show both discs.
            # B: all three lose the discs, although each holds many points.
            # C: islands and spikes, in other places for each sample.
            answer = {"bias": "B", "variance": "C", "neither": "A"}
        """,
        synonyms=_OTHER_WORDS | {f"row {name}": name for name in ROWS},
        mistakes={
            "bias and variance have changed places. Variance is detail that changes with the sample; "
            "bias is a fault that stays.": _rows("C", "B", "A"),
            "row B is smooth, but wrong: each half has a whole group of points on the other colour.": OneOf(
                _rows("A", "C", "B"), _rows("C", "A", "B")
            ),
            "row C gets every training point right, but its islands move from sample to sample.": OneOf(
                _rows("B", "A", "C"), _rows("A", "B", "C")
            ),
        },
        hints=[
            "Read along each row. In which one do small details come and go?",
            "In which row do whole groups of points lie on the wrong colour, in every sample?",
        ],
        why="Row A has k = 9, row B has k = 91, and row C has k = 1.",
    ),
    Value(
        "read_one_map",
        solution="""
            # 1: the Blue cluster is outvoted, as it would be in any sample.
            # 2: the boundary winds, but many points back each bend.
            # 3: islands and spikes, each held up by a point or two.
            # 4: long stretches of both arms lie on the wrong colour.
            answer = ["bias", "neither", "variance", "bias"]
        """,
        synonyms=_OTHER_WORDS,
        mistakes={message: _first_misread(*slip) for slip, message in _MISREADINGS.items()},
        hints=[
            "Compare the colours with the points. The shape of the boundary alone does not tell you.",
            "Would part of the map vanish if one point did? That is variance. Is a whole group of points "
            "on the wrong colour? That is bias.",
        ],
        why="Maps 1 and 4 need a smaller k than their 35 and 61. Map 3 needs a larger one than its 1. "
        "Map 2 is fine at 9.",
    ),
    Model(
        "search_the_trade_off",
        solution="""
            from sklearn.model_selection import GridSearchCV
            from sklearn.neighbors import KNeighborsClassifier

            model = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9, 91]}, cv=10)
        """,
        mistakes={
            "the number of folds is still the default of 5. Add `cv=10`.": Edit(", cv=10", ""),
        },
        hints=[
            "`GridSearchCV` takes the model first, and then a dict of the settings to try.",
            'The dict maps `"n_neighbors"` to a list. The number of folds is `cv`.',
        ],
        why="Cross-validation measures the whole error. So it balances bias and variance without knowing "
        "either.",
    ),
    Question(
        "what_cures_noise",
        question="You collect far more training points, with the same features, and choose k again. "
        "Which part of the squared error stays as it was?",
        options={
            "The squared bias": "With more points, the neighbours lie closer to the query, so the "
            "bias can fall.",
            "The variance": "With more points you can afford a larger k, which averages more noise away.",
            "The noise": "It is in the new target itself. No training set can tell you which way it "
            "will fall.",
            "None: the error goes to 0": "Even the true curve misses each new target by that target's noise.",
        },
        right="c",
    ),
    Question(
        "cover_hart_promise",
        question="Two classes have a Bayes error of 10%. On your 50 training points, k = 1 has a test error "
        "of 30%. Does that contradict Cover and Hart?",
        options={
            "Yes: the error can be at most 18%": "That is the right bound, 2 × 0.1 × 0.9, but it is for "
            "the limit of endless training data.",
            "No: their bound is for endless training data": "With few points the nearest one may be far "
            "away, and the error may be well above the bound.",
            "No: their bound is for large k": "It is for k = 1. With a suitably growing k, the error comes "
            "all the way down to the Bayes error.",
        },
        right="b",
    ),
]
