"""Excel and OpenDocument workbooks, through calamine."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.names import find_one
from composite_index.phrases import listing, quoted
from composite_index.reading import limits
from composite_index.reading.errors import EmptySourceError
from composite_index.reading.formats.values import cells_from_python, text_of
from composite_index.reading.formats.workbook_size import check_size, used_range_error
from composite_index.reading.layout.footer import TAIL_GROWTH, footer_notes, footer_start
from composite_index.reading.layout.rows import Row
from composite_index.reading.layout.table import Layout, Page, find_layout, rows_through_header
from composite_index.reading.sheet import HEAD_ROWS, Cells, MemorySheet, Metadata
from composite_index.reading.source import File
from composite_index.spec.options import Options

Grid = list[list[Any]]  # a sheet's rows of Python values, from A1, all of one length

# Spelling cells is slow, so a wide sheet gets a shorter head, though always enough to pass its titles.
_HEAD_CELLS = 20_000
_MIN_HEAD_ROWS = 25

_TAIL_ROWS = 50  # holds the usual notes under a table
_PIECE_BYTES = 1 << 20  # read at a time


class Workbook:
    """An open workbook. `titles` lists its worksheets, the hidden ones last."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        self._extension = file.extension
        content = _read_within_limit(file)
        if not content:
            raise EmptySourceError.about(self.name)
        with self._explaining_errors():
            check_size(content, self.name)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.titles = [sheet.name for sheet in sheets]
        if not self.titles:
            raise DataError(f"{self.name} has no worksheet. Check that it is the right file.")

    def find_title(self, wanted: str) -> str:
        """Return the title that --sheet means."""
        return find_one(wanted, self.titles, "--sheet", "sheet")

    def text_rows(self, title: str) -> list[Row]:
        """Return all of a worksheet as text, with no search for a table in it."""
        return _as_text(self._grid(title))

    def sheet(self, title: str, options: Options) -> MemorySheet:
        """Find the table on a worksheet."""
        source = f"{self.name}, sheet {quoted(title)}"
        grid = self._grid(title)
        head = _as_text(grid[: _count_head_rows(grid) + rows_through_header(options)])
        layout = find_layout(head, Page(source, "row", range(1, len(head) + 1)), options)
        body, footer = _split_off_footer(grid, layout)
        if self._extension != ".ods" and _has_empty_label(body, layout):
            self._fill_merged_cells(title, grid, layout.body_start)

        width = len(layout.names)
        if body:
            columns = [cells_from_python(values) for values in list(zip(*body, strict=True))[:width]]
        else:
            columns = [Cells(text=arrow.from_strings([]))] * width
        notes = layout.notes + footer_notes(footer, "row")
        other_titles = [quoted(other) for other in self.titles if other != title]
        if other_titles:
            notes.append(f"Other sheets, for --sheet: {listing(other_titles)}.")

        def locate(record: int, column: str | None) -> str:
            return f"row {layout.body_start + record + 1}"

        metadata = Metadata(sheets=tuple(self.titles))
        return MemorySheet(
            source, layout.names, columns, len(body), locate, unnamed=layout.unnamed, notes=notes, metadata=metadata
        )

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            # calamine has a limit for a range that the file understates, but no type of error for it.
            if "limit exceeded" in str(error):
                raise used_range_error(self.name) from None
            raise DataError(
                f"Can't read {self.name} as a workbook: {error}. Open it in a spreadsheet and save it again, with no "
                "password. If it is really text, give it the extension .csv."
            ) from None

    def _grid(self, title: str) -> Grid:
        with self._explaining_errors():
            return self._book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)

    def _fill_merged_cells(self, title: str, grid: Grid, body_start: int) -> None:
        """Give each row of a cell merged downwards the value that a reader sees there. This reads the sheet again."""
        with self._explaining_errors():
            ranges = self._book.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges or []
        for (top, left), (bottom, right) in ranges:
            if top >= body_start and left == right and left < len(grid[0]):
                for row in grid[top + 1 : bottom + 1]:
                    row[left] = grid[top][left]


def _read_within_limit(file: File) -> bytes:
    """Read the file, stopping just past the limit. One read of that size would reserve it all."""
    pieces = []
    with file.open() as stream:
        for _ in range(limits.WORKBOOK_BYTES // _PIECE_BYTES + 1):
            piece = stream.read(_PIECE_BYTES)
            if not piece:
                break
            pieces.append(piece)
    return b"".join(pieces)


def _as_text(grid: Grid) -> list[Row]:
    return [list(map(text_of, row)) for row in grid]


def _count_head_rows(grid: Grid) -> int:
    width = len(grid[0]) if grid else 1
    return max(_MIN_HEAD_ROWS, min(HEAD_ROWS, _HEAD_CELLS // width))


def _split_off_footer(grid: Grid, layout: Layout) -> tuple[Grid, list[Row]]:
    """Return the rows of the body, which are the grid's own, and the notes under it."""
    tail_rows = _TAIL_ROWS
    while True:
        tail_start = max(layout.body_start, len(grid) - tail_rows)
        tail = _as_text(grid[tail_start:])
        n_data_rows = footer_start(tail, layout)
        if n_data_rows or tail_start == layout.body_start:
            return grid[layout.body_start : tail_start + n_data_rows], tail[n_data_rows:]
        tail_rows *= TAIL_GROWTH


def _has_empty_label(body: Grid, layout: Layout) -> bool:
    """Whether a label is missing, as it is under the top of a merged cell."""
    label_columns = set(range(len(layout.names))) - set(layout.number_columns) - layout.unnamed
    return any(row[column] == "" for column in label_columns for row in body)
