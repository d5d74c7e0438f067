"""Opens the sources whose columns already have names and types. Each reader is imported only when it is needed."""

import io
from typing import BinaryIO

from composite_index.errors import CindexError, DataError
from composite_index.reading.sheet import MemorySheet
from composite_index.reading.source import File, Source
from composite_index.spec.options import Options

_FORMAT_NAMES = {".parquet": "Parquet", ".dta": "Stata", ".sav": "SPSS", ".json": "a JSON list of rows"}


def typed_sheet(source: Source, options: Options) -> MemorySheet:
    """Read a data frame, or a file that `is_typed`."""
    if not isinstance(source, File):
        from composite_index.reading.formats.frames import frame_sheet

        return frame_sheet(source)
    with source.open() as stream:
        try:
            # The readers jump about, and each jump back would unpack the file again.
            return _read(io.BytesIO(stream.read()) if source.gzipped else stream, source, options)
        except (CindexError, MemoryError):
            raise
        except Exception as error:  # each library has its own errors for a damaged file, and some let any through
            format_name = _FORMAT_NAMES[source.extension]
            raise DataError(
                f"Can't read {source.name} as {format_name}: {error}. Export it again, or as CSV."
            ) from None


def _read(stream: BinaryIO, file: File, options: Options) -> MemorySheet:
    if file.extension == ".parquet":
        from composite_index.reading.formats.parquet import parquet_sheet

        return parquet_sheet(stream, file.name)
    if file.extension == ".dta":
        from composite_index.reading.formats.stata import stata_sheet

        return stata_sheet(stream, file.name, options.encoding)
    if file.extension == ".sav":
        from composite_index.reading.formats.spss import spss_sheet

        return spss_sheet(stream, file.name, options.encoding)
    from composite_index.reading.formats.json_rows import json_sheet

    return json_sheet(stream, file.name)
