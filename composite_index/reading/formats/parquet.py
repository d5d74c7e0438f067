"""Parquet files."""

from typing import BinaryIO

import pyarrow as pa

from composite_index.reading.formats.values import cells_from_arrow, sheet_from_columns
from composite_index.reading.sheet import MemorySheet


def parquet_sheet(data: str | BinaryIO, source: str) -> MemorySheet:
    """Read a path or a stream, without the row numbers that pandas saves in it."""
    from pyarrow.parquet import ParquetFile

    table = ParquetFile(data).read()
    row_numbers = [
        field.name for field in table.schema if field.name.startswith("__index_") and pa.types.is_integer(field.type)
    ]
    table = table.drop_columns(row_numbers)
    columns = [cells_from_arrow(column) for column in table.columns]
    return sheet_from_columns(source, table.column_names, columns, table.num_rows)
