"""Lets long loops be watched without knowing about terminals."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with the task, the steps done and the steps expected; steps done is None when the task ends.
Watcher = Callable[[str, int | None, int | None], None]
watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(steps: Iterable[T], task: str, total: int | None) -> Iterator[T]:
    tell = watcher.get() or (lambda *_: None)
    try:
        for done, step in enumerate(steps, 1):
            yield step
            tell(task, done, total)
    finally:
        tell(task, None, total)
