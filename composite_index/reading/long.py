"""Reshapes a table with one row per region and indicator into one with a column per indicator."""

from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.errors import DataError, UsageError
from composite_index.names import find_one, same_name
from composite_index.phrases import listing, quoted
from composite_index.reading import limits
from composite_index.reading.columns import head_roles
from composite_index.reading.options import Dialect, Roles
from composite_index.reading.roles import Declared, Role
from composite_index.reading.scan import scan
from composite_index.reading.sheet import Cells, MemorySheet, Sheet
from composite_index.reading.where import Where
from composite_index.table import first_repeat, group_codes


def _follows(label: Ints, indicator: Ints) -> bool:
    """Whether a label is always the same for the same indicator."""
    usual = np.zeros(indicator.max() + 1, np.int64)
    usual[indicator] = label
    return bool((usual[indicator] == label).all())


def widen(
    sheet: Sheet, dialect: Dialect, value: str, roles: Roles, where: Where
) -> tuple[MemorySheet, Roles, list[str]]:
    """The wide sheet, whose cells are still unparsed, the roles of its columns, and warnings."""
    assert dialect.long is not None
    name_at = sheet.names.index(find_one(dialect.long, sheet.names, "--long"))
    value_at = sheet.names.index(find_one(value, sheet.names, "--value"))
    if name_at == value_at:
        raise UsageError("--long and --value name the same column. Give the indicators' names, then their values.")
    named = [*roles.known_labels, *filter(None, [roles.time]), *roles.id, *",".join(roles.id + roles.key).split(",")]
    numbers = [found for _, text in roles.numbers for found in same_name(text.partition("=")[0], sheet.names)]
    named += numbers  # a population beside each figure stays beside its region
    said: dict[int, Role] = {
        sheet.names.index(found): "label" for name in named for found in same_name(name, sheet.names)
    }
    found_roles = head_roles(sheet, Declared(said, closed=True), dialect)
    labels = [at for at, role in enumerate(found_roles) if role == "label" and at not in (name_at, value_at)]
    found = scan(sheet, where, [name_at, value_at, *labels], {})
    warnings = where.unmatched(sheet.source)

    named_rows = arrow.lengths(found.text[name_at]) > 0
    if len(lost := np.flatnonzero(~named_rows & (arrow.lengths(found.text[value_at]) > 0))):
        raise DataError(
            f"{sheet.source}, {sheet.locate(int(found.records[lost[0]]), None)}: a value has no indicator in column "
            f"{quoted(sheet.names[name_at])}. Fill it in, or leave the row out with --where."
        )
    rows = np.flatnonzero(named_rows)
    text = {at: arrow.take(cells, rows) for at, cells in found.text.items()} if not named_rows.all() else found.text
    records = found.records[rows]
    indicator, distinct = arrow.factorize(text[name_at])
    names = [" ".join(name.split()) for name in distinct.to_pylist()]
    codes = {at: arrow.factorize(text[at])[0] for at in labels}
    varying = [at for at in labels if codes[at].any() and at not in said]
    describing = [at for at in varying if _follows(codes[at], indicator)]
    keys = [at for at in labels if at not in describing]
    region = group_codes([codes[at] for at in keys], len(rows))
    # A flag on single figures would split a region into several rows.
    for at in reversed([at for at in varying if at in keys]):
        without = group_codes([codes[other] for other in keys if other != at], len(rows))
        if without.max() < region.max() and first_repeat(without * len(names) + indicator) is None:
            keys.remove(at)
            region = without
            warnings.append(
                f"--long dropped {quoted(sheet.names[at])}, which differs between the figures of one region."
            )

    if (repeat := first_repeat(region * len(names) + indicator)) is not None:
        key = " ".join(text[at][repeat[1]].as_py() for at in keys)
        first, second = (sheet.locate(int(records[row]), None) for row in repeat)
        raise DataError(
            f"{sheet.source}, {second}: duplicate key; "
            f"{quoted(key)} already has {quoted(names[indicator[repeat[1]]])} on "
            f"{first}. Remove one, choose rows with --where, or name the column that tells them apart with --id."
        )
    regions = int(region.max(initial=-1)) + 1
    if len(names) > limits.COLUMNS or regions * len(names) > limits.WORKBOOK_CELLS:
        raise DataError(
            f"{sheet.source}: --long would make {regions:,} rows of {len(names):,} indicators, "
            "which is past the limit. "
            "Check that it names the column of indicator names."
        )
    headers = [sheet.names[at] for at in keys] + names
    if len(set(headers)) < len(headers):
        twice = next(name for at, name in enumerate(headers) if name in headers[:at])
        raise DataError(f"{sheet.source}: --long would make two columns named {quoted(twice)}. Rename one.")
    source_rows = np.full((len(names), regions), -1, np.int64)
    source_rows[indicator, region] = np.arange(len(rows))
    any_row = source_rows.max(axis=0, initial=-1)
    # A workbook's numbers stay numbers, so that no decimal mark is ever guessed for them.
    values = sheet.columns[value_at].at(records) if isinstance(sheet, MemorySheet) else Cells(text=text[value_at])

    def locate(record: int, column: str | None) -> str:
        row = source_rows[names.index(column), record] if column in names else -1
        return sheet.locate(int(records[any_row[record] if row < 0 else row]), None)

    notes = [
        *sheet.notes,
        f"Reshaped {len(rows):,} rows by {quoted(sheet.names[name_at])}, "
        f"with the values in {quoted(sheet.names[value_at])}.",
    ]
    if unread := [name for at, name in enumerate(sheet.names) if at not in (*labels, name_at, value_at)]:
        notes.append(f"Other number columns went unused: {listing(unread)}.")
    if describing:
        notes.append(
            f"Dropped labels that only describe the indicator: {listing(sheet.names[at] for at in describing)}."
        )
    columns = [Cells(text=arrow.take(text[at], any_row)) for at in keys] + [values.at(cells) for cells in source_rows]
    wide = MemorySheet(sheet.source, headers, columns, regions, locate, notes=notes, delimiter=sheet.delimiter)
    kept = tuple(name for name in headers[: len(keys)] if name not in numbers)
    every = roles.columns or (() if roles.needed else tuple(names))  # a series is never a code
    return wide, replace(roles, columns=every, known_labels=(*roles.known_labels, *kept)), warnings
