"""A delimited text file before its header is known: its encoding, its delimiter and its first rows."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

from composite_index.errors import DataError
from composite_index.phrases import quoted
from composite_index.reading import limits
from composite_index.reading.cells.grammar import form_of_shape, shapes_of
from composite_index.reading.formats import blocks
from composite_index.reading.formats.blocks import BadRowError
from composite_index.reading.layout.rows import Row
from composite_index.reading.layout.table import rows_through_header
from composite_index.reading.source import File
from composite_index.spec.options import Options

DELIMITER_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}

_HEAD_BYTES = 1 << 17  # holds the whole head of any table but a very wide one
_MIN_HEAD_LINES = 25  # a very wide table makes do with these, since each of its rows is slow to examine
_ROWS_FOR_DELIMITER = 60  # enough to pass the titles
_DELIMITER_LINE = re.compile(r'(?i)"?sep=(?P<delimiter>.)"?[,;\t]*(\r|\n)')  # Excel's own first line: sep=;


class TextFile:
    """A text file as UTF-8, with its delimiter and its head.

    `head` holds the bytes of the first whole rows. It starts at `head_offset`, after any byte order mark.
    """

    def __init__(self, file: File, options: Options) -> None:
        self.name = file.name
        self._file = file
        self._encoding = options.encoding or "utf-8"
        if options.last_row is not None:
            with self.open() as stream:
                lines = io.TextIOWrapper(stream, self._encoding, newline="")
                self._file = File(file.name, content="".join(islice(lines, options.last_row)).encode())
        elif self._encoding != "utf-8":
            with self.open() as stream:
                self._file = File(file.name, content=stream.read().decode(self._encoding).encode())
        with self.open() as stream:
            head = _read_head(stream, _MIN_HEAD_LINES + rows_through_header(options))
            is_whole_file = not stream.read(1)
            self.head_offset = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
            head = head[self.head_offset :]
            text = codecs.getincrementaldecoder("utf-8")().decode(head, final=is_whole_file)

        delimiter_line = _DELIMITER_LINE.match(text)
        self._has_delimiter_line = delimiter_line is not None
        declared = delimiter_line["delimiter"] if delimiter_line else None
        self.delimiter: str = options.delimiter or declared or _likeliest_delimiter(text)
        if not self.delimiter.isascii():
            raise DataError(f"{self.name}, line 1: {quoted(self.delimiter)} can't separate cells. Give --delimiter.")

        if not is_whole_file:
            head = head[: blocks.last_row_end(head, self.delimiter.encode(), len(head))]
            if not head:
                raise self.row_error(BadRowError(0, blocks.UNCLOSED_QUOTE), first_line=1)
        self.head = head

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Open the UTF-8 bytes. A failure to decode them, while they are open, becomes a DataError."""
        try:
            with self._file.open() as stream:
                yield stream
        except UnicodeError:
            raise self.encoding_error() from None

    def head_rows(self, most: int) -> tuple[list[int], list[Row]]:
        """Return the line numbers and the cells of the first rows."""
        first = 1 if self._has_delimiter_line else 0
        try:
            rows = list(islice(blocks.split_rows(self.head.decode(), self.delimiter), first, most))
        except BadRowError as error:
            raise self.row_error(error, first_line=1) from None
        return [lines_above + 1 for lines_above, _ in rows], [cells for _, cells in rows]

    def encoding_error(self) -> DataError:
        """Return the error for bytes that are not in the expected encoding."""
        from composite_index.reading.formats.encodings import encoding_error

        return encoding_error(self._file, self._encoding)

    def row_error(self, error: BadRowError, first_line: int) -> DataError:
        """Return the error for a bad row in the block that starts on `first_line`."""
        problem = f"{self.name}, line {first_line + error.line}: {error.problem}."
        if error.table_lines is None:
            return DataError(problem)
        last_line = first_line + error.table_lines - 1
        return DataError(f"{problem} The table may end at the empty line above.", {"last_row": last_line})


def _read_head(stream: BinaryIO, min_lines: int) -> bytes:
    head = stream.read(_HEAD_BYTES)
    while blocks.count_lines(head) < min_lines and len(head) < limits.ROW_BYTES:
        more = stream.read(len(head))
        if not more:
            break
        head += more
    return head


def _likeliest_delimiter(text: str) -> str:
    """Pick the one that sets most of the text apart as numbers. Counting fields would pick a decimal comma."""
    candidates = [delimiter for delimiter in DELIMITER_NAMES if delimiter in text] or [","]
    if len(candidates) == 1:
        return candidates[0]
    return max(candidates, key=lambda delimiter: _delimiter_score(text, delimiter))


def _delimiter_score(text: str, delimiter: str) -> tuple[int, int]:
    """Count the characters that the delimiter leaves in numbers and, to break a tie, the cells that it makes."""
    number_characters = 0
    n_cells = 0
    with suppress(BadRowError):
        for _, row in islice(blocks.split_rows(text, delimiter), _ROWS_FOR_DELIMITER):
            if len(row) > 1:
                number_characters += sum(len(shape) + 1 for shape in shapes_of(row) if form_of_shape(shape).plain)
                n_cells += len(row)
    return number_characters, n_cells
