"""Opens a source as a sheet, with the reader for its format. Each reader is imported only when it is needed."""

import re

from composite_index.errors import DataError
from composite_index.reading.errors import DuplicateHeaderError, EmptySourceError
from composite_index.reading.roles.declared import DeclaredRoles
from composite_index.reading.roles.inference import ColumnInference
from composite_index.reading.sheet import MemorySheet, Sheet
from composite_index.reading.source import File, Source
from composite_index.spec.options import Options

# The least that an index can be built from. A long table has all its values in one column.
_MIN_ROWS = 3
_MIN_INDICATORS = 2
_MIN_INDICATORS_IF_LONG = 1

_FRONT_MATTER = re.compile(
    r"(?i)(table of )?contents?|cover|notes?|read ?me|about|meta ?(data)?|weights|inhalt|sommaire"
)


def open_sheet(source: Source, options: Options) -> Sheet:
    """Find the table in a source, without parsing its cells."""
    if not isinstance(source, File) or source.is_typed:
        from composite_index.reading.formats.typed import typed_sheet

        return typed_sheet(source, options)
    if source.is_workbook:
        return _open_worksheet(source, options)
    from composite_index.reading.formats.delimited import DelimitedSheet

    return DelimitedSheet(source, options)


def _open_worksheet(file: File, options: Options) -> MemorySheet:
    """Open the named sheet, or else the first that holds a table, or else the nearest thing to one."""
    from composite_index.reading.formats.workbook import Workbook

    book = Workbook(file)
    if options.sheet is not None:
        return book.sheet(book.find_title(options.sheet), options)
    min_indicators = _MIN_INDICATORS_IF_LONG if options.long else _MIN_INDICATORS
    runners_up: list[tuple[int, MemorySheet | DataError]] = []  # each with its number of figures
    empty_errors = []
    for title in sorted(book.titles, key=_is_front_matter):
        try:
            sheet = book.sheet(title, options)
        except DuplicateHeaderError:  # a table, but one to mend
            raise
        except EmptySourceError as error:
            empty_errors.append(error)
        except DataError as error:
            runners_up.append((0, error))
        else:
            n_indicators = _count_indicators(sheet, options)
            if n_indicators >= min_indicators and sheet.expected_rows >= _MIN_ROWS:
                return sheet
            runners_up.append((n_indicators * sheet.expected_rows, sheet))
    if not runners_up:
        raise empty_errors[0]
    _, best = max(runners_up, key=lambda runner_up: runner_up[0])
    if isinstance(best, DataError):
        raise best
    return best


def _is_front_matter(title: str) -> bool:
    return bool(_FRONT_MATTER.fullmatch(title.strip()))


def _count_indicators(sheet: Sheet, options: Options) -> int:
    """Count the columns that the head shows to be indicators."""
    nothing_declared = DeclaredRoles({}, lists_indicators=False)
    return ColumnInference(sheet, nothing_declared, options).infer_roles().count("indicator")
