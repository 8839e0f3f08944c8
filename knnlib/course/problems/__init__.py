"""One generator of fresh problems, for `practice`, worksheets and homework."""

import secrets
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knnlib.course.problems import by_hand, maps, real_data, six_points
from knnlib.course.problems.problem import Problem

# Each returns one candidate, or None if that draw would make a poor problem.
TOPICS: dict[str, Callable[[np.random.Generator], Problem | None]] = {
    "distances": by_hand.distances,
    "vote": six_points.vote_by_hand,
    "scaling": by_hand.scaling,
    "decision-map": maps.map_reading,
    "leave-one-out": by_hand.leave_one_out,
    "regression": by_hand.regression,
    "recall-precision": by_hand.recall_precision,
    "choosing-k": real_data.choosing_k,
}


def check_topic(topic: str) -> None:
    """Refuse a topic that has no problems."""
    if topic not in TOPICS:
        raise ValueError(f"There is no topic {topic!r}; choose from {', '.join(TOPICS)}.")


def make_problem(topic: str, rng: np.random.Generator) -> Problem:
    """A problem as hard as any other of its topic, in which each known mistake leaves its own trace."""
    check_topic(topic)
    while True:
        problem = TOPICS[topic](rng)
        if problem and problem.tells_mistakes_apart():
            return problem


def varied_problem(topic: str, rng: np.random.Generator, ties: bool) -> Problem:
    """As `make_problem`, but for work that is not graded: a vote has any k, and a tie only if asked."""
    if topic == "vote":
        return six_points.vote_by_hand(rng, ties, ks=[3, 4, 5] if ties else [3, 5])
    return make_problem(topic, rng)


def generator(seed: int, stream: int) -> np.random.Generator:
    """Random numbers for `seed`. Different streams are unrelated, even for the same seed."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"seed={seed!r}, but a seed is a whole number from 0 upwards.")
    return np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=[stream]))


def practice(seed: int | None = None, ties: bool = False, topic: str = "vote") -> Problem:
    """A problem to work out: a fresh one each time, or the same one for the same `seed`."""
    if ties and topic != "vote":
        raise ValueError(f"Only the topic 'vote' has ties; leave out ties=True for {topic!r}.")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    problem = varied_problem(topic, generator(seed, stream=0), ties)
    setting = f"ties={bool(ties)}" if topic == "vote" else f"topic={topic!r}"
    return replace(problem, title=f"Practice problem (seed={seed}, {setting})")
