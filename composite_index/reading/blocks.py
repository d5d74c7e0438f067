"""Cuts delimited text into blocks of whole rows, and reads rows in Python where only a few are needed."""

import csv
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from composite_index.reading import limits
from composite_index.reading.layout import Row

_LINE_END = re.compile(rb"\r\n?|\n")


class BadRowError(Exception):
    """A row that can't be read, `line` lines into its block."""

    def __init__(self, line: int, problem: str) -> None:
        self.line, self.problem = line, problem


UNCLOSED = "a quote opens here and never closes, or a cell is far too long. Close the quote, or double it inside a cell"
TOO_LONG = f"a cell has more than {limits.CELL_CHARACTERS:,} characters, or its quote never closes. Mend that cell"


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def open_quote(data: bytes, delimiter: bytes) -> int | None:
    """Where the quoted cell starts that `data` ends inside. A quote in mid-cell, as in `5" pipe`, opens nothing."""
    if b'"' not in data or np.count_nonzero(np.frombuffer(data, np.uint8) == ord('"')) % 2 == 0:
        return None
    for cell in re.finditer(rb'"(?<![^\r\n %s]")(?:[^"]++|"")*+("?)' % re.escape(delimiter), data):
        before = data[max(0, cell.start() - 40) : cell.start()].rstrip(b" ")[-1:]
        if not cell[1] and before in (b"", b"\r", b"\n", delimiter):
            return cell.start()
    return None


def _last_line_end(data: bytes, stop: int) -> int:
    # A final carriage return may be half of a line end.
    return data.rfind(b"\n", 0, stop) + 1 or data.rfind(b"\r", 0, min(stop, len(data) - 1)) + 1


def whole_rows(data: bytes, delimiter: bytes, stop: int | None = None) -> bytes:
    """The longest start of `data`, up to `stop`, that ends where a row ends."""
    rows = data[: _last_line_end(data, len(data) if stop is None else stop)]
    while (quote := open_quote(rows, delimiter)) is not None:
        rows = data[: _last_line_end(data, quote)]
    return rows


def blocks_of(stream: BinaryIO, size: int, delimiter: bytes) -> Iterator[tuple[bytes, bool]]:
    """Each block, and whether it is the last. The last one is never much shorter than the others."""
    rest, following = stream.read(size), stream.read(size)
    while True:
        ahead = stream.read(size) if following else b""
        if not ahead:
            yield rest + following, True
            return
        block = whole_rows(rest, delimiter)
        if block:
            yield block, False
        elif len(rest) > limits.ROW_BYTES:
            raise BadRowError(0, UNCLOSED)
        rest, following = rest[len(block) :] + following, ahead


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
