"""Figures in brackets that a spreadsheet has stored as negative numbers."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.cells import signs
from composite_index.reading.sheet import MemorySheet, Sheet
from composite_index.table import Table, spread_sample

_SAMPLE_ROWS = 2000  # enough to see a hole around zero
_MANY_PERCENTAGES = 5  # with brackets proven in this many, a further percentage of the same table has them too
_SHARED_ROWS_Z = 4  # standard errors; chance gives this once in 30,000 columns


def refuse_stored_brackets(table: Table, sheet: Sheet) -> None:
    """Stop if the sheet's minus signs prove to be brackets, and a column that is used has some."""
    suspects = _suspects(table)
    if not suspects:
        return
    names, is_proven = _bracketed_columns(table, sheet, suspects)
    if names and is_proven:
        row = int(np.argmax(table.numbers[names[0]] < 0))
        value = table.numbers[names[0]][row]
        raise DataError(
            f"{table.place(row, names[0])}: {value:g} looks like ({-value:g}), which a spreadsheet stores as a "
            "negative number. The negatives have the same sizes as the other figures, and offices put brackets "
            f"around figures that rest on few cases. Such columns: {listing(map(quoted, names), 4)}.",
            {"brackets": "plain"},
            {"brackets": "missing"},
            {"brackets": "negative"},
        )


def restored_columns(
    table: Table, sheet: Sheet, meaning: str, in_workbook: bool
) -> tuple[dict[str, Floats], list[str]]:
    """Return the columns that --brackets plain or missing changes, and warnings that say which those are."""
    suspects = _suspects(table)
    names, is_proven = _bracketed_columns(table, sheet, suspects) if suspects else ([], False)
    if not is_proven and not in_workbook:  # text shows its brackets
        return {}, []
    restored = {}
    for name in names:
        values = table.numbers[name]
        # A much larger negative is left for the check on codes such as -999.
        is_bracketed = (values < 0) & (-values <= signs.SIZE_REACH**2 * table.summaries[name].high)
        restored[name] = np.where(is_bracketed, -values if meaning == "plain" else np.nan, values)
    warnings = []
    if restored:
        outcome = "positive" if meaning == "plain" else "missing"
        warnings.append(f"Took negative numbers for figures in brackets, so {outcome}, in: {listing(restored)}.")
    signed = [name for name, summary in table.summaries.items() if summary.low < 0 and name not in restored]
    if signed and (restored or is_proven):
        warnings.append(f"Kept the negative numbers in columns that seem to be truly signed: {listing(signed)}.")
    return restored, warnings


def _present(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def _suspects(table: Table) -> list[str]:
    """The columns in use that have both signs, and no header that explains it."""
    has_both = [name for name, summary in table.summaries.items() if summary.low < 0 < summary.high]
    return [name for name in has_both if not signs.is_named_as_signed(name)]


def _bracketed_columns(table: Table, sheet: Sheet, suspects: Sequence[str]) -> tuple[list[str], bool]:
    """The suspects whose negatives seem to be brackets, and whether any column proves the sheet to have such."""
    bracketed: set[str] = set()
    is_proven = False
    for columns in _evidence(table, sheet):
        proven = _proven_columns(columns)
        is_proven = is_proven or bool(proven)
        bracketed.update(name for name in suspects if name in columns and _is_bracketed(columns[name], name, proven))
    return [name for name in suspects if name in bracketed], is_proven


def _evidence(table: Table, sheet: Sheet) -> Iterator[dict[str, Floats]]:
    """The columns at the table's rows, unused ones too. Then at all rows, since --where may leave few brackets."""
    stored = {}
    if isinstance(sheet, MemorySheet):
        for name, cells in zip(sheet.names, sheet.columns, strict=True):
            if name not in table.labels and cells.numbers is not None:
                stored[name] = cells.numbers
    unused = {name: values[table.records] for name, values in stored.items() if name not in table.numbers}
    yield {**table.numbers, **unused}
    if any(len(values) > table.rows for values in stored.values()):
        yield stored


def _proven_columns(columns: Mapping[str, Floats]) -> dict[str, Floats]:
    """The columns that prove the sheet to have stored brackets."""
    return {
        name: values
        for name, values in columns.items()
        if signs.is_surely_mirrored(_present(spread_sample(values, _SAMPLE_ROWS)))
        and not signs.is_named_as_signed(name)
    }


def _is_bracketed(column: Floats, name: str, proven: Mapping[str, Floats]) -> bool:
    values = _present(column)
    if name in proven or signs.is_likely_mirrored(values):
        return True
    if "%" in name and sum("%" in other for other in proven) >= _MANY_PERCENTAGES:
        return True
    if not proven or not signs.may_be_mirrored(values):
        return False
    return signs.has_stray_negatives(values) or _shares_rows(column, proven)


def _shares_rows(values: Floats, proven: Mapping[str, Floats]) -> bool:
    """Whether its negatives fall in the rows that have brackets elsewhere, as those of places with few cases do."""
    present = ~np.isnan(values)
    n_brackets = np.sum([other[present] < 0 for other in proven.values()], axis=0)
    if np.ptp(n_brackets) == 0:
        return False
    correlation = np.corrcoef(values[present] < 0, n_brackets)[0, 1]
    return bool(correlation * np.sqrt(len(n_brackets)) > _SHARED_ROWS_Z)
