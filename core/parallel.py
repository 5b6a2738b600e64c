"""Spread array work over the cores. NumPy and the Numba kernels release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_MAX_WORKERS = 8


def n_workers() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(len(allowed) if allowed else os.cpu_count() or 1, _MAX_WORKERS)


def in_parallel(job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, in order. Jobs that have not begun are dropped when the caller stops."""
    pool = ThreadPoolExecutor(n_workers())
    try:
        yield from pool.map(job, items)
    finally:
        pool.shutdown(cancel_futures=True)
