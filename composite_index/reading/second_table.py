"""Finds a second table under the first, which would otherwise be pooled with it.

Its header shows as words among the figures, or as years. The sheet is searched only after such a sign.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Mask
from composite_index.arrow import Text
from composite_index.errors import DataError, Suggestion
from composite_index.reading.layout.rows import FIRST_YEAR, LAST_YEAR, YEARS
from composite_index.reading.raw import read_raw
from composite_index.reading.roles.evidence import Evidence
from composite_index.reading.sheet import Sheet
from composite_index.reading.where import RowFilter

_MIN_NAMES = 2  # one word among figures is a stray cell
_MOST_COLUMNS_READ = 4  # a header shows in the first few
_MOST_ROWS_EXAMINED = 100  # with more rows of words than this, the words are marks and no header
_NAME = r"\pL{2}"
_FIGURE = r"^[^\pL]{0,3}\d"


def refuse_second_table(sheet: Sheet, row_filter: RowFilter) -> None:
    """Stop if a row that the filter keeps names the columns anew, with figures both above and below it."""
    evidence = [Evidence.from_head(cells, ()) for cells in sheet.head]
    number_columns = [column for column, seen in enumerate(evidence) if seen.n_numbers and not seen.holds_text()]
    number_columns = number_columns[-_MOST_COLUMNS_READ:]
    if len(number_columns) < _MIN_NAMES:
        return
    chunk = read_raw(sheet, sorted({0, *number_columns, *row_filter.columns}))
    text = {column: arrow.trimmed(cells.as_text()) for column, cells in chunk.columns.items()}
    has_figures = np.any([arrow.matches(text[column], _FIGURE) for column in number_columns], axis=0)
    may_be_header = np.all([_may_be_names(text[column], sheet.names[column]) for column in number_columns], axis=0)
    data_rows = np.flatnonzero(has_figures & ~may_be_header)
    for row in np.flatnonzero(may_be_header & row_filter.keeps(text, chunk))[:_MOST_ROWS_EXAMINED].tolist():
        if not len(data_rows) or not data_rows[0] < row < data_rows[-1]:
            continue
        cells = [text[column][row].as_py() for column in number_columns]
        last_row = int(data_rows[data_rows < row][-1])
        repeats_header = cells == [sheet.names[column] for column in number_columns]
        if repeats_header or (last_row < row - 1 and len(set(cells)) == len(cells)):
            raise _second_table_error(sheet, text[0], row, last_row, repeats_header)


def has_a_row_of_years(numbers: Mapping[str, Floats]) -> bool:
    """Whether columns that are headed by years have a row that holds years with the same steps between them."""
    headers = [name for name in numbers if name in YEARS][-_MOST_COLUMNS_READ:]
    if len(headers) < _MIN_NAMES:
        return False
    first = numbers[headers[0]]
    rows = np.flatnonzero((first >= FIRST_YEAR) & (first <= LAST_YEAR))
    steps = [numbers[name][rows] - first[rows] == int(name) - int(headers[0]) for name in headers[1:]]
    return bool(np.all(steps, axis=0).any())


def _may_be_names(text: Text, header: str) -> Mask:
    spellings: Sequence[str] = sorted(YEARS) if header in YEARS else [header]
    is_like_header = arrow.index_in(text, arrow.from_strings(spellings)) >= 0
    return is_like_header | arrow.matches(text, _NAME)


def _second_table_error(sheet: Sheet, first_cells: Text, row: int, last_row: int, repeats_header: bool) -> DataError:
    header_place = sheet.locate(row, None)
    first_table: Suggestion = {"last_row": _number_in(sheet.locate(last_row, None))}
    second_table: Suggestion = {"header_row": _number_in(header_place)}
    corner = first_cells[row].as_py()
    continues = arrow.index_in(first_cells.slice(row + 1, 1), first_cells.slice(0, row))[0] < 0
    if repeats_header and continues:  # other regions follow, as on the next page of a printed table
        problem = f"{sheet.source}, {header_place}: the header is repeated in the middle of the table."
        return DataError(problem, {"where": [f"{sheet.names[0]}!={corner}"]}, first_table)
    problem = f"{sheet.source}, {header_place}: a second table starts here, under the first. Choose one."
    return DataError(problem, first_table, second_table)


def _number_in(place: str) -> int:
    """Return the 12 of "line 12" or "row 12"."""
    return int(place.split()[-1])
