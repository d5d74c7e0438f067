"""Reads a labelled covariance or correlation matrix, full or one triangle, as papers print it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.names import folded
from composite_index.phrases import quoted
from composite_index.reading import limits
from composite_index.reading.cells.grammar import form_of_cell
from composite_index.reading.cells.numbers import parse_numbers
from composite_index.reading.cells.tally import Tally
from composite_index.reading.formats.blocks import split_rows
from composite_index.reading.formats.text_file import TextFile
from composite_index.reading.formats.typed import typed_sheet
from composite_index.reading.layout.rows import Row, count_filled, first_text, reads_as_note
from composite_index.reading.source import File, Source, check_options
from composite_index.spec.options import Options

_MIN_VARIABLES = 2
_MOST_CELLS_IN_A_NOTE = 2  # as in "Source:" and its text
_FLOAT_NOISE = 1e-9  # relative; allowed even where every digit is printed
_COARSEST_ROUNDING = 0.005  # 0.5 in a printed matrix is taken for 0.50
_MIRROR_ROUNDINGS = 2.01  # a cell and its mirror may be rounded in opposite ways; the rest is for float noise
_LEADING_NUMBER = re.compile(r"^\(?\d+[.)]\s+")  # as in "1. Income" or "(1) Income"


class Matrix(NamedTuple):
    """A complete, symmetric matrix, with the names of its variables."""

    source: str
    names: list[str]
    values: Floats
    rounding: float  # half a unit in the last printed place, on the scale of correlations


def read_matrix(source: Source, options: Options) -> Matrix:
    """Read the matrix, fill in any triangle or diagonal that was left out, and check that it can be one."""
    check_options(source, options)
    source_name, rows = _text_rows(source, options)
    if options.header_row:
        rows = rows[options.header_row[0] - 1 :]
    header, body = _split_header(_without_margins(rows))
    names = _variable_names(source_name, header, body)
    printed, half_unit = _parse_cells(source_name, names, body, options)
    values = _completed(source_name, names, printed)
    scale = np.sqrt(np.outer(values.diagonal(), values.diagonal()))
    rounding = np.clip(half_unit / scale, _FLOAT_NOISE, _COARSEST_ROUNDING)
    _check_symmetry(source_name, names, values, tolerance=_MIRROR_ROUNDINGS * rounding * scale)
    _check_correlations(source_name, names, values, scale, half_unit)
    return Matrix(source_name, names, (values + values.T) / 2, float(rounding.max()))


def _text_rows(source: Source, options: Options) -> tuple[str, list[Row]]:
    """Return the source's name and all of its rows. A triangle is too ragged for the usual search for a table."""
    if not isinstance(source, File) or source.is_typed:
        sheet = typed_sheet(source, options)
        columns = [cells.as_text().to_pylist() for cells in sheet.columns]
        return sheet.source, [sheet.names, *map(list, zip(*columns, strict=True))]
    if source.is_workbook:
        from composite_index.reading.formats.workbook import Workbook

        book = Workbook(source)
        title = book.find_title(options.sheet[0]) if options.sheet else book.titles[0]
        return source.name, book.text_rows(title)
    text_file = TextFile(source, options)
    with text_file.open() as stream:
        text = stream.read().decode("utf-8-sig")
    return source.name, [row for _, row in split_rows(text, text_file.delimiter)]


def _without_margins(rows: Sequence[Row]) -> list[Row]:
    """Drop the empty rows, and the empty columns at the left."""
    rows = [row for row in rows if count_filled(row)]
    margin = min((row.index(first_text(row)) for row in rows), default=0)
    return [row[margin:] for row in rows]


def _split_header(rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    """Return the names across the top, and the variables' rows, without any title or notes."""
    top = next((position for position, row in enumerate(rows) if count_filled(row) > 1), None)
    if top is None:
        return [], []
    corner = rows[top][0]
    header = [cell for cell in rows[top][1:] if cell]
    body = [row for row in rows[top + 1 :] if not reads_as_note(row) or count_filled(row) > _MOST_CELLS_IN_A_NOTE]
    if len(body) == len(header) + 1 and corner and folded(corner) == folded(body[0][0]):
        header.insert(0, corner)  # R writes no corner cell
    while len(body) > len(header) and count_filled(body[-1]) == 1:  # a line such as N = 120
        body.pop()
    # Minitab prints no diagonal, so the first variable has no row and the last has no column.
    down = [row[0] for row in body]
    if down and len(down) == len(header) and down[:-1] == header[1:] and down[-1] != header[0]:
        return [*header, down[-1]], [header[:1], *body]
    return header, body


def _variable_names(source: str, header: Row, body: Sequence[Row]) -> list[str]:
    """Return the names down the first column, once they are known to match those across the top."""
    counting = [str(number) for number in range(1, len(header) + 1)]
    numbered = [cell.strip("().") for cell in header] == counting
    if not numbered and any(form_of_cell(cell).punctuated for cell in header):
        raise DataError(f"{source} has no names for its variables. Add them across the top and down the first column.")
    size = len(body)
    # A numbered lower triangle often leaves out its last column, which holds only the diagonal.
    is_square = size == len(header) or (numbered and size == len(header) + 1)
    if not is_square or not _MIN_VARIABLES <= size <= limits.INDICATORS:
        raise DataError(
            f"{source} is not a square matrix: it has {len(header)} columns and {size} rows. --from-matrix needs the "
            f"names across the top and down the first column, for {_MIN_VARIABLES} to {limits.INDICATORS:,} variables."
        )
    names = [_LEADING_NUMBER.sub("", row[0]) if numbered else row[0] for row in body]
    for position, (across, down) in enumerate(zip(header, names, strict=False)):
        differs = not numbered and folded(across) != folded(down)
        if differs or down in names[:position]:
            raise DataError(
                f"{source}: column {position + 1} is {quoted(across)} and row {position + 1} is {quoted(down)}. "
                "List the same variables, once each and in the same order, both ways."
            )
    return names


def _parse_cells(source: str, names: Sequence[str], body: Sequence[Row], options: Options) -> tuple[Floats, float]:
    """Return the square of printed values, with NaN for blanks, and half a unit in their last printed place."""
    size = len(names)
    cells = []
    for row in body:
        padded = row[1:] + [""] * size
        cells += ["" if cell in options.na else cell for cell in padded[:size]]
    mark = options.decimal or _decimal_mark(source, cells)
    values, tally = parse_numbers(arrow.from_strings(cells), mark, np.arange(len(cells), dtype=np.int64))
    for position in np.flatnonzero(~np.isfinite(values)).tolist():
        if form_of_cell(cells[position]).kind not in ("empty", "missing"):
            place = _cell_name(names, *divmod(position, size))
            raise DataError(f"{source}, {place}: {quoted(cells[position])} is not a number. Correct the cell.")
    decimals = 0
    for shape, form, _ in tally.of_kind("number"):
        fraction = shape[: form.stop].partition(mark)[2]
        decimals = max(decimals, len(fraction))
    return values.reshape(size, size), 0.5 * 10.0**-decimals


def _decimal_mark(source: str, cells: Sequence[str]) -> str:
    proven = Tally.of_cells(cells).proven_mark()
    if proven:
        return proven
    for cell in cells:
        if "," in cell and form_of_cell(cell).plain:
            problem = f"{source}: {quoted(cell)} could hold a decimal mark or a thousands mark."
            raise DataError(problem, {"decimal": ","}, {"decimal": "."})
    return "."


def _cell_name(names: Sequence[str], row: int, column: int) -> str:
    return f"row {quoted(names[row])}, column {quoted(names[column])}"


def _first_cell_name(names: Sequence[str], wrong: Mask) -> str:
    row, column = np.argwhere(wrong)[0]
    return _cell_name(names, row, column)


def _completed(source: str, names: Sequence[str], printed: Floats) -> Floats:
    """Fill each blank from across the diagonal, and the blank diagonal of correlations with ones."""
    values = np.where(np.isnan(printed), printed.T, printed)
    if np.isnan(values.diagonal()).all() and not (np.abs(values) > 1).any():
        np.fill_diagonal(values, 1.0)
    blank = np.isnan(values)
    if blank.any():
        place = _first_cell_name(names, blank)
        raise DataError(f"{source}, {place}: no value here or across the diagonal. Fill in one.")
    not_positive = values.diagonal() <= 0
    if not_positive.any():
        place = _first_cell_name(names, np.diag(not_positive))
        raise DataError(f"{source}, {place}: a variance must be above zero. Correct it.")
    return values


def _check_symmetry(source: str, names: Sequence[str], values: Floats, tolerance: Floats) -> None:
    uneven = np.abs(values - values.T) > tolerance
    if uneven.any():
        row, column = np.argwhere(uneven)[0]
        raise DataError(
            f"{source} is not symmetric: {_cell_name(names, row, column)} is {values[row, column]:g}, "
            f"but its mirror is {values[column, row]:g}. Correct one, or give only one triangle."
        )


def _check_correlations(source: str, names: Sequence[str], values: Floats, scale: Floats, half_unit: float) -> None:
    """Refuse a covariance that exceeds `scale`, the product of its two standard deviations."""
    # Rounding can take a covariance past that bound, but never a correlation past 1.
    slack = half_unit if (scale != 1).any() else 0.0
    too_large = np.abs(values) > scale * (1 + _FLOAT_NOISE) + slack
    if too_large.any():
        raise DataError(
            f"{source}, {_first_cell_name(names, too_large)}: that is a correlation above 1, "
            "so the matrix is not positive semi-definite. Correct it."
        )
