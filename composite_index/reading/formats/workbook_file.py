"""Opens a workbook through calamine, safely, and gives each sheet's values and markup."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from composite_index.errors import DataError
from composite_index.phrases import quoted
from composite_index.reading.errors import EmptySourceError
from composite_index.reading.formats import xlsx
from composite_index.reading.formats.workbook_markup import Markup
from composite_index.reading.formats.workbook_size import (
    Extent,
    check_all_extents,
    check_bytes,
    check_extent,
    unpacked_bytes,
)
from composite_index.reading.source import File

Grid = list[list[Any]]  # a sheet's rows of Python values, from A1, all of one length

_PIECE_BYTES = 1 << 20  # read at a time
_OPENING_BYTES = 1 << 12  # enough to tell what kind of file it is
_SMALL_SHEET_BYTES = 1 << 18  # unpacked; a sheet of this size is parsed in a few milliseconds

_ZIP_SIGNATURE = b"PK"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ODS_PART = "content.xml"
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ParseError, struct.error),
    *(EOFError, NotImplementedError, ValueError, IndexError),
)


class WorkbookFile:
    """An open workbook. Its content tells which format it has, since extensions are often wrong."""

    def __init__(self, file: File) -> None:
        self.name = file.name
        self._content = _read_within_limit(file)
        if not self._content:
            raise EmptySourceError.about(self.name)
        self._parts: dict[str, zipfile.ZipInfo] = {}  # of an .xlsx or .xlsb file, by title
        self._ods_markup: dict[str, Markup] = {}
        with self._explaining_errors():
            if self._content.startswith(_XLS_SIGNATURE):
                self._check_xls()
            elif self._content.startswith(_ZIP_SIGNATURE):
                self._open_archive()
            else:
                _refuse_text(self._content[:_OPENING_BYTES], self.name)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(self._content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.visible_titles = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self.hidden_titles = [sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible]

    def source_of(self, title: str) -> str:
        """Name a sheet, as messages do."""
        return f"{self.name}, sheet {quoted(title)}"

    def is_large(self, title: str) -> bool:
        """Whether even a look at the sheet's first rows would take noticeable time."""
        return title in self._parts and self._parts[title].file_size > _SMALL_SHEET_BYTES

    def values(self, title: str, n_rows: int | None = None) -> Grid:
        """Return a sheet's values, or those of its first rows."""
        with self._explaining_errors():
            self._check_extent(title)
            return self._parse(title, n_rows)

    def values_and_markup(self, title: str) -> tuple[Grid, Markup]:
        """Return a sheet's values with its markup. Of .xls and .xlsb files, only the merged cells are known."""
        with self._explaining_errors():
            self._check_extent(title)
            if self._is_xml(title) and self.is_large(title):
                from concurrent.futures import ThreadPoolExecutor

                with ThreadPoolExecutor(1) as pool:  # calamine lets other threads run while it parses
                    markup = pool.submit(xlsx.markup_of, self._archive, self._parts[title])
                    return self._parse(title), markup.result()
            grid = self._parse(title)
            return grid, self._markup_of(title, grid)

    def _is_xml(self, title: str) -> bool:
        return title in self._parts and not xlsx.is_binary(self._parts[title])

    def _open_archive(self) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(self._content))
        check_bytes(unpacked_bytes(self._archive), self.name)
        self._parts = xlsx.sheet_parts(self._archive)
        if _ODS_PART in self._archive.namelist():
            from composite_index.reading.formats.ods import survey_sheets

            surveys = survey_sheets(self._archive)
            check_all_extents({self.source_of(title): survey.extent for title, survey in surveys.items()}, self.name)
            self._ods_markup = {title: survey.markup for title, survey in surveys.items()}

    def _check_xls(self) -> None:
        from composite_index.reading.formats.xls import sheet_extents

        extents = enumerate(sheet_extents(self._content), 1)
        check_all_extents({f"{self.name}, sheet {number}": extent for number, extent in extents}, self.name)

    def _check_extent(self, title: str) -> None:
        if title in self._parts:
            check_extent(xlsx.extent_of(self._archive, self._parts[title]), self.source_of(title))

    def _parse(self, title: str, n_rows: int | None = None) -> Grid:
        try:
            sheet = self._book.get_sheet_by_name(title, load_merged_cells=False)
        except CalamineError:
            if self._is_xml(title):  # calamine has a limit of its own, which a sheet that understates its range meets
                check_extent(xlsx.measure(self._archive, self._parts[title]), self.source_of(title))
            raise
        if sheet.end is not None:
            last_row, last_column = sheet.end
            check_extent(Extent(last_row + 1, last_column + 1, sheet.height * sheet.width), self.source_of(title))
        return sheet.to_python(skip_empty_area=False, nrows=n_rows)

    def _markup_of(self, title: str, grid: Grid) -> Markup:
        if self._is_xml(title):
            return xlsx.markup_of(self._archive, self._parts[title])
        if self._ods_markup:
            return self._ods_markup.get(title, Markup([], [], []))
        if not any("" in row for row in grid):  # no cell is covered, so the sheet need not be read again
            return Markup([], [], [])
        return Markup([], [], self._book.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except PasswordError:
            raise DataError(f"Can't read {self.name}, since it has a password. Save a copy without one.") from None
        except _DAMAGE as error:
            raise DataError(
                f"Can't read {self.name} as a workbook: {error}. Open it in a spreadsheet and save it again, with no "
                "password."
            ) from None


def _read_within_limit(file: File) -> bytes:
    """Read the file, stopping just past the limit. One read of that size would reserve it all."""
    if not file.gzipped:
        check_bytes(file.size, file.name)
    content = io.BytesIO()
    with file.open() as stream:
        while piece := stream.read(_PIECE_BYTES):
            content.write(piece)
            check_bytes(content.tell(), file.name)
    return content.getvalue()


def _refuse_text(opening: bytes, name: str) -> None:
    """Say what a file really is, if it is one of the kinds that web sites hand out under a workbook's name."""
    opening = opening.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").lower()  # in UTF-8 or UTF-16
    resave = "Open it in a spreadsheet and save it as .xlsx or CSV."
    if re.search(rb"<(!doctype html|html|table|body)\b", opening) and b"<workbook" not in opening:
        raise DataError(f"{name} is a web page, not a workbook. {resave} If it shows no table, download it again.")
    if opening.startswith(b"<"):
        raise DataError(f"{name} is XML text, not a workbook. {resave}")
    if opening.startswith(b"%pdf"):
        raise DataError(f"{name} is a PDF document, not a workbook. Download the table as a workbook or as CSV.")
    if opening and not re.search(rb"[\x01-\x08]", opening):
        raise DataError(f"{name} is plain text, not a workbook. Give it the extension .csv.")
