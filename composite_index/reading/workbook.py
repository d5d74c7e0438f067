"""Excel and OpenDocument workbooks, through calamine."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.names import find_one
from composite_index.phrases import listing, quoted
from composite_index.reading import limits
from composite_index.reading.columns import head_roles
from composite_index.reading.files import File
from composite_index.reading.layout import HEAD_ROWS, find_layout, footer_notes, footer_start
from composite_index.reading.options import Dialect
from composite_index.reading.roles import Declared
from composite_index.reading.rows import Row
from composite_index.reading.sheet import Cells, MemorySheet

Grid = list[list[Any]]
_NUMBERS = {float, int}
_FRONT_MATTER = re.compile(
    r"(?i)(table of )?contents?|cover|notes?|read ?me|about|meta ?(data)?|weights|inhalt|sommaire"
)


def _text(cell: Any) -> str:
    if type(cell) is str:
        return cell.strip()
    if type(cell) is float and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell).upper() if type(cell) is bool else str(cell)


def text_rows(grid: Grid) -> list[Row]:
    return [list(map(_text, row)) for row in grid]


def column_cells(cells: Sequence[Any]) -> Cells:
    """Python values as a column."""
    kinds = set(map(type, cells))
    if kinds <= _NUMBERS:
        return Cells(np.fromiter(cells, float, len(cells)))
    if kinds.isdisjoint(_NUMBERS):
        return Cells(text=arrow.from_strings(cells if kinds == {str} else list(map(_text, cells))))
    numbers = np.array([cell if type(cell) in _NUMBERS else np.nan for cell in cells], float)
    rows = np.flatnonzero(np.isnan(numbers))
    places = np.full(len(cells), -1, np.int64)
    places[rows] = np.arange(len(rows))
    return Cells(numbers, arrow.take(arrow.from_strings([_text(cells[row]) for row in rows.tolist()]), places))


def _area(corners: Sequence[tuple[bytes, bytes]]) -> int:
    """The cells from A1 to the furthest of some cell references."""
    letters = max((column for column, _ in corners), key=lambda column: (len(column), column), default=b"A")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(columns * max((int(row) for _, row in corners), default=1))


def _used_cells(part: IO[bytes]) -> int:
    """A sheet's used range, which calamine would allocate whole."""
    data = part.read(1 << 12)
    declared = re.findall(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"', data)
    if declared and _area(declared) <= limits.WORKBOOK_CELLS:
        return _area(declared)
    # The declared range also counts cells that are only formatted, so look at those with content.
    corners: list[tuple[bytes, bytes]] = []
    while more := part.read(1 << 22) or data:
        found = re.findall(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>', data + more)
        corners += [*found[-1:], *{column: (column, b"1") for column, _ in found}.values()]
        data = b"" if more is data else more[-200:]
    return _area(corners)


def _too_wide(name: str) -> DataError:
    return DataError(
        f"{name}: a sheet's used range has more than {limits.WORKBOOK_CELLS:,} cells. Delete any stray cell far from "
        "the table (Ctrl+End finds it), or save the table as CSV."
    )


def _check_size(content: bytes, name: str) -> None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise DataError(f"{name} unpacks to more than {limits.WORKBOOK_BYTES >> 30} GB. Save the table as CSV.")
        for part in archive.namelist():
            if (
                re.fullmatch(r"xl/worksheets/[^/]+\.xml", part)
                and _used_cells(archive.open(part)) > limits.WORKBOOK_CELLS
            ):
                raise _too_wide(name)


class Workbook:
    def __init__(self, file: File) -> None:
        self.name, self.extension = file.name, file.extension
        with file.open() as stream:
            content = b"".join(islice(iter(lambda: stream.read(1 << 20), b""), (limits.WORKBOOK_BYTES >> 20) + 1))
        if not content:
            raise DataError(f"{self.name} is empty. It needs a header row and one row for each region.")
        with self.reading():
            _check_size(content, self.name)
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self.book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.titles = [
            sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        ]
        if not self.titles:
            raise DataError(f"{self.name} has no worksheet. Check that it is the right file.")

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            if "limit exceeded" in str(error):  # calamine's own, for a range that the file understates
                raise _too_wide(self.name) from None
            raise DataError(
                f"Can't read {self.name} as a workbook: {error}. Open it in a spreadsheet and save it again, with no "
                "password. If it is really text, give it the extension .csv."
            ) from None

    def title(self, wanted: str) -> str:
        return find_one(wanted, self.titles, "--sheet", "sheet")

    def grid(self, title: str) -> Grid:
        with self.reading():
            return self.book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)

    def unmerge(self, title: str, grid: Grid, body: int) -> None:
        """Gives each row of a cell merged downwards the value that a reader sees there."""
        with self.reading():
            ranges = self.book.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges or []
        for (top, left), (bottom, right) in ranges:
            if top >= body and left == right < len(grid[0]):
                for row in grid[top + 1 : bottom + 1]:
                    row[left] = grid[top][left]

    def table(self, title: str, dialect: Dialect) -> MemorySheet:
        source, grid = f"{self.name}, sheet {quoted(title)}", self.grid(title)
        width = len(grid[0]) if grid else 1
        head = text_rows(grid[: max(25, min(HEAD_ROWS, 20_000 // width)) + (dialect.header_row or (0, 0))[1]])
        layout = find_layout(head, range(1, len(head) + 1), dialect, source, "row")
        size = 50
        while True:
            start = max(layout.body, len(grid) - size)
            tail = text_rows(grid[start:])
            if (end := footer_start(tail, layout)) or start == layout.body:
                break
            size *= 8
        body = grid[layout.body : start + end]
        labels = set(range(len(layout.names))) - set(layout.numeric) - layout.unnamed
        if self.extension != ".ods" and any(row[at] == "" for at in labels for row in body):
            self.unmerge(title, grid, layout.body)
        columns = [column_cells(cells) for cells in list(zip(*body, strict=True))[: len(layout.names)]]
        notes = layout.notes + footer_notes(tail[end:], "row")
        if others := [quoted(other) for other in self.titles if other != title]:
            notes.append(f"Other sheets, for --sheet: {listing(others)}.")
        return MemorySheet(
            source,
            layout.names,
            columns or [Cells(text=arrow.from_strings([]))] * len(layout.names),
            len(body),
            lambda record, _: f"row {layout.body + record + 1}",
            layout.unnamed,
            notes,
        )

    def sheet(self, wanted: str | None, dialect: Dialect) -> MemorySheet:
        """The named sheet, or else the first that holds a table, or else the nearest thing to one."""
        if wanted is not None:
            return self.table(self.title(wanted), dialect)
        lesser: list[tuple[int, MemorySheet | DataError]] = []
        for title in sorted(self.titles, key=lambda title: bool(_FRONT_MATTER.fullmatch(title.strip()))):
            try:
                sheet = self.table(title, dialect)
            except DataError as error:
                if "duplicate header" in str(error):  # a table, but one to mend
                    raise
                lesser.append((-(" is empty" in str(error)), error))
                continue
            indicators = head_roles(sheet, Declared({}, closed=False), dialect).count("indicator")
            if indicators > (0 if dialect.long else 1) and sheet.expected_rows > 2:
                return sheet
            lesser.append((indicators * sheet.expected_rows, sheet))
        best = max(lesser, key=lambda found: found[0])[1]
        if isinstance(best, DataError):
            raise best
        return best
