"""Small problems for pencil and calculator. Their numbers are invented, and no answer hangs on a tie."""

import numpy as np
import pandas as pd

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import CLASSES
from knnlib.course.problems.problem import ONE_PLACE, Problem, Share, Step
from knnlib.exercises.definitions import Edit

NAMES = list("ABCD")
CLEAR_GAP = 0.1  # between the two nearest, so that rounding cannot swap them
FARTHEST_BIRD = 4  # standard deviations; beyond it, a rounded one spoils the second decimal place


def _arrays(**tables: np.ndarray) -> str:
    lines = [f"{name} = np.array({values.tolist()})" for name, values in tables.items()]
    return "\n".join(["import numpy as np", "", *lines])


def _disagree(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether each of two ways to measure has a clear nearest point, and it is not the same one."""
    first, second = np.sort([one, other]).T[:2]
    return (first > 0).all() and (second - first > CLEAR_GAP).all() and one.argmin() != other.argmin()


def distances(rng: np.random.Generator) -> Problem | None:
    """Two metrics that disagree about the nearest point."""
    points, query = rng.integers(0, 13, size=(4, 3)), rng.integers(3, 10, size=3)
    both = [np.linalg.norm(points - query, ord=p, axis=1) for p in (1, 2)]
    if not _disagree(*both):
        return None
    steps = [
        Step(
            "manhattan",
            "What is each point's Manhattan distance from the query, from A to D?",
            "gaps = points - query\nmanhattan = abs(gaps).sum(axis=1)",
            "Find the three gaps from the query, drop their signs, and add them.",
            column="Manhattan",
        ),
        Step(
            "euclidean",
            "What is each point's Euclidean distance from the query, from A to D?",
            "euclidean = (gaps**2).sum(axis=1) ** 0.5",
            "Square the three gaps, add them, and take the root.",
            column="Euclidean",
        ),
        Step(
            "nearest",
            "Which point is nearest by each distance?",
            'nearest = {"Manhattan": "ABCD"[manhattan.argmin()], "Euclidean": "ABCD"[euclidean.argmin()]}',
            "Look for the smallest number in each of your two lists.",
            choices=NAMES,
        ),
    ]
    mistakes = {
        Mistake.SIGNED_GAPS: Edit("abs(gaps)", "gaps"),
        Mistake.FROM_ORIGIN: Edit("points - query", "points"),
        Mistake.NO_ROOT: Edit(" ** 0.5", ""),
        Mistake.NO_SQUARES: Edit("(gaps**2)", "abs(gaps)"),
        Mistake.FARTHEST: Edit("argmin", "argmax"),
    }
    table = pd.DataFrame({"point": NAMES} | dict(zip("xyz", points.T, strict=True)))
    task = f"Each point has three features. The query is {tuple(query.tolist())}."
    return Problem("Distances", task, table, _arrays(points=points, query=query), steps, mistakes)


def scaling(rng: np.random.Generator) -> Problem | None:
    """Four birds, whose nearest to a fifth changes when the columns are standardised."""
    birds = np.c_[rng.choice(np.arange(35, 56), 5, False), rng.choice(np.arange(3000, 6000, 100), 5, False)]
    train, query = birds[:4], birds[4]
    both = [np.linalg.norm((train - query) / unit, axis=1) for unit in (1, train.std(axis=0))]
    if not _disagree(*both) or both[1].max() > FARTHEST_BIRD:
        return None
    steps = [
        Step(
            "spreads",
            "What are the standard deviations of bill and mass? Divide by n = 4, not by n - 1.",
            "means, spreads = train.mean(axis=0), train.std(axis=0)",
            "Subtract the column's mean, square the results, take their mean, and take the root.",
        ),
        Step(
            "standardised_query",
            "What are the query's standardised bill and mass?",
            "standardised_query = (query - means) / spreads",
            "Subtract the training rows' mean, and divide by their standard deviation.",
            tolerance=0.02,
        ),
        Step(
            "distances",
            "After standardising, what is each bird's Euclidean distance from the query, from A to D?",
            "gaps = (train - query) / spreads  # the means cancel\ndistances = (gaps**2).sum(axis=1) ** 0.5",
            "Standardise the birds as you did the query, and then measure as usual.",
            tolerance=0.03,
            column="distance",
        ),
        Step(
            "nearest",
            "Which bird is then the nearest?",
            'nearest = "ABCD"[distances.argmin()]',
            "Look for the smallest of the standardised distances.",
            choices=NAMES,
        ),
    ]
    mistakes = {
        Mistake.N_MINUS_ONE: Edit("std(axis=0)", "std(axis=0, ddof=1)"),
        Mistake.VARIANCE: Edit("std(", "var("),
        Mistake.LEAKED: Edit("train.", "np.vstack([train, query])."),
        Mistake.NOT_CENTRED: Edit("(query - means)", "query"),
        Mistake.UNSCALED: Edit("(train - query) / spreads", "1.0 * (train - query)"),
        Mistake.NO_ROOT: Edit(" ** 0.5", ""),
    }
    table = pd.DataFrame({"bird": NAMES, "bill (mm)": train[:, 0], "mass (g)": train[:, 1]})
    task = f"These invented birds are the training rows. The query has a bill of {query[0]} mm"
    task += f" and a mass of {query[1]} g."
    return Problem("Scaling", task, table, _arrays(train=train, query=query), steps, mistakes)


def leave_one_out(rng: np.random.Generator) -> Problem | None:
    """Eight points on a line, each predicted from the others at two values of k."""
    x, labels = np.sort(rng.choice(60, 8, replace=False)), rng.permutation(CLASSES * 4)
    gaps = np.sort(abs(x - x[:, None]), axis=1)
    changes_of_class = np.count_nonzero(labels[1:] != labels[:-1])
    if (np.diff(gaps[:, :5]) == 0).any() or changes_of_class != 3:
        return None
    steps = [
        Step(
            "at_1",
            "With k = 1, which class is predicted for each point, from A to H?",
            """
            neighbours = abs(x - x[:, None]).argsort(axis=1)[:, 1:]  # nearest first, without the point itself
            at_1 = classes[neighbours[:, 0]]
            """,
            "Cover the point, and take the class of the nearest one that is left.",
            choices=CLASSES,
            column="k = 1",
        ),
        Step(
            "at_3",
            "With k = 3, which class is predicted for each point, from A to H?",
            """
            red_votes = (classes[neighbours[:, :3]] == "Red").sum(axis=1)
            at_3 = np.where(red_votes >= 2, "Red", "Blue")
            """,
            "Cover the point, and let the three nearest that are left vote.",
            choices=CLASSES,
            column="k = 3",
        ),
        Share(
            "accuracy",
            "What is the leave-one-out accuracy at each k, as a fraction of 1?",
            'accuracy = {"k=1": sum(at_1 == classes) / len(x), "k=3": sum(at_3 == classes) / len(x)}',
            "Count the predictions that match the point's own class, and divide by the number of points.",
        ),
    ]
    mistakes = {
        Mistake.SELF_VOTE: Edit("[:, 1:]", ""),
        Mistake.ERROR_RATE: Edit("== classes", "!= classes"),
        Mistake.ONE_SHORT: Edit("len(x)", "(len(x) - 1)"),
    }
    table = pd.DataFrame({"point": list("ABCDEFGH"), "x": x, "class": labels})
    task = "These points have one feature, x. Leave each out in turn, and predict its class from the others."
    return Problem("Leave-one-out", task, table, _arrays(x=x, classes=labels), steps, mistakes)


def regression(rng: np.random.Generator) -> Problem | None:
    """A plain and a weighted mean, and a query far outside the data."""
    query = rng.integers(12, 40)
    # The weights 1/d of the three nearest are exact to two places.
    gaps = np.r_[rng.choice([1, 2, 4, 5], 3, replace=False), rng.choice(np.arange(6, 12), 3, replace=False)]
    x, y = np.sort(query + gaps * rng.permutation([-1, 1] * 3)), rng.choice(np.arange(10, 60), 6, False)
    steps = [
        Step(
            "mean",
            f"What is the prediction at x = {query}?",
            "distances = abs(x - query)\nrows = distances.argsort()[:3]\nmean = np.mean(y[rows])",
            "Find the three points whose x is nearest, and take the mean of their y.",
            tolerance=ONE_PLACE,
        ),
        Step(
            "weighted_mean",
            f"What is the prediction at x = {query} with weights 1/d?",
            "weights = 1 / distances[rows]\nweighted_mean = sum(weights * y[rows]) / sum(weights)",
            "Multiply each neighbour's y by its weight, add up, and divide by the sum of the weights.",
            tolerance=ONE_PLACE,
        ),
        Step(
            "far_away",
            "What is the prediction at x = 100, without weights?",
            "far_away = np.mean(y[abs(x - 100).argsort()[:3]])",
            "However far away the query is, some three points are the nearest.",
            tolerance=ONE_PLACE,
        ),
    ]
    mistakes = {
        Mistake.ALL_ROWS: Edit("[:3]", ""),
        Mistake.TOO_FEW: Edit("[:3]", "[:2]"),
        Mistake.MEDIAN: Edit("np.mean", "np.median"),
        Mistake.WEIGHT_D: Edit("1 / distances", "distances"),
        Mistake.UNWEIGHTED: Edit("1 / distances[rows]", "np.ones(3)"),
        Mistake.DIVIDED_BY_K: Edit("/ sum(weights)", "/ 3"),
    }
    table = pd.DataFrame({"point": list("ABCDEF"), "x": x, "y": y})
    given = _arrays(x=x, y=y) + f"\nquery = {query}"
    return Problem("Regression", "Predict y from x, with k = 3.", table, given, steps, mistakes)


def recall_precision(rng: np.random.Generator) -> Problem | None:
    """An alarm that catches some attacks, misses some, and sometimes rings for nothing."""
    attack = rng.permutation(np.arange(12) < rng.integers(5, 8))
    votes = rng.binomial(5, np.where(attack, 0.6, 0.35))
    outcomes = {(bool(truth), count >= 3) for truth, count in zip(attack, votes, strict=True)}
    if len(outcomes) < 4:
        return None
    steps = [
        Step(
            "counts",
            "How many attacks are caught, how many are missed, and how many alarms are false?",
            """
            alarm = votes >= 3
            caught, missed, false = sum(alarm & attack), sum(~alarm & attack), sum(alarm & ~attack)
            counts = {"caught": caught, "missed": missed, "false alarms": false}
            """,
            "Mark the connections that raise an alarm, and compare each with the truth.",
        ),
        Share(
            "recall",
            "What is the recall, as a fraction of 1?",
            "shares = [caught / (caught + missed), caught / max(caught + false, 1)]\nrecall = shares[0]",
            "Of the real attacks, which share is caught?",
        ),
        Share(
            "precision",
            "What is the precision, as a fraction of 1?",
            "precision = shares[1]",
            "Of the alarms, which share is for a real attack?",
        ),
    ]
    mistakes = {
        Mistake.MORE_THAN: Edit(">= 3", "> 3"),
        Mistake.SWAPPED: Edit("shares[", "shares[1 - "),
        Mistake.ACCURACY: Edit("shares[0]", "np.mean(alarm == attack)"),
    }
    truth = np.where(attack, "attack", "normal")
    table = pd.DataFrame({"connection": range(1, 13), "votes for attack": votes, "truth": truth})
    task = "Five neighbours voted on each invented connection. At least 3 votes for attack raise an alarm."
    return Problem("Recall and precision", task, table, _arrays(votes=votes, attack=attack), steps, mistakes)
