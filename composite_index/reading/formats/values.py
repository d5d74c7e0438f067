"""Turns the values that libraries hand over, as Python objects or Arrow arrays, into cells and sheets."""

import datetime
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from composite_index import arrow
from composite_index.phrases import quoted
from composite_index.reading.errors import DuplicateHeaderError
from composite_index.reading.sheet import Cells, MemorySheet

_NUMBER_TYPES = {float, int}  # exact types, since a bool is an int too
_LARGEST_EXACT_INTEGER = 2**53  # that a float can hold
_LONG_INTEGER_BITS = 64  # narrower integers all fit in a float


def text_of(value: Any) -> str:
    """Spell a Python value as a spreadsheet shows it."""
    if type(value) is str:
        return value.strip()
    if type(value) is float and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value).upper() if type(value) is bool else str(value)


def header_of(name: Any) -> str:
    """Spell a column's name, which in a data frame may be a number or a tuple, as a header."""
    text = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    return " ".join(text.split())


def cells_from_python(values: Sequence[Any]) -> Cells:
    """Make a column of Python values of any mix of types. Numbers stay numbers."""
    types = set(map(type, values))
    if types <= _NUMBER_TYPES:
        return Cells(np.fromiter(values, float, len(values)))
    if types == {str}:
        return Cells(text=arrow.from_strings(values))
    if types.isdisjoint(_NUMBER_TYPES):
        return Cells(text=arrow.from_strings(list(map(text_of, values))))
    numbers = np.array([value if type(value) in _NUMBER_TYPES else np.nan for value in values], float)
    # Usually few cells are text, so only those are spelled in Python.
    text_rows = np.flatnonzero(np.isnan(numbers))
    text = arrow.from_strings([text_of(values[row]) for row in text_rows.tolist()])
    positions = np.full(len(values), -1, np.int64)
    positions[text_rows] = np.arange(len(text_rows))
    return Cells(numbers, arrow.take(text, positions))


def cells_from_arrow(array: Any) -> Cells:
    """Make a column of an Arrow array of any type. Numbers stay numbers."""
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = arrow.call("dictionary_decode", array)
    if pa.types.is_floating(array.type) or pa.types.is_decimal(array.type):
        return Cells(arrow.to_floats(array))
    if pa.types.is_integer(array.type):
        numbers = arrow.to_floats(array)
        # Identifiers too long for a float keep their digits as text.
        if array.type.bit_width < _LONG_INTEGER_BITS or not (np.abs(numbers) > _LARGEST_EXACT_INTEGER).any():
            return Cells(numbers)
    try:
        text = arrow.as_text(array)
    except pa.ArrowException:  # lists and structs
        text = arrow.from_strings(["" if value is None else str(value) for value in array.to_pylist()])
    if pa.types.is_timestamp(array.type):
        text = arrow.replaced(text, r" 00:00:00(\.0*)?$", "")
    return Cells(text=text)


def sheet_from_columns(source: str, names: Sequence[Any], columns: list[Cells], n_rows: int) -> MemorySheet:
    """Make a sheet of columns that come with their names. Its rows are counted from 1."""
    headers = list(map(header_of, names))
    for header, uses in Counter(headers).items():
        if uses > 1:
            raise DuplicateHeaderError(f"{source}: duplicate header {quoted(header)}. Give each column its own name.")
    return MemorySheet(source, headers, columns, n_rows, lambda record, _: f"row {record + 1}")
