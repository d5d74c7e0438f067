"""Counts a row that was copied whole only once."""

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.phrases import counted
from composite_index.reading.raw import read_raw
from composite_index.reading.sheet import Sheet
from composite_index.structure.factors import Factor, count_distinct
from composite_index.table import Table, first_rows, group_codes

FINGERPRINT_COLUMNS = 4  # rows that agree in these few are rare enough to compare in full
GLANCE_ROWS = 2_000  # show whether the labels tell rows apart
IDENTIFYING = 0.9  # the share of distinct rows that have labels of their own; a few may be homonyms


def without_copies(table: Table, sheet: Sheet) -> Table:
    """Drop each later copy of a row, where the labels otherwise tell the rows apart.

    Two households of one village may truly agree in everything, so labels that only name groups don't count.
    """
    if not table.labels or not table.numbers or not _labels_identify(table):
        return table
    suspects = _rows_with_a_shared_fingerprint(table)
    if not len(suspects):
        return table
    codes = _row_codes(table, suspects)
    if table.unused and codes.max() + 1 < len(suspects):
        codes = _with_unused_cells(codes, table, suspects, sheet)
    originals = suspects[first_rows(codes)[codes]]
    copies = suspects[originals != suspects]
    if not len(copies):
        return table
    keep = np.ones(table.rows, bool)
    keep[copies] = False
    first_original = originals[originals != suspects][0]
    original = table.locate(int(table.records[first_original]), None)
    return table.only(keep).warned(
        f"Left out {counted(len(copies), 'copied row')}, so that each counts once: {table.row_names(copies)}. "
        f"The first, on {table.locate(int(table.records[copies[0]]), None)}, is a copy of {original}."
    )


def _with_unused_cells(codes: Ints, table: Table, rows: Ints, sheet: Sheet) -> Ints:
    """Rows that differ in any column of the source are no copies, whichever columns were chosen."""
    unused = set(table.unused)
    columns = [column for column, name in enumerate(sheet.names) if name in unused]
    for cells in read_raw(sheet, columns).columns.values():
        text = arrow.trimmed(cells.take(table.records[rows]).as_text())
        codes = group_codes([codes, arrow.factorize(text)[0]], len(rows))
    return codes


def _labels_identify(table: Table) -> bool:
    rows = np.arange(min(table.rows, GLANCE_ROWS))
    labels = [Factor.of(name, text.slice(0, len(rows))) for name, text in table.labels.items()]
    n_labelled = count_distinct(labels, len(rows))
    return n_labelled >= IDENTIFYING * len(rows) or n_labelled >= IDENTIFYING * (_row_codes(table, rows).max() + 1)


def _rows_with_a_shared_fingerprint(table: Table) -> Ints:
    """Rows that may have a twin. Sorting one number for each row is far quicker than hashing its labels."""
    fullest = sorted(table.numbers, key=lambda name: table.summaries[name].gaps)[:FINGERPRINT_COLUMNS]
    fingerprints = np.zeros(table.rows)
    for power, name in enumerate(fullest):
        values = table.numbers[name]
        fingerprints += (np.nan_to_num(values) if table.summaries[name].gaps else values) * np.pi**power
    ordered = np.sort(fingerprints)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(shared):
        return np.empty(0, np.int64)
    return np.flatnonzero(arrow.index_in(arrow.from_numpy(fingerprints), arrow.from_numpy(shared)) >= 0)


def _row_codes(table: Table, rows: Ints) -> Ints:
    """One code for each distinct row among `rows`."""
    codes = group_codes([arrow.factorize(arrow.take(text, rows))[0] for text in table.labels.values()], len(rows))
    for values in table.numbers.values():
        if codes.max() + 1 == len(rows):  # all are told apart already
            break
        codes = group_codes([codes, arrow.factorize(arrow.from_numpy(values[rows]))[0]], len(rows))
    return codes
