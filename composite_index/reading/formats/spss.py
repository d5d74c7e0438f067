"""SPSS's .sav files."""

import re
from contextlib import suppress
from typing import Any, BinaryIO

import pyreadstat

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.reading.formats.dates import spell_times
from composite_index.reading.formats.frames import cells_from_series
from composite_index.reading.formats.values import TypedColumn, sheet_from_columns
from composite_index.reading.sheet import Cells, MemorySheet

_EPOCH = "1582-10-14"  # SPSS counts seconds from the start of the Gregorian calendar
_MILLISECONDS_IN_A_SECOND = 1000
_DATE_FORMAT = re.compile(r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR")
_DURATION_FORMAT = re.compile(r"[DM]?TIME")
_ORDERED_LEVELS = ("scale", "ordinal")
_ANY_BYTES = "iso8859-1"  # an encoding in which all bytes are valid
_READ_ERRORS = (pyreadstat.ReadstatError, UnicodeError)


def spss_sheet(stream: BinaryIO, source: str, encoding: str | None) -> MemorySheet:
    """Read the file. A variable with value labels gives its codes, and user-missing values are gaps."""
    frame, metadata = _read_in_encoding(stream, source, encoding)
    levels = metadata.variable_measure
    # Some programs call every variable nominal, which then says nothing.
    records_levels = any(level in _ORDERED_LEVELS for level in levels.values())
    columns = []
    for name, series in frame.items():
        cells = cells_from_series(series)
        column = TypedColumn(name, cells, title=metadata.column_names_to_labels.get(name))
        display = metadata.original_variable_types.get(name) or ""
        if cells is None or cells.numbers is None:  # text is nominal by default, even if it holds figures
            columns.append(column)
            continue
        if _DATE_FORMAT.match(display):
            column = column._replace(cells=spell_times(cells.numbers, _EPOCH, _MILLISECONDS_IN_A_SECOND), is_label=True)
        elif _DURATION_FORMAT.match(display):
            column = column._replace(cells=_spell_durations(cells), is_label=True)
        else:
            column = column._replace(value_labels=metadata.variable_value_labels.get(name))
        if records_levels and levels.get(name) == "nominal" and not column.is_label:
            column = column._replace(level="nominal")
        elif levels.get(name) in _ORDERED_LEVELS:
            column = column._replace(level="ordered")
        columns.append(column)
    return sheet_from_columns(source, columns, len(frame))


def _read(stream: BinaryIO, encoding: str | None) -> tuple[Any, Any]:
    stream.seek(0)
    frame, metadata = pyreadstat.read_sav(stream, encoding=encoding, disable_datetime_conversion=True)
    return frame, metadata


def _read_in_encoding(stream: BinaryIO, source: str, encoding: str | None) -> tuple[Any, Any]:
    """Read in the file's own encoding, or in the named one unless the file is sound Unicode."""
    with suppress(*_READ_ERRORS):
        frame, metadata = _read(stream, None)
        if encoding is None or metadata.file_encoding == "UTF-8":
            return frame, metadata
    if encoding is not None:
        with suppress(*_READ_ERRORS):
            return _read(stream, encoding)
    _read(stream, _ANY_BYTES)  # raises if the fault is not in the text
    expected = encoding.upper() if encoding else "in the encoding that the file names"
    raise DataError(f"The text in {source} is not {expected}. Name its encoding.", {"encoding": "latin-1"})


def _spell_durations(cells: Cells) -> Cells:
    """Spell seconds as 08:30:00."""
    codes, distinct = arrow.factorize(cells.as_text())
    spellings = []
    for cell in distinct.to_pylist():
        if cell.isdecimal():
            minutes, seconds = divmod(int(cell), 60)
            hours, minutes = divmod(minutes, 60)
            cell = f"{hours:02}:{minutes:02}:{seconds:02}"
        spellings.append(cell)
    return Cells(text=arrow.take(arrow.from_strings(spellings), codes))
