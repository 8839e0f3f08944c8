"""Six points and a query: measure, sort, vote, and vote again with weights."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import CLASSES, LEGEND, marks, panels
from knnlib.course.problems.problem import Problem, Step
from knnlib.exercises.definitions import Edit

NAMES = list("ABCDEF")
TIE_RULES = (
    "At equal distances, the earlier row comes first. "
    "A tied vote goes to the tied class with the nearest member."
)
CLEAR_LEAD = 0.06  # more than rounded weights can make up

STEPS = [
    Step(
        "distances",
        "What is each point's distance from the query, from A to F?",
        """
        gaps = [(x - query[0], y - query[1]) for x, y in points.values()]
        distances = [(dx**2 + dy**2) ** 0.5 for dx, dy in gaps]
        distance = dict(zip(points, distances))
        """,
        "For each point, find its two gaps from the query, square them, add, and take the root.",
        column="distance d",
    ),
    Step(
        "order",
        "List the six letters, nearest first.",
        "order = sorted(points, key=distance.get)  # equal distances keep the order of the table",
        "Start with the smallest distance. At equal distances, the earlier row comes first.",
        choices=NAMES,
    ),
    Step(
        "vote",
        "How many votes does each class get, and which wins?",
        """
        voters = order[:k]
        vote = {"Red": 0, "Blue": 0}
        for name in voters:
            vote[classes[name]] += 1
        rivals = ["Red", "Blue"] if classes[voters[0]] == "Red" else ["Blue", "Red"]  # the nearest first
        vote["winner"] = sorted(rivals, key=vote.get, reverse=True)[0]  # a tie keeps that order
        """,
        f"Only the k nearest points vote, and each gives its class one vote. {TIE_RULES}",
        choices=CLASSES,
    ),
    Step(
        "weighted_vote",
        "With votes worth 1/d, what is each class's total, and which wins?",
        """
        weighted_vote = {"Red": 0.0, "Blue": 0.0}
        for name in voters:
            weighted_vote[classes[name]] += 1 / distance[name]
        weighted_vote["winner"] = sorted(rivals, key=weighted_vote.get, reverse=True)[0]
        """,
        "Only the k nearest points vote, and each gives its class 1 divided by its distance.",
        choices=CLASSES,
        # Weights rounded to two places may each be 0.005 out, which can be more than 1% of their sum.
        tolerance=0.025,
    ),
]
MISTAKES = {
    Mistake.NO_ROOT: Edit(" ** 0.5", ""),
    Mistake.MANHATTAN: Edit("(dx**2 + dy**2) ** 0.5", "abs(dx) + abs(dy)"),
    Mistake.NO_SQUARES: Edit("dx**2 + dy**2", "abs(dx) + abs(dy)"),
    # The tiny amount lets a point at (0, 0) have a weight.
    Mistake.FROM_ORIGIN: Edit("(x - query[0], y - query[1])", "(x + 1e-9, y)"),
    Mistake.SORTED: Edit("points, distances))", "points, distances)); distances.sort()"),
    Mistake.FARTHEST: Edit("key=distance.get", "key=distance.get, reverse=True"),
    Mistake.UNSORTED: Edit("sorted(points, key=distance.get)", "list(points)"),
    Mistake.LATER_ROW: Edit("sorted(points,", "sorted(reversed(points),"),
    Mistake.ALL_ROWS: Edit("[:k]", ""),
    Mistake.TOO_FEW: Edit("[:k]", "[: k - 1]"),
    Mistake.TOO_MANY: Edit("[:k]", "[: k + 1]"),
    Mistake.WRONG_WINNER: Edit("True)[0]", "True)[1]"),
    Mistake.WEIGHT_D: Edit("1 / distance[name]", "distance[name]"),
    Mistake.WEIGHT_SQUARED: Edit("1 / distance[name]", "1 / distance[name] ** 2"),
    Mistake.UNWEIGHTED: Edit("1 / distance[name]", "1"),
}


def vote_by_hand(rng: np.random.Generator, ties: bool = True, ks: Sequence[int] = (3,)) -> Problem:
    """A vote worth doing by hand. Learners keep answers to seeded ones, so the draws must not change."""
    while True:
        k = int(rng.choice(ks))
        query = rng.integers(3, 7, size=2)
        while not _spaced(points := rng.integers(0, 10, size=(len(NAMES), 2)), query, k, ties):
            pass
        labels = rng.permutation(CLASSES * 3).tolist()
        places = dict(zip(NAMES, map(tuple, points.tolist()), strict=True))
        problem = Problem(
            "The vote",
            f"Classify the query ({query[0]}, {query[1]}) with k = {k} and Euclidean distance. {TIE_RULES}",
            pd.DataFrame({"point": NAMES, "x": points[:, 0], "y": points[:, 1], "class": labels}),
            f"points = {places}\nclasses = {dict(zip(NAMES, labels, strict=True))}\n"
            f"query, k = ({query[0]}, {query[1]}), {k}",
            STEPS,
            MISTAKES,
            panels({"": marks(np.vstack([points, query]), [*labels, "query"], [*NAMES, ""])}, LEGEND),
        )
        if _instructive(problem, k, ties):
            return problem


def _spaced(points: np.ndarray, query: np.ndarray, k: int, ties: bool) -> bool:
    """No point on the query or on another, and no equal distances but (with `ties`) at the k-th place."""
    squared = np.sort(((points - query) ** 2).sum(axis=1))
    equal = np.flatnonzero(np.diff(squared) == 0).tolist()
    return (
        squared[0] > 0
        and equal == ([k - 1] if ties else [])
        and len(np.unique(points, axis=0)) == len(points)
    )


def _instructive(problem: Problem, k: int, ties: bool) -> bool:
    """Both classes vote, rounding cannot change the weighted winner, and any tie matters."""
    _, order, counts, totals = problem.answers.values()
    classes = problem.working()["classes"]
    return (
        min(counts["Red"], counts["Blue"]) > 0
        and abs(totals["Red"] - totals["Blue"]) > CLEAR_LEAD
        and (k % 2 == 1 or counts["Red"] == counts["Blue"])
        and (not ties or classes[order[k - 1]] != classes[order[k]])
    )
