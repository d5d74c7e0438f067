"""Finds the rows that are not regions but totals or averages of them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.phrases import flag, listing, quoted
from composite_index.structure.search import searched_rows
from composite_index.table import Table

_MIN_ROWS = 4  # among fewer values, one is often the sum of the rest by chance
_SUM_TOLERANCE = 1e-3  # relative; published parts are rounded
_MOST_UNLABELLED_ROWS = 2  # more are gaps in the labels, and say nothing of the last row
_MOST_MATCHES = 1000  # in one column; more would add time and change no message
_MOST_SHOWN = 5

# Arrow's regular expressions have no verbose form, so these are joined from their parts.
_TOTAL_WORDS = (
    r"(?:grand |gran )?(?:total[es]?|totaal|sum|summe)(?: general| geral)?",
    r"insgesamt|gesamt|итого|всего|合计|合計|总计",
)
_TOTAL = f"(?:{'|'.join(_TOTAL_WORDS)})"
_AGGREGATE_NAMES = (
    # Totals.
    rf"{_TOTAL}(?:[ :(].*)?|.* total|sub-?total.*",
    # The whole country.
    r"national|nacional|nation|overall|ensemble|全国|whole country",
    r"all[ -](?:india|regions|states|districts|countries|areas)",
    # Statistics, and rows about the indicators.
    r"(?:national |state )?(?:average|mean)|promedio|median|min(?:imum)?|max(?:imum)?",
    r"st(?:andar)?d\.? ?dev(?:iation)?\.?|weights?|direction",
    # Groups of countries.
    r"world|(?:eu|ea)[ -]?\d\d.*|european union.*|euro area.*|oecd(?: .*)?",
)
_AGGREGATE = f"(?i)^(?:{'|'.join(_AGGREGATE_NAMES)}):?$"


class _Label(NamedTuple):
    """The cell by which a row can be picked out with --where."""

    column: str
    text: str


def without_totals(table: Table) -> Table:
    """Drop the rows that surely total the others, and warn of those that may."""
    named = _rows_named_as_aggregates(table)
    sums = _count_summed_columns(table)
    totals = _sure_totals(table, named, sums)
    warnings = [f"Left out {quoted(table.row_name(row))}, a row that totals the others." for row in sorted(totals)]

    suspects = dict(named)
    for row in sums.keys() - named.keys():
        # One sum in one column can be chance, unless the row also stands where totals do.
        if table.labels and (sums[row] > 1 or row in (0, table.rows - 1)):
            suspects[row] = _longest_label(table, row)
    labels = [label for row, label in suspects.items() if row not in totals]
    if labels:
        warnings.append(_suspects_warning(list(dict.fromkeys(labels))))

    if totals:
        keep = np.ones(table.rows, bool)
        keep[list(totals)] = False
        table = table.only(keep)
    return table.warned(*warnings)


def _rows_named_as_aggregates(table: Table) -> dict[int, _Label]:
    """Find, in order, the rows with a label such as Total or National, and a last row with no label."""
    rows = searched_rows(table)
    named: dict[int, _Label] = {}
    unlabelled = np.ones(len(rows), bool)
    for name, text in table.labels.items():
        cells = arrow.take(text, rows)
        unlabelled &= arrow.lengths(cells) == 0
        # A label that is its column's own name marks the header of a second table.
        repeats_header = arrow.index_in(cells, arrow.from_strings([name])) == 0
        matches = rows[arrow.matches(cells, _AGGREGATE) | repeats_header]
        if len(matches) < len(rows):  # on every row it is a category, as in sex = Total
            for row in matches[:_MOST_MATCHES].tolist():
                named.setdefault(row, _Label(name, text[row].as_py()))
    ends_unlabelled = unlabelled[-1] and unlabelled.sum() <= _MOST_UNLABELLED_ROWS
    if table.labels and ends_unlabelled and table.rows >= _MIN_ROWS:  # as a row of averages often is
        named[table.rows - 1] = _Label(next(iter(table.labels)), "")
    return dict(sorted(named.items()))


def _count_summed_columns(table: Table) -> Counter[int]:
    """Count, for each row, the columns in which it equals the sum of all the other rows."""
    sums: Counter[int] = Counter()
    for name, summary in table.summaries.items():
        if table.rows - summary.gaps < _MIN_ROWS or summary.low < 0:
            continue
        # A row that sums the rest is the largest, and half of the column's total.
        if abs(summary.total - 2 * summary.high) <= _SUM_TOLERANCE * summary.high:
            values = table.numbers[name]
            if np.count_nonzero(values > 0) >= _MIN_ROWS:
                sums[int(np.argmax(values == summary.high))] += 1
    return sums


def _sure_totals(table: Table, named: Mapping[int, _Label], sums: Mapping[int, int]) -> set[int]:
    """Return the rows that sum most columns, and at least two, and any row that alone is called Total."""
    totals = {row for row, n_columns in sums.items() if n_columns > max(1, len(table.numbers) / 2)}
    called_total = [row for row, label in named.items() if re.fullmatch(f"(?i){_TOTAL}:?", label.text)]
    if len(called_total) == 1 and table.rows > 1:
        totals.update(called_total)
    return totals


def _longest_label(table: Table, row: int) -> _Label:
    labels = [_Label(name, text[row].as_py()) for name, text in table.labels.items()]
    return max(labels, key=lambda label: len(label.text))


def _suspects_warning(labels: Sequence[_Label]) -> str:
    names = listing((quoted(label.text) for label in labels), _MOST_SHOWN)
    flags = " ".join(flag("where", f"{label.column}!={label.text}") for label in labels[:_MOST_SHOWN])
    return f"Ranked as regions, though they look like aggregates: {names}. To leave them out, add {flags}"
