"""Reads a labelled covariance or correlation matrix, full or one triangle, as papers print it."""

import re
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.names import folded
from composite_index.phrases import quoted
from composite_index.reading import limits
from composite_index.reading.blocks import rows_of
from composite_index.reading.cells import form_of
from composite_index.reading.delimited import DelimitedText
from composite_index.reading.files import File
from composite_index.reading.load import WORKBOOKS, Source, idle_options, open_sheet
from composite_index.reading.numbers import Tally, parse, proven_mark
from composite_index.reading.options import Dialect
from composite_index.reading.rows import Row, filled, reads_as_note
from composite_index.reading.sheet import MemorySheet


class Matrix(NamedTuple):
    source: str
    names: list[str]
    values: Floats
    rounding: float  # half a unit in the last printed place, on the scale of correlations


def _rows(source: Source, dialect: Dialect, title: str | None) -> tuple[str, list[Row]]:
    if isinstance(source, File) and source.extension in WORKBOOKS:
        from composite_index.reading.workbook import Workbook, text_rows

        book = Workbook(source)
        return source.name, text_rows(book.grid(book.title(title) if title else book.titles[0]))
    if isinstance(source, File) and "delimiter" not in idle_options(source):
        text = DelimitedText(source, dialect)
        with text.opened() as stream:
            return source.name, [row for _, row in rows_of(stream.read().decode("utf-8-sig"), text.separator)]
    sheet = open_sheet(source, dialect, None)
    assert isinstance(sheet, MemorySheet)
    return sheet.source, [
        sheet.names,
        *map(list, zip(*(cells.as_text().to_pylist() for cells in sheet.columns), strict=True)),
    ]


def read_matrix(source: Source, dialect: Dialect, title: str | None) -> Matrix:
    name, rows = _rows(source, dialect, title)
    rows = [row for row in rows[dialect.header_row[0] - 1 if dialect.header_row else 0 :] if filled(row)]
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    rows = [row[margin:] for row in rows]
    start = next((at for at, row in enumerate(rows) if filled(row) > 1), len(rows))
    header = [cell for cell in rows[start][1:] if cell] if start < len(rows) else []
    body = [row for row in rows[start + 1 :] if not reads_as_note(row) or filled(row) > 2]
    if len(body) == len(header) + 1 and rows[start][0] and folded(rows[start][0]) == folded(body[0][0]):
        header.insert(0, rows[start][0])  # R writes no corner cell
    while len(body) > len(header) and filled(body[-1]) == 1:  # a line such as N = 120
        body.pop()
    if len(body) == len(header) > 0 and [row[0] for row in body[:-1]] == header[1:] and body[-1][0] != header[0]:
        header, body = [*header, body[-1][0]], [header[:1], *body]  # Minitab prints no diagonal
    size = len(body)
    numbered = [cell.strip("().") for cell in header] == [str(at + 1) for at in range(len(header))]
    if any(form_of(cell).punctuated for cell in header) and not numbered:
        raise DataError(f"{name} has no names for its variables. Add them across the top and down the first column.")
    # A numbered lower triangle often leaves out its last column, which holds only the diagonal.
    if not 2 <= size <= limits.INDICATORS or size - len(header) not in ((0, 1) if numbered else (0,)):
        raise DataError(
            f"{name} is not a square matrix: it has {len(header)} columns and {size} rows. --from-matrix needs the "
            f"names across the top and down the first column, for 2 to {limits.INDICATORS:,} variables."
        )
    names = [re.sub(r"^\(?\d+[.)]\s+", "", row[0]) if numbered else row[0] for row in body]
    for at, (across, down) in enumerate(zip(header, names, strict=False)):
        if (not numbered and folded(across) != folded(down)) or down in names[:at]:
            raise DataError(
                f"{name}: column {at + 1} is {quoted(across)} and row {at + 1} is {quoted(down)}. "
                "List the same variables, once each and in the same order, both ways."
            )
    cells = [cell for row in body for cell in (row + [""] * size)[1 : size + 1]]
    cells = ["" if cell in dialect.na else cell for cell in cells]
    mark = dialect.decimal or proven_mark(Tally.of(cells)) or ""
    if not mark and (doubtful := next((cell for cell in cells if "," in cell and form_of(cell).plain), None)):
        raise DataError(f"{name}: {quoted(doubtful)} could hold a decimal mark or a thousands mark. Give --decimal.")
    mark = mark or "."
    flat, tally = parse(arrow.from_strings(cells), mark, np.arange(len(cells), dtype=np.int64))
    for at in np.flatnonzero(~np.isfinite(flat)).tolist():
        if form_of(cells[at]).kind not in ("empty", "missing"):
            raise DataError(
                f"{name}, row {quoted(names[at // size])}, column {quoted(names[at % size])}: "
                f"{quoted(cells[at])} is not a number. Correct the cell."
            )
    decimals = max((len(key[: found.stop].partition(mark)[2]) for key, found, _ in tally.forms("number")), default=0)
    return _completed(name, names, flat.reshape(size, size), 0.5 * 10.0**-decimals)


def _completed(source: str, names: list[str], given: Floats, last_place: float) -> Matrix:
    if np.isnan(given.diagonal()).all() and not (np.abs(given) > 1).any():
        np.fill_diagonal(given, 1.0)
    values = np.where(np.isnan(given), given.T, given)

    def pair(wrong: Mask) -> tuple[int, int, str]:
        row, column = np.argwhere(wrong)[0]
        return row, column, f"row {quoted(names[row])}, column {quoted(names[column])}"

    if np.isnan(values).any():
        raise DataError(f"{source}, {pair(np.isnan(values))[2]}: no value here or across the diagonal. Fill in one.")
    if (values.diagonal() <= 0).any():
        raise DataError(
            f"{source}, {pair(np.diag(values.diagonal() <= 0))[2]}: a variance must be above zero. Correct it."
        )
    scale = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    rounding = np.clip(last_place / scale, 1e-9, 0.005)
    if (uneven := np.abs(values - values.T) > 2.01 * rounding * scale).any():
        row, column, place = pair(uneven)
        raise DataError(
            f"{source} is not symmetric: {place} is {values[row, column]:g}, "
            f"but its mirror is {values[column, row]:g}. "
            "Correct one, or give only one triangle."
        )
    if (too_large := np.abs(values) > scale * (1 + 1e-9) + (last_place if (scale != 1).any() else 0)).any():
        raise DataError(
            f"{source}, {pair(too_large)[2]}: that is a correlation above 1, "
            "so the matrix is not positive semi-definite. Correct it."
        )
    return Matrix(source, names, (values + values.T) / 2, float(rounding.max()))
