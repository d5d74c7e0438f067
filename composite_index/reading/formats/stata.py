"""Stata's .dta files."""

import re
from typing import Any, BinaryIO

from pandas.io.stata import StataReader

from composite_index.errors import DataError
from composite_index.reading.formats.dates import MILLISECONDS_IN_A_DAY, spell_periods, spell_times
from composite_index.reading.formats.frames import cells_from_series
from composite_index.reading.formats.values import TypedColumn, check_width, sheet_from_columns
from composite_index.reading.sheet import Cells, MemorySheet

_FIRST_UNICODE_FORMAT = 118  # Stata 14's
_OLD_ENCODING = "latin-1"
_FIRST_YEAR = 1960  # Stata counts time from its start
_TIME_FORMAT = re.compile(r"%-?(?:t([cCdwmqhybg])|d)")  # %d is the old spelling of %td
_MILLISECONDS = {"c": 1, "d": MILLISECONDS_IN_A_DAY}
# How many there are in a year, and a spelling that sorts in order of time.
_PERIODS = {"w": (52, "{}W{:02}"), "m": (12, "{}-{:02}"), "q": (4, "{}Q{}"), "h": (2, "{}H{}")}


class _Reader(StataReader):
    """pandas' reader, with what it keeps private: the choice of encoding, and each variable's format and labels."""

    _format_version: int
    _fmtlist: list[str]
    _lbllist: list[str]

    def __init__(self, stream: BinaryIO, encoding: str | None) -> None:
        self._old_encoding = encoding or _OLD_ENCODING
        self.used_old_encoding = False
        super().__init__(stream, convert_dates=False, convert_categoricals=False)

    def formats_and_label_sets(self) -> list[tuple[str, str]]:
        """Return each variable's display format, and the name of its set of value labels."""
        return list(zip(self._fmtlist, self._lbllist, strict=True))

    def _set_encoding(self) -> None:
        self._encoding = "utf-8" if self._format_version >= _FIRST_UNICODE_FORMAT else self._old_encoding

    def _decode(self, text: bytes) -> str:
        text = text.partition(b"\0")[0]
        if self._format_version >= _FIRST_UNICODE_FORMAT:
            try:
                return text.decode()
            except UnicodeDecodeError:  # Stata saves an old file's text in the new format without translating it
                pass
        if not text.isascii():
            self.used_old_encoding = True
        return text.decode(self._old_encoding)


def stata_sheet(stream: BinaryIO, source: str, encoding: str | None) -> MemorySheet:
    """Read the file. A variable with value labels gives its codes. `encoding` is that of text that is not Unicode."""
    try:
        with _Reader(stream, encoding) as reader:
            titles = reader.variable_labels()
            check_width(len(titles), source)
            frame = reader.read()  # type: ignore[attr-defined]  # the stubs lack it
            label_sets: dict[str, Any] = reader.value_labels()
    except UnicodeError:
        if encoding is None:
            raise
        raise DataError(f"The text in {source} is not {encoding.upper()}.", {"encoding": _OLD_ENCODING}) from None
    columns = []
    for (name, series), (display, label_set) in zip(frame.items(), reader.formats_and_label_sets(), strict=True):
        column = TypedColumn(name, cells_from_series(series), title=titles.get(str(name)))
        time_format = _TIME_FORMAT.match(display)
        if time_format and column.cells is not None:
            column = column._replace(cells=_as_times(column.cells, time_format[1] or "d"), is_label=True)
        elif label_set in label_sets:
            labels = {float(code): label for code, label in label_sets[label_set].items()}
            column = column._replace(value_labels=labels)
        columns.append(column)
    notes = []
    if reader.used_old_encoding and encoding is None:
        notes.append("The file doesn't record its encoding, so its text was read as Latin-1. See --encoding.")
    return sheet_from_columns(source, columns, len(frame), notes)


def _as_times(cells: Cells, unit: str) -> Cells:
    """Spell counts of the unit that this letter stands for. Years, and calendars of Stata's own, stay numbers."""
    if cells.numbers is None:
        return cells
    if unit in _MILLISECONDS:
        return spell_times(cells.numbers, f"{_FIRST_YEAR}-01-01", _MILLISECONDS[unit])
    if unit in _PERIODS:
        return spell_periods(cells.numbers, _FIRST_YEAR, *_PERIODS[unit])
    return cells
