"""pandas data frames. An index that names the rows becomes label columns."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from composite_index.reading.formats.values import cells_from_arrow, cells_from_python, header_of, sheet_from_columns
from composite_index.reading.sheet import Cells, MemorySheet

if TYPE_CHECKING:
    import pandas as pd


def frame_sheet(frame: "pd.DataFrame", source: str = "the data frame") -> MemorySheet:
    """Make a sheet of the frame's index labels and its columns. Columns of floats are not copied."""
    labels = index_labels(frame)
    columns = [_cells_from_series(level) for level in labels.values()]
    columns += [_cells_from_series(series) for _, series in frame.items()]
    return sheet_from_columns(source, [*labels, *frame.columns], columns, len(frame))


def index_labels(frame: "pd.DataFrame") -> dict[str, "pd.Index[Any]"]:
    """Return, by header, the levels of a frame's index that name its rows, as opposed to counting them."""
    labels = {}
    for position in range(frame.index.nlevels):
        level = frame.index.get_level_values(position)
        counts_rows = level.name is None and level.dtype.kind in "iu"
        header = header_of(level.name or f"label {position + 1}")
        if not counts_rows and header not in frame.columns:
            labels[header] = level
    return labels


def _cells_from_series(series: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    if series.dtype == np.float64:
        return Cells(series.to_numpy())
    if series.dtype.kind == "m":  # Arrow would spell a duration as a bare count
        series = series.astype(str)
    # None lets Arrow choose, which it would do from the first few values of a column of objects.
    arrow_types = [pa.large_string()] if series.dtype == object else [None, pa.large_string()]
    for arrow_type in arrow_types:
        with suppress(pa.ArrowException, TypeError, UnicodeError):
            return cells_from_arrow(pa.array(series, arrow_type, from_pandas=True))
    # What remains holds mixed or unusual kinds of value.
    values = np.where(series.notna(), np.asarray(series, object), "")
    return cells_from_python([value.item() if isinstance(value, np.number) else value for value in values])
