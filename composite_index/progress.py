"""Lets long loops be watched without knowing about terminals."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with the task, the steps done and the steps expected; steps done is None when the task ends.
Watcher = Callable[[str, int | None, int | None], None]
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def _ignore(task: str, done: int | None, total: int | None) -> None:
    """The watcher when nobody is watching."""


def tracked(steps: Iterable[T], task: str, total: int | None) -> Iterator[T]:
    """Yields the steps, and tells the watcher, if there is one, after each and at the end.

    `total` is the number of steps expected, or None if that is unknown.
    """
    notify = watcher.get() or _ignore
    try:
        for done, step in enumerate(steps, 1):
            yield step
            notify(task, done, total)
    finally:
        notify(task, None, total)
