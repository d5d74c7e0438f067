"""Opens the sources whose columns already have names and types, each with its own reader."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

from composite_index.errors import CindexError, DataError
from composite_index.reading.formats.frames import frame_sheet
from composite_index.reading.formats.json_rows import json_sheet
from composite_index.reading.formats.parquet import parquet_sheet
from composite_index.reading.formats.spss import spss_sheet
from composite_index.reading.formats.stata import stata_sheet
from composite_index.reading.sheet import MemorySheet
from composite_index.reading.source import File, Source


class _Format(NamedTuple):
    title: str
    read: Callable[[Any, str], MemorySheet]  # takes the data, and its name for messages
    takes_path: bool  # as well as a stream; that spares a copy of the file in memory


_FORMATS = {
    ".parquet": _Format("Parquet", parquet_sheet, takes_path=True),
    ".dta": _Format("Stata", stata_sheet, takes_path=True),
    ".sav": _Format("SPSS", spss_sheet, takes_path=True),
    ".json": _Format("a JSON list of rows", json_sheet, takes_path=False),
}


def typed_sheet(source: Source) -> MemorySheet:
    """Read a data frame, or a file that `is_typed`."""
    if not isinstance(source, File):
        return frame_sheet(source)
    file_format = _FORMATS[source.extension]
    with source.open() as stream:
        try:
            if file_format.takes_path and source.path and not source.gzipped:
                return file_format.read(source.path, source.name)
            return file_format.read(io.BytesIO(stream.read()), source.name)
        except (CindexError, MemoryError):
            raise
        except Exception as error:  # each library has its own errors for a damaged file, and some let any through
            raise DataError(
                f"Can't read {source.name} as {file_format.title}: {error}. Export it again, or as CSV."
            ) from None
