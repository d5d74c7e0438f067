"""JSON files that hold a list of rows, each an object with a key for each column."""

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from composite_index.errors import DataError
from composite_index.phrases import shortened
from composite_index.reading import limits
from composite_index.reading.errors import EmptySourceError
from composite_index.reading.formats.values import TypedColumn, cells_from_python, check_width, sheet_from_columns
from composite_index.reading.sheet import MemorySheet

_EXPECTED = 'It must be a list of objects, one for each row, as in [{"region": "North", "income": 12.5}, ...].'


def json_sheet(stream: BinaryIO, source: str) -> MemorySheet:
    """Read a column for each key that any row has. A key that a row lacks is a gap."""
    rows = json.load(stream)
    if not isinstance(rows, list):
        raise DataError(f'{source} is not a list of rows. {_EXPECTED} In pandas, save it with orient="records".')
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise DataError(f"{source}, row {number}: {shortened(json.dumps(row))} is not an object. {_EXPECTED}")
    if not any(rows):
        raise EmptySourceError.about(source)
    columns = []
    for column in _columns_of(rows, "", source):
        columns.append(column)
        check_width(len(columns), source)
    return sheet_from_columns(source, columns, len(rows))


def _columns_of(rows: list[dict[str, Any]], prefix: str, source: str) -> Iterator[TypedColumn]:
    """Yield the columns in order of appearance. An object within a row gives columns such as `income.median`."""
    keys = dict.fromkeys(chain.from_iterable(rows))
    check_width(len(keys), source)
    if len(keys) * len(rows) > limits.most_cells(sum(map(len, rows))):
        raise DataError(f"{source}: the rows have {len(keys):,} different keys, and share few of them. {_EXPECTED}")
    for key in keys:
        values = [row.get(key) for row in rows]
        types = set(map(type, values))
        has_gaps = type(None) in types
        types.discard(type(None))
        if types == {dict} and not _holds_shapes(values):
            yield from _columns_of([value or {} for value in values], f"{prefix}{key}.", source)
        elif types and types <= {list, dict}:
            yield TypedColumn(prefix + key, None)
        else:  # a list among numbers becomes text, and is refused as any stray word is
            if has_gaps:
                values = ["" if value is None else value for value in values]
            yield TypedColumn(prefix + key, cells_from_python(values))


def _holds_shapes(objects: list[Any]) -> bool:
    """Whether these are GeoJSON geometries."""
    return all("coordinates" in value and "type" in value for value in objects if value)
