"""Votes and means, against counting by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from knnlib.voting import TIES, WEIGHTS, neighbor_weights, running_means, running_votes, vote
from tests import literal

# Sums of these inverses tie exactly, tie on paper only, and just miss a tie.
DISTANCES = st.sampled_from([0, 0.1, 0.2, 0.3, 0.6, 1, 1 + 6e-10, 1 + 12e-10, 1 + 3e-9, 2, 3, 6])
NEIGHBOURS = arrays(float, (6, 9), elements=DISTANCES, fill=st.nothing()).map(np.sort)
CODES = arrays(np.intp, (6, 9), elements=st.integers(0, 3), fill=st.nothing())


@given(CODES, NEIGHBOURS, st.sampled_from(WEIGHTS), st.sampled_from(TIES))
def test_votes_at_every_k_match_counting_by_hand(codes, distances, weights, ties):
    worth = neighbor_weights(distances, weights)
    for k, (winners, totals) in enumerate(running_votes(codes, worth, 4, ties), start=1):
        at_once = vote(codes[:, :k], worth[:, :k], 4, ties)
        for i, (labels, near) in enumerate(zip(codes[:, :k], distances[:, :k], strict=True)):
            assert winners[i] == at_once[0][i] == literal.vote(labels, near, weights, ties)
            tally = literal.tally(labels, near, weights)
            assert totals[i].tolist() == at_once[1][i].tolist() == [tally.get(code, 0) for code in range(4)]
    assert k == 9


@given(CODES, NEIGHBOURS, st.sampled_from(WEIGHTS))
def test_means_at_every_k_match_working_by_hand(targets, distances, weights):
    expected = [
        [literal.mean(values[:k], near[:k], weights) for k in range(1, 10)]
        for values, near in zip(targets, distances, strict=True)
    ]
    np.testing.assert_allclose(running_means(targets, distances, weights), expected)


def test_votes_equal_on_paper_tie():
    distances = np.array([[0.3, 0.3 * 1.5, 0.3 * 3]]) * 7
    assert 1 / distances[0, 0] != 1 / distances[0, 1] + 1 / distances[0, 2]
    for codes in np.array([[[1, 0, 0]], [[0, 1, 1]]]):
        assert vote(codes, 1 / distances, 2)[0] == codes[0, 0]
        assert vote(codes, 1 / distances, 2, "lowest")[0] == 0


@pytest.mark.parametrize("size", [1e-320, 1e-90, 1e300])
def test_weights_survive_extreme_distances(size):
    distances = np.array([[2.0, 3, 3]]) * size
    assert vote(np.array([[0, 1, 1]]), neighbor_weights(distances, "distance"), 2)[0] == 1
    assert running_means(np.array([[7e299, 0, 0]]), distances, "distance")[0, -1] == pytest.approx(3e299)
