"""Text columns as Arrow arrays, and the bridge to numpy.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, and `pyarrow.compute` builds hundreds of wrappers when it
is imported. Together they would triple the time of a small run, so everything goes through buffers and `call`.
"""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import _compute as kernels

from composite_index.arrays import Floats, Ints, Mask

Text: TypeAlias = Any  # a pa.LargeStringArray with no nulls

TEXT = pa.large_string()
_PIECE = 1 << 16  # bytes searched at a time, so that no large copy is made


def call(function: str, *arguments: Any, options: Any = None) -> Any:
    return kernels.call_function(function, list(arguments), options)


def cast(array: Any, kind: Any) -> Any:
    return call("cast", array, options=kernels.CastOptions.unsafe(kind))


def release_memory(rows: int) -> None:
    """After work on many rows, hands threads' scratch space back, or it would count towards every later peak."""
    if rows > 200_000:
        pa.default_memory_pool().release_unused()


def _bits(mask: Mask) -> Any:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def from_numpy(values: NDArray[Any], valid: Mask | None = None) -> Any:
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    validity = None if valid is None or valid.all() else _bits(valid)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def to_numpy(array: Any, dtype: type[np.generic]) -> NDArray[Any]:
    """The values of a fixed-width array, whatever its nulls hide."""
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array) + array.offset)[array.offset :]


def to_mask(array: Any) -> Mask:
    return to_numpy(cast(array, pa.uint8()), np.bool_)


def to_floats(array: Any) -> Floats:
    """Numbers, or text in plain notation, with NaN for null."""
    values = to_numpy(cast(array, pa.float64()), np.float64)
    return np.where(to_mask(call("is_valid", array)), values, np.nan) if array.null_count else values


def from_bytes(offsets: Ints, data: Any, valid: Mask | None = None) -> Text:
    validity = None if valid is None else _bits(valid)
    return pa.Array.from_buffers(TEXT, len(offsets) - 1, [validity, pa.py_buffer(offsets), pa.py_buffer(data)])


def to_bytes(text: Text) -> tuple[Ints, NDArray[np.uint8]]:
    """Where each cell starts, with the end last, and the UTF-8 bytes of all cells."""
    if not len(text):
        return np.zeros(1, np.int64), np.empty(0, np.uint8)
    _, starts, data = text.buffers()
    offsets = np.frombuffer(starts, np.int64, len(text) + text.offset + 1)[text.offset :]
    cells = np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]
    return offsets - offsets[0] if offsets[0] else offsets, cells


def from_strings(cells: Sequence[str]) -> Text:
    encoded = [cell.encode(errors="replace") for cell in cells]
    return from_bytes(np.cumsum([0, *map(len, encoded)], dtype=np.int64), b"".join(encoded))


def scalar(cell: str) -> Any:
    return from_strings([cell])[0]


def as_text(array: Any) -> Text:
    """Any Arrow array as text, with nulls empty."""
    text = cast(array, TEXT)
    return call("coalesce", text, scalar("")) if text.null_count else text


def format_floats(values: Floats, whole: bool = False) -> Text:
    """The shortest text that reads back as each number; empty for NaN."""
    present = ~np.isnan(values)
    return as_text(from_numpy(np.where(present, values, 0).astype(np.int64) if whole else values, present))


def concatenate(parts: Sequence[Text]) -> Text:
    return parts[0] if len(parts) == 1 else pa.concat_arrays(parts) if parts else from_strings([])


def join_cells(parts: Sequence[Text | str], separator: str = "") -> Text:
    cells = [scalar(part) if isinstance(part, str) else part for part in parts]
    return call("binary_join_element_wise", *cells, scalar(separator))


def take(text: Text, rows: Ints) -> Text:
    """The cells at `rows`; empty where a row is -1."""
    return as_text(call("take", text, from_numpy(rows, rows >= 0)))


def if_else(mask: Mask, where_true: Text | str, otherwise: Text) -> Text:
    return call(
        "if_else", from_numpy(mask), scalar(where_true) if isinstance(where_true, str) else where_true, otherwise
    )


def trimmed(text: Text) -> Text:
    return call("utf8_trim_whitespace", text)


def lengths(text: Text) -> Ints:
    return np.diff(to_bytes(text)[0])


def starts_with(text: Text, characters: bytes) -> Mask:
    offsets, data = to_bytes(text)
    if not len(data):
        return np.zeros(len(text), bool)
    wanted = np.zeros(256, bool)
    wanted[list(characters)] = True
    found: Mask = wanted.take(data.take(offsets[:-1], mode="clip")) & (offsets[1:] > offsets[:-1])
    return found


def holds_any(text: Text, characters: bytes) -> bool:
    data = to_bytes(text)[1]
    pieces = (data[start : start + _PIECE].tobytes() for start in range(0, len(data), _PIECE))
    return any(character in piece for piece in pieces for character in characters)


def matches(text: Text, pattern: str) -> Mask:
    return to_mask(call("match_substring_regex", text, options=kernels.MatchSubstringOptions(pattern)))


def replaced(text: Text, pattern: str, replacement: str) -> Text:
    return call("replace_substring_regex", text, options=kernels.ReplaceSubstringOptions(pattern, replacement))


def map_cells(text: Text, rows: Mask, change: Callable[[str], str]) -> Text:
    """`change` applied in Python to the few cells that need it."""
    changed = from_strings([change(cell) for cell in take(text, np.flatnonzero(rows)).to_pylist()])
    return if_else(rows, take(changed, np.where(rows, np.cumsum(rows) - 1, -1)), text)


def normalised(text: Text) -> Text:
    """Composed accents, so that a name typed on a Mac equals the same name typed elsewhere."""
    if not holds_any(text, b"\xcc\xcd\xe1\xe3"):  # the first bytes of the marks below
        return text
    loose = matches(text, r"[\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}]")
    return map_cells(text, loose, lambda cell: unicodedata.normalize("NFC", cell))


def index_in(text: Text, among: Text) -> Ints:
    """Where each cell first stands in `among`, or -1."""
    found = call("index_in", text, options=kernels.SetLookupOptions(among))
    return np.where(to_mask(call("is_valid", found)), to_numpy(found, np.int32), -1).astype(np.int64)


def factorize(text: Text) -> tuple[Ints, Text]:
    """A code for each cell, and the distinct cells in order of appearance."""
    dictionary = call("dictionary_encode", text)
    return to_numpy(dictionary.indices, np.int32).astype(np.int64), dictionary.dictionary
