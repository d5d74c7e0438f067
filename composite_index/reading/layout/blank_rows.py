"""Drops the rows that only space out or head the parts of a table."""

from collections.abc import Sequence

import numpy as np

from composite_index import arrow
from composite_index.arrays import Mask
from composite_index.phrases import counted, listing, quoted
from composite_index.reading.layout.rows import reads_as_note
from composite_index.table import Table

_MOST_HEADINGS_SHOWN = 5


def without_blank_rows(table: Table, headings: Sequence[str]) -> Table:
    """Drop empty rows and section headings. `headings` are those that the format's reader has already blanked."""
    headings = list(headings)
    if table.numbers and all(summary.gaps for summary in table.summaries.values()):
        is_empty, is_heading = _find_blank_rows(table)
        headings += [table.row_name(row) for row in np.flatnonzero(is_heading)]
        drop = is_empty | is_heading
        if drop.any():
            table = table.only(~drop)
    if not headings:
        return table
    return table.warned(
        f"Left out {counted(len(headings), 'row')} with a heading and no figures: "
        f"{listing(map(quoted, headings), _MOST_HEADINGS_SHOWN)}."
    )


def _find_blank_rows(table: Table) -> tuple[Mask, Mask]:
    """Return which rows are empty, and which are headings: one cell of text, where every row of data has more."""
    lacks_figures = np.ones(table.rows, bool)
    for values in table.numbers.values():
        lacks_figures &= np.isnan(values)
    n_labels = np.zeros(table.rows, int)
    for text in table.labels.values():
        n_labels += arrow.lengths(text) > 0
    is_empty = lacks_figures & (n_labels == 0)
    is_heading = lacks_figures & (n_labels == 1)
    # Where a region has just one label too, a heading is known only by its wording.
    if lacks_figures.all() or n_labels[~lacks_figures].min() <= 1:
        for row in np.flatnonzero(is_heading):
            is_heading[row] = reads_as_note([table.row_name(row)])
    return is_empty, is_heading
