"""Parquet files, with what pandas records in them: the index, categories and periods."""

from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from composite_index.reading.formats.values import TypedColumn, cells_from_arrow, check_width, sheet_from_columns
from composite_index.reading.sheet import Cells, MemorySheet

_BUFFER_BYTES = 1 << 18  # read at a time; quicker than holding all the packed columns in memory
_UNNAMED_INDEX = "__index_"  # pandas' name for an index that has none, or that of a column, starts so
_EXTENSION_KEY = b"ARROW:extension:name"  # marks a type that no imported library has claimed


def parquet_sheet(stream: BinaryIO, source: str) -> MemorySheet:
    """Read the table, with a pandas index first, as labels. An index that only counts the rows is dropped."""
    file = ParquetFile(stream, pre_buffer=False, buffer_size=_BUFFER_BYTES)
    check_width(len(file.schema_arrow), source)
    table = file.read()
    pandas_metadata = table.schema.pandas_metadata or {}
    descriptions = {entry.get("field_name"): entry for entry in pandas_metadata.get("columns", [])}
    index_entries = pandas_metadata.get("index_columns", [])
    index = _range_index(index_entries, table)
    columns = []
    for field, array in zip(table.schema, table.columns, strict=True):
        description = descriptions.get(field.name, {})
        column = _read_column(field, array, description)
        if field.name.startswith(_UNNAMED_INDEX):
            counts_rows = pa.types.is_integer(field.type) and not column.is_label
            copies_a_column = description.get("name") not in (None, field.name)
            if counts_rows or copies_a_column:
                continue
        if field.name in index_entries:
            index.append(column._replace(is_label=True))
        else:
            columns.append(column)
    return sheet_from_columns(source, index + columns, table.num_rows)


def _range_index(index_entries: list[Any], table: Any) -> list[TypedColumn]:
    """Rebuild a named index of evenly spaced numbers, of which pandas keeps only the start, stop and step."""
    columns = []
    for entry in index_entries:
        if isinstance(entry, dict) and entry.get("name") not in (None, *table.column_names):
            numbers = range(entry["start"], entry["stop"], entry["step"])
            if len(numbers) == table.num_rows:  # another program may have dropped rows and kept the metadata
                cells = Cells(np.arange(numbers.start, numbers.stop, numbers.step).astype(float))
                columns.append(TypedColumn(entry["name"], cells, is_label=True))
    return columns


def _read_column(field: Any, array: Any, description: Mapping[str, Any]) -> TypedColumn:
    pandas_type = str(description.get("numpy_type"))
    is_extension = isinstance(field.type, pa.BaseExtensionType) or _EXTENSION_KEY in (field.metadata or {})
    is_stored_as_counts = is_extension or pa.types.is_int64(field.type)
    if pa.types.is_duration(field.type) or (is_stored_as_counts and pandas_type.startswith(("period[", "interval["))):
        return _read_through_pandas(field.name, array, pandas_type)
    if is_extension:
        return TypedColumn(field.name, None)
    is_categorical = description.get("pandas_type") == "categorical"
    is_nominal = is_categorical and not (description.get("metadata") or {}).get("ordered")
    is_label = pa.types.is_temporal(field.type)
    return TypedColumn(field.name, cells_from_arrow(array), is_label, "nominal" if is_nominal else "unknown")


def _read_through_pandas(name: str, array: Any, pandas_type: str) -> TypedColumn:
    """Read periods, intervals or durations, which only pandas can spell."""
    import pandas as pd

    from composite_index.reading.formats.frames import column_from_series

    if pa.types.is_duration(array.type):
        return column_from_series(name, array.to_pandas())
    kind: Any = pd.api.types.pandas_dtype(pandas_type)
    return column_from_series(name, pd.Series(kind.__from_arrow__(array)))
