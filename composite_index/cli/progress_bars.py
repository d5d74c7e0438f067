"""Progress bars on a terminal, for the tasks that take long enough to need one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

from composite_index import progress

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE_SECONDS = 0.4  # a bar for a quicker task would only flicker, and importing rich would slow it


class _Bar:
    """The bar of whichever task is running."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._started: float | None = None
        self._display: Progress | None = None

    def update(self, task: str, done: int | None, total: int | None) -> None:
        """A `progress.Watcher`."""
        if done is None:
            self.close()
            return
        if self._started is None:
            self._started = time.monotonic()
        if self._display is None and time.monotonic() - self._started > PATIENCE_SECONDS:
            self._open(task, total)
        if self._display is not None:
            self._display.update(self._display.task_ids[0], completed=done)

    def close(self) -> None:
        """Clears the bar from the screen, ready for the next task."""
        if self._display is not None:
            self._display.stop()
        self._display = None
        self._started = None

    def _open(self, task: str, total: int | None) -> None:
        from rich.console import Console
        from rich.progress import Progress

        console = Console(file=self._stream, markup=False, highlight=False, emoji=False)
        self._display = Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
        self._display.add_task(task, total=total)
        self._display.start()


@contextmanager
def progress_bars(stream: TextIO) -> Iterator[None]:
    """Shows a bar on `stream` for any slow task that is tracked within the block."""
    bar = _Bar(stream)
    token = progress.watcher.set(bar.update)
    try:
        yield
    finally:
        bar.close()
        progress.watcher.reset(token)
