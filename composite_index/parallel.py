"""Runs native work on all cores, in an order that never changes the result."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")
Array = TypeVar("Array", bound=NDArray[Any])


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a container may allow fewer than the machine has
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_MAX_WORKERS = 8  # past this, memory bandwidth is the limit
_WORKERS = min(_usable_cores(), _MAX_WORKERS)
_MAX_PENDING = 2 * _WORKERS  # keeps every thread busy, without holding the whole job in memory
_MIN_ITEMS = 2  # one item leaves nothing to do side by side
_SMALL_JOB = 200_000  # cells; below this, starting threads costs more than it saves
_MIN_SORT_PIECE = 50_000  # values; a shorter piece saves less than its thread and the merge cost


def map_in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], cells: float = float("inf")
) -> Iterator[Result]:
    """`map` in a thread pool: lazy, in order, and holding only a few items at a time.

    `cells` is the size of the whole job. A small one runs in the calling thread.
    """
    remaining = iter(items)
    first_items = list(islice(remaining, _MIN_ITEMS))
    all_items = chain(first_items, remaining)
    if len(first_items) < _MIN_ITEMS or cells < _SMALL_JOB:
        yield from map(work, all_items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(_WORKERS) as pool:
        pending: deque[Future[Result]] = deque()
        for item in all_items:
            pending.append(pool.submit(work, item))
            if len(pending) > _MAX_PENDING:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class lazy(Generic[Result]):
    """`functools.cached_property` without the lock that, before Python 3.12, makes all threads wait for one."""

    def __init__(self, work: Callable[[Any], Result]) -> None:
        self.work = work
        self.__doc__ = work.__doc__

    def __get__(self, instance: Any, owner: type) -> Result:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self.work.__name__] = self.work(instance)
        return value


def spans(count: int, size: int) -> list[slice]:
    """Cuts `range(count)` into slices of `size`. The last may be shorter."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def sort_in_place(values: Array) -> Array:
    """Sorts a numpy array and returns it: its pieces side by side, and then one merge of those runs."""
    piece_size = max(_MIN_SORT_PIECE, len(values) // _WORKERS + 1)
    pieces = spans(len(values), piece_size)
    list(map_in_threads(lambda piece: values[piece].sort(), pieces))
    if len(pieces) > 1:
        values.sort(kind="stable")  # the stable sort finds sorted runs and merges them
    return values


@cache
def _thread_pools() -> Any:
    """The native libraries' pools. Finding them means a search of all loaded libraries, so it is done once."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _BlasLimit:
    """One limit for all the threads that want it, since BLAS has one setting for the whole process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._restore = ExitStack()

    def acquire(self) -> None:
        with self._lock:
            if not self._holders:
                self._restore.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._restore.close()


_BLAS_LIMIT = _BlasLimit()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Holds BLAS to one thread for a `with` block.

    It rounds differently for each number of threads, and its threads inside our own would fight them for the cores.
    """
    _BLAS_LIMIT.acquire()
    try:
        yield
    finally:
        _BLAS_LIMIT.release()
