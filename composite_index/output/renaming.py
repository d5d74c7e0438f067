"""Keeps other runs and signals from coming between the renames of one run."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

# The folder itself is not locked, since `flock FOLDER cindex ...` holds that lock until the run ends.
LOCK_NAME = ".cindex-renaming.lock"
_ANYONE_MAY_LOCK = 0o666  # the file is empty, and runs by other users must take turns too
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def undisturbed(folders: Iterable[str]) -> Iterator[None]:
    """Wait for this run's turn in each folder, and then put off any signal to stop until the block has ended."""
    # A signal may end the wait for a lock. One that was put off acts only when the lock files are gone.
    with ExitStack() as signals, ExitStack() as locks:
        for folder in _in_locking_order(folders):
            with suppress(OSError):  # some network file systems have no locks
                _lock(os.path.join(folder, LOCK_NAME), locks)
        _put_off_signals(signals)
        yield


def _in_locking_order(folders: Iterable[str]) -> list[str]:
    """Each folder once, however it is spelled, and in one order, so that two runs can't wait for each other."""
    by_identity = {}
    for folder in folders:
        with suppress(OSError):  # the rename will report it
            status = os.stat(folder)
            by_identity[status.st_dev, status.st_ino] = folder
    return [by_identity[identity] for identity in sorted(by_identity)]


def _lock(path: str, release: ExitStack) -> None:
    """Hold a lock file, which `release` removes."""
    if sys.platform == "win32":
        return
    import fcntl

    while True:
        with ExitStack() as attempt:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, _ANYONE_MAY_LOCK)
            attempt.callback(os.close, descriptor)
            status = os.fstat(descriptor)
            if status.st_nlink == 1 and not status.st_size:  # never open up a file that is something else
                with suppress(OSError):
                    os.fchmod(descriptor, _ANYONE_MAY_LOCK)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            except OSError:
                remove(path)
                raise
            # The run before has removed the file that this one waited on, unless it was killed.
            with suppress(FileNotFoundError):
                if os.path.samestat(status, os.stat(path)):
                    attempt.callback(remove, path)
                    release.push(attempt.pop_all())
                    return


def remove(path: str) -> None:
    """Remove a file, if it is there and may be removed."""
    with suppress(OSError):
        os.unlink(path)


def _put_off_signals(resume: ExitStack) -> None:
    """Note the signals instead of obeying them, until `resume` closes.

    A mask would cover one thread only, and the system gives a signal to any thread. Python lets only the main thread
    set handlers, and runs them only there, so they can't interrupt any other.
    """
    if threading.current_thread() is not threading.main_thread():
        return
    received: list[int] = []

    def obey() -> None:
        for number in received:
            signal.raise_signal(number)

    resume.callback(obey)
    for number in _STOP_SIGNALS:
        handler = signal.getsignal(number)
        if handler not in (None, signal.SIG_IGN):  # None is a handler from outside Python, which can't be put back
            resume.callback(signal.signal, number, handler)
            signal.signal(number, lambda number, _: received.append(number))
