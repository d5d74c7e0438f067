"""Finds rows that are not regions, and tables that stack indicators or years."""

import re
from collections.abc import Sequence

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints, Mask
from composite_index.names import folded
from composite_index.phrases import counted, flag, listing, quoted
from composite_index.reading.rows import YEARS, reads_as_note
from composite_index.table import Table, first_repeat, group_codes

_TOTAL = (
    r"(?:(?:grand |gran )?(?:total[es]?|totaal|sum|summe)(?: general| geral)?"
    r"|insgesamt|gesamt|итого|всего|合计|合計|总计)"
)
_AGGREGATE = (
    rf"(?i)^(?:{_TOTAL}(?:[ :(].*)?|.* total|sub-?total.*|national|nacional|nation|promedio|overall|ensemble|全国"
    r"|(?:national |state )?(?:average|mean)|all[ -](?:india|regions|states|districts|countries|areas)"
    r"|min(?:imum)?|max(?:imum)?|median|st(?:andar)?d\.? ?dev(?:iation)?\.?|weights?|direction"
    r"|whole country|world|(?:eu|ea)[ -]?\d\d.*|european union.*|euro area.*|oecd(?: .*)?):?$"
)
_SEARCHED_ROWS = 20_000  # at each end of a longer table


def _searched(table: Table) -> Ints:
    """The rows that warnings look at: all, or both ends of a very long table."""
    if table.rows <= 2 * _SEARCHED_ROWS:
        return np.arange(table.rows)
    return np.concatenate([np.arange(_SEARCHED_ROWS), np.arange(table.rows - _SEARCHED_ROWS, table.rows)])


def without_blank_rows(table: Table, headings: Sequence[str]) -> Table:
    """Drops empty rows, and section rows: one cell of text, where every row of data has more."""
    headings = list(headings)
    if table.numbers and all(summary.gaps for summary in table.summaries.values()):
        bare = np.ones(table.rows, bool)
        for values in table.numbers.values():
            bare &= np.isnan(values)
        cells = sum((arrow.lengths(text) > 0 for text in table.labels.values()), np.zeros(table.rows, int))
        sections = bare & (cells == 1)
        if bare.all() or cells[~bare].min() < 2:
            sections[sections] = [reads_as_note([table.row_name(row)]) for row in np.flatnonzero(sections)]
        headings += [table.row_name(row) for row in np.flatnonzero(sections)]
        if (drop := sections | (bare & (cells == 0))).any():
            table = table.only(~drop)
    if headings:
        return table.warned(
            f"Left out {counted(len(headings), 'row')} with a heading and no figures: "
            f"{listing(map(quoted, headings), 5)}."
        )
    return table


def _aggregate_names(table: Table) -> dict[int, tuple[str, str]]:
    """Rows whose label is a word such as Total or National, with that column and cell."""
    rows, found = _searched(table), dict[int, tuple[str, str]]()
    blank = np.ones(len(rows), bool)
    for name, text in table.labels.items():
        cells = arrow.take(text, rows)
        blank &= arrow.lengths(cells) == 0
        # A label that is its column's own name marks the header of a second table.
        hits = rows[arrow.matches(cells, _AGGREGATE) | (arrow.index_in(cells, arrow.from_strings([name])) == 0)]
        if len(hits) < len(rows):  # on every row it is a category, as in sex = Total
            found = {row: (name, text[row].as_py()) for row in hits[:1000].tolist()} | found
    if table.labels and blank[-1] and blank.sum() < 3 < table.rows:  # a last row of unlabelled averages
        found[table.rows - 1] = (next(iter(table.labels)), "")
    return dict(sorted(found.items()))


def _summing_rows(table: Table) -> dict[int, int]:
    """Rows that equal the sum of all the others in some columns, and in how many."""
    found: dict[int, int] = {}
    for name, (low, high, total, gaps) in table.summaries.items():
        if table.rows - gaps > 3 and low >= 0 and high > 0 and abs(total - 2 * high) <= 1e-3 * high:
            values = table.numbers[name]
            if np.count_nonzero(values > 0) > 3:
                row = int(np.argmax(values == high))
                found[row] = found.get(row, 0) + 1
    return found


def without_totals(table: Table) -> Table:
    named, summing = _aggregate_names(table), _summing_rows(table)
    totals = [row for row, (_, cell) in named.items() if re.fullmatch(f"(?i){_TOTAL}:?", cell)]
    certain = {row for row, columns in summing.items() if columns > max(1, len(table.numbers) / 2)}
    certain |= set(totals if len(totals) == 1 and table.rows > 1 else ())
    warnings = [f"Left out {quoted(table.row_name(row))}, a row that totals the others." for row in sorted(certain)]
    for row in summing.keys() - named.keys():
        # One sum in one column can be chance, unless the row also stands where totals do.
        if table.labels and (summing[row] > 1 or row in (0, table.rows - 1)):
            named[row] = max(
                ((name, text[row].as_py()) for name, text in table.labels.items()), key=lambda pair: len(pair[1])
            )
    if suspects := list(dict.fromkeys(pair for row, pair in named.items() if row not in certain)):
        flags = " ".join(flag("where", f"{name}!={cell}") for name, cell in suspects[:5])
        warnings.append(
            "Ranked as regions, though they look like aggregates: "
            f"{listing((quoted(cell) for _, cell in suspects), 5)}. "
            f"To leave them out, add {flags}"
        )
    if certain:
        keep: Mask = np.ones(table.rows, bool)
        keep[list(certain)] = False
        table = table.only(keep)
    return table.warned(*warnings)


_INDICATOR_HEADER = re.compile(r"(indicator|indicador|indicateur|indic|series|variable|measure)(name|code|id)?")
_YEAR_HEADER = re.compile(r"year|yr|año|ano|année|anno|jahr|time|timeperiod|period|periodo|date")


def _repeats_under(table: Table, columns: Sequence[str]) -> bool:
    """Whether the same regions come again under different values of the first of `columns`."""
    others = [name for name in table.labels if name not in columns]
    if not columns or not others:
        return False
    rows = _searched(table)
    stacked, *rest = (arrow.factorize(arrow.take(table.labels[name], rows))[0] for name in (columns[0], *others))
    regions = max(rest, key=lambda codes: int(codes.max()))
    return bool(
        stacked.any() and (table.rows > len(rows) or group_codes([regions, stacked], len(rows)).max() > regions.max())
    )


def _copied_row(table: Table) -> tuple[int, int] | None:
    """Two rows that are alike in every cell, in a table whose labels are meant to tell rows apart."""
    if not table.labels or table.rows > 2 * _SEARCHED_ROWS:
        return None
    codes = group_codes([arrow.factorize(text)[0] for text in table.labels.values()], table.rows)
    repeat = first_repeat(codes) if 2 * (codes.max() + 1) >= table.rows else None
    pairs = np.array([values[list(repeat or (0, 0))] for values in table.numbers.values()]).reshape(-1, 2)
    alike = np.array_equal(pairs[:, 0], pairs[:, 1], equal_nan=True)
    return repeat if alike else None


def shape_warnings(table: Table, reshaped: bool, timed: bool) -> list[str]:
    series = [name for name in table.labels if _INDICATOR_HEADER.fullmatch(folded(name))]
    years = [
        name
        for name, text in table.labels.items()
        if _YEAR_HEADER.fullmatch(folded(name)) or YEARS.issuperset(text.slice(0, 50).to_pylist())
    ]
    warnings = []
    if not reshaped and _repeats_under(table, series):
        warnings.append(
            f"The table looks long: regions repeat for each {quoted(series[0])}, "
            "so different indicators share a column. "
            f"To give each its own, add {flag('long', series[0])} --value COL."
        )
    if not timed and _repeats_under(table, years):
        latest = max(arrow.factorize(table.labels[years[0]])[1].to_pylist())
        warnings.append(
            f"Regions repeat under {quoted(years[0])}, and all periods are pooled. Choose one with "
            f"{flag('where', f'{years[0]}={latest}')}, or rank within each with {flag('time', years[0])}."
        )
    if copy := _copied_row(table):
        original = table.locate(int(table.records[copy[0]]), None)
        warnings.append(f"{table.place(copy[1])} is a copy of {original}, and both count. Remove any repeated rows.")
    return warnings
