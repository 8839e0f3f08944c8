"""Fresh six-point problems, each with four steps that `check` understands."""

import secrets
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knnlib.exercises.definitions import Edit, OneOf, Value
from knnlib.exercises.feedback import paragraphs
from knnlib.models import KNNClassifier
from knnlib.neighbors import nearest

NAMES = np.array(list("ABCDEF"))
CLASSES = ("Red", "Blue")
TIE_RULES = (
    "At equal distances, the earlier row comes first. "
    "A tied vote goes to the tied class with the nearest member."
)


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Six points, a query and a k. The steps are `distances`, `order`, `vote` and `weighted_vote`."""

    title: str
    points: np.ndarray
    labels: np.ndarray
    query: np.ndarray
    k: int

    @property
    def task(self) -> str:
        """The question, in one sentence."""
        return (
            f"Classify the query ({self.query[0]}, {self.query[1]}) with k = {self.k} and Euclidean distance."
        )

    @property
    def table(self) -> pd.DataFrame:
        """The six points and their classes."""
        return pd.DataFrame(
            {"point": NAMES, "x": self.points[:, 0], "y": self.points[:, 1], "class": self.labels}
        )

    @property
    def squared(self) -> np.ndarray:
        """Each point's squared distance from the query: a whole number, so ties are plain to see."""
        return ((self.points - self.query) ** 2).sum(axis=1)

    @property
    def ranking(self) -> np.ndarray:
        """The rows, nearest first."""
        return nearest(self.points, [self.query], k=len(NAMES))[1][0]

    def winner(self, weights: str) -> str:
        """The class that knnlib predicts."""
        return str(
            KNNClassifier(k=self.k, weights=weights).fit(self.points, self.labels).predict([self.query])[0]
        )

    def tally(self, rows: np.ndarray, power: int = 0) -> dict[str, float]:
        """Each class's total when `rows` vote, a point at distance d being worth d to the `power`."""
        worth = np.sqrt(self.squared[rows]) ** power
        return {name: float(worth[self.labels[rows] == name].sum()) for name in CLASSES}

    @property
    def distances(self) -> Value:
        """Step 1: a list of the distances to A, B, C, D, E and F."""
        gaps = self.points - self.query
        lines = [
            f"    sqrt({abs(x)}**2 + {abs(y)}**2),  # {name}"
            for name, (x, y) in zip(NAMES, gaps, strict=True)
        ]
        return Value(
            "distances",
            solution="\n".join(["from math import sqrt", "", "answer = [", *lines, "]"]),
            mistakes={
                "no square root. These are the squared distances.": self.squared,
                "you added the gaps without squaring them. That is the Manhattan distance.": abs(gaps).sum(
                    axis=1
                ),
                "you took the root of the summed gaps. Square each gap first.": np.sqrt(
                    abs(gaps).sum(axis=1)
                ),
                "you measured from (0, 0). Subtract the query first.": np.hypot(*self.points.T),
                "the right distances, but sorted. Keep the order of the table, A to F.": np.sort(
                    np.hypot(*gaps.T)
                ),
            },
            hints=["For each point, find its two gaps from the query, square them, add, and take the root."],
        )

    @property
    def order(self) -> Value:
        """Step 2: a list of the six letters, nearest first."""
        manhattan = nearest(self.points, [self.query], k=len(NAMES), metric="manhattan")[1][0]
        squared = dict(zip(NAMES.tolist(), self.squared.tolist(), strict=True))
        return Value(
            "order",
            solution=f"squared = {squared}\nanswer = sorted(squared, key=squared.get)",
            mistakes={
                "the farthest comes first. Start with the nearest.": OneOf(
                    NAMES[self.ranking[::-1]], Edit(".get", ".get, reverse=True")
                ),
                "at equal distances you put the later row first. The earlier row comes first.": NAMES[
                    self._later_first
                ],
                "this is the order of the table. Sort by distance.": NAMES,
                "you sorted by Manhattan distance. Use the Euclidean one.": NAMES[manhattan],
                "these are the classes. Give the letters.": self.labels[self.ranking],
            },
            hints=["Start with the smallest distance. At equal distances, the earlier row comes first."],
        )

    @property
    def vote(self) -> Value:
        """Step 3: a dict of the votes for "Red" and "Blue", and the "winner"."""
        return self._vote("vote", "uniform")

    @property
    def weighted_vote(self) -> Value:
        """Step 4: a dict of the total weights 1/d of "Red" and "Blue", and the "winner"."""
        return self._vote("weighted_vote", "distance")

    @property
    def _later_first(self) -> np.ndarray:
        return np.lexsort((-np.arange(len(NAMES)), self.squared))

    def _vote(self, name: str, weights: str) -> Value:
        power, voters, winner = -(weights == "distance"), self.ranking[: self.k], self.winner(weights)
        loser = CLASSES[winner == CLASSES[0]]

        right = self.tally(voters, power)

        def slip(rows: np.ndarray, power: int = power) -> OneOf:
            wrong = self.tally(rows, power)
            harmless = np.allclose(list(wrong.values()), list(right.values()))
            return OneOf() if harmless else OneOf(*(wrong | {"winner": either} for either in CLASSES))

        lines = []
        for label in CLASSES:
            rows = voters[self.labels[voters] == label]
            terms = " + ".join(f"1 / {self.squared[row]}**0.5" if power else "1" for row in rows)
            lines.append(f'    "{label}": {terms},  # {", ".join(NAMES[rows])}')
        tied = right["Red"] == right["Blue"]
        rule = "a tied vote goes to the class of the nearest neighbour" if tied else "the larger total wins"
        mistakes = {
            f"the totals are right, but {rule}.": Edit(f'"winner": "{winner}"', f'"winner": "{loser}"'),
            "at equal distances you let the later row vote. The earlier row comes first.": slip(
                self._later_first[: self.k]
            ),
            f"all six points voted. Only the {self.k} nearest do.": slip(self.ranking),
            f"k is off by one. Exactly {self.k} points vote.": OneOf(
                *slip(self.ranking[: self.k - 1]), *slip(self.ranking[: self.k + 1])
            ),
            "the farthest points voted instead of the nearest.": slip(self.ranking[-self.k :]),
            f"the first {self.k} rows of the table voted. Sort by distance first.": slip(np.arange(self.k)),
        }
        if power:
            mistakes |= {
                "weights of d instead of 1/d, so the farthest neighbours count the most.": slip(voters, 1),
                "weights of 1/d². Divide by the distance, not by its square.": slip(voters, -2),
                "you counted the neighbours. Each one is worth 1/d, not 1.": slip(voters, 0),
            }
        worth = "1 divided by its distance" if power else "one vote"
        return Value(
            name,
            solution="\n".join(["answer = {", *lines, f'    "winner": "{winner}",  # {rule}', "}"]),
            mistakes=mistakes,
            hints=[f"Only the {self.k} nearest points vote, and each gives its class {worth}.", TIE_RULES],
            # Weights rounded to two places may each be 0.005 out, which can be more than 1% of their sum.
            tolerance=0.025 if power else 0,
        )

    def __repr__(self) -> str:
        rows = [self.table.columns, *self.table.to_numpy()]
        return "\n".join(
            [self.title, self.task, *("{:<6}{:<3}{:<3}{}".format(*row) for row in rows), TIE_RULES]
        )

    def _repr_html_(self) -> str:
        rows = "".join(
            "<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td></tr>".format(*r) for r in self.table.to_numpy()
        )
        head = "".join(f"<th>{column}</th>" for column in self.table)
        return (
            f"<div><strong>{self.title}</strong>{paragraphs(self.task)}"
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
            f"{paragraphs(TIE_RULES)}</div>"
        )


def draw(rng: np.random.Generator, ties: bool, title: str) -> Problem:
    """Draw problems until one is worth doing by hand."""
    while True:
        k = int(rng.choice([3, 4, 5] if ties else [3, 5]))
        query = rng.integers(3, 7, size=2)
        while not _spaced(points := rng.integers(0, 10, size=(len(NAMES), 2)), query, k, ties):
            pass
        problem = Problem(title, points, rng.permutation(CLASSES * 3), query, k)
        if _instructive(problem, ties):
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


def _instructive(problem: Problem, ties: bool) -> bool:
    """Both classes vote, rounding cannot change the weighted winner, and any tie matters."""
    ranking, k = problem.ranking, problem.k
    counts, totals = problem.tally(ranking[:k]), problem.tally(ranking[:k], -1)
    return (
        min(counts.values()) > 0
        and abs(totals["Red"] - totals["Blue"]) > 0.06
        and (k % 2 == 1 or counts["Red"] == counts["Blue"])
        and (not ties or problem.labels[ranking[k - 1]] != problem.labels[ranking[k]])
    )


def generator(seed: int, stream: int) -> np.random.Generator:
    """Random numbers for `seed`. Different streams are unrelated, even for the same seed."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed={seed!r}, but a seed is a whole number from 0 upwards.")
    return np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=[stream]))


def practice(seed: int | None = None, ties: bool = False) -> Problem:
    """A six-point problem to work by hand: a fresh one each time, or the same one for the same `seed`."""
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    return draw(generator(seed, stream=0), ties, f"Practice problem (seed={seed}, ties={bool(ties)})")
