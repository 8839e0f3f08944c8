"""Cut work into blocks, and share them among as many threads as the user allows."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from threading import Lock, Thread

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

BLOCK = 2**18  # Numbers in one step of arithmetic: few enough to stay in the processor's cache.
MOST_THREADS = 4

_libraries = cache(ThreadpoolController)
_busy = Lock()  # Held while the threads work. Other work, such as a part's own parts, stays on its thread.


def blocks(n: int, width: int, budget: int | None = None) -> list[slice]:
    """Split n rows of `width` numbers into even slices of about `budget` numbers or fewer."""
    count = -(-n * width // (budget or BLOCK))
    count = min(n, count + count % 2 if count > 1 else count)  # An even count shares out better.
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def one_blas_thread() -> AbstractContextManager:
    """Keep matrix products on the calling thread. BLAS's own threads spin on, and hold up other work."""
    return _libraries().limit(limits=1, user_api="blas")


def allowed_threads() -> int:
    """What the cores, OMP_NUM_THREADS and threadpool_limits allow. OpenMP's limit goes before BLAS's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    libraries = _libraries().select(user_api="openmp").lib_controllers or _libraries().lib_controllers
    named = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    limits = [library.num_threads for library in libraries] + [int(named) if named.isdecimal() else None]
    return min(MOST_THREADS, cores, *filter(None, limits))


def in_parallel(work: Callable, parts: Sequence) -> list:
    """The result of work on each part. An interrupt or an error drops the parts not yet begun."""
    threads = min(allowed_threads(), len(parts)) if len(parts) > 1 else 1
    if threads == 1 or not _busy.acquire(blocking=False):
        return [work(part) for part in parts]
    try:
        with one_blas_thread():
            return _share(work, parts, threads)
    finally:
        _busy.release()


def copied(table: NDArray) -> NDArray:
    """A copy, made by all the threads, since fresh memory is slow to touch."""
    copy = np.empty(table.shape, table.dtype)
    in_parallel(
        lambda part: np.copyto(copy[part], table[part]), blocks(len(table), table.shape[1], 8 * BLOCK)
    )
    return copy


def _share(work: Callable, parts: Sequence, threads: int) -> list:
    """The threads are new each time. An interrupt can leave a lasting pool's lock held, and so hang it."""
    waiting, results = deque(range(len(parts))), [None] * len(parts)
    errors: list[Exception] = []

    def drain() -> None:
        while not errors:
            try:
                place = waiting.popleft()
            except IndexError:
                return
            try:
                results[place] = work(parts[place])
            except Exception as error:
                errors.append(error)

    others = [Thread(target=drain, daemon=True) for _ in range(threads - 1)]
    try:
        for other in others:
            other.start()
        drain()
        for other in others:
            other.join()
    finally:
        waiting.clear()
    if errors:
        raise errors[0]
    return results
