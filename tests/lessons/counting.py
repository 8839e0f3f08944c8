"""Votes counted by the literal definition, to compare with what a lesson or its widgets say."""

import numpy as np

from tests import literal


def voters(X, y, queries, k, **search):
    """Each query's k labels and distances, nearest first. Without queries, each row is held out in turn."""
    distances, rows = literal.nearest(X, queries, k, **search)
    return [(np.asarray(y)[found].tolist(), near) for found, near in zip(rows, distances, strict=True)]


def answers(X, y, queries, k, weights="uniform", **search):
    return np.array([literal.vote(*own, weights) for own in voters(X, y, queries, k, **search)])


def answers_by_k(X, y, queries, largest_k, weights="uniform", **search):
    """A row of answers for each k from 1 up."""
    found, ks = voters(X, y, queries, largest_k, **search), range(1, largest_k + 1)
    return np.array([[literal.vote(labels[:k], near[:k], weights) for labels, near in found] for k in ks])


def totals(X, y, query, k, weights="uniform"):
    """Each label's total for one query, the winner first."""
    [(labels, near)] = voters(X, y, [query], k)
    tally, winner = literal.tally(labels, near, weights), literal.vote(labels, near, weights)
    return dict(sorted(tally.items(), key=lambda item: (item[0] != winner, -item[1])))


def sentences(live, values):
    """The widget's sentence at each of these values of its main slider."""
    for value in values:
        live.main.value = value
        yield value, live.caption
