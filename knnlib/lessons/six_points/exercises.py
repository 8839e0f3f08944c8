"""Exercises: the neighbours and their vote."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import permutations

import numpy as np

from knnlib import KNNClassifier, datasets, nearest
from knnlib.exercises import Edit, Function, OneOf, Question, Value

NEAREST_ROWS = '''
    import math

    def nearest_rows(points, query, k):
        """The row numbers of the k points nearest to the query (Euclidean), nearest first."""
        distances = [math.dist(point, query) for point in points]
        order = sorted(range(len(points)), key=lambda row: distances[row])
        return order[:k]
'''


def _three_nearest(query: list[int]) -> list[str]:
    X, _ = datasets.six_points()
    return list(X.index[nearest(X.to_numpy(), [query], k=3)[1][0]])


def _six_points_say(place: list[float], k: int) -> str:
    return KNNClassifier(k=k).fit(*datasets.six_points()).predict([place])[0]


def _tally(labels: list[str], distances: list[float], k: int) -> Counter:
    return Counter(labels[row] for row in np.argsort(distances, kind="stable")[:k])


def _nearest_in_some_order(rows: list[int], points: list, query: list, k: int) -> bool:
    """Whether these are k nearest rows, nearest first, however equal distances are ordered."""
    distances = {row: round(math.dist(point, query), 9) for row, point in enumerate(points)}
    return len(set(rows)) == k and [distances[row] for row in rows] == sorted(distances.values())[:k]


def _popped(distances: Iterable[float], k: int) -> list[int]:
    """The rows found by popping the smallest distance k times, which shifts the rows after it."""
    left, rows = list(distances), []
    for _ in range(k):
        rows.append(left.index(min(left)))
        left.pop(rows[-1])
    return rows


def _vote_after_popping(labels: list[str], distances: list[float], k: int) -> str:
    return Counter(labels[row] for row in _popped(distances, k)).most_common(1)[0][0]


EXERCISES = [
    Value(
        "neighbours_by_hand",
        solution="""
            # Squared distances from (5, 3). They sort as the distances do, so no roots are needed.
            squared = {"A": 4 + 1, "B": 0 + 4, "C": 1 + 0, "D": 1 + 1, "E": 16 + 4, "F": 4 + 16}
            answer = sorted(squared, key=squared.get)[:3]
        """,
        mistakes={
            "you took the farthest points instead of the nearest.": OneOf(
                list("EFA"), list("FEA"), list("AEF")
            ),
            "these are the neighbours of the old query, (4, 4). Measure from 5 across and 3 up.": lambda: (
                _three_nearest([4, 4])
            ),
            "you took the first three rows of the table. Sort by distance first.": list("ABC"),
            "the right three points in another order. Put the nearest first.": OneOf(
                list("BCD"), list("BDC"), list("CBD"), list("DBC"), list("DCB")
            ),
            "these are row numbers. Give the points' letters.": OneOf([2, 3, 1], [3, 4, 2]),
            "these are the neighbours' classes. Give their letters.": ["Blue", "Blue", "Red"],
        },
        hints=[
            "For each point, find its gaps from (5, 3), square them and add.",
            "The smallest sum belongs to the nearest point, so you can skip the square roots.",
        ],
        why="C and D are Blue and B is Red, so k = 3 says Blue here, where it said Red at (4, 4).",
    ),
    Value(
        "outvoted_neighbour",
        solution="""
            # One of many places: the Red point A is nearest, then come the Blue points D and E.
            answer = (2.5, 3)
        """,
        accept=lambda place: [_six_points_say(place, k) for k in (1, 3)] == ["Red", "Blue"],
        otherwise=lambda place: (
            f"At ({place[0]:g}, {place[1]:g}), k = 1 says {_six_points_say(place, 1)} and k = 3 says "
            f"{_six_points_say(place, 3)}. You need Red, then Blue."
        ),
        mistakes={
            "that is where the star started, and there k = 3 says Red as well.": (4, 4),
            "across and up are swapped. Give the first number of the caption first.": (3, 2.5),
        },
        hints=[
            "You need a place whose nearest point is Red, and whose next two are both Blue.",
            "Set k to 3 and watch the sorted list while you drag the star from A towards E.",
        ],
        why="The nearest point has one vote like any other, so two farther ones can outvote it.",
    ),
    Function(
        "nearest_rows",
        solution=NEAREST_ROWS,
        cases=lambda: [
            ([[5, 5], [1, 0], [9, 9], [0, 2]], [0, 0], 2),
            ([[5, 0], [3, 3], [8, 1], [0, 1]], [0, 0], 3),
            ([[2, 9], [7, 1], [4, 4], [6, 6], [1, 3]], [6, 5], 1),
            ([[1, 1, 9], [4, 0, 2], [2, 3, 1], [0, 7, 0], [6, 5, 5]], [1, 2, 2], 4),
            ([[0.5, 4.0], [3.5, 3.0], [2.0, 1.0]], [2.0, 1.0], 3),
            ([[9, 9], [3, 4], [1, 0], [4, 3]], [0, 0], 3),
        ],
        generate=lambda dice: (
            dice.points(dice.size),
            dice.numbers(dice.features),
            dice.integer(1, dice.size),
        ),
        accept=_nearest_in_some_order,
        mistakes={
            "`index` finds the first of two equal distances both times, so one row appears twice. Sort the "
            "row numbers instead.": Edit("order[:k]", "[distances.index(d) for d in sorted(distances)[:k]]"),
            "the farthest points instead of the nearest. Keep the smallest distances.": OneOf(
                Edit("order[:k]", "order[::-1][:k]"),
                Edit("order[:k]", "order[-k:]"),
                Edit(": distances[row])", ": -distances[row])"),
            ),
            "k is off by one. `order[:k]` holds exactly k items.": OneOf(
                Edit("[:k]", "[: k + 1]"), Edit("[:k]", "[: k - 1]")
            ),
            "the very nearest point is skipped. Python counts from 0.": OneOf(
                Edit("[:k]", "[1 : k + 1]"), Edit("[:k]", "[1:k]")
            ),
            "distances are returned instead of rows. The vote needs to know which points they "
            "belong to.": Edit("order[:k]", "sorted(distances)[:k]"),
            "the points themselves are returned. Return their row numbers.": Edit(
                "order[:k]", "[points[row] for row in order[:k]]"
            ),
            "(distance, row) pairs are returned. Keep only the row of each pair.": Edit(
                "order[:k]", "[(distances[row], row) for row in order[:k]]"
            ),
            "the rows are counted from 1. The first row is row 0.": Edit(
                "order[:k]", "[row + 1 for row in order[:k]]"
            ),
            "the rows are never sorted by distance.": Edit("order[:k]", "list(range(k))"),
            "the right rows, but in table order. Put the nearest first.": Edit(
                "order[:k]", "sorted(order[:k])"
            ),
            "every row is returned. Keep the first k.": Edit("order[:k]", "order"),
            "only two features are measured. Points may have more.": Edit(
                "point, query)", "point[:2], query[:2])"
            ),
            "this is the Manhattan distance. Use the Euclidean one.": lambda points, query, k: nearest(
                points, [query], k=k, metric="manhattan"
            )[1][0],
            "`pop`, `remove` or `del` shortens a list, so the later rows move up and their numbers change. "
            "Sort the row numbers instead.": lambda points, query, k: _popped(
                (math.dist(point, query) for point in points), k
            ),
        },
        hints=[
            "First make a list of distances, one per point. After `import math`, `math.dist(a, "
            "b)` gives one.",
            "Sorting that list would lose track of the rows. Sort the row numbers instead, by "
            "their distances.",
            "`sorted(range(len(points)), key=lambda row: distances[row])` does that. Then keep the first k.",
        ],
        why="With row numbers you can look up anything about a neighbour: its label, its distance, its name.",
    ),
    Function(
        "vote",
        solution='''
            def vote(labels, distances, k):
                """The winning label among the k nearest. Row i has labels[i] and distances[i]."""
                # sorted leaves equal distances in row order, and max keeps the first of equal counts.
                order = sorted(range(len(labels)), key=lambda row: distances[row])
                voters = [labels[row] for row in order[:k]]
                return max(voters, key=voters.count)
        ''',
        cases=lambda: [
            (["Blue", "Red", "Blue", "Red", "Blue"], [5.0, 1.0, 3.0, 2.0, 4.0], 3),
            (["Red", "Gold", "Blue", "Blue", "Red"], [1.0, 9.0, 3.0, 2.0, 4.0], 3),
            (["Red", "Gold", "Blue", "Red"], [3.0, 1.0, 2.0, 4.0], 1),
            (["Blue", "Red", "Gold"], [2.0, 1.0, 3.0], 2),
            (["Red", "Blue", "Gold"], [2.0, 1.0, 3.0], 2),
            (["Red", "Blue", "Red", "Blue"], [1.0, 2.0, 3.0, 3.0], 3),
            (["Red", "Blue", "Blue", "Red"], [1.0, 2.0, 3.0, 3.0], 3),
            (["Gold", "Blue", "Red", "Red", "Blue"], [1.0, 3.0, 2.0, 5.0, 4.0], 5),
            # Many pairs of names, so that the arbitrary order of a set cannot get every tie right by luck.
            *(
                (list(pair), [1.0, 2.0], 2)
                for pair in permutations(["Red", "Blue", "Gold", "Green", "Grey"], 2)
            ),
        ],
        generate=lambda dice: (
            dice.labels(dice.size),
            dice.distances(dice.size, zero=True),
            dice.integer(1, dice.size),
        ),
        mistakes={
            "you sorted (distance, label) pairs, so at equal distances the alphabet decides. Sort by "
            "distance alone, and the earlier row stays first.": Edit(
                ": distances[row])", ": (distances[row], labels[row]))"
            ),
            "at equal distances the later row comes first. The earlier row should.": Edit(
                ": distances[row])", ": (distances[row], -row))"
            ),
            "a tied vote goes by the labels' names, as it does with `set` or `np.unique`. It should go to "
            "the tied class with the nearest member.": OneOf(
                Edit("max(voters,", "max(sorted(voters),"),
                Edit("max(voters,", "max(sorted(voters)[::-1],"),
                Edit("max(voters,", "max(set(voters),"),
            ),
            "a tied vote goes to the class that comes last. It should go to the one with the "
            "nearest member.": OneOf(
                Edit("max(voters,", "max(voters[::-1],"),
                Edit("max(voters,", "max(list(dict.fromkeys(voters))[::-1],"),
            ),
            "a tie goes to the nearest point of all, whose class may not be one of the tied ones.": Edit(
                "return max(voters, key=voters.count)",
                "counts = sorted(map(voters.count, set(voters)))\n"
                "    return voters[0] if counts[-2:-1] == counts[-1:] else max(voters, key=voters.count)",
            ),
            "the first k rows vote, wherever they lie. Sort by distance first.": Edit(
                "order[:k]", "range(k)"
            ),
            "the farthest points vote instead of the nearest.": OneOf(
                Edit("order[:k]", "order[::-1][:k]"),
                Edit("order[:k]", "order[-k:]"),
                Edit(": distances[row])", ": -distances[row])"),
            ),
            "k is off by one. Exactly k points vote.": OneOf(
                Edit("[:k]", "[: k + 1]"), Edit("[:k]", "[: k - 1]")
            ),
            "every point votes. Only the k nearest should.": OneOf(
                Edit("order[:k]", "order"), Edit("order[:k]", "range(len(labels))")
            ),
            "the nearest point decides alone. Count the labels of all k.": Edit("[:k]", "[:1]"),
            "`max` picks the label that is last in the alphabet. Have it compare the counts.": Edit(
                ", key=voters.count", ""
            ),
            "the number of votes is returned. Return the label that won them.": Edit(
                "max(voters, key=voters.count)", "max(map(voters.count, voters))"
            ),
            "the label is returned together with its count. Return the label alone.": OneOf(
                lambda *case: _tally(*case).most_common(1), lambda *case: _tally(*case).most_common(1)[0]
            ),
            "`pop`, `remove` or `del` shortens a list, so the later rows move up and their numbers change. "
            "Sort the row numbers instead.": _vote_after_popping,
            "`index` finds the first of two equal distances both times, so one row votes twice. Sort the row "
            "numbers instead.": Edit("order[:k]", "[distances.index(d) for d in sorted(distances)[:k]]"),
            "a dict with the distances as its keys holds only one of two equal distances. Sort the row "
            "numbers instead.": Edit(
                "range(len(labels))", "{d: row for row, d in enumerate(distances)}.values()"
            ),
            '`np.argsort` may put equal distances in any order. Give it `kind="stable"`.': (
                lambda labels, distances, k: Counter(
                    labels[row] for row in np.argsort(distances)[:k]
                ).most_common(1)[0][0]
            ),
            "the votes are weighted by 1/d. Here each of the k neighbours has one vote.": Edit(
                "key=voters.count",
                "key=lambda label: sum(1 / distances[row] for row in order[:k] if labels[row] == label)",
            ),
        },
        hints=[
            "Sort the row numbers by distance, as in `nearest_rows`. `sorted` leaves equal distances in row "
            'order, and so does `np.argsort(distances, kind="stable")`.',
            "List the labels of the first k rows, nearest first. `voters.count(label)` counts "
            "one label's votes.",
            "`max(voters, key=voters.count)` returns the first label that has the top count. Why is that the "
            "right one in a tie?",
        ],
        why="Both tie rules come from keeping things in order, and neither depends on what a "
        "class is called.",
    ),
    Question(
        "odd_k",
        question="When does an odd k rule out a tied vote?",
        options={
            "Always": "With three classes, k = 3 can split 1, 1, 1 and k = 5 can split 2, 2, 1. "
            "Both are ties.",
            "When there are two classes": "Two equal counts add up to an even number. With more classes, "
            "the spare votes can go to a third.",
            "When no two distances are equal": "Equal distances affect who votes. Three neighbours at three "
            "different distances can still belong to three classes.",
            "When the classes are equally large": "Only the k neighbours vote, and three of them can come "
            "from three classes of any size.",
        },
        right="b",
    ),
    Question(
        "k_equals_n",
        question="The training set has 60 Red points and 40 Blue ones. What does a plain vote "
        "with k = 100 predict?",
        options={
            "Red for every query": "All 100 points vote on every query, so the count is always 60 to 40. "
            "Where the query lies no longer matters.",
            "Red for about 60% of queries": "Red gets 60% of the votes each time, and the larger count wins "
            "each time. Nothing is drawn at random.",
            "Blue for queries deep among the Blue points": "Even there, all 60 Red points are among the 100 "
            "nearest, and a far point's vote counts as much as a near one's.",
        },
        right="a",
    ),
]
