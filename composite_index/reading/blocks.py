"""Cuts delimited text into blocks of whole rows, and reads rows in Python where only a few are needed."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from composite_index.reading import limits
from composite_index.reading.rows import Row

_KEPT_BYTES = 1 << 16
_LINE_END = re.compile(rb"\r\n?|\n")


class BadRowError(Exception):
    """A row that can't be read, `line` lines into its block."""

    def __init__(self, line: int, problem: str) -> None:
        self.line, self.problem = line, problem


UNCLOSED = "a quote opens here and never closes, or a cell is far too long. Close the quote, or double it inside a cell"
TOO_LONG = f"a cell has more than {limits.CELL_CHARACTERS:,} characters, or its quote never closes. Mend that cell"


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def open_quote(data: bytes, delimiter: bytes, stop: int) -> int | None:
    """Where the quoted cell starts that is open at `stop`. A quote in mid-cell, as in `5" pipe`, opens nothing."""
    if data.find(b'"', 0, stop) < 0 or np.count_nonzero(np.frombuffer(data, np.uint8, stop) == ord('"')) % 2 == 0:
        return None
    for cell in re.compile(rb'"(?<![^\r\n %s]")(?:[^"]++|"")*+("?)' % re.escape(delimiter)).finditer(data, 0, stop):
        before = data[max(0, cell.start() - 40) : cell.start()].rstrip(b" ")[-1:]
        if not cell[1] and before in (b"", b"\r", b"\n", delimiter):
            return cell.start()
    return None


def _last_line_end(data: bytes, stop: int) -> int:
    # A final carriage return may be half of a line end.
    return data.rfind(b"\n", 0, stop) + 1 or data.rfind(b"\r", 0, min(stop, len(data) - 1)) + 1


def rows_end(data: bytes, delimiter: bytes, stop: int) -> int:
    """The last place up to `stop` where a row ends."""
    end = _last_line_end(data, stop)
    while (quote := open_quote(data, delimiter, end)) is not None:
        end = _last_line_end(data, quote)
    return end


def blocks_of(stream: BinaryIO, size: int, delimiter: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each block, and whether it is the last. The last keeps enough of the file's end to hold all its notes."""
    rest = b""
    while True:
        # Blocks are filled in place and cut in place: a copy of each would cost a tenth of the parse.
        block: Any = bytearray(len(rest) + size)
        block[: len(rest)] = rest
        read = stream.readinto(memoryview(block)[len(rest) :])  # type: ignore[attr-defined]
        if read < size:
            del block[len(rest) + read :]
            yield block, True
            return
        end = rows_end(block, delimiter, len(block) - min(_KEPT_BYTES, size // 2))
        if not end and len(block) > limits.ROW_BYTES:
            raise BadRowError(0, UNCLOSED)
        rest = block[end:]
        del block[end:]
        if block:
            yield block, False


def skip_lines(data: bytes, lines: int) -> int:
    """The offset just past the first `lines` lines."""
    ends = _LINE_END.finditer(data)
    offset = 0
    for _ in range(lines):
        offset = end.end() if (end := next(ends, None)) else len(data)
    return offset


def rows_of(text: str, delimiter: str) -> Iterator[tuple[int, Row]]:
    """Each row's trimmed cells, after the number of lines above it."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 0
    try:
        for row in reader:
            yield line, [cell.strip() for cell in row]
            line = reader.line_num
    except csv.Error:
        raise BadRowError(line, TOO_LONG) from None
