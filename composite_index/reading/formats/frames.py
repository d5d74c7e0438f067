"""pandas data frames. An index that names the rows becomes label columns."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from composite_index import arrow
from composite_index.reading.formats.values import (
    TypedColumn,
    cells_from_arrow,
    cells_from_python,
    header_of,
    sheet_from_columns,
)
from composite_index.reading.sheet import Cells, MemorySheet

_CONTAINERS = (list, tuple, set, dict, np.ndarray, bytes, bytearray)


def frame_sheet(frame: pd.DataFrame) -> MemorySheet:
    """Make a sheet of the frame's index labels and its columns. Columns of floats are not copied."""
    columns = [
        TypedColumn(header, _cells_of_index(level), is_label=True) for header, level in index_labels(frame).items()
    ]
    columns += [column_from_series(name, series) for name, series in frame.items()]
    return sheet_from_columns("the data frame", columns, len(frame))


def index_labels(frame: pd.DataFrame) -> "dict[str, pd.Index[Any]]":
    """Return, by header, the levels of a frame's index that name its rows, as opposed to counting them."""
    headers = set(map(header_of, frame.columns))
    labels = {}
    for position in range(frame.index.nlevels):
        level = frame.index.get_level_values(position)
        counts_rows = level.name is None and level.dtype.kind in "iu"
        header = header_of(level.name or f"label {position + 1}")
        if not counts_rows and header not in headers:
            labels[header] = level
    return labels


def column_from_series(name: Any, series: "pd.Series[Any]") -> TypedColumn:
    """Make a column of a series, with what its type says of its role."""
    kind = series.dtype
    is_nominal = isinstance(kind, pd.CategoricalDtype) and not kind.ordered
    is_label = _has_own_spelling(kind) or kind.kind == "M"
    column = TypedColumn(name, cells_from_series(series), is_label, "nominal" if is_nominal else "unknown")
    if isinstance(kind, pd.CategoricalDtype) and kind.ordered:
        return column._replace(order=tuple(map(str, kind.categories)))
    return column


def cells_from_series(series: "pd.Series[Any] | pd.Index[Any]") -> Cells | None:
    """Return the cells that a CSV export would give, or None if they are neither numbers nor text."""
    if series.dtype == np.float64:
        return Cells(series.to_numpy())
    if isinstance(series.dtype, pd.CategoricalDtype):
        categories = cells_from_series(series.dtype.categories)
        codes = pd.Categorical(series).codes.astype(np.int64)
        if categories is None:
            return None
        return categories.take(codes) if len(series.dtype.categories) else Cells(np.full(len(series), np.nan))
    if _has_own_spelling(series.dtype):
        return _spelled(series)
    # Left to choose the type for a column of objects, Arrow would go by its first few values.
    with suppress(pa.ArrowException, TypeError, ValueError):
        if series.dtype != object:
            return cells_from_arrow(pa.array(series, from_pandas=True))
        return cells_from_arrow(pa.array(series, pa.large_string(), from_pandas=True))
    return _cells_from_objects(series)


def _cells_of_index(level: "pd.Index[Any]") -> Cells:
    """Spell an index of any kind, even of tuples, since it is what names the rows."""
    cells = cells_from_series(level)
    return _spelled(level) if cells is None else cells


def _has_own_spelling(kind: Any) -> bool:
    """Whether it is the type of periods, intervals or durations, which Arrow would give as bare counts."""
    return isinstance(kind, pd.PeriodDtype | pd.IntervalDtype) or kind.kind == "m"


def _spelled(series: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    codes, distinct = pd.factorize(series)
    return Cells(text=arrow.take(arrow.from_strings(list(map(str, distinct))), codes.astype(np.int64)))


def _cells_from_objects(series: "pd.Series[Any] | pd.Index[Any]") -> Cells | None:
    """Read mixed or unusual kinds of value."""
    objects = np.asarray(series, object)
    is_present = np.asarray(series.notna())
    if is_present.any() and all(map(_is_container_or_shape, objects[is_present])):
        return None
    return cells_from_python([_plain_value(value) for value in np.where(is_present, objects, "")])


def _is_container_or_shape(value: Any) -> bool:
    return isinstance(value, _CONTAINERS) or hasattr(value, "__geo_interface__")


def _plain_value(value: Any) -> Any:
    if not isinstance(value, np.number):
        return value
    return float(str(value)) if isinstance(value, np.float32 | np.float16) else value.item()
