"""Measures the sheets of an .xls file: a stream of records [MS-XLS], stored in a compound file [MS-CFB].

Damage raises ValueError, IndexError or struct.error.
"""

import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from composite_index.reading.formats.workbook_size import Extent

# The compound file is a small file system. Its allocation table gives, for each sector, the next of the same stream.
_HEADER = struct.Struct("<30xHH14xI4xII4xI4x")
_HEADER_BYTES = 512
_DIRECTORY_ENTRY = struct.Struct("<64sH50xII4x")  # name, its length, first sector, size
_LAST_SECTOR = 0xFFFFFFFA  # higher numbers mark a free sector or the end of a chain
_STREAM_NAMES = ("workbook", "book")  # since Excel 97, and before it

_RECORD = struct.Struct("<HH")  # its type and length
_CELL = struct.Struct("<HH")  # a cell's record opens with its row and column
_SHEET_ENTRY = 0x0085  # BoundSheet8
_END_OF_SHEET = 0x000A
_DIMENSIONS = 0x0200
_DECLARED_RANGE = struct.Struct("<4xI2xH")  # past the last row and the last column
_RUN_OF_NUMBERS = 0x00BD  # MulRk
_RUN_BYTES = 6  # for each number, and also for the run's row and its first and last columns
# Formula, RString, LabelSst, Number, Label, BoolErr and RK
_SINGLE_VALUES = frozenset({0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E})
_USUAL_CELL_BYTES = 18  # a Number record


def sheet_extents(content: bytes) -> list[Extent]:
    """Return each sheet's used range, in the workbook's order."""
    stream = _workbook_stream(content)
    starts = []
    position = 0
    while position + _RECORD.size <= len(stream):
        kind, length = _RECORD.unpack_from(stream, position)
        position += _RECORD.size
        if kind == _END_OF_SHEET:
            break
        if kind == _SHEET_ENTRY:
            starts.append(int.from_bytes(stream[position : position + 4], "little"))
        position += length
    boundaries = sorted({*starts, len(stream)})
    ends = dict(pairwise(boundaries))
    return [_extent_of(stream[start : ends.get(start, start)]) for start in starts]


def _extent_of(records: bytes) -> Extent:
    """Return the declared range if a sheet of this size could fill it, or else measure the cells with values."""
    n_rows = n_columns = n_values = position = 0
    while position + _RECORD.size <= len(records):
        kind, length = _RECORD.unpack_from(records, position)
        position += _RECORD.size
        if kind == _DIMENSIONS and length >= _DECLARED_RANGE.size and not n_values:
            declared_rows, declared_columns = _DECLARED_RANGE.unpack_from(records, position)
            declared = Extent(declared_rows, declared_columns, len(records) // _USUAL_CELL_BYTES)
            if 0 < declared.n_cells <= len(records):
                return declared
        elif kind in _SINGLE_VALUES or kind == _RUN_OF_NUMBERS:
            row, column = _CELL.unpack_from(records, position)
            n_cells = length // _RUN_BYTES - 1 if kind == _RUN_OF_NUMBERS else 1
            n_rows = max(n_rows, row + 1)
            n_columns = max(n_columns, column + n_cells)
            n_values += n_cells
        elif kind == _END_OF_SHEET:
            break
        position += length
    return Extent(n_rows, n_columns, n_values)


def _workbook_stream(content: bytes) -> bytes:
    """Put the workbook's records together. There are none in a file with a password, or of another program."""
    shift, mini_shift, directory_start, mini_cutoff, mini_table_start, next_index = _HEADER.unpack_from(content)
    size = 1 << shift
    sectors = memoryview(content)[size:]
    table_sectors = _integers(content[_HEADER.size : _HEADER_BYTES])
    for _ in range(len(content) // size):
        if next_index > _LAST_SECTOR or not sectors[next_index * size :]:
            break
        *more, next_index = _integers(_joined(sectors, size, [next_index]))
        table_sectors += more
    table = _integers(_joined(sectors, size, table_sectors[: len(content) // size]))

    def read(start: int) -> bytes:
        return _joined(sectors, size, _chain(table, start))

    directory = read(directory_start)
    entries = list(_DIRECTORY_ENTRY.iter_unpack(directory[: len(directory) - len(directory) % _DIRECTORY_ENTRY.size]))
    streams = {
        name[:length].decode("utf-16-le", "replace").rstrip("\0").lower(): rest for name, length, *rest in entries
    }
    start, n_bytes = next((streams[name] for name in _STREAM_NAMES if name in streams), (0, 0))
    if not n_bytes:
        return b""
    if n_bytes >= mini_cutoff:
        return read(start)[:n_bytes]
    # A short stream is kept in small sectors, inside the stream of the first entry.
    _, _, root_start, _ = entries[0]
    chain = _chain(_integers(read(mini_table_start)), start)
    return _joined(memoryview(read(root_start)), 1 << mini_shift, chain)[:n_bytes]


def _integers(content: bytes) -> list[int]:
    integers: list[int] = np.frombuffer(content, "<u4").tolist()
    return integers


def _joined(sectors: memoryview, size: int, numbers: Sequence[int]) -> bytes:
    return b"".join(sectors[number * size : (number + 1) * size] for number in numbers)


def _chain(table: Sequence[int], start: int) -> list[int]:
    """List a stream's sectors."""
    numbers = []
    while start <= _LAST_SECTOR:
        numbers.append(start)
        start = table[start]
        if len(numbers) > len(table):
            raise ValueError("its sectors run in a circle")
    return numbers
