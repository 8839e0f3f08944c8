"""The definition: measure, sort, keep the first k."""

import subprocess
import sys

import numpy as np

from knnlib import KNNClassifier, datasets, loo_curve, nearest
from knnlib.search import shortlists


def test_distances_equal_on_paper_tie():
    assert 0.3 - 0.2 < 0.2 - 0.1
    assert nearest([[0.1], [0.3]], [[0.2]], k=2)[1].tolist() == [[0, 1]]


def test_a_chain_of_near_ties_splits_into_groups():
    X = 1 + 0.6e-9 * np.arange(6)[::-1, None]
    for k in range(1, 7):
        assert nearest(X, [[0]], k)[1].tolist() == [[4, 5, 2, 3, 0, 1][:k]]


def test_a_row_is_left_out_by_number_and_not_as_first_neighbour():
    distances, rows = nearest([[1], [1], [1], [1], [5]], k=2)
    assert rows.tolist() == [[1, 2], [0, 2], [0, 1], [0, 1], [0, 1]]
    assert distances[:, 0].tolist() == [0, 0, 0, 0, 4]


def test_pixels_do_not_wrap_around():
    assert nearest(np.uint8([[250], [20]]), np.uint8([[5]]), k=2)[0].tolist() == [[15, 245]]


def test_small_inputs_need_nothing_but_the_definition(monkeypatch):
    monkeypatch.delattr(shortlists, "Job")
    X, y = datasets.blobs(40)
    assert nearest(X, X, k=1)[1].ravel().tolist() == list(range(40))
    assert loo_curve(KNNClassifier(standardize=True), X, y).best_score > 0.8
    X, y = datasets.wine()
    assert KNNClassifier(1).fit(X, y).explain(X.iloc[7]).rows.tolist() == [7]


def test_a_small_search_imports_no_large_library():
    code = (
        "import sys; from knnlib import nearest; nearest([[0], [1]], k=1);"
        "print({'pandas', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
