"""A result's rows as a data frame that lines up with the frame that they came from."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from composite_index import arrow
from composite_index.names import same_name
from composite_index.reading.formats.frames import index_labels
from composite_index.reading.formats.values import headers_of
from composite_index.report.rows import Column, Rows, is_text


def _values(column: Column) -> Any:
    """An Arrow column as the values of a pandas one. Whole numbers stay whole beside gaps."""
    if is_text(column):
        return column.to_pandas().array
    if pa.types.is_integer(column.type):
        return pd.arrays.IntegerArray(arrow.to_numpy(column, np.int64).copy(), arrow.to_mask(column.is_null()).copy())
    return arrow.to_floats(column).copy()


def frame_of(rows: Rows, original: pd.DataFrame | None) -> pd.DataFrame:
    """Return the rows as a frame. With `original`, it has that frame's index, and its labels with their own types."""
    columns = dict(zip(rows.names, rows.columns(), strict=True))
    if original is None:
        return pd.DataFrame({name: _values(column) for name, column in columns.items()}, index=rows.order, copy=False)
    positions = _label_positions(rows, original)
    labels = original.iloc[:, list(positions.values())].set_axis(list(positions), axis=1)
    if rows.order is not None:
        labels = labels.iloc[rows.table.records[rows.order]]
    elif rows.count < len(original):
        labels = labels.iloc[rows.table.records]
    values = {name: labels[name].array for name in positions}
    values |= {name: _values(columns[name]) for name in rows.added}
    return pd.DataFrame(values, index=labels.index, copy=False)


def _label_positions(rows: Rows, original: pd.DataFrame) -> dict[str, int]:
    """Where each of the result's labels stands among the frame's columns. Those of its index stay there."""
    headers = headers_of(original.columns)
    in_index = index_labels(original)
    positions = {}
    for name, written_as in zip(rows.table.labels, rows.label_names, strict=False):
        matches = same_name(name, headers)
        if matches and name not in in_index:
            positions[written_as] = headers.index(matches[0])
    return positions
