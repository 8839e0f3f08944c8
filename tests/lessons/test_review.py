import re

from knnlib import widgets


def accuracies(rival, data):
    return [int(share) for share in re.findall(r"(\d+)%", widgets.rivals(5, rival, data).caption)]


def test_simple_models_lose_on_spirals_and_keep_up_on_blobs():
    for rival in ("logistic regression", "naive Bayes"):
        ours, theirs = accuracies(rival, "spirals")
        assert ours > theirs + 15
        ours, theirs = accuracies(rival, "three blobs")
        assert ours <= theirs
