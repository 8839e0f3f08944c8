"""Exercises: rare attacks, and an alarm for them."""

import math

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value


def _measures(recall: float, precision: float) -> dict[str, float]:
    return {"recall": recall, "precision": precision}


EXERCISES = [
    Value(
        "alarms_by_hand",
        solution="""
            attacks, alarms, caught = 20, 60, 15
            answer = {"recall": caught / attacks, "precision": caught / alarms}
        """,
        mistakes={
            "the two are swapped. Recall divides by the attacks, and precision by the alarms.": _measures(
                0.25, 0.75
            ),
            "these are percentages. Give shares from 0 to 1.": _measures(75, 25),
            "you divided by the false alarms. Precision divides by all the alarms.": _measures(0.75, 15 / 45),
            "the second number is wrong. Precision is the share of the 60 alarms that are real.": _measures(
                0.75, 0.75
            ),
            "you divided by all the connections. Neither measure counts the quiet, normal ones.": OneOf(
                _measures(0.015, 0.06),
                _measures(0.015, 0.015),
                _measures(0.75, 0.015),
                _measures(0.015, 0.25),
                _measures(0.75, 0.06),
            ),
            "0.95 is the accuracy, which also counts the normal connections that were left alone.": OneOf(
                _measures(0.75, 0.95), _measures(0.95, 0.25)
            ),
        },
        hints=[
            "Both have the attacks caught on top.",
            "Recall is a share of the attacks; precision, of the alarms.",
        ],
        why="This alarm's accuracy is 0.95. Never raising an alarm would score 0.98, and catch nothing.",
    ),
    Value(
        "unmask_the_flood",
        solution="""
            # Monday has 30 flood connections. The next neighbour after them is a normal one, far away.
            answer = 30 + 1
        """,
        otherwise=lambda k: (
            f"At k = {k:g}, all the flood's neighbours are from Monday's flood, so it raises no alarm."
            if k in range(1, 31)
            else "The slider has the whole numbers from 1 to 40."
        ),
        mistakes={
            "k is off by one. At k = 30 the last neighbour is still one of Monday's flood.": 30,
            "Monday's attacks are left out. Tick the box that keeps them.": OneOf(1, 5),
            "you counted Tuesday's flood. The neighbours come from Monday.": OneOf(35, 36),
            "that k catches them all, but so does a smaller one.": OneOf(32, 33, 34, 37, 38, 39, 40),
        },
        hints=[
            "Raise k, and watch the red squares in the right panel.",
            "How many flood connections did Monday have?",
        ],
        why="A larger k sees past a small group of attacks, but a larger flood would hide again.",
    ),
    Function(
        "alarm_score",
        solution='''
            import math

            def alarm_score(normal, query, k):
                """The Euclidean distance from the query to the k-th nearest of the normal points."""
                distances = sorted(math.dist(point, query) for point in normal)
                return distances[k - 1]
        ''',
        cases=lambda: [
            ([[6, 8], [0, 1], [3, 4], [0, 20], [9, 12]], [0, 0], 2),
            ([[2, 9], [7, 1], [4, 4], [6, 6]], [6, 5], 1),
            ([[1, 1, 9], [4, 0, 2], [2, 3, 1], [0, 7, 0], [6, 5, 5]], [1, 2, 2], 4),
            ([[0.5, 4.0], [3.5, 3.0], [2.0, 1.0]], [2.0, 1.0], 3),
        ],
        generate=lambda dice: (
            dice.points(dice.size),
            dice.numbers(dice.features),
            dice.integer(1, dice.size),
        ),
        mistakes={
            "k is off by one. Python counts from 0, so the k-th item is at `k - 1`.": Edit("[k - 1]", "[k]"),
            "the distances are never sorted.": Edit("sorted(", "list("),
            "the points are sorted by their own features. Sort their distances from the query.": (
                lambda normal, query, k: math.dist(sorted(map(list, normal))[k - 1], query)
            ),
            "you counted from the farthest point instead of the nearest.": Edit("[k - 1]", "[-k]"),
            "this is the distance to the very nearest point, whatever k is.": Edit("[k - 1]", "[0]"),
            "this is the distance to the farthest point of all. Stop at the k-th.": Edit("[k - 1]", "[-1]"),
            "this is the mean of the k distances. That is a usable score too, but here give the k-th "
            "alone.": Edit("distances[k - 1]", "sum(distances[:k]) / k"),
            "all k distances are returned. Return the last of them.": Edit("[k - 1]", "[:k]"),
            "no square root, so this is the squared distance.": Edit("[k - 1]", "[k - 1] ** 2"),
            "a set holds equal distances only once, but each such point is a neighbour. Use a list.": Edit(
                "(math.dist(point, query) for point in normal)",
                "({math.dist(point, query) for point in normal})",
            ),
        },
        hints=[
            "List the distance to each normal point. After `import math`, `math.dist(a, b)` gives one.",
            "Sort the list. The nearest is at place 0, so where is the k-th?",
        ],
        why="This is kNN without the vote: it needs no labelled attacks at all.",
    ),
    Model(
        "alarm_finder",
        solution="""
            from sklearn.neighbors import NearestNeighbors

            from knnlib import datasets

            monday, monday_kinds = datasets.connections("Monday")
            model = NearestNeighbors(n_neighbors=10).fit(monday[monday_kinds == "normal"].values)
        """,
        mistakes={
            "Monday's flood is stored too, and would mask the next one.": Edit(
                'monday[monday_kinds == "normal"]', "monday"
            ),
        },
        hints=[
            "The number of neighbours is called `n_neighbors`.",
            "The lesson put Monday's normal connections in `normal`.",
        ],
        why="The scores are the last column of the distances that `model.kneighbors(...)` gives.",
    ),
    Question(
        "raise_threshold",
        question="You raise the alarm's threshold. Which of these can never go up?",
        options={
            "Precision": "It often goes up, because the false alarms tend to have lower scores and drop "
            "out first.",
            "Accuracy": "It goes up whenever more false alarms drop out than real ones.",
            "Recall": "A higher threshold only removes alarms, so no further attack is caught. The number of "
            "attacks stays the same.",
        },
        right="c",
    ),
    Question(
        "rarer_attacks",
        question="An alarm catches every attack, and rings for 1% of normal connections. One connection in "
        "10,000 is an attack. About what share of its alarms are real?",
        options={
            "1%": "10,000 connections bring one real alarm and about 100 false ones. When attacks are rare "
            "enough, even a good alarm is mostly wrong.",
            "50%": "That would need attacks to be as common as false alarms: one connection in 100.",
            "99%": "That is the share of normal connections that it leaves alone. Count the real and the "
            "false alarms in 10,000 connections.",
            "100%": "That is its recall. The question asks for its precision.",
        },
        right="a",
    ),
]
