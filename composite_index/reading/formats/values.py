"""Turns the values that libraries hand over, as Python objects or Arrow arrays, into cells and sheets."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa

from composite_index import arrow
from composite_index.arrays import Floats
from composite_index.errors import DataError
from composite_index.names import numbered_repeats, repeated_positions
from composite_index.phrases import listing
from composite_index.reading import limits
from composite_index.reading.sheet import MIN_CATEGORIES, Cells, MemorySheet, Metadata

_NUMBER_TYPES = {float, int}  # exact types, since a bool is an int too
_LARGEST_EXACT_INTEGER = 2**53  # that a float can hold
_LONG_INTEGER_BITS = 64  # narrower integers all fit in a float
_CONTROL_BYTES = bytes(range(9))  # no text has these, and every shape does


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
    if int in types and _has_long_integer(values):  # identifiers too long for a float keep their digits
        return Cells(text=arrow.from_strings(list(map(text_of, values))))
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


def _has_long_integer(values: Sequence[Any]) -> bool:
    return any(type(value) is int and abs(value) > _LARGEST_EXACT_INTEGER for value in values)


def cells_from_arrow(array: Any) -> Cells | None:
    """Make a column of an Arrow array. Numbers stay numbers. Return None if it holds neither numbers nor text."""
    if pa.types.is_nested(array.type) or isinstance(array.type, pa.BaseExtensionType):
        return None
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        return cells_from_arrow(arrow.call("dictionary_decode", array))
    numbers = _numbers_of(array)
    if numbers is not None:
        return Cells(numbers)
    try:
        text = arrow.as_text(array)
        if _is_binary(array.type):  # some writers store text so, without saying that it is text
            text.validate(full=True)
            if arrow.holds_any(text, _CONTROL_BYTES):
                return None
    except pa.ArrowException:
        return None
    if pa.types.is_timestamp(array.type):
        text = arrow.replaced(text, r"( 00:00:00)?(\.0+)?$", "")
    return Cells(text=text)


def _is_binary(kind: Any) -> bool:
    tests = (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary, pa.types.is_binary_view)
    return any(test(kind) for test in tests)


def _numbers_of(array: Any) -> Floats | None:
    """Return an array of numbers as they would be read from its text, or None if it must stay text."""
    if pa.types.is_float64(array.type):
        return arrow.to_floats(array)
    if pa.types.is_floating(array.type):
        return _widened(array)
    if pa.types.is_decimal(array.type):  # Arrow's own conversion can miss the nearest float
        return arrow.to_floats(arrow.cast(array, arrow.TEXT))
    if not pa.types.is_integer(array.type):
        return None
    numbers = arrow.to_floats(array)
    # Identifiers too long for a float keep their digits as text.
    is_too_long = array.type.bit_width >= _LONG_INTEGER_BITS and (np.abs(numbers) >= _LARGEST_EXACT_INTEGER).any()
    return None if is_too_long else numbers


def _widened(array: Any) -> Floats:
    """Return floats of single or half precision as they were typed."""
    from composite_index.reading.formats.single_precision import as_typed

    if pa.types.is_float32(array.type):
        numbers = as_typed(arrow.to_numpy(array, np.float32))
    else:
        distinct, positions = np.unique(arrow.to_numpy(array, np.float16), return_inverse=True)
        numbers = distinct.astype(str).astype(float)[positions]
    if array.null_count:
        numbers[arrow.to_mask(arrow.call("is_null", array))] = np.nan
    return numbers


def _holds_category_codes(cells: Cells, gap_codes: Sequence[float]) -> bool:
    """Whether a column holds enough whole numbers for their order to matter, and nothing else."""
    if cells.numbers is None:
        _, distinct = arrow.factorize(cells.text)
        codes = [cell for cell in distinct.to_pylist() if cell]
        return len(codes) >= MIN_CATEGORIES and all(code.isdecimal() for code in codes)
    values = np.setdiff1d(cells.numbers[np.isfinite(cells.numbers)], gap_codes)
    return len(values) >= MIN_CATEGORIES and not (values % 1).any()


class TypedColumn(NamedTuple):
    """A column of a format that gives each one a name and a type, with all that the format says of it."""

    name: Any
    cells: Cells | None  # None if it holds neither numbers nor text
    is_label: bool = False
    level: Literal["nominal", "ordered", "unknown"] = "unknown"
    title: str | None = None
    value_labels: Mapping[float, str] | None = None
    order: tuple[str, ...] = ()  # of its categories, from the least up


def check_width(n_columns: int, source: str) -> None:
    """Refuse more columns than the limit."""
    if n_columns > limits.COLUMNS:
        raise DataError(f"{source} has more than {limits.COLUMNS:,} columns. Export only those that you need.")


def headers_of(names: Iterable[Any]) -> list[str]:
    """Spell the names of all the columns, with a number after each repeat."""
    headers = list(map(header_of, names))
    if headers.count("") > 1:
        headers = [header or f"column {number}" for number, header in enumerate(headers, 1)]
    return numbered_repeats(headers)


def sheet_from_columns(
    source: str, columns: Sequence[TypedColumn], n_rows: int, notes: Sequence[str] = ()
) -> MemorySheet:
    """Make a sheet of columns that come with their names. Its rows are counted from 1."""
    check_width(len(columns), source)
    headers = headers_of(column.name for column in columns)
    spelled = [header_of(column.name) for column in columns]
    unreadable = [header for header, column in zip(headers, columns, strict=True) if column.cells is None]
    if unreadable:
        notes = [*notes, f"Unused, since they hold neither numbers nor text: {listing(unreadable)}."]
    cells = [_empty_cells(n_rows) if column.cells is None else column.cells for column in columns]
    metadata = _metadata_of(dict(zip(headers, columns, strict=True)))._replace(repeated=repeated_positions(spelled))
    return MemorySheet(
        source, headers, cells, n_rows, lambda record, _: f"row {record + 1}", notes=notes, metadata=metadata
    )


def _empty_cells(n_rows: int) -> Cells:
    return Cells(text=arrow.from_bytes(np.zeros(n_rows + 1, np.int64), b""))


def _metadata_of(columns: Mapping[str, TypedColumn]) -> Metadata:
    value_labels = {header: column.value_labels for header, column in columns.items() if column.value_labels}
    return Metadata(
        titles={header: header_of(column.title) for header, column in columns.items() if (column.title or "").strip()},
        labels=tuple(header for header, column in columns.items() if column.is_label and column.cells is not None),
        unreadable=tuple(header for header, column in columns.items() if column.cells is None),
        nominal=tuple(header for header, column in columns.items() if _is_nominal(column)),
        unknown_level=tuple(header for header in value_labels if columns[header].level == "unknown"),
        value_labels=value_labels,
        warnings=_warn_of_repeats(columns),
        orders={header: column.order for header, column in columns.items() if column.order},
    )


def _warn_of_repeats(columns: Mapping[str, TypedColumn]) -> tuple[str, ...]:
    numbered = [header for header, column in columns.items() if header != header_of(column.name)]
    if not numbered:
        return ()
    return (f"Numbered the columns whose header repeats: {listing(numbered)}. Leave out any copy with --exclude.",)


def _is_nominal(column: TypedColumn) -> bool:
    if column.level != "nominal" or column.cells is None:
        return False
    from composite_index.reading.cells.value_labels import codes_for_gaps

    return _holds_category_codes(column.cells, codes_for_gaps(column.value_labels or {}))
