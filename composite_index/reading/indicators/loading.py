"""From the file or the data frame of `--indicators` to its rows."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from composite_index.errors import DataError
from composite_index.names import folded
from composite_index.phrases import quoted
from composite_index.reading.indicators.cells import NUMBER_COLUMNS, CellReader, is_empty
from composite_index.reading.indicators.grid import read_grid
from composite_index.reading.indicators.headers import read_headers
from composite_index.reading.layout.rows import Row, count_filled, extent, first_text, is_citation
from composite_index.reading.source import Data, opened
from composite_index.spec.indicator_sheet import IndicatorSheet, Mistake, SheetRow
from composite_index.spec.values import BadValueError

_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # keeps a spreadsheet from running the cell


def load_indicator_sheet(data: Data) -> IndicatorSheet:
    """Read a sheet. It raises only if there is none to read; any mistakes in it are kept for `check_sheet`."""
    with opened(data) as source:
        grid = read_grid(source)
    header = grid.rows[0]
    headers = read_headers(header)
    mistakes = [Mistake(0, grid.places[0], problem) for problem in headers.problems]

    filled_cells: dict[int, dict[str, str]] = {}  # by row, and then by column
    for position, row in enumerate(grid.rows[1:], 1):
        cells = _filled_cells(row, headers.positions)
        place = grid.places[position]
        if _is_a_note(row):
            continue
        if grid.delimiter and extent(row) > len(header):
            problem = (
                f"the row has more cells than the header. Put quotes around any that holds {quoted(grid.delimiter)}."
            )
            mistakes.append(Mistake(position, place, problem))
        elif "name" in cells:
            filled_cells[position] = cells
        elif cells.keys() - {"title", "unit"}:
            mistakes.append(Mistake(position, place, "the row has no name. Give it one, or delete the row."))
    if not filled_cells and not mistakes:
        raise DataError(f"{grid.source} has only a header. Add a row for each indicator.")

    numbers = [cells[column] for cells in filled_cells.values() for column in NUMBER_COLUMNS if column in cells]
    reader = CellReader(numbers, grid.delimiter)
    rows = [_sheet_row(position, grid.places[position], cells, reader) for position, cells in filled_cells.items()]
    mistakes += _mixed_percentages(rows, filled_cells)
    path = data if isinstance(data, str) else None
    has_directions = "direction" in headers.positions
    return IndicatorSheet(grid.source, path, tuple(rows), has_directions, tuple(headers.ignored), tuple(mistakes))


def _filled_cells(row: Row, positions: Mapping[str, int]) -> dict[str, str]:
    cells = {column: " ".join(row[position].split()) for column, position in positions.items() if position < len(row)}
    cells = {column: _FORMULA_GUARD.sub("", cell) for column, cell in cells.items()}
    return {column: cell for column, cell in cells.items() if not is_empty(column, cell)}


def _is_a_note(row: Row) -> bool:
    """Whether the row is only a line such as "Source: the census"."""
    return count_filled(row) == 1 and is_citation(row) and ": " in first_text(row)


def _sheet_row(position: int, place: str, cells: Mapping[str, str], reader: CellReader) -> SheetRow:
    values: dict[str, Any] = {}
    bad_cells = {}
    for column, cell in cells.items():
        try:
            values[column] = reader.read(column, cell)
        except BadValueError as error:
            bad_cells[column] = f"the {column} of {quoted(cells['name'])}{error}"
    return SheetRow(position, place, bad_cells=bad_cells, **values)


def _mixed_percentages(rows: Sequence[SheetRow], cells: Mapping[int, Mapping[str, str]]) -> Iterator[Mistake]:
    """Beside 25%, a bare 25 would weigh a hundred times as much."""
    weighted = [row for row in rows if row.weight is not None and row.role not in ("label", "unused")]
    percentages = {row.position for row in weighted if cells[row.position]["weight"].endswith("%")}
    parents = {folded(row.parent or "") for row in weighted if row.position in percentages}
    for row in weighted:
        is_bare = row.position not in percentages and folded(row.parent or "") in parents
        if is_bare and row.weight is not None and row.weight >= 1:
            yield row.mistake(f"the weight of {quoted(row.name)} has no % sign, unlike others beside it. Add one.")
