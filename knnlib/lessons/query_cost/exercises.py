"""Exercises: counting the work, and skipping some of it."""

import math

import numpy as np

from knnlib.exercises import Dice, Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.query_cost.facts import FIELD, even_tree


def _boxes_opened(place: list[float]) -> int:
    """How many boxes the widget opens at k = 1; none for a place outside its picture."""
    if not np.array_equal(np.clip(place, *FIELD), place):
        return 0
    tree = even_tree(128)
    return int(tree.opened(place, tree.radii([place], k=1)[0]).sum())


def _query_and_box(dice: Dice) -> tuple:
    corners = np.sort(dice.points(2), axis=0)
    return dice.numbers(dice.features), *corners.tolist()


EXERCISES = [
    Value(
        "scan_by_hand",
        solution="""
            training_points, queries = 2000, 30
            answer = queries * training_points
        """,
        mistakes={
            "that is the cost of one query. Each query needs a scan of its own.": 2000,
            "you counted only the k neighbours. To know which they are, a scan measures every point.": OneOf(
                30 * 5, 5
            ),
            "you multiplied by k. One scan finds all k neighbours.": OneOf(30 * 2000 * 5, 2000 * 5),
            "you counted the gaps, one per feature. The four gaps to one point make one distance.": OneOf(
                30 * 2000 * 4, 2000 * 4
            ),
            "you multiplied by both k and the features. Neither changes the number of distances.": 1_200_000,
            "you added the queries to the points. Every query meets every point.": 2030,
        },
        hints=["How many distances does the first query need?", "Can the second query reuse any of them?"],
        why="k does not change the count. More features make each distance slower, but add no distances.",
    ),
    Value(
        "four_boxes",
        solution="""
            # One of several places. It is close to where boxes meet, and no point is very near.
            answer = (13.5, 4)
        """,
        accept=lambda place: _boxes_opened(place) >= 4,
        otherwise=lambda place: (
            f"At ({place[0]:g}, {place[1]:g}) the search opens {opened} of the boxes. You need four or more."
            if (opened := _boxes_opened(place))
            else "That place is outside the picture."
        ),
        mistakes={
            "that is where the star started, and there the circle fits inside one box.": (8, 4),
            "across and up are swapped. Give the first number of the caption first.": OneOf(
                (4, 13.5), (5, 2.5)
            ),
        },
        hints=[
            "Keep k at 1 and the points at 128. A box is opened when the circle reaches into it.",
            "Look for an empty patch, which makes the circle large, close to where several boxes meet.",
        ],
        why="A scan costs the same for every query. What a tree costs depends on where the query falls.",
    ),
    Function(
        "gap_to_box",
        solution='''
            import math

            def gap_to_box(query, low, high):
                """The Euclidean distance from the query to the nearest place in the box."""
                gaps = [max(lo - q, q - hi, 0) for q, lo, hi in zip(query, low, high)]
                return math.sqrt(sum(gap**2 for gap in gaps))
        ''',
        cases=lambda: [
            ([7, 6], [0, 0], [4, 2]),
            ([1, 9], [0, 0], [4, 2]),
            ([3, 1], [0, 0], [4, 2]),
            ([1, 1], [3, 6], [5, 9]),
            ([0.5, 4, 9], [2, 3, 1], [6, 8, 7]),
        ],
        generate=_query_and_box,
        mistakes={
            "no square root, so this is the squared distance.": Edit("math.sqrt(", "("),
            "the gaps are added as they are, which is the Manhattan distance.": Edit(
                "math.sqrt(sum(gap**2 for gap in gaps))", "sum(gaps)"
            ),
            "only the largest gap counts. Square them all, add, and take the root.": Edit(
                "math.sqrt(sum(gap**2 for gap in gaps))", "max(gaps)"
            ),
            "a feature that lies between low and high still adds a gap. Its gap is 0.": OneOf(
                Edit(", 0)", ")"), Edit("max(lo - q, q - hi, 0)", "min(abs(lo - q), abs(q - hi))")
            ),
            "this is the distance to the centre of the box. Its edge is nearer.": Edit(
                "max(lo - q, q - hi, 0)", "q - (lo + hi) / 2"
            ),
            "this is the distance to the corner `low` or `high`. The nearest place may be on a side.": (
                lambda query, low, high: min(math.dist(query, low), math.dist(query, high))
            ),
            "only one side is handled. The query can be below low or above high.": OneOf(
                Edit("lo - q, ", ""), Edit("q - hi, ", "")
            ),
            "only two features are measured. A box may have more.": Edit("zip(query,", "zip(query[:2],"),
        },
        hints=[
            "Take one feature at a time. The query is below low, above high, or between them.",
            "The gap is `low - query`, `query - high` or 0: whichever of the three is largest.",
            "Combine the gaps as in any Euclidean distance.",
        ],
        why="No point in the box is nearer than this. If it exceeds the distance to the k-th neighbour so "
        "far, the whole box can be skipped.",
    ),
    Model(
        "exact_finder",
        solution="""
            import numpy as np
            from sklearn.neighbors import NearestNeighbors

            from knnlib import datasets

            stored = np.random.default_rng(0).permutation(datasets.digits()[0].values)[:1500]  # as above
            model = NearestNeighbors(n_neighbors=10).fit(stored)
        """,
        mistakes={
            "the number of neighbours is still the default of 5.": Edit("n_neighbors=10", ""),
        },
        hints=[
            "The number of neighbours is called `n_neighbors`.",
            "There is no vote, so `fit` takes only the images, and no labels.",
        ],
        why="The images have 64 features, so scikit-learn uses a scan. `model.kneighbors(queries)` runs it.",
    ),
    Question(
        "tree_answer",
        question="A k-d tree skips most of the points. If no distances tie, how do its neighbours compare "
        "with those of a scan?",
        options={
            "They are usually the same": "That describes an approximate index. A tree skips a box only when "
            "no point in it can be near enough.",
            "They differ for queries near a cut": "Near a cut the tree opens the box on the other side too. "
            "That costs time, and loses no neighbour.",
            "They are always the same": "Every skipped point is certainly farther than the k-th neighbour. "
            "The tree changes the cost, never the answer.",
        },
        right="c",
    ),
    Question(
        "too_slow",
        question="You have ten million rows of 300 features that vary separately. A scan is too slow. "
        "A missed neighbour now and then would do no harm. What do you try?",
        options={
            "An approximate index": "It trades the rare miss, which you can afford, for speed. Check it "
            "against a scan on a sample of queries.",
            "A k-d tree": "With so many features the tree opens nearly every box, and is slower than the "
            "scan.",
            "A smaller k": "Even at k = 1, a scan measures all ten million distances.",
            "A longer training step, so that the rows can be thrown away": "kNN learns no formula that could "
            "stand in for the rows. They are the model.",
        },
        right="a",
    ),
]
