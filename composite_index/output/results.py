"""Writes a result as CSV, TSV, JSON, Markdown, a plain table or Parquet. Text is never left able to run."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, BinaryIO

import numpy as np
import orjson
import pyarrow as pa

from composite_index import arrow
from composite_index.arrow import Text
from composite_index.parallel import map_in_threads, spans
from composite_index.phrases import printable
from composite_index.progress import tracked
from composite_index.report.document import formatted
from composite_index.report.rows import Column, Rows, format_of, is_text
from composite_index.report.text import MARKDOWN_SPECIAL

FORMULA_START = "=+-@"
_CONTROLS = bytes([*range(32), 0x7F, 0xC2, 0xE2])  # bytes that a character unfit for a terminal can start with


def _numbers(column: Column, empty: str = "") -> Text:
    """The shortest text that reads back as each number. orjson spells floats three times as fast as Arrow."""
    if pa.types.is_integer(column.type) or not len(column):
        text = arrow.as_text(column)
    else:
        spelled = orjson.dumps(arrow.to_numpy(column, np.float64), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
        ends = np.flatnonzero(np.frombuffer(spelled, np.uint8) == ord(","))
        text = arrow.from_bytes(np.append(0, ends - np.arange(len(ends))), spelled.replace(b",", b""))
    return arrow.if_else(arrow.to_mask(arrow.call("is_null", column)), empty, text) if column.null_count else text


def _csv_cells(text: Text, delimiter: str) -> Text:
    if (risky := arrow.starts_with(text, FORMULA_START.encode())).any():
        risky &= ~arrow.matches(text, r"^(-|[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)$")
        text = arrow.if_else(risky, arrow.join_cells(["'", text]), text)
    if arrow.holds_any(text, f'{delimiter}"\r\n'.encode()):
        doubled = arrow.replaced(text, '"', '""') if arrow.holds_any(text, b'"') else text
        text = arrow.if_else(arrow.matches(text, f'[{delimiter}"\r\n]'), arrow.join_cells(['"', doubled, '"']), text)
    return text


def _printable_cells(text: Text) -> Text:
    if not arrow.holds_any(text, _CONTROLS):
        return text
    return arrow.map_cells(text, arrow.matches(text, r"[\p{Cc}\p{Cf}]"), printable)


def _markdown_cells(text: Text) -> Text:
    return arrow.replaced(_printable_cells(text), MARKDOWN_SPECIAL, r"\\\1")


def _json_cells(text: Text) -> Text:
    if arrow.holds_any(text, b'"\\' + bytes(range(32))):
        text = arrow.map_cells(
            text, arrow.matches(text, r'["\\\x00-\x1f]'), lambda cell: orjson.dumps(cell)[1:-1].decode()
        )
    return arrow.join_cells(['"', text, '"'])


def _chunks(
    rows: Rows, cells: Callable[[Text], Text], line: Callable[[list[Text]], Any], empty: str = ""
) -> Iterable[Any]:
    """The rows in chunks of bytes. `cells` escapes a text column, and `line` joins the columns."""

    def chunk(span: slice) -> Any:
        return line(
            [cells(column) if is_text(column) else _numbers(column, empty) for column in rows.columns(span)]
        ).data

    arrow.release_memory(rows.count)
    chunks = spans(rows.count, max(1000, 100_000 // len(rows.names)))
    return tracked(map_in_threads(chunk, chunks), "Writing", len(chunks))


def _between(joints: Sequence[str]) -> Callable[[list[Text]], Any]:
    """`joints` stand before, between and after the cells of each row."""

    def line(columns: list[Text]) -> Any:
        parts = [part for pair in zip(joints, columns, strict=False) for part in pair]
        return arrow.to_bytes(arrow.join_cells([*parts, joints[-1]]))[1]

    return line


def write_delimited(rows: Rows, stream: BinaryIO, delimiter: str) -> None:
    def cells(text: Text) -> Text:
        return _csv_cells(_printable_cells(text) if on_screen else text, delimiter)

    def line(columns: list[Text]) -> Any:
        offsets, data = arrow.to_bytes(arrow.join_cells([*columns, ""], delimiter))
        data = data.copy()
        data[offsets[1:] - 1] = ord("\n")  # in place of the last delimiter
        return data

    on_screen = stream.isatty()
    stream.write((delimiter.join(cells(arrow.from_strings(rows.names)).to_pylist()) + "\n").encode())
    stream.writelines(_chunks(rows, cells, line))


def write_markdown(rows: Rows, stream: BinaryIO) -> None:
    rules = [":--" if is_text(column) else "--:" for column in rows.columns(slice(0, 0))]
    for cells in (_markdown_cells(arrow.from_strings(rows.names)).to_pylist(), rules):
        stream.write(f"| {' | '.join(cells)} |\n".encode())
    stream.writelines(_chunks(rows, _markdown_cells, _between(["| ", *[" | "] * (len(rules) - 1), " |\n"])))


def write_json(rows: Rows, stream: BinaryIO) -> None:
    first, *rest = _json_cells(arrow.from_strings(rows.names)).to_pylist()
    stream.write(b"[")
    joints = [f",\n{{{first}: ", *(f", {name}: " for name in rest), "}"]
    for at, chunk in enumerate(_chunks(rows, _json_cells, _between(joints), "null")):
        stream.write(chunk if at else chunk[1:])
    stream.write(b"\n]\n")


def write_table(rows: Rows, stream: BinaryIO) -> None:
    from tabulate import tabulate

    columns = rows.columns()
    formats = list(map(format_of, rows.names, columns))
    cells = [
        [formatted(cell, spec) for cell in column.to_pylist()] for column, spec in zip(columns, formats, strict=True)
    ]
    aligned = ["left" if spec == "s" else "right" for spec in formats]
    table = tabulate(
        zip(*cells, strict=True), list(map(printable, rows.names)), disable_numparse=True, colalign=aligned
    )
    stream.write(f"{table}\n".encode())


def write_parquet(rows: Rows, stream: BinaryIO) -> None:
    from pyarrow import parquet

    parquet.write_table(pa.Table.from_arrays(rows.columns(), rows.names), stream, use_dictionary=False)
