"""One open file that many readers share, so that a run never mixes a file with its successor."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

from composite_index.errors import DataError


class _Stamp(NamedTuple):
    """What tells one content of a file from the next. A rename or a change of permissions leaves it as it is."""

    inode: int
    size: int
    modified: int


def _stamp_of(stream: io.FileIO) -> _Stamp:
    status = os.fstat(stream.fileno())
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


class Handle:
    """A regular file, as it was when it was opened."""

    def __init__(self, name: str, stream: io.FileIO) -> None:
        self._stream = stream
        self._name = name
        self._path = os.path.abspath(name)
        self._stamp = _stamp_of(stream)
        self._lock = threading.Lock()

    def __del__(self) -> None:
        self.close()

    @property
    def size(self) -> int:
        """The file's length in bytes."""
        return self._stamp.size

    def close(self) -> None:
        """Let go of the file. It can still be read, by its path, for as long as it stays the same."""
        self._stream.close()

    @contextmanager
    def reader(self) -> Iterator[BinaryIO]:
        """Open a stream with a position of its own."""
        if self._stream.closed:
            with io.FileIO(self._path) as reopened:
                self._check_unchanged(reopened)
                with Handle(self._name, reopened).reader() as stream:
                    yield stream
            return
        try:
            with io.BufferedReader(_Cursor(self)) as stream:
                yield stream
        finally:  # a library may have swallowed the error of a read, or turned it into its own
            if not self._stream.closed:
                self._check_unchanged(self._stream)

    def read_into(self, buffer: Any, position: int) -> int:
        """Fill the buffer with the bytes from `position` on, and return their number."""
        with self._lock:  # Windows has no os.pread
            self._stream.seek(position)
            n_bytes = self._stream.readinto(buffer)
        self._check_unchanged(self._stream)
        return n_bytes

    def read_rest(self, position: int) -> bytes:
        """Return all the bytes from `position` on."""
        with self._lock:
            self._stream.seek(position)
            content = self._stream.readall()
        self._check_unchanged(self._stream)
        return content

    def _check_unchanged(self, stream: io.FileIO) -> None:
        if _stamp_of(stream) != self._stamp:
            raise DataError(
                f"{self._name} changed while it was being read. Run again once it is complete. "
                "A program that updates it should write a new file, and then rename that."
            )


class _Cursor(io.RawIOBase):
    """One reader's place in a shared file."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._handle.size}
        if origins[whence] + offset < 0:
            raise OSError("it is cut short")
        self._position = origins[whence] + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        n_bytes = self._handle.read_into(buffer, self._position)
        self._position += n_bytes
        return n_bytes

    def readall(self) -> bytes:
        content = self._handle.read_rest(self._position)
        self._position += len(content)
        return content
