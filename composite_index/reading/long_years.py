"""Stacks a long table's columns of years, so that `--long` makes a panel of it."""

import numpy as np

from composite_index import arrow
from composite_index.errors import DataError, UsageError
from composite_index.names import find_many, matching_names, same_name
from composite_index.phrases import listing, quoted
from composite_index.reading import limits
from composite_index.reading.filtering import filter_before_reshaping
from composite_index.reading.raw import read_raw
from composite_index.reading.scan import scan_sheet
from composite_index.reading.sheet import Cells, MemorySheet, PlainColumns, Sheet
from composite_index.reading.years import PERIOD_COLUMN, is_among, periods_across
from composite_index.spec.options import Options

VALUE_COLUMN = "value of the year"


def names_several(value: str, sheet: Sheet) -> bool:
    """Return whether `--value` is a range, a list or a glob, and not one column."""
    return len(matching_names(value, sheet.names)) != 1 and any(mark in value for mark in ":,*?")


def stack_years(sheet: Sheet, options: Options) -> tuple[Sheet, Options, list[str]]:
    """Return a sheet with a row for each row and year, the options that widen it, and any warnings."""
    periods = _chosen_periods(sheet, options)
    row_filter, later = filter_before_reshaping(sheet, options)
    records = scan_sheet(sheet, row_filter, [0], {}, PlainColumns()).records
    warnings = row_filter.check_matches(sheet.source)
    others = [name for name in sheet.names if name not in periods_across(sheet.names)]
    if len(records) * len(periods) * (len(others) + 1) > limits.WORKBOOK_CELLS:
        raise DataError(
            f"{sheet.source}: {len(records):,} rows in each of {len(periods)} years are past the limit. "
            "Choose fewer years in --value, or fewer series with --where."
        )
    raw = read_raw(sheet, sorted(map(sheet.names.index, (*others, *periods)))).columns
    rows = np.repeat(records, len(periods))
    period_codes = np.tile(np.arange(len(periods)), len(records))
    by_year = [raw[sheet.names.index(header)].take(records) for header in periods]
    values = _end_to_end(by_year).take(period_codes * len(records) + np.repeat(np.arange(len(records)), len(periods)))
    years = Cells(text=arrow.take(arrow.from_strings(list(periods.values())), period_codes))
    headers = list(periods)

    def locate(record: int, column: str | None) -> str:
        return sheet.locate(int(rows[record]), headers[period_codes[record]])

    stacked = MemorySheet(
        sheet.source,
        [*others, PERIOD_COLUMN, VALUE_COLUMN],
        [*(raw[sheet.names.index(name)].take(rows) for name in others), years, values],
        len(rows),
        locate,
        notes=sheet.notes,
        delimiter=sheet.delimiter,
        metadata=sheet.metadata,
    )
    return stacked, later.replace(value=VALUE_COLUMN, id=(*later.id, PERIOD_COLUMN)), warnings


def _chosen_periods(sheet: Sheet, options: Options) -> dict[str, str]:
    assert options.value is not None
    every_period = periods_across(sheet.names)
    first, _, last = options.value.partition(":")
    if first.isdigit() and last.isdigit() and every_period:  # whatever else their headers hold, as in 2019 [YR2019]
        headers = [header for header, period in every_period.items() if is_among(period, (int(first), int(last)))]
    else:
        headers = find_many([options.value], sheet.names, "--value")
    others = [header for header in headers if header not in every_period]
    if others or not headers:
        years = listing(every_period) or "none"
        raise UsageError(f"--value takes one column, or several that are years. The years here are: {years}.")
    if same_name(PERIOD_COLUMN, sheet.names):
        raise DataError(f"{sheet.source} has years across, and a column {quoted(PERIOD_COLUMN)} too. Rename that one.")
    return {header: every_period[header] for header in headers}


def _end_to_end(columns: list[Cells]) -> Cells:
    """Numbers stay numbers, so that no decimal mark is ever guessed for them."""
    n_rows = len(columns[0].as_text() if columns[0].numbers is None else columns[0].numbers)
    numbers = text = None
    if any(cells.numbers is not None for cells in columns):
        numbers = np.concatenate(
            [np.full(n_rows, np.nan) if cells.numbers is None else cells.numbers for cells in columns]
        )
    if any(cells.text is not None for cells in columns):
        blank = arrow.from_strings([""] * n_rows)
        text = arrow.concatenate([blank if cells.text is None else cells.text for cells in columns])
    return Cells(numbers, text)
