"""The search returns what sorting everything returns, by whichever route it goes."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist

from knnlib import nearest
from knnlib.distances import METRICS, PARALLEL, TIE, directions, distance
from knnlib.search import Search, bounds, screening, shortlists, threads
from tests import literal

SETTINGS = [(metric, 2) for metric in METRICS if metric != "minkowski"]
SETTINGS += [("minkowski", p) for p in (1.5, 16, 100)]


def with_outlier(points):
    points[len(points) // 3] = 1e200
    return points


DATA = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "grid": lambda rng, shape: rng.integers(-2, 3, shape),
    "tenths": lambda rng, shape: rng.integers(0, 9, shape) / 10,
    "pixels": lambda rng, shape: rng.integers(0, 256, shape).astype(np.uint8),
    "duplicates": lambda rng, shape: rng.normal(size=(7, shape[1]))[rng.integers(0, 7, shape[0])],
    "identical": lambda rng, shape: np.full(shape, 0.1),
    "sparse": lambda rng, shape: rng.normal(size=shape) * (rng.random(shape) < 0.1),
    "constant column": lambda rng, shape: np.where(np.arange(shape[1]), rng.normal(size=shape), 0.1),
    "timestamps": lambda rng, shape: 1.7e9 + rng.integers(0, 50, shape),
    "far clusters": lambda rng, shape: rng.normal(size=shape) + 1e5 * rng.integers(0, 2, (shape[0], 1)),
    "very far clusters": lambda rng, shape: rng.normal(size=shape) + 1e15 * rng.integers(0, 2, (shape[0], 1)),
    "clusters in clusters": lambda rng, shape: (
        rng.normal(size=shape) + rng.integers(0, 2, (shape[0], 2)) @ [[1e6], [1e13]]
    ),
    "far grids": lambda rng, shape: rng.integers(0, 3, shape) + 1e7 * rng.integers(0, 3, (shape[0], 1)),
    "code for missing": lambda rng, shape: np.where(
        rng.random(shape) < 0.3 * (np.arange(shape[1]) == 0), -99999, rng.normal(size=shape)
    ),
    "unscaled": lambda rng, shape: rng.lognormal(size=shape) * np.logspace(6, 0, shape[1]),
    "outlier": lambda rng, shape: with_outlier(rng.normal(size=shape)),
    "huge": lambda rng, shape: rng.normal(size=shape) * 1e298,
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-300,
    "all sizes": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-40, 40, (shape[0], 1)),
    "near ties": lambda rng, shape: rng.integers(0, 3, shape) + 1e-7 * rng.random(shape),
    "chains": lambda rng, shape: rng.integers(0, 3, shape) + 4e-9 * rng.random(shape),
}


def assert_literal(X, queries, k, metric="euclidean", p=2, standardize=False):
    asked = None if queries is None else np.asarray(queries, dtype=float)
    distances, rows = Search(np.asarray(X, dtype=float), metric, p, standardize).nearest(asked, k)
    expected = literal.nearest(X, queries, k, metric, p, standardize)
    np.testing.assert_array_equal(rows, expected[1], err_msg=f"{metric}, p={p}")
    np.testing.assert_allclose(distances, expected[0], rtol=1e-8 if metric == "cosine" else 1e-12)


@pytest.fixture
def always_screen(monkeypatch):
    monkeypatch.setattr(shortlists, "FEW", 0)


@pytest.fixture
def never_screen(monkeypatch):
    set_limits(monkeypatch, FEW=np.inf, FEW_NUMBERS=np.inf)


def set_limits(monkeypatch, **limits):
    for name, value in limits.items():
        homes = [module for module in (bounds, screening, shortlists, threads) if hasattr(module, name)]
        assert homes, name
        for module in homes:
            monkeypatch.setattr(module, name, value)


@pytest.fixture
def small_budgets(monkeypatch, always_screen):
    """Send small data down the routes of large data: many pieces, blocks and batches, and nothing kept."""
    set_limits(monkeypatch, BLOCK=2**8, TABLE=2**13, KEPT=2**14, BATCH=2**6)
    set_limits(monkeypatch, REUSE=0, CROWD=0, GROUP=2)


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize(("n", "d"), [(40, 3), (700, 2), (400, 12)], ids=["small", "tree", "table"])
@pytest.mark.parametrize("budgets", ["never_screen", "always_screen", "small_budgets"])
def test_queries_match_sorting_everything(kind, n, d, budgets, request):
    request.getfixturevalue(budgets)
    points = DATA[kind](np.random.default_rng(n), (n + 4, d))
    for (metric, p), k in zip(SETTINGS, itertools.cycle([3, 1, 6])):
        assert_literal(points[:n], points[[0, n // 3, -4, -3, -2, -1]], k, metric, p)


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize("budgets", ["never_screen", "small_budgets"])
def test_leave_one_out_matches_delete_and_refit(kind, budgets, request):
    request.getfixturevalue(budgets)
    X = DATA[kind](np.random.default_rng(1), (25, 3))
    for (metric, p), standardize in itertools.product(SETTINGS, [False, True]):
        # Standardised cosine sees the last digits of the mean when the spread is tiny beside it.
        if not (metric == "cosine" and standardize and kind == "timestamps"):
            assert_literal(X, None, 4, metric, p, standardize)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_refitted_scaler_reaches_rows_that_the_shared_one_would_miss(metric, always_screen):
    X = np.random.default_rng(2).standard_t(2, size=(120, 4))
    X[7, 0] = 1e9
    X[:, 3] = np.arange(120) == 11  # Constant once row 11 is left out.
    assert_literal(X, None, 3, metric, standardize=True)


@settings(max_examples=150)
@given(st.data())
def test_any_small_table_matches_sorting_everything(data):
    n, d = data.draw(st.integers(2, 14)), data.draw(st.integers(1, 3))
    cells = st.integers(-30, 30).map(lambda tenths: tenths / 10) | st.sampled_from([0, 1, 1.7e9, -1e-30])
    X = data.draw(arrays(float, (n, d), elements=cells))
    queries = data.draw(st.none() | arrays(float, (2, d), elements=cells))
    metric, p = data.draw(st.sampled_from(SETTINGS))
    standardize = metric != "cosine" and data.draw(st.booleans())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shortlists, "FEW", data.draw(st.sampled_from([0, shortlists.FEW])))
        assert_literal(X, queries, data.draw(st.integers(1, n - 1)), metric, p, standardize)


@pytest.mark.parametrize("kind", DATA)
@pytest.mark.parametrize(("n", "d"), [(2000, 2), (2000, 30), (60, 600)])
def test_no_row_outside_a_shortlist_is_under_its_floor(kind, n, d, always_screen):
    points = DATA[kind](np.random.default_rng(3), (n + 10, d)).astype(float)
    X, queries = points[:n], points[n:]
    for (metric, p), size in zip(SETTINGS, itertools.cycle([2, 40, 9])):
        search = Search(X, metric, p)
        screened = directions(queries) if metric == "cosine" else queries
        lists = search.screener.shortlists(screened, size, 1, lambda _part, *shortlist: shortlist)
        lowest, rows = map(np.concatenate, zip(*lists, strict=True))
        floor = lowest[:, -1] * (1 - TIE) if rows.shape[1] == size else np.inf
        floor = floor**2 / 2 - PARALLEL if metric == "cosine" else floor
        table = distance(queries[:, None], X, metric, p)
        np.put_along_axis(table, rows, np.inf, axis=1)
        first_copies = np.unique(X, axis=0, return_index=True)[1]
        assert (table[:, first_copies].min(axis=1) >= floor).all(), (metric, p)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("m", [1, 5, 70, 2000])
def test_smallest_never_overstates_what_it_leaves_out(m, order):
    table = (1 + 1e-2 * np.random.default_rng(4).random((50, 2000))).astype(np.float32, order=order)
    values, columns = bounds.smallest(table, m)
    np.testing.assert_allclose(values, np.sort(table, axis=1)[:, :m], rtol=1e-4)
    np.put_along_axis(table, columns, np.inf, axis=1)
    assert (table.min(axis=1) >= values[:, -1]).all()


def test_a_far_query_ties_with_everything(small_budgets):
    X = np.random.default_rng(5).normal(size=(3000, 2))
    assert_literal(X, [[1e13, 0], [1e9, 1e9], [-1e300, 1e300]], 5)


def test_one_search_serves_a_growing_and_shrinking_k():
    X = np.random.default_rng(6).integers(0, 3, (2000, 2)).astype(float)
    search, expected = Search(X), np.array(literal.nearest(X, X[:3], 300)[1])
    for k in (1, 8, 2, 300, 5):
        np.testing.assert_array_equal(search.nearest(X[:3], k)[1], expected[:, :k])


def test_only_the_first_copies_of_a_row_are_kept_across_pieces():
    X = np.arange(4000.0)[:, None] % 2
    kept = screening.thinned(X, np.arange(4000).reshape(4, -1), copies=3)
    assert np.concatenate(list(kept)).tolist() == [0, 1, 2, 3, 4, 5]


def test_a_big_job_on_data_full_of_ties():
    X = np.random.default_rng(11).integers(0, 3, (5000, 7))
    expected = cdist(X[:1100:10], X, "sqeuclidean").argsort(axis=1, kind="stable")[:, :5]
    np.testing.assert_array_equal(nearest(X, X[:1100])[1][::10], expected)


@pytest.mark.parametrize("kind", ["far clusters", "very far clusters", "code for missing", "unscaled"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_uneven_data_is_settled_by_measuring_few_rows(kind, metric, monkeypatch):
    X, measured = DATA[kind](np.random.default_rng(12), (3000, 12)), []

    def counted(rows, *others):
        measured.append(rows.size // 12)
        return distance(rows, *others)

    monkeypatch.setattr(shortlists, "distance", counted)
    rows = nearest(X, metric=metric)[1]
    assert rows[::300].tolist() == [
        [other for other in literal.order([literal.distance(X[row], x, metric) for x in X]) if other != row][
            :5
        ]
        for row in range(0, 3000, 300)
    ]
    if metric != "cosine" or "clusters" not in kind:  # Seen from the origin, a far cluster is one big tie.
        assert sum(measured) < 40 * len(X)


@pytest.mark.filterwarnings("error")
def test_a_reach_too_large_for_a_float_takes_in_every_row(small_budgets):
    X = np.random.default_rng(13).integers(0, 3, (60, 5)).astype(float)
    X[7, 0] = 1e200
    assert_literal(X, None, 5, "manhattan", standardize=True)


def test_offset_data_in_twenty_dimensions():
    points = 1e7 + np.random.default_rng(7).normal(size=(3200, 20))
    expected = cdist(points[:200], points[200:]).argsort(axis=1)[:, :5]
    np.testing.assert_array_equal(nearest(points[200:], points[:200])[1], expected)


@pytest.mark.parametrize(("kind", "d"), [("normal", 2), ("normal", 24), ("identical", 24)])
def test_working_memory_keeps_to_its_budgets(kind, d, monkeypatch):
    """With every budget cut to a fortieth, so is the limit of 256 MB, on a table three times that size."""
    for module, name in (threads, "BLOCK"), (bounds, "TABLE"), (screening, "KEPT"), (screening, "BATCH"):
        set_limits(monkeypatch, **{name: getattr(module, name) // 40})
    nearest(np.arange(3000)[:, None])  # Imports are not working memory.
    X = DATA[kind](np.random.default_rng(9), (2_400_000 // d, d))
    tracemalloc.start()
    nearest(X, X[:250])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 256e6 / 40
