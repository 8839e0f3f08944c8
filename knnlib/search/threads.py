"""Cut work into blocks, and share them among as many threads as the user allows."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Lock, Thread

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

BLOCK = 2**17  # Numbers in one step of arithmetic: few enough to stay in the processor's cache.
MOST_THREADS = 4

_libraries = cache(ThreadpoolController)
_busy = Lock()  # Held while the threads work. Other work, such as a part's own parts, stays on its thread.
_limited = Lock()  # Held by whoever has limited BLAS, and will restore it.


def blocks(n: int, width: int, budget: int | None = None) -> list[slice]:
    """Split n rows of `width` numbers into slices of about `budget` numbers or fewer."""
    count = -(-n * width // (budget or BLOCK))
    if count <= 1:
        return [slice(0, n)]
    step = -(-n // (count + count % 2))  # An even count shares out better,
    step -= step % 16 if step > 32 else 0  # and BLAS is quickest on multiples of 16.
    return [slice(start, min(start + step, n)) for start in range(0, n, step)]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep matrix products on the calling thread. BLAS's own threads spin on, and hold up other work."""
    if not _limited.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limited.release()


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
    waiting, results, errors = deque(enumerate(parts)), [None] * len(parts), list[Exception]()

    def drain() -> None:
        while not errors:
            try:
                place, part = waiting.popleft()
            except IndexError:
                return
            try:
                results[place] = work(part)
            except Exception as error:
                errors.append(error)

    # The threads are new each time. An interrupt can leave a lasting pool's lock held, and so hang it.
    others = [Thread(target=drain, daemon=True) for _ in range(threads - 1)]
    try:
        with one_blas_thread():
            for other in others:
                other.start()
            drain()
            for other in others:
                other.join()
    finally:
        waiting.clear()
        _busy.release()
    if errors:
        raise errors[0]
    return results


def copied(table: NDArray) -> NDArray:
    """A copy, made by all the threads, since fresh memory is slow to touch."""
    copy, parts = np.empty(table.shape, table.dtype), blocks(len(table), table.shape[1], 16 * BLOCK)
    in_parallel(lambda part: np.copyto(copy[part], table[part]), parts)
    return copy
