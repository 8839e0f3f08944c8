"""Time the search beside scikit-learn and faiss, and measure its memory: `python -m tests.benchmarks.search`.

Words after the command keep only the rows that contain one of them. All data but wine is simulated.
"""

import os
import platform
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import geometric_mean, median

import numpy as np
import psutil
import sklearn
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

from knnlib import KNNClassifier, KNNRegressor, datasets, loo_curve, nearest

SHAPES = [
    (150, 40_000, 2),
    (100_000, 40_000, 2),
    (1_000_000, 10_000, 2),
    (20_000, 2_000, 8),
    (1_797, 1_797, 64),
    (20_000, 2_000, 64),
    (20_000, 1_000, 784),
]
KS = range(1, 26)


def draw(n, queries, d, kind="normal", classes=3):
    """Training rows, their labels and queries."""
    rng = np.random.default_rng(0)
    if kind.startswith("integers"):
        points = rng.integers(0, int(kind.split()[-1]) + 1, (n + queries, d)).astype(float)
    elif kind == "identical":
        points = np.ones((n + queries, d))
    else:
        points = rng.normal(size=(n + queries, d))
    if kind == "offset by 1e7":
        points += 1e7
    if kind == "one outlier":
        points[0] = 1e12
    if kind == "two far clusters":
        points[::2] += 1e7
    y = rng.integers(0, classes, n + queries)
    if kind == "40 far clusters":
        points += 1e7 * rng.normal(size=(40, d))[rng.integers(0, 40, len(points))]
    if kind == "classes around centres":
        points += rng.uniform(-10, 10, (classes, d))[y]
    if kind == "-99999 in one column":
        points[rng.random(len(points)) < 0.3, 0] = -99999
    if kind == "-99999 in every column":
        points[rng.random(points.shape) < 0.05] = -99999
    if kind.endswith("categories as 0/1 columns"):
        count = {"two": 2, "four": 4}[kind.split()[0]]
        levels = rng.integers(0, d // count, (count, len(points)))
        points = np.hstack([np.eye(d // count)[level] for level in levels])
    if kind == "unscaled":
        points[:, 0] = rng.lognormal(10.5, 0.6, len(points))
        points[:, 1] = 100_000 * rng.integers(0, 2, len(points))
    if kind == "units from 1 to 1e6":
        points = rng.lognormal(size=points.shape) * np.logspace(0, 6, d)
    if kind == "timestamps":
        points[:, 0] = 1.7e9 + 86_400 * rng.integers(0, 365, len(points))
    return points[:n], y[:n], points[n:]


def seconds(*sides, budget=1.2):
    """Each side's median time. They take turns, for nine rounds or until the budget is spent."""
    times = [[] for _ in sides]
    sides[0]()
    while len(times[0]) < 9 and sum(map(sum, times)) < budget * (3 if len(times[0]) < 3 else 1):
        for side, taken in zip(sides, times, strict=True):
            time.sleep(0.04)  # The other side's idle threads spin for a moment before they sleep.
            start = time.perf_counter()
            side()
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def fit_predict(n, queries, d, kind="normal", k=5, classes=3, regress=False, singly=False, **settings):
    X, y, Q = draw(n, queries, d, kind, classes)
    ours = (KNNRegressor if regress else KNNClassifier)(k, **settings)
    theirs = (KNeighborsRegressor if regress else KNeighborsClassifier)(k, n_jobs=-1, **settings)
    if singly:  # Threads only slow scikit-learn down on one query.
        models = ours.fit(X, y), theirs.set_params(n_jobs=None).fit(X, y)
        return seconds(*(lambda model=model: [model.predict(q[None]) for q in Q] for model in models))
    return seconds(lambda: ours.fit(X, y).predict(Q), lambda: theirs.fit(X, y).predict(Q))


def beside_faiss(n, queries, d):
    import faiss

    X, y, Q = draw(n, queries, d)

    def theirs():
        index = faiss.IndexFlatL2(d)
        index.add(X.astype(np.float32))
        labels = y[index.search(Q.astype(np.float32), 5)[1]]
        return (labels[..., None] == np.arange(3)).sum(axis=1).argmax(axis=1)

    return seconds(lambda: KNNClassifier().fit(X, y).predict(Q), theirs)


def leave_one_out(n, d):
    X, y, _ = draw(n, 0, d)
    # At the largest size the 25 searches would take minutes, so the middle one stands for them all.
    ks = [13] if n * d > 10**6 else KS

    def theirs():
        model = KNeighborsClassifier(n_jobs=-1 if n > 1000 else None).fit(X, y)
        return [np.mean(model.set_params(n_neighbors=k).predict(None) == y) for k in ks]

    ours, others = seconds(lambda: loo_curve(KNNClassifier(), X, y), theirs)
    return ours, others * len(KS) / len(ks)


def wine_pipeline():
    X, y = (np.asarray(part) for part in datasets.wine())
    pipelines = [make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in KS]
    (ours,) = seconds(lambda: loo_curve(KNNClassifier(standardize=True), X, y))
    start = time.perf_counter()
    for pipeline in pipelines:
        cross_val_score(pipeline, X, y, cv=LeaveOneOut())
    return ours, time.perf_counter() - start


def standardizing(n, d):
    X, y, _ = draw(n, 0, d)
    return seconds(*(partial(loo_curve, KNNClassifier(standardize=flag), X, y) for flag in (True, False)))


def growing_classes(n, d):
    """One class for every two rows, beside a tenth of the rows."""
    tables = (draw(rows, 0, d, classes=rows // 2)[:2] for rows in (n, n // 10))
    return seconds(*(partial(loo_curve, KNNClassifier(), X, y) for X, y in tables))


def case(work, *shape, **options):
    """A row's name, and the function that times it."""
    said = [
        key if value is True else value if isinstance(value, str) else f"{key}={value}"
        for key, value in options.items()
    ]
    return ", ".join([" × ".join(f"{size:,}" for size in shape), *said]), partial(work, *shape, **options)


FIT = "fit + predict: rows × queries × dimensions"
TABLES = [
    (FIT, "scikit-learn", [case(fit_predict, *shape) for shape in SHAPES]),
    (FIT, "faiss", [case(beside_faiss, *shape) for shape in SHAPES if shape[2] >= 64]),
    (
        "leave-one-out, k = 1 to 25: rows × dimensions",
        "scikit-learn",
        [case(leave_one_out, n, d) for d in (2, 64) for n in (150, 5_000, 100_000)],
    ),
    ("standardised leave-one-out", "Pipeline", [("wine", wine_pipeline)]),
    ("standardised leave-one-out", "unscaled", [case(standardizing, 20_000, d) for d in (2, 64)]),
    (
        "other work: rows × queries × dimensions",
        "scikit-learn",
        [
            case(fit_predict, 100_000, 20_000, 2, metric="manhattan"),
            case(fit_predict, 10_000, 1_000, 64, metric="manhattan"),
            case(fit_predict, 20_000, 2_000, 8, metric="chebyshev"),
            case(fit_predict, 20_000, 2_000, 4, metric="minkowski", p=3),
            case(fit_predict, 2_000, 300, 32, metric="minkowski", p=3),
            case(fit_predict, 10_000, 1_000, 64, metric="cosine"),
            case(fit_predict, 5_000, 1_000, 32, kind="integers 0 to 1", metric="hamming"),
            case(fit_predict, 100_000, 20_000, 2, weights="distance"),
            case(fit_predict, 100_000, 20_000, 2, regress=True),
            case(fit_predict, 20_000, 2_000, 64, regress=True, weights="distance"),
            case(fit_predict, 150, 100, 2, singly=True),
            case(fit_predict, 100_000, 100, 2, singly=True),
            case(fit_predict, 20_000, 50, 64, singly=True),
            case(fit_predict, 20_000, 10, 784, singly=True),
            case(fit_predict, 100_000, 10_000, 2, kind="integers 0 to 9"),
            case(fit_predict, 100_000, 10_000, 3, kind="integers 0 to 49"),
            case(fit_predict, 20_000, 2_000, 8, kind="integers 0 to 2"),
            case(fit_predict, 20_000, 2_000, 64, kind="integers 0 to 1"),
            case(fit_predict, 20_000, 2_000, 2, kind="identical"),
            case(fit_predict, 150, 40_000, 2, k=60, classes=10),
            case(fit_predict, 20_000, 2_000, 64, k=100),
            case(fit_predict, 100_000, 10_000, 5),
            case(fit_predict, 20_000, 2_000, 16),
            case(fit_predict, 500_000, 500, 32),
            case(fit_predict, 20_000, 2_000, 20, kind="offset by 1e7"),
            case(fit_predict, 20_000, 2_000, 20, kind="one outlier"),
        ],
    ),
    (
        "uneven data: rows × queries × dimensions",
        "scikit-learn",
        [
            case(fit_predict, 20_000, 20_000, 12, kind="-99999 in one column"),
            case(fit_predict, 20_000, 2_000, 20, kind="-99999 in every column"),
            case(fit_predict, 20_000, 2_000, 40, kind="four categories as 0/1 columns"),
            case(fit_predict, 20_000, 1_000, 200, kind="two categories as 0/1 columns"),
            case(fit_predict, 20_000, 1_000, 20, kind="integers 0 to 3", metric="chebyshev"),
            case(fit_predict, 5_000, 1_000, 20, kind="units from 1 to 1e6", metric="minkowski", p=8),
            case(fit_predict, 20_000, 20_000, 24, kind="unscaled"),
            case(fit_predict, 20_000, 2_000, 24, kind="unscaled", metric="manhattan"),
            case(fit_predict, 20_000, 500, 24, kind="unscaled", metric="cosine"),
            case(fit_predict, 100_000, 20_000, 10, kind="unscaled"),
            case(fit_predict, 50_000, 10_000, 12, kind="units from 1 to 1e6"),
            case(fit_predict, 20_000, 5_000, 30, kind="units from 1 to 1e6"),
            case(fit_predict, 20_000, 5_000, 20, kind="timestamps"),
            case(fit_predict, 20_000, 200, 20, kind="two far clusters"),
            case(fit_predict, 20_000, 2_000, 20, kind="40 far clusters"),
            *(
                case(fit_predict, 20_000, 2_000, d, kind="classes around centres", classes=10, k=k)
                for d in (40, 300)
                for k in (3, 15)
            ),
        ],
    ),
    (
        "leave-one-out, a class for every two rows",
        "a tenth of the rows",
        [case(growing_classes, 20_000, 2)],
    ),
]
MEMORY = [
    (1_000_000, 10_000, 2, "normal"),
    (10_000_000, 100_000, 2, "normal"),
    (150, 4_000_000, 2, "normal"),
    (20_000, 1_000, 784, "normal"),
    (200_000, 1_000, 784, "normal"),
    (10_000_000, 100_000, 2, "identical"),
    (200_000, 20_000, 64, "identical"),
    (1_000_000, 1_000, 20, "two far clusters"),
]


def working_megabytes(n, queries, d, kind):
    """The most that the process grows during one search, less the size of the result."""
    X, _, Q = draw(n, queries, d, kind)
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.001):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    result = nearest(X, Q)
    done.set()
    return (max(sizes) - sizes[0] - sum(part.nbytes for part in result)) / 1e6


def rounded(number):
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}" if number >= 1 else f"{number:.2f}"


def main(words=()):
    """Print every table as Markdown."""

    def wanted(text):
        return not words or any(word in text for word in words)

    kernels = sorted({library["architecture"] for library in threadpool_info() if "architecture" in library})
    print(
        f"{os.cpu_count()} cores ({platform.machine()}, BLAS kernels {', '.join(kernels)}), "
        f"Python {platform.python_version()}, NumPy {np.__version__}, scikit-learn {sklearn.__version__}."
    )
    for title, rival, cases in TABLES:
        ratios = []
        for name, measure in cases:
            if not wanted(f"{title} {rival} {name}"):
                continue
            if not ratios:
                print(f"\n| {title} | knnlib (ms) | {rival} (ms) | times as fast |\n|---|--:|--:|--:|")
            ours, theirs = measure()
            ratios.append(theirs / ours)
            print(
                f"| {name} | {rounded(ours * 1e3)} | {rounded(theirs * 1e3)} | {rounded(ratios[-1])} |",
                flush=True,
            )
        if title == FIT and len(ratios) > 1:
            print(f"| geometric mean | | | {rounded(geometric_mean(ratios))} |")
    if wanted("memory"):
        print("\n| `nearest`: rows × queries × dimensions | working memory (MB) |\n|---|--:|")
        # A fresh process each time, since freed memory is reused unseen.
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            for n, queries, d, kind in MEMORY:
                megabytes = pool.submit(working_megabytes, n, queries, d, kind).result()
                print(f"| {n:,} × {queries:,} × {d}, {kind} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
