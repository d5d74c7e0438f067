"""Parses a block of delimited text with Arrow, as numbers where that is safe and as text otherwise."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from composite_index import arrow
from composite_index.reading import limits
from composite_index.reading.cells import MISSING
from composite_index.reading.sheet import Cells, Chunk, Plain

_CACHED_BYTES = 1 << 18  # Arrow converts column by column, a fifth faster while the text is in the processor's cache


def _has_leading_zero(block: bytes, delimiter: str) -> bool:
    """Whether any cell may be a number such as 007."""
    data = np.frombuffer(block, np.uint8)
    before = data[:-2]
    zeros = np.flatnonzero(((before == ord(delimiter)) | (before <= ord('"'))) & (data[1:-1] == ord("0")))
    after = data[zeros + 2]
    return block[:1] == b"0" or bool(((after >= ord("0")) & (after != ord(delimiter))).any())


class BlockParser:
    """Rows have `fields` cells, of which those past `width` come from trailing separators and must be empty."""

    def __init__(
        self, delimiter: str, width: int, fields: int, text: Sequence[int], plain: Plain, na: Sequence[str]
    ) -> None:
        self.delimiter, self.width, self.plain = delimiter, width, plain
        self.names = [str(at) for at in range(fields)]
        self.wanted = [str(at) for at in (*plain.fractions, *plain.whole, *text, *range(width, fields))]
        marks = ["", *MISSING, *na]
        # Arrow trims spaces from numbers, but not from missing marks.
        self.marks = [*marks, *(f" {mark}" for mark in marks), *(f"{mark} " for mark in marks)]
        self.gaps = bool(na)  # looking for the marks costs a tenth, so it starts only once a block has needed it
        self.conversions: dict[tuple[bool, bool, bool], Any] = {}

    def conversion(self, fractions: bool, whole: bool, gaps: bool) -> Any:
        if (fractions, whole, gaps) not in self.conversions:
            types = dict.fromkeys(self.wanted, arrow.TEXT)
            types |= dict.fromkeys(map(str, self.plain.fractions if fractions else ()), pa.float64())
            types |= dict.fromkeys(map(str, self.plain.whole if whole else ()), pa.int64())
            self.conversions[fractions, whole, gaps] = csv.ConvertOptions(
                column_types=types,
                include_columns=self.wanted,
                null_values=self.marks if gaps else [],
                decimal_point=self.plain.mark,
            )
        return self.conversions[fractions, whole, gaps]

    def read(self, block: bytes) -> Any:
        """The block under the boldest conversion that fits, or None."""
        fractions, quoted = bool(self.plain.fractions), b'"' in block
        # Parsing whole numbers would lose the leading zeros that mark a code.
        whole = bool(self.plain.whole) and not _has_leading_zero(block, self.delimiter)
        attempts = [
            (fractions, whole, self.gaps),
            (fractions, whole, True),
            (fractions, False, True),
            (False, False, True),
        ]
        parsing = csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=quoted, ignore_empty_lines=False)
        size = len(block) + 1 if quoted or len(self.names) > 200 else _CACHED_BYTES
        for attempt in dict.fromkeys(attempts):
            reading = csv.ReadOptions(use_threads=False, block_size=size, column_names=self.names)
            try:
                return csv.read_csv(pa.py_buffer(block), reading, parsing, self.conversion(*attempt))
            except pa.ArrowInvalid:
                self.gaps, size = True, len(block) + 1  # a row may have been longer than the piece
        return None

    def parse(self, block: bytes) -> Chunk | None:
        """None if the rows need a closer look."""
        if not block:
            return Chunk(0, {int(name): Cells(text=arrow.from_strings([])) for name in self.wanted})
        if (table := self.read(block)) is None:
            return None
        columns, numeric = {}, []
        for name, kind in zip(self.wanted, table.schema.types, strict=True):
            if kind.id != arrow.TEXT.id:
                numeric.append(name)
                continue
            cells = arrow.concatenate(table.column(name).chunks)
            longest = limits.CELL_CHARACTERS if int(name) < self.width else 0
            if len(arrow.to_bytes(cells)[1]) > longest and arrow.lengths(cells).max() > longest:
                return None
            columns[int(name)] = Cells(text=cells)
        if numeric:
            batches = [batch for batch in table.select(numeric).to_batches() if len(batch)]
            pieces = [np.asarray(batch.to_tensor(null_to_nan=True, row_major=False), float).T for batch in batches]
            matrix = pieces[0] if len(pieces) == 1 else np.concatenate(pieces, axis=1)
            columns |= {int(name): Cells(values) for name, values in zip(numeric, matrix, strict=True)}
        return Chunk(table.num_rows, columns)
