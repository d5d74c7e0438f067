"""Writes a result as CSV, TSV, JSON, Markdown, a plain table or Parquet. Text is never left able to run."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import BinaryIO, TypeAlias

import numpy as np
import orjson
import pyarrow as pa
from numpy.typing import NDArray

from composite_index import arrow
from composite_index.arrow import Text
from composite_index.escapes import ASCII_CONTROLS, UNPRINTABLE_FIRST_BYTES, without_formulas
from composite_index.parallel import map_in_threads, spans
from composite_index.phrases import printable
from composite_index.progress import tracked
from composite_index.report.grid import formatted
from composite_index.report.render.markdown import MARKDOWN_SPECIAL
from composite_index.report.rows import Column, Rows, format_of, is_text

_Bytes: TypeAlias = NDArray[np.uint8]

_CHUNK_CELLS = 100_000  # a megabyte or two of text for each thread to hold
_MIN_CHUNK_ROWS = 1000  # on wide results, shorter chunks spend their time on the calls for each column


def _format_floats(column: Column) -> Text:
    """Has orjson write the column as a JSON list, and cuts that up. It is three times as fast as Arrow's cast."""
    json_list = orjson.dumps(arrow.to_numpy(column, np.float64), option=orjson.OPT_SERIALIZE_NUMPY)
    terminated = json_list[1:-1] + b","  # no brackets, and a comma after every number
    commas = np.flatnonzero(np.frombuffer(terminated, np.uint8) == ord(","))
    ends_without_commas = commas - np.arange(len(commas))
    return arrow.from_bytes(np.append(0, ends_without_commas), terminated.replace(b",", b""))


def _number_cells(column: Column, missing: str) -> Text:
    """The shortest text that reads back as each number, and `missing` for a null."""
    has_floats = len(column) > 0 and not pa.types.is_integer(column.type)
    text = _format_floats(column) if has_floats else arrow.as_text(column)
    if not column.null_count:
        return text
    return arrow.if_else(arrow.to_mask(arrow.call("is_null", column)), missing, text)


def _quoted_where_needed(text: Text, delimiter: str) -> Text:
    special = f'{delimiter}"\r\n'
    if not arrow.holds_any(text, special.encode()):
        return text
    escaped = arrow.with_text_replaced(text, '"', '""') if arrow.holds_any(text, b'"') else text
    needs_quotes = arrow.holding_any(text, special.encode())
    quoted = arrow.join_cells(['"', escaped, '"'])
    return quoted if needs_quotes.all() else arrow.if_else(needs_quotes, quoted, text)


def _printable_cells(text: Text) -> Text:
    if not arrow.holds_any(text, UNPRINTABLE_FIRST_BYTES):
        return text
    return arrow.map_cells(text, arrow.matches(text, r"[\p{Cc}\p{Cf}]"), printable)


def _markdown_cells(text: Text) -> Text:
    return arrow.replaced(_printable_cells(text), MARKDOWN_SPECIAL, r"\\\1")


def _json_escaped(cell: str) -> str:
    return orjson.dumps(cell)[1:-1].decode()


def _json_cells(text: Text) -> Text:
    if arrow.holds_any(text, b'"\\' + ASCII_CONTROLS):
        text = arrow.map_cells(text, arrow.matches(text, r'["\\\x00-\x1f]'), _json_escaped)
    return arrow.join_cells(['"', text, '"'])


def _headers(rows: Rows, escape: Callable[[Text], Text]) -> list[str]:
    headers: list[str] = escape(arrow.from_strings(rows.names)).to_pylist()
    return headers


def _chunks(
    rows: Rows, escape: Callable[[Text], Text], join: Callable[[list[Text]], _Bytes], missing: str = ""
) -> Iterable[memoryview]:
    """The rows in order, as chunks of bytes that are made in threads.

    `escape` makes a text column safe, `join` makes lines out of the columns, and `missing` stands for no number.
    """

    def chunk(span: slice) -> memoryview:
        columns = rows.columns(span)
        cells = [escape(column) if is_text(column) else _number_cells(column, missing) for column in columns]
        return join(cells).data

    arrow.release_memory(rows.count)
    row_spans = spans(rows.count, max(_MIN_CHUNK_ROWS, _CHUNK_CELLS // len(rows.names)))
    return tracked(map_in_threads(chunk, row_spans), "Writing", len(row_spans))


def _delimited_lines(columns: list[Text], delimiter: str) -> _Bytes:
    # An empty last cell ends each line with a delimiter. Overwriting that is quicker than a second join.
    offsets, data = arrow.to_bytes(arrow.join_cells([*columns, ""], delimiter))
    lines = data.copy()
    lines[offsets[1:] - 1] = ord("\n")
    return lines


def _framed_lines(columns: list[Text], prefixes: Sequence[str], ending: str) -> _Bytes:
    """Lines in which each cell follows its column's prefix."""
    parts: list[Text | str] = []
    for prefix, column in zip(prefixes, columns, strict=True):
        parts += [prefix, column]
    _, lines = arrow.to_bytes(arrow.join_cells([*parts, ending]))
    return lines


def write_delimited(rows: Rows, stream: BinaryIO, delimiter: str) -> None:
    """Writes CSV or TSV, with every digit of each number. On a terminal, control characters are escaped too."""
    on_terminal = stream.isatty()

    def escape(text: Text) -> Text:
        if on_terminal:
            text = _printable_cells(text)
        return _quoted_where_needed(without_formulas(text), delimiter)

    header_line = delimiter.join(_headers(rows, escape)) + "\n"
    stream.write(header_line.encode())
    stream.writelines(_chunks(rows, escape, partial(_delimited_lines, delimiter=delimiter)))


def write_markdown(rows: Rows, stream: BinaryIO) -> None:
    """Writes a pipe table, with text to the left and numbers to the right."""
    headers = _headers(rows, _markdown_cells)
    alignments = [":--" if is_text(column) else "--:" for column in rows.columns(slice(0, 0))]
    for cells in (headers, alignments):
        stream.write(f"| {' | '.join(cells)} |\n".encode())
    prefixes = ["| "] + [" | "] * (len(headers) - 1)
    stream.writelines(_chunks(rows, _markdown_cells, partial(_framed_lines, prefixes=prefixes, ending=" |\n")))


def write_json(rows: Rows, stream: BinaryIO) -> None:
    """Writes a list of objects, one to a line, with null for a missing number."""
    first_key, *other_keys = _headers(rows, _json_cells)
    prefixes = [",\n{" + f"{first_key}: "] + [f", {key}: " for key in other_keys]
    join = partial(_framed_lines, prefixes=prefixes, ending="}")
    stream.write(b"[")
    for position, chunk in enumerate(_chunks(rows, _json_cells, join, missing="null")):
        # Every object starts with a comma, which the very first must lose.
        stream.write(chunk[1:] if position == 0 else chunk)
    stream.write(b"\n]\n")


def write_table(rows: Rows, stream: BinaryIO) -> None:
    """Writes aligned columns of rounded numbers, for people to read."""
    from tabulate import tabulate

    columns = []
    alignments = []
    for name, column in zip(rows.names, rows.columns(), strict=True):
        cell_format = format_of(name, column)
        columns.append([formatted(cell, cell_format) for cell in column.to_pylist()])
        alignments.append("left" if is_text(column) else "right")
    headers = [printable(name) for name in rows.names]
    table = tabulate(zip(*columns, strict=True), headers, disable_numparse=True, colalign=alignments)
    stream.write(f"{table}\n".encode())


def write_parquet(rows: Rows, stream: BinaryIO) -> None:
    """Writes typed columns, with nulls for missing numbers."""
    from pyarrow import parquet

    table = pa.Table.from_arrays(rows.columns(), rows.names)
    parquet.write_table(table, stream, use_dictionary=False)  # few values of a result repeat
