"""Sources whose columns already have types: data frames, Parquet, Stata and SPSS files, and JSON results."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from composite_index import arrow
from composite_index.errors import CindexError, DataError
from composite_index.phrases import quoted
from composite_index.reading.files import File
from composite_index.reading.sheet import Cells, MemorySheet

if TYPE_CHECKING:
    import pandas as pd


def header_of(name: Any) -> str:
    """A data frame's column name, which may be a number or a tuple, as a header."""
    return " ".join((" ".join(map(str, name)) if isinstance(name, tuple) else str(name)).split())


def _sheet(
    source: str,
    names: Sequence[Any],
    columns: list[Cells],
    rows: int,
    locate: Callable[[int, str | None], str] | None = None,
) -> MemorySheet:
    headers = list(map(header_of, names))
    if twice := [name for name, count in Counter(headers).items() if count > 1]:
        raise DataError(f"{source}: duplicate header {quoted(twice[0])}. Give each column its own name.")
    return MemorySheet(source, headers, columns, rows, locate or (lambda record, _: f"row {record + 1}"))


def _arrow_cells(column: Any) -> Cells:
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_dictionary(column.type):
        column = arrow.call("dictionary_decode", column)
    kind = column.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_integer(kind):
        numbers = arrow.to_floats(column)
        # Identifiers too long for a float keep their digits as text.
        if not pa.types.is_integer(kind) or kind.bit_width < 64 or not (np.abs(numbers) > 2**53).any():
            return Cells(numbers)
    try:
        text = arrow.as_text(column)
    except pa.ArrowException:  # lists and structs
        text = arrow.from_strings(["" if cell is None else str(cell) for cell in column.to_pylist()])
    return Cells(text=arrow.replaced(text, r" 00:00:00(\.0*)?$", "") if pa.types.is_timestamp(kind) else text)


def _series_cells(series: "pd.Series[Any] | pd.Index[Any]") -> Cells:
    if series.dtype == np.float64:
        return Cells(series.to_numpy())
    if series.dtype.kind == "m":  # Arrow would spell a duration as a bare count
        series = series.astype(str)
    for kind in (None, pa.large_string()) if series.dtype != object else (pa.large_string(),):
        with suppress(pa.ArrowException, TypeError, UnicodeError):
            return _arrow_cells(pa.array(series, kind, from_pandas=True))
    from composite_index.reading.workbook import column_cells  # for mixed or unusual kinds of value

    cells = np.where(series.notna(), np.asarray(series, object), "")
    return column_cells([cell.item() if isinstance(cell, np.number) else cell for cell in cells])


def index_labels(frame: "pd.DataFrame") -> dict[str, "pd.Index[Any]"]:
    """The levels of a frame's index that name its rows, as opposed to counting them."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    named = {
        header_of(level.name or f"label {at + 1}"): level
        for at, level in enumerate(levels)
        if level.name is not None or level.dtype.kind not in "iu"
    }
    return {name: level for name, level in named.items() if name not in frame.columns}


def frame_sheet(frame: "pd.DataFrame", source: str = "the data frame") -> MemorySheet:
    labels = index_labels(frame)
    columns = [*map(_series_cells, labels.values()), *(_series_cells(series) for _, series in frame.items())]
    return _sheet(source, [*labels, *frame.columns], columns, len(frame))


def _parquet(stream: Any, name: str) -> MemorySheet:
    from pyarrow.parquet import ParquetFile

    table = ParquetFile(stream).read()
    row_numbers = [
        field.name for field in table.schema if field.name.startswith("__index_") and pa.types.is_integer(field.type)
    ]
    table = table.drop_columns(row_numbers)  # pandas saves these
    return _sheet(name, table.column_names, [_arrow_cells(column) for column in table.columns], table.num_rows)


def _stata(stream: Any, name: str) -> MemorySheet:
    import pandas as pd

    return frame_sheet(pd.read_stata(stream, convert_categoricals=False), name)


def _spss(stream: Any, name: str) -> MemorySheet:
    import pyreadstat

    return frame_sheet(pyreadstat.read_sav(stream, user_missing=False)[0], name)


def _json(stream: Any, name: str) -> MemorySheet:
    import json

    from composite_index.reading.workbook import column_cells

    rows = json.load(stream)
    columns = [column_cells(["" if row[key] is None else row[key] for row in rows]) for key in rows[0]]
    return _sheet(name, list(rows[0]), columns, len(rows))


READERS = {
    ".parquet": ("Parquet", _parquet),
    ".dta": ("Stata", _stata),
    ".sav": ("SPSS", _spss),
    ".json": ("a JSON list of rows", _json),
}


def typed_sheet(file: File) -> MemorySheet:
    kind, reader = READERS[file.extension]
    with file.open() as stream:
        try:
            direct = file.path and not file.gzipped and reader is not _json
            return reader(file.path if direct else io.BytesIO(stream.read()), file.name)
        except (CindexError, MemoryError):
            raise
        except Exception as error:  # each library has its own errors for a damaged file, and some let any through
            raise DataError(f"Can't read {file.name} as {kind}: {error}. Export it again, or as CSV.") from None
