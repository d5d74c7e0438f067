"""Runs native work on all cores, in an order that never changes the result."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R")
Array = TypeVar("Array", bound=NDArray[Any])

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_WORKERS = min(_CORES, 8)  # past this, memory bandwidth is the limit
_SMALL_JOB = 200_000  # cells; below this, starting threads costs more than it saves


def map_in_threads(work: Callable[[T], R], items: Iterable[T], cells: float = float("inf")) -> Iterator[R]:
    """`map` in a thread pool, holding only a few items at a time. `cells` is the size of the whole job."""
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2 or cells < _SMALL_JOB:
        yield from map(work, chain(first, rest))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(_WORKERS) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * _WORKERS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def spans(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def sort_in_place(values: Array) -> Array:
    """Sorts a numpy array in place: its pieces side by side, and then one merge of those runs."""
    pieces = spans(len(values), max(_SMALL_JOB // 4, len(values) // _WORKERS + 1))
    list(map_in_threads(lambda piece: values[piece].sort(), pieces))
    if len(pieces) > 1:
        values.sort(kind="stable")
    return values


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS threads inside our own would fight them for the cores."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit
