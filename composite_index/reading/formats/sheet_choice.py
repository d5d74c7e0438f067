"""Chooses which of a workbook's sheets to read. A table with a fault is never passed over for a later one."""

import re
from collections.abc import Sequence

from composite_index.errors import DataError
from composite_index.phrases import listing, quoted
from composite_index.reading.errors import EmptySourceError, UsedRangeError
from composite_index.reading.formats.workbook import Workbook, is_figure
from composite_index.reading.roles.declared import DeclaredRoles
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.sheet import MemorySheet
from composite_index.reading.source import File
from composite_index.spec.options import Options

# The least that an index can be built from. A long table has all its values in one column.
_MIN_ROWS = 3
_MIN_INDICATORS = 2
_MIN_INDICATORS_IF_LONG = 1
_MIN_VALUES = (_MIN_ROWS + 1) * _MIN_INDICATORS  # with the header

_MOST_SHEETS_NAMED = 5  # in the warning; the search for other tables ends there

_FRONT_MATTER = re.compile(
    r"(?i)(table of )?contents?|cover|notes?|read ?me|about|meta ?(data)?( - .*)?|weights|inhalt|sommaire"
)


def open_worksheet(file: File, options: Options) -> MemorySheet:
    """Open the named sheet, or else the first that holds a table, or else the nearest thing to one."""
    book = Workbook(file)
    if options.sheet:
        return book.sheet(book.find_title(options.sheet[0]), options)
    titles = sorted(book.titles, key=_is_front_matter)
    runners_up: list[tuple[int, MemorySheet | DataError]] = []  # each with its number of figures
    empty_errors = []
    for position, title in enumerate(titles):
        later_titles = titles[position + 1 :]
        try:
            sheet = book.sheet(title, options)
        except EmptySourceError as error:
            empty_errors.append(error)
        except DataError as error:
            if not later_titles and not runners_up:
                raise
            if _is_a_faulty_table(book, title, error):
                raise _offering_other_sheets(error, _other_tables(book, later_titles)) from None
            runners_up.append((0, error))
        else:
            n_columns = _count_columns_of_figures(sheet, options)
            min_columns = _MIN_INDICATORS_IF_LONG if options.long else _MIN_INDICATORS
            if n_columns >= min_columns and sheet.expected_rows >= _MIN_ROWS:
                return _warning_of_other_tables(sheet, title, _other_tables(book, later_titles))
            runners_up.append((n_columns * sheet.expected_rows, sheet))
    if not runners_up:
        raise empty_errors[0]
    _, best = max(runners_up, key=lambda runner_up: runner_up[0])
    if isinstance(best, DataError):
        raise best
    return best


def _is_front_matter(title: str) -> bool:
    return bool(_FRONT_MATTER.fullmatch(title.strip()))


def _count_columns_of_figures(sheet: MemorySheet, options: Options) -> int:
    """Count the indicators, and the columns that only flags or units on their figures keep from being indicators."""
    nothing_declared = DeclaredRoles({}, lists_indicators=False)
    inference = ColumnInference(sheet, nothing_declared, options)
    n_columns = inference.infer_roles().count("indicator")
    if n_columns >= _MIN_INDICATORS:
        return n_columns
    for column in inference.text_columns:
        cells = sheet.columns[column].head().as_text().to_pylist()
        if sum(map(is_figure, cells)) > len(cells) / 2:
            n_columns += 1
    return n_columns


def _is_a_faulty_table(book: Workbook, title: str, error: DataError) -> bool:
    """Whether a sheet that failed to read may be the table, as opposed to a cover or a page of notes."""
    if isinstance(error, UsedRangeError):
        return error.n_values >= _MIN_VALUES
    return _may_hold_a_table(book, title)


def _may_hold_a_table(book: Workbook, title: str) -> bool:
    try:
        return book.looks_like_a_table(title)
    except UsedRangeError as error:
        return error.n_values >= _MIN_VALUES
    except DataError:  # damaged, so there is no telling
        return True


def _other_tables(book: Workbook, titles: Sequence[str]) -> list[str]:
    """Pick the first few of these sheets that a reader would take for tables of data."""
    tables = []
    for title in titles:
        if title in book.visible_titles and not _is_front_matter(title) and _may_hold_a_table(book, title):
            tables.append(title)
        if len(tables) == _MOST_SHEETS_NAMED:
            break
    return tables


def _offering_other_sheets(error: DataError, tables: Sequence[str]) -> DataError:
    """Add the next table to an error's cures, after any that mend the sheet itself."""
    if not tables:
        return error
    problem = f"{error.problem} The sheet {quoted(tables[0])} seems to hold another table."
    return DataError(problem, *error.suggestions, {"sheet": tables[0]})


def _warning_of_other_tables(sheet: MemorySheet, title: str, tables: Sequence[str]) -> MemorySheet:
    if tables:
        warning = (
            f"Read the sheet {quoted(title)}, but others seem to hold tables too, such as "
            f"{listing(map(quoted, tables))}. Choose with --sheet."
        )
        sheet.metadata = sheet.metadata._replace(warnings=(warning, *sheet.metadata.warnings))
    return sheet
