"""The way in: a path or a data frame becomes a screened table."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from composite_index.errors import DataError, UsageError
from composite_index.names import same_name
from composite_index.phrases import counted, listing, option
from composite_index.reading import screening
from composite_index.reading.columns import read_columns
from composite_index.reading.files import File
from composite_index.reading.missing_codes import without_missing_codes
from composite_index.reading.options import Dialect, Roles, RowChoice
from composite_index.reading.roles import declared_roles
from composite_index.reading.sheet import Sheet
from composite_index.reading.where import Where
from composite_index.table import Table, summarise_all

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
Source: TypeAlias = "File | pd.DataFrame"

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TYPED = (".parquet", ".dta", ".sav", ".json")


def source_of(data: Data) -> Source:
    if isinstance(data, str | os.PathLike):
        return File.at(os.fspath(data))
    if not hasattr(data, "iloc") or data.ndim != 2:
        raise UsageError(f"The data must be a path or a pandas DataFrame, not a {type(data).__name__}.")
    return data


def idle_options(source: Source) -> tuple[str, ...]:
    """The reading options that mean nothing for this kind of source."""
    if not isinstance(source, File) or source.extension in _TYPED:
        return ("sheet", "header_row", "delimiter", "encoding")
    return ("delimiter", "encoding") if source.extension in WORKBOOKS else ("sheet",)


def check_options(source: Source, dialect: Dialect, rows: RowChoice) -> None:
    given = vars(dialect) | vars(rows)
    if idle := [option(name) for name in idle_options(source) if given[name] is not None]:
        name = source.name if isinstance(source, File) else "a data frame"
        raise UsageError(f"{listing(idle)} can't apply to {name}. Leave it out.")
    if (dialect.long is None) != (rows.value is None):
        raise UsageError("--long and --value go together: --long NAME_COL --value COL.")


def open_sheet(source: Source, dialect: Dialect, sheet: str | None) -> Sheet:
    if not isinstance(source, File) or source.extension in _TYPED:
        from composite_index.reading import typed

        return typed.typed_sheet(source) if isinstance(source, File) else typed.frame_sheet(source)
    if source.extension in WORKBOOKS:
        from composite_index.reading.workbook import Workbook

        return Workbook(source).sheet(sheet, dialect)
    from composite_index.reading.delimited import DelimitedSheet

    return DelimitedSheet(source, dialect)


def table_of(sheet: Sheet, dialect: Dialect, roles: Roles, where: Where) -> tuple[Table, list[str]]:
    """The sheet's columns as they are, and the section headings that were passed over."""
    declared = declared_roles(roles, sheet.names, sheet.source)
    columns = read_columns(sheet, declared, dialect, where)
    found, names = columns.scan, sheet.names
    if not found.total:
        raise DataError(f"{sheet.source} has only a header. Add a row for each region, or check the export.")
    warnings = where.unmatched(sheet.source) + columns.warnings
    if not len(found.records):
        raise DataError(f"{sheet.source}: no row meets every --where at once. Drop one of the conditions.")
    notes = sheet.notes + columns.notes
    if where.tests:
        notes.append(f"--where kept {len(found.records):,} of {counted(found.total, 'row')}.")
    by_role = list(enumerate(columns.roles))
    numbers = {names[at]: found.numbers[at] for at, role in by_role if role in ("indicator", "number")}
    summaries = summarise_all(numbers)
    # An unnamed column with few cells is a margin, or somebody's scribbles beside the table.
    unnamed = {names[at] for at in sheet.unnamed if at not in declared.roles}
    gaps = {name: summaries[name].gaps for name in numbers if name in unnamed}
    margins = {name for name, count in gaps.items() if 2 * count > len(found.records)}
    if scribbled := [name for name, count in gaps.items() if name in margins and count < len(found.records)]:
        warnings.append(f"Left out columns with no name and few values: {listing(scribbled)}.")
    table = Table(
        source=sheet.source,
        headers=tuple(name for name in names if name not in margins),
        labels={names[at]: found.text[at] for at, role in by_role if role == "label"},
        numbers={name: values for name, values in numbers.items() if name not in margins},
        summaries={name: summary for name, summary in summaries.items() if name not in margins},
        indicators=tuple(names[at] for at, role in by_role if role == "indicator" and names[at] not in margins),
        records=found.records,
        locate=sheet.locate,
        notes=tuple(notes),
        warnings=tuple(warnings),
    )
    return table, found.headings


def load(source: Source, dialect: Dialect, rows: RowChoice, roles: Roles, timed: bool = False) -> Table:
    """`timed` says that a column of periods is expected."""
    check_options(source, dialect, rows)
    sheet = open_sheet(source, dialect, rows.sheet)
    where = Where(rows.where, sheet.names)
    warnings: list[str] = []
    if rows.value is not None:
        from composite_index.reading.long import widen

        sheet, roles, warnings = widen(sheet, dialect, rows.value, roles, where)
        where = Where((), sheet.names)
    elif not isinstance(source, File):
        from composite_index.reading.typed import index_labels

        roles = replace(roles, known_labels=(*roles.known_labels, *index_labels(source)))
    # A model's columns take the model's spelling, so that results and keys match from year to year.
    for name in (*roles.needed, *roles.known_labels):
        if len(found := same_name(name, sheet.names)) == 1:
            sheet.names[sheet.names.index(found[0])] = name
    table, headings = table_of(sheet, dialect, roles, where)
    table = table.warned(*warnings)
    if isinstance(source, File) and source.extension not in _TYPED and rows.value is None:
        table = screening.without_blank_rows(table, headings)
    if not table.rows:
        raise DataError(f"{table.source} has only a header. Add a row for each region, or check the export.")
    table = screening.without_totals(without_missing_codes(table, dialect.na, dialect.real))
    return table.warned(*screening.shape_warnings(table, rows.value is not None, timed or bool(roles.time)))
