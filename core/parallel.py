"""Spread array work over the cores. NumPy and the Numba kernels release the GIL."""

import ctypes
import os
import platform
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

_MAX_WORKERS = 8
# Large libraries are imported when first needed, on any thread. Their imports are circular, so two
# threads at once can find a module half made.
IMPORTING = threading.RLock()


def _cores() -> list[int]:
    return sorted(
        os.sched_getaffinity(0) if sys.platform == "linux" else range(os.cpu_count() or 1)
    )


def n_workers() -> int:
    return min(len(_cores()), _MAX_WORKERS)


def settled_pool(n_jobs: int) -> ThreadPoolExecutor:
    """For jobs that hand each frame to a thread of their own, which is quickest on the same core.

    Where the jobs will keep every core busy, each worker stays on one, with the threads it starts.
    """
    cores = _cores()
    if sys.platform == "linux" and len(cores) == n_workers() <= n_jobs // 4:
        return ThreadPoolExecutor(
            len(cores), initializer=lambda: os.sched_setaffinity(0, [cores.pop()])
        )
    return ThreadPoolExecutor(n_workers())


def in_parallel[T, R](job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, in order. Jobs that have not begun are dropped when the caller stops."""
    pool = ThreadPoolExecutor(n_workers())
    try:
        yield from pool.map(job, items)
    finally:
        pool.shutdown(cancel_futures=True)


def give_back_memory() -> None:
    """glibc keeps what each thread has freed, and so would grow with every large job."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
