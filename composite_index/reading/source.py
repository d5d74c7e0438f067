"""The input, before it is read: a file whose bytes can be read more than once, or a data frame."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, TypeAlias, cast

from composite_index.errors import DataError, UsageError
from composite_index.phrases import listing, option
from composite_index.reading.handle import Handle
from composite_index.spec.options import Options

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"  # what a user may pass
Source: TypeAlias = "File | pd.DataFrame"

_WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TYPED_EXTENSIONS = (".parquet", ".dta", ".sav", ".json")
_USUAL_COMPRESSION = 3  # gzip shrinks a table of numbers about this many times
_FRAME_DIMENSIONS = 2  # a Series has `iloc` too


@contextmanager
def _explaining_read_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DataError(f"Can't read {name}: {reason}. Check the path, and that the file is whole.") from None


@dataclass(frozen=True)
class File:
    """A file on disk, or the content of a pipe, which could not be read twice."""

    name: str  # for messages
    handle: Handle | None = None  # None if `content` holds the bytes
    content: bytes = b""
    gzipped: bool = False
    read_as: str | None = None  # the extension to go by, if not its own

    @classmethod
    def at(cls, path: str) -> "File":
        """Open a path, and hold that very file until `close`. `-` is standard input."""
        gzipped = path.lower().endswith(".gz")
        with _explaining_read_errors(path):
            if path == "-":
                if sys.stdin is None or sys.stdin.isatty():
                    raise DataError("Nothing is piped to standard input. Name a file, or pipe a table in.")
                return cls("standard input", content=sys.stdin.buffer.read())
            stream = io.FileIO(path)
            if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                return cls(path, Handle(path, stream), gzipped=gzipped)
            with stream:
                return cls(path, content=stream.readall(), gzipped=gzipped)

    def close(self) -> None:
        """Let go of the file. A later read opens it again, and fails unless it is still the same."""
        if self.handle:
            self.handle.close()

    @property
    def extension(self) -> str:
        """The extension that decides the format: in lower case, with its dot, and without any `.gz`."""
        return self.read_as or os.path.splitext(self.name.lower().removesuffix(".gz"))[1]

    @property
    def is_workbook(self) -> bool:
        """Whether it is a spreadsheet program's file."""
        return self.extension in _WORKBOOK_EXTENSIONS

    @property
    def is_typed(self) -> bool:
        """Whether its format gives each column a name and a type, so that there is no layout to find."""
        return self.extension in _TYPED_EXTENSIONS

    @property
    def size(self) -> int:
        """The unpacked size in bytes; only an estimate for a compressed file."""
        stored = self.handle.size if self.handle else len(self.content)
        return stored * _USUAL_COMPRESSION if self.gzipped else stored

    @contextmanager
    def open(self, unpack: bool = True) -> Iterator[BinaryIO]:
        """Open the bytes from their start. A failure to read them becomes a DataError."""
        with _explaining_read_errors(self.name), self._stored_bytes() as stream:
            if self.gzipped and unpack:
                from isal import igzip, isal_zlib  # it unpacks about three times as fast as zlib

                try:
                    yield cast(BinaryIO, igzip.IGzipFile(fileobj=stream))
                except cast(type[Exception], isal_zlib.error) as error:
                    raise OSError(str(error)) from None
            else:
                yield stream

    def sha256(self) -> str | None:
        """Hash the bytes as they are stored. Return None if the file is no longer the one that was read."""
        import hashlib

        try:
            with self.open(unpack=False) as stream:
                return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()
        except DataError:
            return None

    def _stored_bytes(self) -> AbstractContextManager[BinaryIO]:
        return self.handle.reader() if self.handle else io.BytesIO(self.content)


class Sources(NamedTuple):
    """Sources to be joined, each with the name that the user gave it, if any."""

    members: tuple[tuple[str | None, Source], ...]

    @property
    def size(self) -> int:
        """The size of the files among them, in bytes."""
        return sum(source.size for _, source in self.members if isinstance(source, File))


Input: TypeAlias = "Source | Sources"


def open_input(named: Sequence[tuple[str | None, Data]]) -> Input:
    """Open a command's data. One source with no name stays a plain one."""
    if not named:
        raise UsageError("The data is an empty list. Give a path or a DataFrame, or several.")
    members: list[tuple[str | None, Source]] = []
    with ExitStack() as on_failure:
        for name, data in named:
            source = on_failure.enter_context(opened(data))
            # Under copy-on-write, a shallow copy shields the result from later edits to the caller's frame.
            members.append((name, source if isinstance(source, File) else source.copy(deep=False)))
        on_failure.pop_all()
    [(first_name, first), *others] = members
    return Sources(tuple(members)) if others or first_name else first


def sources_in(source: Input) -> list[Source]:
    """Return each file or frame of an input."""
    return [member for _, member in source.members] if isinstance(source, Sources) else [source]


def open_source(data: Data) -> Source:
    """Take a path, `-` or a data frame as a source."""
    if isinstance(data, str | os.PathLike):
        return File.at(os.fspath(data))
    if not hasattr(data, "iloc") or data.ndim != _FRAME_DIMENSIONS:  # isinstance would need pandas imported
        raise UsageError(f"The data must be a path or a pandas DataFrame, not a {type(data).__name__}.")
    return data


def close_source(source: Input) -> None:
    """Let go of an input's files, if it has any."""
    for member in sources_in(source):
        if isinstance(member, File):
            member.close()


@contextmanager
def opened(data: Data) -> Iterator[Source]:
    """Hold a source open for a `with` block."""
    source = open_source(data)
    try:
        yield source
    finally:
        close_source(source)


def has_layout(source: Source) -> bool:
    """Whether the source is laid out for the eye, as text files and workbooks are, with titles, gaps and notes."""
    return isinstance(source, File) and not source.is_typed


def idle_options(source: Input) -> tuple[str, ...]:
    """Name the reading options that mean nothing for this kind of source, or for any of several."""
    if isinstance(source, Sources):
        first, *others = map(idle_options, sources_in(source))
        return tuple(name for name in first if all(name in idle for idle in others))
    if isinstance(source, File) and source.extension in (".dta", ".sav"):  # old ones don't record their encoding
        return ("sheet", "header_row", "last_row", "delimiter")
    if not isinstance(source, File) or source.is_typed:
        return ("sheet", "header_row", "last_row", "delimiter", "encoding")
    if source.is_workbook:
        return ("delimiter", "encoding")
    return ("sheet",)


def check_options(source: Input, options: Options) -> None:
    """Refuse reading options that can't take effect."""
    idle = [option(name) for name in idle_options(source) if name in options]
    if idle:
        source_name = source.name if isinstance(source, File) else "a data frame"
        if isinstance(source, Sources):
            source_name = "any of these sources"
        raise UsageError(f"{listing(idle)} can't apply to {source_name}. Leave it out.")
