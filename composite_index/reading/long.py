"""Reshapes a table with one row per region and indicator into one with a column per indicator.

Here a *series* is one of the indicators that are stacked in the long table.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.arrow import Text
from composite_index.errors import DataError, UsageError
from composite_index.names import find_one, same_name, split_at_column
from composite_index.phrases import listing, quoted
from composite_index.reading import limits
from composite_index.reading.roles.declared import DeclaredRoles, KnownColumns, Role
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.scan import Scan, scan_sheet
from composite_index.reading.sheet import Cells, Locator, MemorySheet, PlainColumns, Sheet
from composite_index.reading.where import RowFilter
from composite_index.spec.options import Options
from composite_index.table import first_repeat, group_codes

_NO_ROW = -1  # where a region lacks a series; `take` gives an empty cell for it


class Widened(NamedTuple):
    """The wide sheet, whose cells are still unparsed, and what is known of its columns."""

    sheet: MemorySheet
    labels: tuple[str, ...]
    series: tuple[str, ...]
    warnings: list[str]


class _LongRows(NamedTuple):
    """The rows of the long table that name a series."""

    records: Ints
    text: Mapping[int, Text]  # by column
    series_codes: Ints  # each row's position in `series`
    series: list[str]

    def cell_codes(self, region_codes: Ints) -> Ints:
        """Number the cells of the wide table, and return the one that each row belongs in."""
        return region_codes * len(self.series) + self.series_codes


class _Regions(NamedTuple):
    """Which region each long row belongs to, and the labels that were not needed to tell."""

    codes: Ints
    key_columns: list[int]
    about_series: list[int]  # labels such as a unit, which go with the series
    about_figures: list[int]  # labels such as a flag, which go with single figures

    @property
    def n_regions(self) -> int:
        return int(self.codes.max(initial=-1)) + 1


def widen(sheet: Sheet, options: Options, known: KnownColumns, row_filter: RowFilter) -> Widened:
    """Reshape the rows that pass the filter, by --long and --value."""
    series_column, value_column = _find_long_columns(sheet.names, options)
    named_numbers = _named_numbers(sheet.names, options)
    # A population beside each figure stays beside its region, so it is carried along as a label is.
    named = {sheet.names.index(name) for name in (*_named_labels(sheet.names, options, known), *named_numbers)}
    label_columns = [
        column for column in _label_columns(sheet, named, options) if column not in (series_column, value_column)
    ]
    read_columns = [series_column, value_column, *label_columns]
    scan = scan_sheet(sheet, row_filter, read_columns, {}, PlainColumns())
    warnings = row_filter.check_matches(sheet.source)

    rows = _rows_with_a_series(sheet, scan, series_column, value_column)
    regions = _find_regions(rows, label_columns, named)
    warnings += [
        f"--long dropped {quoted(sheet.names[column])}, which differs between the figures of one region."
        for column in regions.about_figures
    ]
    _refuse_repeats(sheet, rows, regions)
    key_names = [sheet.names[column] for column in regions.key_columns]
    _check_wide_shape(sheet.source, key_names, rows.series, regions.n_regions)

    notes = [
        *sheet.notes,
        f"Reshaped {len(rows.records):,} rows by {quoted(sheet.names[series_column])}, "
        f"with the values in {quoted(sheet.names[value_column])}.",
    ]
    unread = [name for column, name in enumerate(sheet.names) if column not in read_columns]
    if unread:
        notes.append(f"Other number columns went unused: {listing(unread)}.")
    if regions.about_series:
        dropped = listing(sheet.names[column] for column in regions.about_series)
        notes.append(f"Dropped labels that only describe the indicator: {dropped}.")

    columns, locator = _spread(sheet, rows, regions, value_column)
    names = key_names + rows.series
    wide = MemorySheet(sheet.source, names, columns, regions.n_regions, locator, notes=notes, delimiter=sheet.delimiter)
    value_labels = sheet.metadata.value_labels.get(sheet.names[value_column])
    wide.metadata = sheet.metadata._replace(
        value_labels=dict.fromkeys(rows.series, value_labels) if value_labels else {}
    )
    labels = tuple(name for name in key_names if name not in named_numbers)
    return Widened(wide, labels, tuple(rows.series), warnings)


def _find_long_columns(names: Sequence[str], options: Options) -> tuple[int, int]:
    assert options.long is not None and options.value is not None
    series_column = names.index(find_one(options.long, names, "--long"))
    value_column = names.index(find_one(options.value, names, "--value"))
    if series_column == value_column:
        raise UsageError("--long and --value name the same column. Give the indicators' names, then their values.")
    return series_column, value_column


def _present(wanted: Sequence[str | None], names: Sequence[str]) -> list[str]:
    """Return the wanted names that the long table has. The others may be series, so they are no error yet."""
    present = []
    for name in filter(None, wanted):
        present += same_name(name, names)
    return present


def _named_labels(names: Sequence[str], options: Options, known: KnownColumns) -> list[str]:
    listed = ",".join(options.id + options.key).split(",")
    return _present([*known.labels, options.time, *options.id, *listed], names)


def _named_numbers(names: Sequence[str], options: Options) -> list[str]:
    denominators = [split_at_column(item, names)[0] if isinstance(item, str) else item.column for item in options.per]
    return _present([options.row_weight, options.target, *denominators], names)


def _label_columns(sheet: Sheet, named: Collection[int], options: Options) -> list[int]:
    """Return the named columns, and those that the head shows to be labels."""
    roles: dict[int, Role] = dict.fromkeys(named, "label")
    for column, name in enumerate(sheet.names):
        if name in sheet.metadata.labels or name in sheet.metadata.nominal:
            roles[column] = "label"
    inference = ColumnInference(sheet, DeclaredRoles(roles, lists_indicators=True), options)
    return [column for column, role in enumerate(inference.infer_roles()) if role == "label"]


def _rows_with_a_series(sheet: Sheet, scan: Scan, series_column: int, value_column: int) -> _LongRows:
    """Drop the rows that name no series, but refuse one that has a value."""
    has_series = arrow.lengths(scan.text[series_column]) > 0
    has_value = arrow.lengths(scan.text[value_column]) > 0
    orphans = scan.records[has_value & ~has_series]
    if len(orphans):
        raise DataError(
            f"{sheet.source}, {sheet.locate(int(orphans[0]), None)}: a value has no indicator in column "
            f"{quoted(sheet.names[series_column])}. Fill it in, or leave the row out with --where."
        )
    records, text = scan.records, scan.text
    if not has_series.all():
        kept = np.flatnonzero(has_series)
        records = records[kept]
        text = {column: arrow.take(cells, kept) for column, cells in text.items()}
    series_codes, distinct = arrow.factorize(text[series_column])
    return _LongRows(records, text, series_codes, [" ".join(name.split()) for name in distinct.to_pylist()])


def _find_regions(rows: _LongRows, label_columns: Sequence[int], named: Collection[int]) -> _Regions:
    """Group the rows by their labels, less those that are not about the region. A named label always stays."""
    codes = {column: arrow.factorize(rows.text[column])[0] for column in label_columns}

    def group_by(columns: Sequence[int]) -> Ints:
        return group_codes([codes[column] for column in columns], len(rows.records))

    droppable = [column for column in label_columns if column not in named and codes[column].any()]
    about_series = [column for column in droppable if _is_fixed_by(codes[column], rows.series_codes)]
    key_columns = [column for column in label_columns if column not in about_series]
    region_codes = group_by(key_columns)
    # A flag on single figures would split a region into rows that fit together without a clash.
    about_figures = []
    for column in reversed(droppable):
        if column in about_series:
            continue
        fewer_columns = [other for other in key_columns if other != column]
        merged_codes = group_by(fewer_columns)
        if merged_codes.max() < region_codes.max() and first_repeat(rows.cell_codes(merged_codes)) is None:
            key_columns, region_codes = fewer_columns, merged_codes
            about_figures.append(column)
    return _Regions(region_codes, key_columns, about_series, about_figures)


def _is_fixed_by(label_codes: Ints, series_codes: Ints) -> bool:
    """Whether a label is always the same for the same series."""
    label_by_series = np.zeros(series_codes.max() + 1, np.int64)
    label_by_series[series_codes] = label_codes
    return bool((label_by_series[series_codes] == label_codes).all())


def _refuse_repeats(sheet: Sheet, rows: _LongRows, regions: _Regions) -> None:
    repeat = first_repeat(rows.cell_codes(regions.codes))
    if repeat is None:
        return
    first_place, second_place = (sheet.locate(int(rows.records[row]), None) for row in repeat)
    row = repeat[1]
    region = " ".join(rows.text[column][row].as_py() for column in regions.key_columns)
    series = rows.series[rows.series_codes[row]]
    raise DataError(
        f"{sheet.source}, {second_place}: duplicate key; {quoted(region)} already has {quoted(series)} on "
        f"{first_place}. Remove one, choose rows with --where, or name the column that tells them apart with --id."
    )


def _check_wide_shape(source: str, key_names: Sequence[str], series: Sequence[str], n_regions: int) -> None:
    if len(series) > limits.COLUMNS or n_regions * len(series) > limits.WORKBOOK_CELLS:
        raise DataError(
            f"{source}: --long would make {n_regions:,} rows of {len(series):,} indicators, which is past the limit. "
            "Check that it names the column of indicator names."
        )
    taken = set()
    for name in (*key_names, *series):
        if name in taken:
            raise DataError(f"{source}: --long would make two columns named {quoted(name)}. Rename one.")
        taken.add(name)


def _spread(sheet: Sheet, rows: _LongRows, regions: _Regions, value_column: int) -> tuple[list[Cells], Locator]:
    """Return the wide columns, and a function that traces one of their cells to its place in the long table."""
    long_rows = np.full((len(rows.series), regions.n_regions), _NO_ROW, np.int64)  # by series and region
    long_rows[rows.series_codes, regions.codes] = np.arange(len(rows.records))
    row_by_region = long_rows.max(axis=0, initial=_NO_ROW)  # any of its rows has its labels
    if isinstance(sheet, MemorySheet):  # its numbers stay numbers, so that no decimal mark is ever guessed for them
        values = sheet.columns[value_column].take(rows.records)
    else:
        values = Cells(text=rows.text[value_column])
    columns = [Cells(text=arrow.take(rows.text[column], row_by_region)) for column in regions.key_columns]
    columns += [values.take(series_rows) for series_rows in long_rows]
    series, records = rows.series, rows.records  # so that `locate` doesn't keep the long table's text in memory

    def locate(record: int, column: str | None) -> str:
        row = long_rows[series.index(column), record] if column in series else _NO_ROW
        if row == _NO_ROW:
            row = row_by_region[record]
        return sheet.locate(int(records[row]), None)

    return columns, locate
