"""Reads an earlier result back, so that a new one can be held against it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from composite_index.errors import CindexError, DataError, UsageError
from composite_index.escapes import FORMULA_GUARD, respelled, with_formulas
from composite_index.names import INDEX_SHEET, SET_APART, same_name
from composite_index.phrases import printable
from composite_index.reading.formats.results import identify_result, is_ruled, ruled_sheet
from composite_index.reading.load import read_sheet
from composite_index.reading.opening import open_sheet
from composite_index.reading.roles.declared import KnownColumns
from composite_index.reading.sheet import Sheet
from composite_index.reading.source import File, Source
from composite_index.reading.where import RowFilter
from composite_index.spec.options import Options
from composite_index.table import Table

_SCORE_COLUMNS = ("index", "rank")


def read_result(source: Source, label_names: Iterable[str], most_bytes: int | None = None) -> Table:
    """Read a result's `index` and `rank`, and those of the new table's labels that it has, under their new names.

    With `most_bytes`, only the first rows of a text file are read.
    """
    sheet = _open_result(source, most_bytes, Options())
    if not set(_SCORE_COLUMNS).issubset(sheet.names):
        raise DataError(
            f'{sheet.source} is not an earlier result: it has no "index" and "rank" columns. Check --previous.'
        )
    headers = _label_headers(list(label_names), sheet.names)
    known = KnownColumns(
        needed=_SCORE_COLUMNS,
        labels=tuple(headers.values()),
        unused=tuple(name for name in sheet.names if name not in headers.values()),
    )
    table, _ = read_sheet(sheet, Options(), known, RowFilter())
    labels = {name: table.labels[header] for name, header in headers.items()}
    if sheet.delimiter:
        labels = {name: with_formulas(text) for name, text in labels.items()}
    return replace(table, labels=labels)


def read_result_for(source: Source, table: Table, most_bytes: int | None = None) -> Table:
    """Read a result as `read_result` does, with its labels spelled as `table` has them."""
    earlier = read_result(source, table.labels, most_bytes)
    return replace(earlier, labels={name: respelled(text, table.labels[name]) for name, text in earlier.labels.items()})


def open_own_result(source: Source, options: Options) -> Sheet | None:
    """Open a source that is laid out as a result of ours is. Return None for any other table."""
    if any(name in options for name in ("sheet", "header_row", "last_row", "na", "zero")):
        return None
    with suppress(CindexError):  # the usual way in then says what is wrong, if anything is
        sheet = _open_result(source, None, options.only(["delimiter", "encoding"]))
        if ("index", "rank") in pairwise(sheet.names):
            return sheet
    return None


def _open_result(source: Source, most_bytes: int | None, options: Options) -> Sheet:
    options = options.replace(header_row=(1, 1))
    if isinstance(source, File):
        source = identify_result(source, most_bytes)
        if is_ruled(source):
            return ruled_sheet(source)
        if source.is_workbook:  # a search for the likeliest table could settle on a sheet of the report
            with suppress(UsageError):  # the sheet has been renamed
                return open_sheet(source, options.replace(sheet=(INDEX_SHEET,)))
    return open_sheet(source, options)


def _label_headers(label_names: Sequence[str], headers: Sequence[str]) -> dict[str, str]:
    """Find the header under which each label was written.

    Where there is a NAME_input, that is the label, and NAME is a result column such as `class` or a dimension. It has
    further suffixes if another label was already called NAME_input.
    """
    candidates = [header for header in headers if header not in _SCORE_COLUMNS]
    own_names = {name.casefold() for name in label_names}
    suffixed = [
        header
        for header in candidates
        if header.endswith(SET_APART) and header.removeprefix(FORMULA_GUARD).casefold() not in own_names
    ]
    written = {}
    for name in sorted(label_names, key=len):  # NAME_input_input belongs to NAME before it does to NAME_input
        spellings = [name + SET_APART * n_suffixes for n_suffixes in range(1, len(label_names) + 2)]
        header = _find_header(spellings, suffixed) if suffixed else None
        if header is None:
            header = _find_header([name], candidates)
        else:
            suffixed.remove(header)
        if header is not None:
            written[name] = header
    return {name: written[name] for name in label_names if name in written}


def _find_header(spellings: Iterable[str], headers: Sequence[str]) -> str | None:
    """Return the header that matches the earliest spelling, as it is or as a format escapes it."""
    for spelling in spellings:
        for written in (spelling, FORMULA_GUARD + spelling, printable(spelling)):
            matches = same_name(written, headers)
            if matches:
                return matches[0]
    return None
