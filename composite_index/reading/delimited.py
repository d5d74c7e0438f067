"""CSV and its kin. The layout comes from the head and the tail; Arrow parses the body, a block to a thread."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import BinaryIO

from composite_index.errors import DataError
from composite_index.phrases import quoted
from composite_index.reading import blocks, limits
from composite_index.reading.blocks import BadRowError
from composite_index.reading.cells import form, shapes
from composite_index.reading.files import File
from composite_index.reading.layout import HEAD_ROWS, find_layout, footer_notes, footer_start, holds_figures
from composite_index.reading.native import BlockParser
from composite_index.reading.options import Dialect
from composite_index.reading.rows import Row, filled, reads_as_note
from composite_index.reading.sheet import Cells, Chunk, Plain

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes"}
BLOCK_BYTES = 3 << 19
_HEAD_BYTES = 1 << 17
_TAIL_BYTES = 1 << 13


def _likeliest_delimiter(text: str) -> str:
    """The one that sets most of the text apart as numbers. Counting fields would pick a decimal comma."""

    def score(delimiter: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(BadRowError):
            rows.extend(row for _, row in islice(blocks.rows_of(text, delimiter), 60) if len(row) > 1)
        return sum(len(key) + 1 for row in rows for key in shapes(row) if form(key).plain), sum(map(len, rows))

    present = [delimiter for delimiter in DELIMITERS if delimiter in text] or [","]
    return present[0] if len(present) == 1 else max(present, key=score)


class DelimitedText:
    """The decoded file and its delimiter, before anything is known of its header."""

    def __init__(self, file: File, dialect: Dialect) -> None:
        self.file, self.source, self.encoding = file, file.name, dialect.encoding or "utf-8"
        with self.opened() as stream:
            if self.encoding != "utf-8":
                self.file = File(file.name, content=stream.read().decode(self.encoding).encode())
        with self.opened() as stream:
            head = stream.read(_HEAD_BYTES)
            while blocks.count_lines(head) < HEAD_ROWS // 8 + (dialect.header_row or (0, 0))[1] and (
                len(head) < limits.ROW_BYTES and (more := stream.read(len(head)))
            ):
                head += more
            complete = not stream.read(1)
            self.start = len(codecs.BOM_UTF8) * head.startswith(codecs.BOM_UTF8)
            head = head[self.start :]
            text = codecs.getincrementaldecoder("utf-8")().decode(head, final=complete)
        declared = re.match(r'(?i)"?sep=(.)"?[,;\t]*(\r|\n)', text)
        self.delimiter: str | None = dialect.delimiter or (declared[1] if declared else _likeliest_delimiter(text))
        self.separator = self.delimiter
        if len(self.separator.encode()) > 1:
            raise DataError(f"{self.source}, line 1: {quoted(self.separator)} can't separate cells. Give --delimiter.")
        self.head = head if complete else head[: blocks.rows_end(head, self.separator.encode(), len(head))]
        if not self.head and not complete:
            raise self.error(BadRowError(0, blocks.UNCLOSED), 1)
        self.declared = bool(declared)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            with self.file.open() as stream:
                yield stream
        except UnicodeError:
            raise self.undecodable() from None

    def undecodable(self) -> DataError:
        return DataError(
            f"{self.source} is not {self.encoding.upper()} text. Name its encoding: --encoding cp1252 suits most "
            'files saved on Windows, and --encoding utf-16 Excel\'s "Unicode text". '
            "A workbook needs its own extension, and an archive must be unpacked."
        )

    def error(self, bad: BadRowError, first_line: int) -> DataError:
        return DataError(f"{self.source}, line {first_line + bad.line}: {bad.problem}.")

    def head_rows(self, most: int) -> tuple[list[int], list[Row]]:
        """The line numbers and cells of the first rows."""
        try:
            found = list(islice(blocks.rows_of(self.head.decode(), self.separator), int(self.declared), most))
        except BadRowError as bad:
            raise self.error(bad, 1) from None
        return [line + 1 for line, _ in found], [row for _, row in found]


class DelimitedSheet(DelimitedText):
    def __init__(self, file: File, dialect: Dialect) -> None:
        super().__init__(file, dialect)
        lines, rows = self.head_rows(HEAD_ROWS + (dialect.header_row or (0, 0))[1])
        self.layout = layout = find_layout(rows, lines, dialect, self.source, "line")
        self.names, self.unnamed = layout.names, layout.unnamed
        self.notes = [
            f"Cells are separated by {DELIMITERS.get(self.separator, quoted(self.separator))}.",
            *layout.notes,
        ]
        body = rows[layout.body :]
        self.body_line = lines[layout.body] if body else len(self.head.splitlines()) + 1
        skipped = blocks.skip_lines(self.head, self.body_line - 1)
        self.start += skipped
        width = len(self.names)
        data = [row for row in body[: footer_start(body, layout) or len(body)] if len(row) >= width]
        self.fields = max(width, len(data[len(data) // 2]) if data else 0)  # counting trailing separators
        self.sample: Sequence[Cells | Sequence[str]] = list(zip(*data, strict=False))[:width] or [()] * width
        self.block_bytes = BLOCK_BYTES * min(8, 1 + width // 400)  # each block costs a little for each column
        row_bytes = max(1, len(self.head) - skipped) / max(1, blocks.count_lines(self.head) - self.body_line + 1)
        self.expected_rows = int(1.04 * file.size / max(row_bytes, width)) + 16
        self.expected_chunks = file.size // self.block_bytes + 1
        # Arrow takes a quote after a space for text.
        self.spaced_quotes = bool(re.search(re.escape(self.separator.encode()) + rb' +"', self.head))
        self.na = dialect.na
        self.chunk_rows: dict[int, int] = {}

    def body(self) -> Iterator[bytes]:
        """The blocks between the header and the notes."""
        count = 0
        try:
            with self.opened() as stream:
                stream.read(self.start)
                for block, last in blocks.blocks_of(stream, self.block_bytes, self.mark):
                    yield self.without_footer(block) if last else block
                    count += 1
        except BadRowError as bad:
            raise self.error(bad, self.first_line(count)) from None

    @property
    def mark(self) -> bytes:
        return self.separator.encode()

    def without_footer(self, block: bytes) -> bytes:
        if (quote := blocks.open_quote(block, self.mark, len(block))) is not None:
            raise BadRowError(blocks.count_lines(block[:quote]), blocks.UNCLOSED)
        size = _TAIL_BYTES
        while True:
            kept = blocks.rows_end(block, self.mark, max(0, len(block) - size))
            try:
                tail = list(blocks.rows_of(block[kept:].decode(), self.separator))
            except BadRowError as bad:
                raise BadRowError(bad.line + blocks.count_lines(block[:kept]), bad.problem) from None
            rows = [row for _, row in tail]
            end = footer_start(rows, self.layout)
            if end or not kept:
                break
            size *= 8
        if end == len(rows):
            if rows and len(rows[-1]) < len(self.names) and not block.endswith((b"\n", b"\r")):
                raise BadRowError(blocks.count_lines(block), self.wrong_length(rows[-1]))
            return block
        self.notes += [note for note in footer_notes(rows[end:], "line") if note not in self.notes]
        return block[: kept + blocks.skip_lines(block[kept:], tail[end][0])]

    def first_line(self, block: int) -> int:
        return self.body_line + sum(map(blocks.count_lines, islice(self.body(), block)))

    def locate(self, record: int, column: str | None) -> str:
        line = self.body_line
        for index, block in enumerate(self.body()):
            if record < self.chunk_rows[index]:
                above, _ = next(islice(blocks.rows_of(block.decode(errors="replace"), self.separator), record, None))
                return f"line {line + above}"
            record -= self.chunk_rows[index]
            line += blocks.count_lines(block)
        return f"line {line}"

    def wrong_length(self, row: Row) -> str:
        cure = (
            "The file may be cut short; export it again, or complete the row"
            if len(row) < len(self.names)
            else "Put quotes around any cell that holds the separator, or give the extra column a name"
        )
        return f"the row {quoted(self.separator.join(row))} has {len(row)} cells, not {len(self.names)}. {cure}"

    def squared(self, block: bytes) -> tuple[bytes, list[str]]:
        """The block with every row as wide as the header, and the section headings that were blanked."""
        out, headings, width = io.StringIO(), [], len(self.names)
        writer = csv.writer(out, delimiter=self.separator)
        for line, row in blocks.rows_of(block.decode(), self.separator):
            if any(row[width:]):
                raise BadRowError(line, self.wrong_length(row))
            if len(row) < width and filled(row):
                heading = len(row) == 1 or (reads_as_note(row) and not holds_figures(row, self.layout))
                if not heading:
                    raise BadRowError(line, self.wrong_length(row))
                headings.append(next(filter(None, row)))
                row = []
            writer.writerow((row + [""] * self.fields)[: self.fields])
        return out.getvalue().encode(), headings

    def chunks(self, text: Sequence[int], plain: Plain) -> Iterator[Callable[[], Chunk]]:
        parser = BlockParser(self.separator, len(self.names), self.fields, text, plain, self.na)
        for index, block in enumerate(self.body()):
            yield partial(self.parsed, parser, index, block)

    def parsed(self, parser: BlockParser, index: int, block: bytes) -> Chunk:
        try:
            chunk = None if self.spaced_quotes else parser.parse(block)
            if chunk is None:
                square, headings = self.squared(block)
                chunk = parser.parse(square)
                if chunk is None:
                    raise BadRowError(
                        0, "the rows from here on can't be split into cells, or one is far too long. Check --delimiter"
                    )
                chunk = chunk._replace(headings=headings)
        except UnicodeError:
            raise self.undecodable() from None
        except BadRowError as bad:
            raise self.error(bad, self.first_line(index)) from None
        self.chunk_rows[index] = chunk.rows
        return chunk
