"""Measures the sheets of an .xlsb file, whose parts are streams of records [MS-XLSB]."""

import struct
import zipfile
from collections.abc import Iterator
from typing import IO

from composite_index.reading import limits
from composite_index.reading.formats.workbook_size import Extent

_ROW = 0x00  # BrtRowHdr, which opens with the row's position
_VALUES = range(0x02, 0x0C)  # from BrtCellRk to BrtFmlaError; each opens with its column
_DIMENSIONS = 0x94  # BrtWsDim
_SHEET_ENTRY = 0x9C  # BrtBundleSh
_LINK_OFFSET = 8  # in a sheet's entry, past its state and its number
_DECLARED_CORNER = struct.Struct("<4xI4xI")
_INTEGER = struct.Struct("<I")
_FEWEST_CELL_BYTES = 11  # a BrtCellBool record
_MORE_BYTES = 0x80  # marks each byte of a type or a length but the last
_BITS_IN_A_BYTE = 7  # that are left for the number


def sheet_links(book: IO[bytes]) -> dict[str, str]:
    """Return the id of the link to each sheet's part, by title."""
    links = {}
    for kind, record in _records(book):
        if kind == _SHEET_ENTRY:
            link_id, title_offset = _text_at(record, _LINK_OFFSET)
            title, _ = _text_at(record, title_offset)
            links[title] = link_id
    return links


def extent_of(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Extent:
    """Return a sheet's used range: as declared, if a sheet of its size could well fill that, or else as measured."""
    most_values = part.file_size // _FEWEST_CELL_BYTES
    row = n_rows = n_columns = n_values = 0
    with archive.open(part) as stream:
        for kind, record in _records(stream):
            if kind == _DIMENSIONS:
                last_row, last_column = _DECLARED_CORNER.unpack_from(record)
                declared = Extent(last_row + 1, last_column + 1, most_values)
                if declared.is_within_limits or limits.WORKBOOK_CELLS < declared.n_cells <= most_values:
                    return declared
            elif kind == _ROW:
                [row] = _INTEGER.unpack_from(record)
            elif kind in _VALUES:
                [column] = _INTEGER.unpack_from(record)
                n_rows = max(n_rows, row + 1)
                n_columns = max(n_columns, column + 1)
                n_values += 1
    return Extent(n_rows, n_columns, n_values)


def _records(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield each record's type and content."""
    while (kind := _read_number(stream)) is not None:
        yield kind, stream.read(_read_number(stream) or 0)


def _read_number(stream: IO[bytes]) -> int | None:
    """Read a record's type or its length, or return None at the end of the stream."""
    number = 0
    for position in range(_INTEGER.size):
        byte = stream.read(1)
        if not byte:
            return None
        number |= (byte[0] % _MORE_BYTES) << (position * _BITS_IN_A_BYTE)
        if byte[0] < _MORE_BYTES:
            break
    return number


def _text_at(record: bytes, offset: int) -> tuple[str, int]:
    """Return the text at an offset, and the offset after it. An absent text has a length of -1."""
    [length] = struct.unpack_from("<i", record, offset)
    start = offset + _INTEGER.size
    end = start + 2 * max(length, 0)
    return record[start:end].decode("utf-16-le", "replace"), end
