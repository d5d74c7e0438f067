"""Finds regions that come more than once: for each indicator, for each period, or by a slip."""

import re
from collections.abc import Sequence

import numpy as np

from composite_index import arrow
from composite_index.names import folded
from composite_index.phrases import flag, quoted
from composite_index.reading.layout.rows import YEARS
from composite_index.structure.search import is_searched_whole, searched_rows
from composite_index.table import Table, first_repeat, group_codes

_GLANCE_ROWS = 50  # a label whose first cells are all years is a column of years

# These match folded headers, which have no case or spaces.
_SERIES_HEADER = re.compile(r"(indicator|indicador|indicateur|indic|series|variable|measure)(name|code|id)?")
_PERIOD_HEADER = re.compile(r"year|yr|año|ano|année|anno|jahr|time|timeperiod|period|periodo|date")


def repeat_warnings(table: Table, reshaped: bool, expects_periods: bool) -> list[str]:
    """Warn of a long table that was not reshaped, of periods that were not expected, and of a copied row."""
    warnings = []
    series_columns = [name for name in table.labels if _SERIES_HEADER.fullmatch(folded(name))]
    if not reshaped and _regions_repeat_under(table, series_columns):
        series = series_columns[0]
        warnings.append(
            f"The table looks long: regions repeat for each {quoted(series)}, so different indicators share a column. "
            f"To give each its own, add {flag('long', series)} --value COL."
        )
    period_columns = [name for name in table.labels if _holds_periods(table, name)]
    if not expects_periods and _regions_repeat_under(table, period_columns):
        period = period_columns[0]
        _, periods = arrow.factorize(table.labels[period])
        latest = max(periods.to_pylist())
        warnings.append(
            f"Regions repeat under {quoted(period)}, and all periods are pooled. Choose one with "
            f"{flag('where', f'{period}={latest}')}, or rank within each with {flag('time', period)}."
        )
    copied = _find_copied_row(table)
    if copied:
        original, copy = copied
        original_place = table.locate(int(table.records[original]), None)
        warnings.append(f"{table.place(copy)} is a copy of {original_place}, and both count. Remove any repeated rows.")
    return warnings


def _holds_periods(table: Table, name: str) -> bool:
    if _PERIOD_HEADER.fullmatch(folded(name)):
        return True
    return YEARS.issuperset(table.labels[name].slice(0, _GLANCE_ROWS).to_pylist())


def _regions_repeat_under(table: Table, columns: Sequence[str]) -> bool:
    """Whether the same regions come again under different values of the first of `columns`.

    The regions are taken to be the other label that has the most distinct values.
    """
    other_labels = [name for name in table.labels if name not in columns]
    if not columns or not other_labels:
        return False
    rows = searched_rows(table)
    codes = {name: arrow.factorize(arrow.take(table.labels[name], rows))[0] for name in (columns[0], *other_labels)}
    stacking_codes = codes.pop(columns[0])
    if not stacking_codes.any():  # it has only one value
        return False
    if not is_searched_whole(table):  # the repeats may lie in the part that was not searched
        return True
    region_codes = max(codes.values(), key=lambda label_codes: int(label_codes.max()))
    return bool(group_codes([region_codes, stacking_codes], len(rows)).max() > region_codes.max())


def _find_copied_row(table: Table) -> tuple[int, int] | None:
    """Return the first two rows with the same labels, if all their numbers are the same too."""
    if not table.labels or not is_searched_whole(table):
        return None
    codes = group_codes([arrow.factorize(text)[0] for text in table.labels.values()], table.rows)
    n_distinct = codes.max() + 1
    if n_distinct < table.rows / 2:  # the labels name groups, such as a household's village, and not rows
        return None
    repeat = first_repeat(codes)
    if repeat is None:
        return None
    first, second = ([values[row] for values in table.numbers.values()] for row in repeat)
    return repeat if np.array_equal(first, second, equal_nan=True) else None
