import pytest

from knnlib import datasets, widgets
from knnlib.exercises import solution
from tests.lessons.counting import answers_by_k, sentences, totals, voters

X, y = datasets.six_points()


def claims():
    bills, species = datasets.penguins(datasets.BILL)
    [(labels, _)] = voters(bills, species, [(42.5, 17)], 15)
    assert labels[:3] == ["Chinstrap"] * 3 and labels.count("Adelie") > len(labels) / 2
    yield f"At k = {len(labels)}, our penguin's three closest neighbours are all Chinstraps"
    yield "the weights give Red {Red:.3f} and Blue {Blue:.3f}".format(**totals(X, y, (4, 4), 4, "distance"))
    shares = solution("weighted_shares")(["Red", "Blue"], [1.0, 3.0])
    yield f"[1.0, 3.0])` is `{shares}`".replace("'", '"')


def test_both_votes_are_counted_and_red_wins_every_weighted_one():
    for k, sentence in sentences(widgets.weighted_vote(), range(1, 7)):
        plain = ", ".join(f"{label} {count}" for label, count in totals(X, y, (4, 4), k).items())
        weighted = ", ".join(f"{label} {w:.3f}" for label, w in totals(X, y, (4, 4), k, "distance").items())
        assert f"Plain: {plain}:" in sentence and sentence.endswith(f"Weighted: {weighted}: Red wins.")


@pytest.mark.parametrize("own", [False, True])
def test_only_the_plain_vote_outvotes_points_and_only_from_three(own):
    points, labels = datasets.moons(40, noise=1.5) if own else datasets.blobs(30, noise=1.6, seed=3)
    outvoted = (answers_by_k(points, labels, points.to_numpy(), 20) != labels).sum(axis=1)
    live = widgets.weighted_maps(points, labels) if own else widgets.weighted_maps()
    for k, sentence in sentences(live, range(1, 21)):
        assert f": {outvoted[k - 1]} of {len(labels)} with the plain vote, 0 with the weighted" in sentence
        assert own or (outvoted[k - 1] > 0) == (k >= 3)
