"""Turns a column of text into floats, one shape at a time, and tallies how it was written.

The work is done on Arrow's buffers: `data` holds the UTF-8 bytes of all cells, and `offsets` says where each starts.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from composite_index import arrow
from composite_index.arrays import Floats, Ints, Mask
from composite_index.arrow import Text
from composite_index.reading.cells.grammar import Form, form_of_shape
from composite_index.reading.cells.marks import NO_RULES, CellRules
from composite_index.reading.cells.tally import Tally

Bytes = NDArray[np.uint8]

_ZERO = ord("0")
_NINE = ord("9")
_EXACT_DIGITS = 15  # a float holds such a whole number, so one division by a power of ten rounds it correctly


def parse_numbers(text: Text, mark: str, records: Ints, rules: CellRules = NO_RULES) -> tuple[Floats, Tally]:
    """Read `text` under a decimal mark. Whatever is no number becomes NaN, and the tally says what it was.

    `records` numbers the cells for messages. The marks in `rules` are tallied as empty cells.
    """
    marks = (*rules.missing, *rules.zero)
    if not marks:
        whole_numbers = _parse_digits_only(*arrow.to_bytes(text))
        if whole_numbers is not None:
            return whole_numbers
    if not _lacks_spaces(text):
        text = arrow.trimmed(text)
    values = np.full(len(text), np.nan)
    if marks:
        if rules.zero:
            values[arrow.index_in(text, arrow.from_strings(rules.zero)) >= 0] = 0.0
        text = arrow.if_else(arrow.index_in(text, arrow.from_strings(marks)) >= 0, "", text)
    offsets, data = arrow.to_bytes(text)
    tally = Tally()
    for shape, rows in _rows_by_shape(offsets, data):
        first_row = int(rows[0])
        tally.counts[shape] = len(rows)
        tally.first[shape] = (int(records[first_row]), text[first_row].as_py())
        form = form_of_shape(shape)
        if form.kind == "truth":
            values[rows] = 0.0 if form.negative else 1.0
        elif mark in form.marks:
            values[rows] = _parse_one_shape(data, offsets.take(rows), shape, form, mark)
        if form.is_marked:
            tally.marked[shape] = [records[rows]]
        if form.bracketed and rules.brackets == "negative":
            values[rows] = -np.abs(values[rows])
        elif form.bracketed and rules.brackets == "missing":
            values[rows] = np.nan
    return values, tally


def rows_with_shapes(text: Text, shapes: Sequence[str]) -> Mask:
    """Return which of these trimmed cells have any of the shapes."""
    return arrow.index_in(_column_shapes(*arrow.to_bytes(text)), arrow.from_strings(shapes)) >= 0


def _lacks_spaces(text: Text) -> bool:
    """Whether all the bytes are visible ASCII, so that there is nothing to trim."""
    _, data = arrow.to_bytes(text)
    return not len(data) or bool(data.view(np.int8).min() > ord(" "))


def _parse_digits_only(offsets: Ints, data: Bytes) -> tuple[Floats, Tally] | None:
    """Take the short way with a column of plain whole numbers; return None for any other."""
    if not len(data) or data.min() < _ZERO or data.max() > _NINE:
        return None
    lengths = np.diff(offsets)
    starts_with_zero = data.take(offsets[:-1], mode="clip") == _ZERO
    if (starts_with_zero & (lengths > 1)).any():  # the tally must record leading zeros, which mark a code
        return None
    present = lengths > 0
    values = arrow.to_floats(arrow.from_bytes(offsets, data, None if present.all() else present))
    return values, Tally(stored=int(np.count_nonzero(present)))


def _column_shapes(offsets: Ints, data: Bytes) -> Text:
    """Do what `grammar.shapes_of` does, for a whole column at once."""
    # Bytes below "0" wrap round, so one comparison finds the digits. Arithmetic is faster here than np.where.
    is_digit = data - np.uint8(_ZERO) <= _NINE - _ZERO
    shaped = data + (_NINE - data) * is_digit
    starts = offsets[:-1][offsets[:-1] < offsets[1:]]
    has_sign = (data[starts] == ord("-")) & (np.diff(starts, append=len(data)) > 1)
    starts += has_sign
    shaped[starts[data[starts] == _ZERO]] = _ZERO
    return arrow.from_bytes(offsets, shaped)


def _rows_by_shape(offsets: Ints, data: Bytes) -> Iterator[tuple[str, Ints]]:
    """Yield each shape with its rows, in ascending order."""
    codes, shapes = arrow.factorize(_column_shapes(offsets, data))
    if len(shapes) == 1:
        yield shapes[0].as_py(), np.arange(len(codes))
        return
    narrow_codes = codes.astype(np.min_scalar_type(len(shapes)))  # numpy sorts small integers by radix
    order = np.argsort(narrow_codes, kind="stable")
    counts = np.bincount(codes, minlength=len(shapes)).tolist()
    start = 0
    for shape, count in zip(shapes.to_pylist(), counts, strict=True):
        yield shape, order[start : start + count]
        start += count


def _parse_one_shape(data: Bytes, starts: Ints, shape: str, form: Form, mark: str) -> Floats:
    """Parse the cells that begin at `starts`. Having one shape, they have their digits at the same places."""
    kept = [position for position in range(form.start, form.stop) if shape[position] in "09eE+-" + mark]
    byte_positions = [len(shape[:position].encode()) for position in kept]
    cells = sliding_window_view(data, byte_positions[-1] + 1)[starts]  # a row of bytes for each cell
    spelling = "".join(shape[position] for position in kept)
    whole, _, fraction = spelling.partition(mark)
    if (whole + fraction).isdigit() and len(whole + fraction) <= _EXACT_DIGITS:
        digits = np.zeros(len(starts))
        for character, position in zip(spelling, byte_positions, strict=True):
            if character != mark:
                digits *= 10
                digits += cells[:, position] - _ZERO
        magnitudes = digits / 10.0 ** len(fraction)
    else:
        plain = np.ascontiguousarray(cells[:, byte_positions])
        if mark in spelling:
            plain[:, len(whole)] = ord(".")
        text = arrow.from_bytes(np.arange(len(starts) + 1, dtype=np.int64) * len(kept), plain.ravel())
        magnitudes = arrow.to_floats(text)
    return -magnitudes if form.negative else magnitudes
