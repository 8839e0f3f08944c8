"""The search shares the machine: it obeys thread limits, and survives interrupts, threads and forks."""

import _thread
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from knnlib import nearest
from knnlib.search import Search, threads


@pytest.mark.parametrize("imports", ["", "import sklearn"])
@pytest.mark.parametrize(("variable", "limit"), [("1", None), (None, 1), (None, None)])
def test_a_limit_of_one_thread_starts_no_other(variable, limit, imports):
    code = f"""{imports}
import threading, numpy as np
from threadpoolctl import threadpool_limits
from knnlib import nearest
seen = {{threading.get_ident()}}
threading.setprofile(lambda *_: seen.add(threading.get_ident()))  # runs in every thread that is started
with threadpool_limits({limit}):
    nearest(np.random.default_rng(0).normal(size=(3000, 9)))
print(len(seen))"""
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    environment |= {"OMP_NUM_THREADS": variable} if variable else {}
    count = int(subprocess.check_output([sys.executable, "-c", code], env=environment))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    assert (count == 1) == (bool(variable or limit) or cores == 1)


@pytest.fixture
def interruptible():
    """A shell starts a background job with interrupts turned off."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_interrupt_drops_the_work_not_yet_begun(interruptible):
    before, done, interrupted = threadpool_info(), [], threading.Event()

    def work(part):
        done.append(part)
        if part.start == 0:
            _thread.interrupt_main()
        interrupted.wait(0.01)

    with pytest.raises(KeyboardInterrupt):
        threads.in_parallel(work, [slice(i, i + 1) for i in range(2000)])
    assert len(done) < 1000
    assert threadpool_info() == before


@pytest.mark.parametrize("n_queries", [1, 3000])
def test_no_product_wakes_the_threads_of_blas_and_their_number_is_restored(n_queries):
    X, before, seen = np.random.default_rng(0).normal(size=(3000, 30)), threadpool_info(), set()

    class Watched(np.ndarray):
        def __array_ufunc__(self, ufunc, method, *arrays, **options):
            seen.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
            return ufunc(*map(np.asarray, arrays), **options)

    threads._libraries.cache_clear()  # Other tests may have loaded another BLAS since.
    search = Search(X)
    search.nearest(X[:1], 5)
    [piece] = search.screener.kept[1]
    piece.points = piece.points.view(Watched)
    search.nearest(X[:n_queries], 5)
    assert seen <= {1} and (seen or not any(pool["user_api"] == "blas" for pool in before))
    assert threadpool_info() == before


def test_an_error_on_any_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        threads.in_parallel(lambda part: 1 / part, range(-50, 50))
    assert threads.in_parallel(abs, range(-3, 3)) == [3, 2, 1, 0, 1, 2]


def neighbours_of_noise(_=None):
    return nearest(np.random.default_rng(10).normal(size=(3000, 9)))[1].tolist()


def test_searches_can_run_in_several_threads():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(neighbours_of_noise, range(3))) == [neighbours_of_noise()] * 3


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_search():
    expected = neighbours_of_noise()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(neighbours_of_noise).get(60) == expected
