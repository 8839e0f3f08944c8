"""Exercises: distances."""

import math

import numpy as np

from knnlib.exercises import Edit, Function, OneOf, Question, Value

EXERCISES = [
    Value(
        "euclidean_by_hand",
        solution="""
            gaps = [1 - 3, 5 - 2, 2 - 8]
            answer = sum(gap**2 for gap in gaps) ** 0.5
        """,
        mistakes={
            "no square root. You stopped at the sum of the squares.": Edit(" ** 0.5", ""),
            "you added the gaps without squaring them. That is the Manhattan distance.": 2 + 3 + 6,
            "you left out the third feature. It adds one more square under the root.": math.hypot(2, 3),
            "you took the root of the summed gaps. Square each gap before adding.": math.sqrt(2 + 3 + 6),
            "you added the gaps before squaring, so their signs cancelled. Square first.": abs(-2 + 3 - 6),
        },
        hints=[
            "Subtract feature by feature. There are three gaps.",
            "Square each gap, add the three squares, and take the square root of the total.",
        ],
        why="A third feature is one more square under the root. This works for any number of features.",
    ),
    Value(
        "manhattan_by_hand",
        solution="answer = abs(-1 - 6) + abs(7 - 2)",
        mistakes={
            "no absolute value, so one gap cancelled part of the other. Each gap counts as positive.": OneOf(
                -7 + 5, 7 - 5
            ),
            "you lost a minus sign. The way from -1 to 6 passes through 0.": (6 - 1) + (7 - 2),
            "you went in a straight line. That is the Euclidean distance.": math.hypot(7, 5),
            "you kept only the larger gap. Add both.": max(7, 5),
            "you squared the gaps. Manhattan adds them as they are, without their signs.": 7**2 + 5**2,
        },
        hints=[
            "Sketch the two points on squared paper, and walk from one to the other along the lines.",
            "Count the steps across, count the steps down, and add the two counts.",
        ],
        why="Each gap counts in full, whichever way it points.",
    ),
    Value(
        "corner_takes_over",
        solution="""
            # The stops of the slider from 2 upwards. P stays at distance 4, so only Q and R compete.
            stops = [2, 2.5, 3, 4, 5, 6, 8, 12, 20]
            answer = min(p for p in stops if 3**p + 3**p < 3.5**p + 1**p)
        """,
        accept=lambda p: 4.465 <= p <= 5,  # from the crossing itself, at 4.47, to the next stop
        mistakes={
            "one stop too early. It is close there, but the sentence still lists Q first.": 4,
            "that is where Q takes over from P. Keep going until R does.": 1.4,
            "R is nearest there, but it already was at a smaller p.": OneOf(6, 8, 12, 20, math.inf),
        },
        otherwise=lambda p: "R is not yet the nearest there. Keep going." if 1 <= p < 5 else "",
        hints=["Put the star back at (0, 0), or run the widget's cell again.", "Watch the title as p grows."],
        why="As p grows only the largest gap counts, and R's largest gap, 3, is the smallest of the three.",
    ),
    Function(
        "minkowski",
        solution='''
            def minkowski(a, b, p):
                """The Minkowski distance between points a and b, which may have any number of features."""
                total = 0
                for x, y in zip(a, b):
                    total += abs(x - y) ** p
                return total ** (1 / p)
        ''',
        cases=lambda: [
            ([4, 6], [1, 2], 2),
            ([1, 6], [4, 2], 1),
            ([5, 1], [2, 3], 3),
            ([1, 5, 2], [3, 2, 8], 2),
            ([0.5, -1.0, 2.0, 7.0], [2.0, 1.5, -1.0, 3.0], 1.5),
            ([9, 0, 4], [2, 1, 1], 5),
            ([3, 3], [3, 3], 2),
        ],
        generate=lambda dice: (*dice.points(2), dice.choice([1, 1.5, 2, 3, 4])),
        mistakes={
            "no root. Raise the total to the power `1 / p` (at p = 2, the square root).": Edit(
                "total ** (1 / p)", "total"
            ),
            "no absolute value. Unless p is even, a negative gap spoils the total.": OneOf(
                Edit("abs(x - y)", "(x - y)"), Edit("abs(x - y)", "(y - x)")
            ),
            "missing brackets. Python reads `total ** 1 / p` as the total divided by p.": Edit(
                "(1 / p)", "1 / p"
            ),
            "always the square root. The root has to match the power: `1 / p`.": Edit("(1 / p)", "0.5"),
            "`p` is never used, so this is always the Euclidean distance.": lambda a, b, p: math.dist(a, b),
            "the gaps are just added: either there is no power, or the root is taken before adding.": (
                lambda a, b, p: np.abs(np.subtract(a, b)).sum()
            ),
            "only two features are used. Loop over all of them.": Edit("zip(a, b)", "zip(a[:2], b[:2])"),
            "`return` is inside the loop, so only the first feature counts.": Edit(
                "    return", "        return"
            ),
            "the total is overwritten, so only the last feature counts. Add to it with `+=`.": Edit(
                "+=", "="
            ),
        },
        hints=[
            "`for x, y in zip(a, b):` visits the two points' features in pairs.",
            "For each pair, add `abs(x - y) ** p` to a running total.",
            "After the loop, undo the power. The p-th root of `total` is `total ** (1 / p)`.",
        ],
        why="One function now gives Manhattan (p = 1), Euclidean (p = 2) and everything between and beyond.",
    ),
    Question(
        "which_is_longer",
        question="For the same two points, how does the Manhattan distance compare with the Euclidean one?",
        options={
            "It is always larger": "Try (0, 0) and (3, 0). With a gap in only one feature, both routes are "
            "the same straight line.",
            "It is never larger": "Try (0, 0) and (3, 4): the straight line measures 5, and the way round "
            "the corner 7.",
            "It is larger or equal": "No route beats the straight line. The two agree only when the points "
            "differ in at most one feature.",
            "It can be larger or smaller": "To be smaller, a route along the grid would have to beat the "
            "straight line, and no route does.",
        },
        right="c",
    ),
    Question(
        "metric_changes_nearest",
        question="The query is (0, 0). P is at (3, 3) and Q is at (5, 0). Which is nearer?",
        options={
            "P by both metrics": "True for Euclidean, 4.24 against 5. Now add up P's gaps for Manhattan.",
            "P by Euclidean, Q by Manhattan": "Q is at 5 by both. P is at 4.24 in a straight line, but at 6 "
            "along the grid. The metric decides who the neighbours are.",
            "Q by Euclidean, P by Manhattan": "It is Manhattan that makes a diagonal expensive, and P is the "
            "one on the diagonal.",
            "Q by both metrics": "True for Manhattan, 5 against 6. But the straight line to P is the square "
            "root of 18, which is less than 5.",
        },
        right="b",
    ),
]
