"""Exercises: Voronoi cells, overfitting and underfitting."""

import math
from collections import Counter
from itertools import product

import numpy as np

from knnlib import nearest
from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value


def _counts_for_some_owners(counts: list[int], points: list, queries: list) -> bool:
    """Whether these are the counts when each query on a border goes to any one of its cells."""
    owners = []
    for query in queries:
        distances = [round(math.dist(point, query), 9) for point in points]
        owners.append([row for row, distance in enumerate(distances) if distance == min(distances)])
    return any(counts == [rows.count(row) for row in range(len(points))] for rows in product(*owners))


EXERCISES = [
    Value(
        "border_by_hand",
        solution="""
            # On the border, the squared distances from (x, 0) to the two points are equal:
            #   (x - 1)² + 2² = (x - 5)² + 4²
            #   x² - 2x + 5   = x² - 10x + 41
            answer = (41 - 5) / (10 - 2)
        """,
        also=[Edit("(41 - 5) / (10 - 2)", "(41 - 5) / (10 - 2), 0")],
        mistakes={
            "this is the x of the midpoint, (3, 3). The border passes through there, but at a slant.": (1 + 5)
            / 2,
            "you followed the line through the two points. The border crosses it at a right angle.": 1
            - 2 / 0.5,
            "this is the Manhattan border. Square the gaps.": (1 + 5 + 4 - 2) / 2,
            "the border slants the wrong way. Check the signs, or make a sketch.": 3 - 3 / 2,
            "this is where the border crosses the y axis. Set y to 0, not x.": 3 + 2 * 3,
        },
        hints=[
            "A point on the border is equally far from both. Call it (x, 0).",
            "Write down the two squared distances and set them equal: (x - 1)² + 2² = (x - 5)² + 4².",
            "Multiply out the brackets. The x² on the two sides cancel.",
        ],
        why="The squares cancel at any height y, which is why every Euclidean Voronoi edge is straight.",
    ),
    Value(
        "patch_vanishes",
        solution="""
            # The patch holds 8 Gold points, with only Red ones around it. Red wins once it has more votes.
            gold = 8
            answer = gold + (gold + 1)
        """,
        mistakes={
            "one too early. There, 8 Gold votes tie with 8 Red ones, and the nearest member wins.": 16,
            "too early. Gold need not have all the votes, only the most.": OneOf(*range(8, 16)),
            "the patch is gone there, but it already was at a smaller k.": OneOf(*range(18, 41)),
        },
        hints=[
            "Raise k one step at a time with the arrow keys, and read the sentence under the picture.",
            "To see why, count the Gold points. How many Red votes does it take to beat them all?",
        ],
        why="Gold has at most 8 votes. From k = 17, Red has at least 9 around the patch, and wins.",
    ),
    Function(
        "cell_counts",
        solution='''
            import math

            def cell_counts(points, queries):
                """A list with one count per point: how many of the queries lie in its Voronoi cell."""
                counts = [0] * len(points)
                for query in queries:
                    distances = [math.dist(point, query) for point in points]
                    owner = distances.index(min(distances))
                    counts[owner] += 1
                return counts
        ''',
        cases=lambda: [
            ([[0, 0], [6, 0]], [[1, 1], [5, 2], [2, 0]]),
            ([[5, 0], [3, 3], [9, 9]], [[0, 0], [2, 4], [6, 1], [3, 5]]),
            ([[1, 1], [20, 20], [4, 7], [8, 2]], [[0, 3], [7, 1], [9, 4], [5, 6], [6, 0], [2, 2]]),
            ([[0, 0], [6, 0]], [[3, 1], [5, 2], [4, 4]]),
        ],
        generate=lambda dice: (dice.points(min(dice.size, 7)), dice.points(dice.integer(1, 5))),
        accept=_counts_for_some_owners,
        mistakes={
            "a query on a border is counted for both cells. Give it to one.": lambda points, queries: [
                sum(math.dist(p, q) == min(math.dist(other, q) for other in points) for q in queries)
                for p in points
            ],
            "each query goes to its farthest point instead of its nearest.": Edit("min(", "max("),
            "each query's nearest row is returned. Count how often each row occurs.": (
                lambda points, queries: nearest(points, queries, k=1)[1][:, 0]
            ),
            "a cell with no queries in it is left out. Its count is 0.": OneOf(
                Edit("return counts", "return [count for count in counts if count]"),
                lambda points, queries: np.bincount(nearest(points, queries, k=1)[1][:, 0]),
            ),
            "the counts are in the order in which the cells were first met. Give one count for each point, "
            "in the order of the points.": lambda points, queries: list(
                Counter(nearest(points, queries, k=1)[1][:, 0]).values()
            ),
            "points and queries have changed places. Each query picks its nearest point.": Edit(
                "(points, queries)", "(queries, points)"
            ),
            "the count is set to 1. Add 1 to it.": Edit("+= 1", "= 1"),
            "`return` is inside the loop, so only the first query is counted.": Edit(
                "    return", "        return"
            ),
            "this is the Manhattan distance. Use the Euclidean one.": Edit(
                "math.dist(point, query)", "sum(abs(x - y) for x, y in zip(point, query))"
            ),
            "the counts are in a dict. Return a list, in the order of the points.": Edit(
                "return counts", "return dict(enumerate(counts))"
            ),
        },
        hints=[
            "You need no edges or polygons. A query lies in the cell of whichever point is nearest to it.",
            "Start from `[0] * len(points)`. For each query, find the row of the nearest point "
            "and add 1 there.",
        ],
        why="With a fine grid of queries, the counts measure the cells' areas: how much of the k = 1 map "
        "each point decides.",
    ),
    Model(
        "weighted_pipeline",
        solution="""
            from sklearn.model_selection import train_test_split
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import Pipeline
            from sklearn.preprocessing import StandardScaler

            from knnlib import datasets

            X, y = datasets.penguins(["bill length (mm)", "bill depth (mm)"])
            X_train, _, y_train, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)

            knn = KNeighborsClassifier(n_neighbors=200, weights="distance")
            model = Pipeline([("scale", StandardScaler()), ("knn", knn)]).fit(X_train, y_train)
        """,
        hints=[
            "Start from the lesson's `Pipeline([...])`, and give `KNeighborsClassifier` two settings.",
            "Fit with `.fit(X_train, y_train)`. Count with `(model.predict(X_test) == 'Chinstrap').sum()`.",
        ],
        why="It now says Chinstrap 16 times. With weights, the distant neighbours count for little, so a "
        "large k does less harm.",
    ),
    Question(
        "edges_and_boundary",
        question="Which Voronoi edges make up the decision boundary at k = 1?",
        options={
            "All of them": "Cross an edge between two Red cells: the nearest point changes, but the "
            "prediction is still Red.",
            "Those between cells of different classes": "Crossing any edge changes the nearest point. Only "
            "these also change its label.",
            "Those around mislabelled points": "kNN cannot know which labels are wrong, and correctly "
            "labelled classes have a boundary too.",
        },
        right="b",
    ),
    Question(
        "island_cure",
        question="One point deep among the Red ones is mislabelled Blue. Which change removes "
        "its Blue island "
        "from the k = 1 map altogether?",
        options={
            "Switching to the Manhattan distance": "The island changes shape, but under any metric the "
            "point is the nearest one to its own surroundings.",
            "Using k = 7 with weights of 1/d": "The island shrinks. But close enough to the point, its 1/d "
            "outweighs the other six together.",
            "Using k = 2": "Around the point the vote is 1 to 1, and a tie goes to the nearest. The map is "
            "that of k = 1.",
            "Using k = 7 with a plain vote": "The point has one vote in seven however near the query is, "
            "and its Red neighbours have the other six.",
        },
        right="d",
    ),
    Question(
        "small_class_lost",
        question="There are 95 Red points and a tight cluster of 5 Blue ones. With a plain vote at k = 15, "
        "Blue vanishes from the map. What is going on?",
        options={
            "Overfitting: k should be larger": "Overfitting means following single points too closely. "
            "A larger k would only add more Red voters.",
            "The Blue points are too close together": "Being close helps them. However they lie, 5 points "
            "can cast only 5 of the 15 votes.",
            "Underfitting: k should be smaller": "Blue can never get more than 5 of the 15 votes. The "
            "neighbourhood is wider than the pattern it should find.",
        },
        right="c",
    ),
]
