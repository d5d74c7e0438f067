"""Finds rows that are not regions, and numbers that are not measurements."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from composite_index import arrow
from composite_index.arrow import Mask
from composite_index.errors import DataError
from composite_index.names import folded
from composite_index.phrases import counted, flag, listing, quoted
from composite_index.reading.layout import reads_as_note
from composite_index.table import Table, first_repeat, group_codes, summarise_all

_TOTAL = (
    r"(?:(?:grand |gran )?(?:total[es]?|totaal|sum|summe)(?: general| geral)?"
    r"|insgesamt|gesamt|итого|всего|合计|合計|总计)"
)
_AGGREGATE = (
    rf"(?i)^(?:{_TOTAL}(?:[ :(].*)?|.* total|sub-?total.*|national|nacional|nation|promedio|overall|ensemble|全国"
    r"|(?:national |state )?(?:average|mean)|all[ -](?:india|regions|states|districts|countries|areas)"
    r"|whole country|world|(?:eu|ea)[ -]?\d\d.*|european union.*|euro area.*|oecd(?: .*)?):?$"
)
_SENTINEL = re.compile(r"-(99+(\.9+)?|99+[78]|888+|777+|6666+)|999+(\.9+)?|999+8")
_SEARCHED_ROWS = 20_000  # at each end of a longer table


def _as_floats(tokens: Sequence[str]) -> list[float]:
    return [float(token.replace(",", ".")) for token in tokens if re.fullmatch(r"[-+]?\d+([.,]\d*)?", token)]


def without_missing_codes(table: Table, na: Sequence[str], real: Sequence[str]) -> Table:
    """Blanks the numbers that --na names, and refuses infinity and codes such as -999 that nobody declared."""
    blanked = {}
    for name, values in table.numbers.items():
        low, high, _, _ = table.summaries[name]
        if codes := [code for code in _as_floats(na) if low <= code <= high]:
            blanked[name] = np.where(np.isin(values, codes), np.nan, values)
    table = replace(
        table, numbers={**table.numbers, **blanked}, summaries={**table.summaries, **summarise_all(blanked)}
    )
    for name, values in table.numbers.items():
        for extreme in table.summaries[name][:2]:
            if abs(extreme) > 1e150:
                problem = (
                    "infinity is not a value" if np.isinf(extreme) else f"{extreme:g} is too large to compute with"
                )
                raise DataError(
                    f"{table.place(int(np.argmax(values == extreme)), name)}: {problem}. Correct or empty the cell."
                )
            spelling = f"{extreme:.12g}"
            if _SENTINEL.fullmatch(spelling) and extreme not in _as_floats(real):
                # A file may use -999 and -998 together, so neither vouches for the other.
                rest = values[np.abs(values - extreme) > 2]
                if len(rest) > 1 and _far_outside(extreme, float(rest.min()), float(rest.max())):
                    raise DataError(
                        f"{table.place(int(np.argmax(values == extreme)), name)}: {spelling} looks like a code for a "
                        f"missing value, since the other values run from {rest.min():g} to {rest.max():g}. "
                        f"Add --na {spelling} if it is, or --real {spelling} if it is a real value."
                    )
    return table


def _far_outside(code: float, low: float, high: float) -> bool:
    if code < 0 <= low:
        return True
    return (low - code if code < 0 else code - high) > (1 if code < 0 else 3) * (high - low) and (
        code < 0 or code > 2 * high
    )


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
    ends = (
        [(0, table.rows)]
        if table.rows <= 2 * _SEARCHED_ROWS
        else [(0, _SEARCHED_ROWS), (table.rows - _SEARCHED_ROWS, _SEARCHED_ROWS)]
    )
    found: dict[int, tuple[str, str]] = {}
    for name, text in table.labels.items():
        hits = np.concatenate(
            [start + np.flatnonzero(arrow.matches(text.slice(start, size), _AGGREGATE)) for start, size in ends]
        )
        if len(hits) < sum(size for _, size in ends):  # on every row it is a category, as in sex = Total
            found = {row: (name, text[row].as_py()) for row in hits[:1000].tolist()} | found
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


def shape_warnings(table: Table, reshaped: bool, timed: bool) -> list[str]:
    """Warnings for a table that stacks indicators or years, judged by its first rows and its last."""
    rows = (
        np.arange(table.rows)
        if table.rows <= 2 * _SEARCHED_ROWS
        else np.r_[:_SEARCHED_ROWS, -_SEARCHED_ROWS:0] % table.rows
    )
    stacking = [name for name in table.labels if _INDICATOR_HEADER.fullmatch(folded(name))] if not reshaped else []
    years = [
        name
        for name, text in table.labels.items()
        if not timed
        and (
            _YEAR_HEADER.fullmatch(folded(name))
            or (name.startswith("column ") and arrow.matches(text.slice(0, 50), r"^(19|20)\d\d$").all())
        )
    ]
    warnings = []
    for candidates in (stacking, years):
        others = [name for name in table.labels if name not in candidates]
        if not candidates or not others:
            continue
        codes = {name: arrow.encoded(arrow.take(text, rows))[0] for name, text in table.labels.items()}
        finest = max(others, key=lambda name: codes[name].max(initial=0))
        column = candidates[0]
        repeated = first_repeat(codes[finest]) is not None or table.rows > len(rows)
        if (
            not repeated
            or (
                group_codes([codes[finest], codes[column]], len(rows)).max() <= codes[finest].max()
                and table.rows == len(rows)
            )
            or not codes[column].any()
        ):
            continue
        if candidates is stacking:
            warnings.append(
                f"The table looks long: regions repeat for each {quoted(column)}, "
                "so different indicators share a column. "
                f"To give each its own, add {flag('long', column)} --value COL."
            )
        else:
            latest = max(arrow.encoded(table.labels[column])[1].to_pylist())
            warnings.append(
                f"Regions repeat under {quoted(column)}, and all periods are pooled. Choose one with "
                f"{flag('where', f'{column}={latest}')}, or rank within each with {flag('time', column)}."
            )
    return warnings
