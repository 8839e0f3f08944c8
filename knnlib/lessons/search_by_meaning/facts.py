"""The shop's messages as word counts and as embeddings, and how well each tells the topic."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer

from knnlib import datasets
from knnlib.distances import Floats
from knnlib.neighbors import nearest

MOST_EXAMPLES = 15  # of each topic
DRAWS = 20


@cache
def _counter() -> CountVectorizer:
    return CountVectorizer().fit(datasets.messages()[0].index)


def word_counts(texts: Iterable[str]) -> Floats:
    """How often each text uses each word of the stored messages."""
    return _counter().transform(texts).toarray().astype(float)


def shuffled_topics(topics: NDArray, seed: int) -> NDArray:
    """The messages' row numbers, with a column for each topic, each column in a random order."""
    rng = np.random.default_rng(seed)
    return np.transpose([rng.permutation(np.flatnonzero(topics == name)) for name in np.unique(topics)])


@cache
def recalls(way: str) -> Floats:
    """Each topic's recall at k = 1 by "word counts" or "embeddings"; row n - 1 is for n examples of each.

    It is the mean over several random draws, in each of which half of the messages are the test set.
    """
    X, topics = datasets.messages()
    vectors = word_counts(X.index) if way == "word counts" else X.to_numpy()
    _, others = nearest(vectors, k=len(vectors) - 1, metric="cosine")
    correct = np.zeros((MOST_EXAMPLES, len(set(topics))))
    for seed in range(DRAWS):
        rows = shuffled_topics(topics, seed)
        test = rows[MOST_EXAMPLES:]
        for n in range(1, MOST_EXAMPLES + 1):
            first_example = np.isin(others[test], rows[:n]).argmax(axis=-1)
            correct[n - 1] += (topics[others[test, first_example]] == topics[test]).mean(axis=0)
    return correct / DRAWS
