"""Finds the rows that hold words right across the columns of figures: units, sources, or a header that comes again.

Their cells are not marks for a missing value, and their columns are sound, so the cure is to leave out the rows.
"""

from collections.abc import Mapping

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.arrow import Text
from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.scan import Scan
from composite_index.reading.sheet import Sheet
from composite_index.spec.clauses import excluding

_FEWEST_COLUMNS = 2  # a word in one column is a mark or a slip
_MOST_ROWS = 12  # more rows of words are places whose figures are withheld
_LONGEST_MARK = 5  # characters; a place may have several different marks


def wordy_rows_error(
    sheet: Sheet, scan: Scan, bad_rows: Mapping[int, Ints], text: Mapping[int, Text]
) -> DataError | None:
    """Return the error for such rows, if there are any. `bad_rows` has each column's unreadable cells."""
    if len(bad_rows) < _FEWEST_COLUMNS:
        return None
    n_bad = np.bincount(np.concatenate(list(bad_rows.values())))
    rows = np.flatnonzero(n_bad >= max(_FEWEST_COLUMNS, len(scan.numbers) / 2))
    if len(rows) > _MOST_ROWS:
        return None
    conditions = []
    wordy = {}
    for row in rows.tolist():
        cells = {column: text[column][row].as_py() for column in bad_rows if row in bad_rows[column]}
        has_figures = any(not np.isnan(values[row]) for column, values in scan.numbers.items() if column not in cells)
        if has_figures or not _are_words(list(cells.values())):
            continue
        wordy[row] = list(dict.fromkeys(cells.values()))
        own_name = _own_name(scan, row)
        column, cell = own_name or next(iter(cells.items()))
        conditions.append(excluding(sheet.names[column], cell))
    if not wordy:
        return None
    first = min(wordy)
    others = f" So do {len(wordy) - 1} more." if len(wordy) > 1 else ""
    return DataError(
        f"{sheet.source}, {sheet.locate(int(scan.records[first]), None)}: this row has words, not figures "
        f"({listing(map(quoted, wordy[first]), 3)}).{others} Leave such rows out or, if they are part of the header, "
        "give --header-row.",
        {"where": list(dict.fromkeys(conditions))},
    )


def _are_words(cells: list[str]) -> bool:
    """Whether the cells describe their columns. One word all along a row, or a few short ones, are a place's marks."""
    if not all(any(map(str.isalpha, cell)) for cell in cells) or max(map(len, cells)) <= _LONGEST_MARK:
        return False
    return len(set(cells)) > 1 or any(map(str.isdigit, cells[0]))


def _own_name(scan: Scan, row: int) -> tuple[int, str] | None:
    """A label that only this row has, with its column."""
    for column, labels in scan.text.items():
        name: str = labels[row].as_py()
        if name and np.count_nonzero(arrow.index_in(labels, arrow.from_strings([name])) == 0) == 1:
            return column, name
    return None
