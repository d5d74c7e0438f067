"""An input's bytes, which can be read more than once."""

import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, cast

from composite_index.errors import DataError


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise DataError(f"Can't read {name}: {reason}. Check the path, and that the file is whole.") from None


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class File:
    name: str
    path: str | None = None
    content: bytes = b""  # of a pipe, which can't be read twice
    gzipped: bool = False
    kind: str | None = None  # the extension to go by, if not its own
    stamp: tuple[int, int] | None = None  # its size and time of change, when it was first opened

    @classmethod
    def at(cls, path: str) -> "File":
        gzipped = path.lower().endswith(".gz")
        with _reading(path):
            if path == "-":
                if sys.stdin is None or sys.stdin.isatty():
                    raise DataError("Nothing is piped to standard input. Name a file, or pipe a table in.")
                return cls("standard input", content=sys.stdin.buffer.read())
            with open(path, "rb") as stream:
                if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                    return cls(path, path, gzipped=gzipped, stamp=_stamp(path))
                return cls(path, content=stream.read(), gzipped=gzipped)

    @property
    def extension(self) -> str:
        return self.kind or os.path.splitext(self.name.lower().removesuffix(".gz"))[1]

    @property
    def size(self) -> int:
        """In bytes; only an estimate for a compressed file."""
        return (os.path.getsize(self.path) if self.path else len(self.content)) * (3 if self.gzipped else 1)

    @contextmanager
    def open(self, unpack: bool = True) -> Iterator[BinaryIO]:
        with _reading(self.name), open(self.path, "rb") if self.path else io.BytesIO(self.content) as stream:
            if self.gzipped and unpack:
                import gzip

                yield cast(BinaryIO, gzip.GzipFile(fileobj=stream))
            else:
                yield stream

    def sha256(self) -> str | None:
        """None if the file is no longer the one that was read."""
        import hashlib

        if self.path and (not os.path.exists(self.path) or _stamp(self.path) != self.stamp):
            return None
        with self.open(unpack=False) as stream:
            return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
