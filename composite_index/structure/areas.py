"""Checks that labels name larger areas, and that each name is of one area only."""

from collections.abc import Sequence

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints, Mask
from composite_index.errors import ColumnList, DataError, UsageError
from composite_index.phrases import counted, listing, quoted
from composite_index.reading import words
from composite_index.reading.spellings.forms import plain
from composite_index.table import Table, first_rows

# Namesakes are a few of the areas. A label that parts more of them is no larger area, but runs across them.
MOST_PARTED = 0.34
MOST_IN_ONE = 0.9  # of the rows; a label that is nearly always the same parts few areas, whatever it means
FEWEST_UNNAMED = 4  # values; a label with fewer, such as urban or rural, counts only if it is headed as a place
ROWS_GLANCED = 20_000  # these nearly always show that a label runs across the areas
AREAS_GLANCED = 12  # if they are of this many


def check_areas(table: Table, by: Sequence[str], groups: Ints) -> None:
    """Stop at a region with no area, and at a name that two areas seem to share."""
    rows = first_rows(groups)
    for name in by:
        blank = rows[arrow.lengths(arrow.take(table.labels[name], rows)) == 0]
        if len(blank):
            raise DataError(
                f"{table.place(int(blank.min()), name)}: the area is empty. Fill it in, or leave such rows out.",
                {"where": [f"{name}!="]},
            )
    for name in table.labels:
        if name not in (*by, table.period):
            _check_no_namesakes(table, by, groups, name)


def _codes_of(table: Table, name: str, n_rows: int | None = None) -> Ints:
    """A code for each value of a label, whatever its spelling; -1 for an empty cell."""
    codes, distinct = arrow.factorize(table.labels[name].slice(0, n_rows))
    forms = np.where(arrow.lengths(distinct) > 0, arrow.factorize(plain(distinct))[0], -1)
    return forms[codes]


def _parted_groups(codes: Ints, groups: Ints) -> Mask:
    """The groups whose rows differ in their codes, empty cells aside."""
    if codes.min() < 0:
        codes, groups = codes[codes >= 0], groups[codes >= 0]
    any_code = np.empty(groups.max(initial=0) + 1, np.int64)
    any_code[groups] = codes
    return np.bincount(groups[codes != any_code[groups]], minlength=len(any_code)) > 0


def _runs_across(codes: Ints, groups: Ints) -> bool:
    n_with_several = np.count_nonzero(np.bincount(groups) > 1)
    return bool(np.count_nonzero(_parted_groups(codes, groups)) > MOST_PARTED * n_with_several)


def _check_no_namesakes(table: Table, by: Sequence[str], groups: Ints, name: str) -> None:
    is_long = table.rows > ROWS_GLANCED and groups[:ROWS_GLANCED].max() >= AREAS_GLANCED
    if is_long and _runs_across(_codes_of(table, name, ROWS_GLANCED), groups[:ROWS_GLANCED]):
        return
    codes = _codes_of(table, name)
    parted = np.flatnonzero(_parted_groups(codes, groups))
    if not len(parted) or _runs_across(codes, groups):
        return
    sizes = np.bincount(codes[codes >= 0])
    names_places = words.mentions("place", name) or words.mentions("code", name)
    if sizes.max() > MOST_IN_ONE * sizes.sum() or (len(sizes) < FEWEST_UNNAMED and not names_places):
        return
    rows = np.flatnonzero(groups == parted[0])
    area = " / ".join(table.labels[label][int(rows[0])].as_py() for label in by)
    values = arrow.factorize(arrow.take(table.labels[name], rows))[1].to_pylist()
    raise DataError(
        f"{table.source}: {counted(len(parted), 'area')} of {listing(by)} would take rows from more than one "
        f"{quoted(name)}, while the others lie within one; {quoted(area)} is in {listing(map(quoted, values), 3)}. "
        "These may be different areas with one name. Keep them apart, or say that they are one.",
        {"by": ColumnList([name])},
        {"exclude": ColumnList([name])},
    )


def check_shared(table: Table, names: Sequence[str], groups: Ints) -> None:
    """Refuse to copy a column to the areas unless it is the same in all the regions of each."""
    for name in names:
        if name in table.labels:
            codes = _codes_of(table, name) + 1
        else:
            codes = np.unique(table.numbers[name], return_inverse=True)[1]
        parted = np.flatnonzero(_parted_groups(codes, groups))
        if len(parted):
            rows = np.flatnonzero(groups == parted[0])
            other = int(rows[np.argmax(codes[rows] != codes[rows[0]])])
            raise UsageError(
                f"{table.place(other, name)}: this differs from {table.locate(int(table.records[rows[0]]), None)}, in "
                "the same area, so it can't be copied to the area. Leave it out, or add it to --by."
            )
