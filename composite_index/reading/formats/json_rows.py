"""JSON files that hold a list of rows, each an object with a key for each column."""

from typing import BinaryIO

from composite_index.reading.formats.values import cells_from_python, sheet_from_columns
from composite_index.reading.sheet import MemorySheet


def json_sheet(stream: BinaryIO, source: str) -> MemorySheet:
    """Read the columns that the first row has."""
    import json

    rows = json.load(stream)
    names = list(rows[0])
    columns = []
    for name in names:
        values = ["" if row[name] is None else row[name] for row in rows]
        columns.append(cells_from_python(values))
    return sheet_from_columns(source, names, columns, len(rows))
