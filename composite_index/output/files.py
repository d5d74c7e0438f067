"""Replaces a set of files safely: all are written beside their targets before any is renamed into place."""

import errno
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from composite_index.errors import DataError, UsageError

Writer = Callable[[BinaryIO], object]


def _same_file(path: str, other: str | int) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(path), os.stat(other))
    return isinstance(other, str) and os.path.realpath(path) == os.path.realpath(other)


def is_stdout(path: str) -> bool:
    return path in ("-", "/dev/stdout", "/dev/fd/1") or (
        path not in (os.devnull, "/dev/stderr") and _same_file(path, 1)
    )


def is_stream(path: str) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    if is_stdout(path) or path.startswith(("/dev/stderr", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _unwritable(path: str, reason: object) -> DataError:
    return DataError(
        f"Can't write {path}: {reason}. Check that its folder exists and has room, that you may write there, "
        "and that no other program holds the file."
    )


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error.strerror or error) from None


def check_targets(targets: Sequence[str], inputs: Sequence[str]) -> None:
    """Refuses, before any work is done, a target that is an input, is named twice or can't be written."""
    files = [path for path in targets if not is_stream(path)]
    for path in targets:
        if os.path.isfile(path) and any(_same_file(path, 0 if source == "-" else source) for source in inputs):
            raise UsageError(f"{path} is an input of this run, so it can't be an output too. Choose another name.")
    for at, path in enumerate(files):
        if any(_same_file(path, other) for other in files[:at]):
            raise UsageError(f"{path} is named for two outputs. Give each its own file.")
    if sum(map(is_stdout, targets)) > 1:
        raise UsageError("Two outputs would go to standard output. Send the result to a file with -o.")
    for path in files:
        if os.path.isdir(path) or path.endswith(("/", os.sep)):
            raise _unwritable(path, os.strerror(errno.EISDIR))
        if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
            raise _unwritable(path, os.strerror(errno.ENOENT))
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise _unwritable(path, os.strerror(errno.EACCES))


def _stage(target: str, write: Writer, cleanup: ExitStack) -> str:
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:40]}.{os.urandom(6).hex()}.tmp")
    cleanup.callback(_remove, draft)
    old = os.stat(target) if os.path.exists(target) else None
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600 if old else 0o666)) as stream:
        write(stream)
        stream.flush()
        os.fsync(stream.fileno())  # or a power cut after the rename could leave an empty file
    if old:
        if hasattr(os, "chown"):
            for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(PermissionError):
                    os.chown(draft, *owner)
        os.chmod(draft, stat.S_IMODE(old.st_mode))
    return draft


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


@contextmanager
def _undisturbed(folders: set[str]) -> Iterator[None]:
    """Keeps signals and other runs from coming between the renames, where the system allows."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted(folders):
                with suppress(OSError):  # some network file systems have no locks
                    handle = os.open(folder, os.O_RDONLY)
                    stack.callback(os.close, handle)
                    fcntl.flock(handle, fcntl.LOCK_EX)
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _write_stream(path: str, write: Writer) -> None:
    # Standard output gets its own handle, so that nothing is left in sys.stdout to fail again at exit.
    name = "standard output" if path == "-" else path
    with _writing(name), open(1, "wb", closefd=False) if is_stdout(path) else open(path, "ab") as stream:
        write(stream)


def publish(outputs: Sequence[tuple[str, Writer]], folders: Sequence[str] = ()) -> None:
    """Writes the outputs, making `folders` if need be. On any failure, the old files stay as they were."""
    with ExitStack() as cleanup:
        for folder in folders:
            if not os.path.isdir(folder):
                with _writing(folder):
                    os.makedirs(folder)
                cleanup.callback(_remove_if_empty, folder)
        drafts = []
        for path, write in outputs:
            if not is_stream(path):
                with _writing(path):
                    target = os.path.realpath(path)
                    if os.path.isdir(target):
                        raise _unwritable(path, os.strerror(errno.EISDIR))
                    drafts.append((path, _stage(target, write, cleanup), target))
        for path, write in outputs:
            if is_stream(path):
                with suppress(BrokenPipeError):  # a reader that has seen enough does not cancel the files
                    _write_stream(path, write)
        with _undisturbed({os.path.dirname(target) for _, _, target in drafts}):
            for path, draft, target in drafts:
                with _writing(path):
                    os.replace(draft, target)


def _remove_if_empty(folder: str) -> None:
    with suppress(OSError):
        os.rmdir(folder)
