"""Bounds the searches through a table's labels, so that they cost little however long it is."""

import numpy as np

from composite_index.arrays import Ints
from composite_index.table import Table

_ROWS_AT_EACH_END = 20_000  # covers a country's municipalities; in longer tables, totals stand at the ends


def is_searched_whole(table: Table) -> bool:
    """Whether the table is short enough for every row to be looked at."""
    return table.rows <= 2 * _ROWS_AT_EACH_END


def searched_rows(table: Table) -> Ints:
    """Return the rows to look at: all of them, or both ends of a very long table."""
    if is_searched_whole(table):
        return np.arange(table.rows)
    return np.concatenate([np.arange(_ROWS_AT_EACH_END), np.arange(table.rows - _ROWS_AT_EACH_END, table.rows)])
