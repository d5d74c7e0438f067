"""A result's rows as a data frame that lines up with the frame that they came from."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from composite_index import arrow
from composite_index.names import same_name
from composite_index.reading.formats.frames import index_labels
from composite_index.reading.formats.values import header_of
from composite_index.report.rows import Column, Rows, is_text


def _values(column: Column) -> Any:
    if is_text(column):
        return column.to_pandas().array
    if pa.types.is_integer(column.type):
        return pd.arrays.IntegerArray(arrow.to_numpy(column, np.int64).copy(), arrow.to_mask(column.is_null()).copy())
    return arrow.to_floats(column).copy()


def frame_of(rows: Rows, original: pd.DataFrame | None) -> pd.DataFrame:
    """With `original`, the result has its index, and its label columns with their own types."""
    columns = dict(zip(rows.names, rows.columns(), strict=True))
    if original is None:
        return pd.DataFrame({name: _values(column) for name, column in columns.items()}, index=rows.order, copy=False)
    headers = [header_of(name) for name in original.columns]
    labels = {
        written: headers.index(found[0])
        for name, written in zip(rows.table.labels, rows.label_names, strict=False)
        if name not in index_labels(original) and (found := same_name(name, headers))
    }
    frame = original.iloc[:, list(labels.values())].set_axis(list(labels), axis=1)
    if rows.order is not None or rows.count < len(original):
        frame = frame.iloc[rows.table.records if rows.order is None else rows.table.records[rows.order]]
    values = {name: frame[name].array for name in labels} | {name: _values(columns[name]) for name in rows.added}
    return pd.DataFrame(values, index=frame.index, copy=False)
