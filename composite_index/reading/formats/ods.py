"""Looks into an .ods file for its sheets' sizes and markup (OpenDocument 1.3, part 3, section 9.1).

Cells have no addresses there. A run of equal rows or cells is written once, with a count.
"""

import html
import re
import zipfile

from composite_index.reading.formats.workbook_markup import Markup, attributes_of, whole_rows
from composite_index.reading.formats.workbook_size import Extent

CONTENT_PART = "content.xml"

_SHEET_ROW_OR_COLUMN = re.compile(rb"""<table:table(-row|-column|)(?=[\s/>])(?:[^>"]|"[^"]*")*+>""")
_CELL = re.compile(rb"<table:(?:covered-)?table-cell[^>]*>")
_ROW_END = b"</table:table-row>"
_VALUE = b"office:value-type"
_REPEATED_CELLS = re.compile(rb"""number-columns-repeated=["'](\d+)""")
_HIDDEN = ("collapse", "filter")


class SheetSurvey:
    """A sheet's extent and markup, gathered as its columns and rows go by."""

    def __init__(self) -> None:
        self.extent = Extent(0, 0, 0)
        self.markup = Markup([], [], [])
        self._next_row = 0
        self._next_column = 0

    def add_columns(self, attributes: dict[str, str]) -> None:
        """Take in the description of a run of columns."""
        columns = range(self._next_column, self._next_column + int(attributes.get("number-columns-repeated", 1)))
        self._next_column = columns.stop
        if attributes.get("visibility") in _HIDDEN:
            self.markup.hidden_columns.append(columns)

    def add_rows(self, attributes: dict[str, str], cells: bytes) -> None:
        """Take in a run of rows, each of which has these cells."""
        rows = range(self._next_row, self._next_row + int(attributes.get("number-rows-repeated", 1)))
        self._next_row = rows.stop
        if attributes.get("visibility") in _HIDDEN:
            self.markup.hidden_rows.append(rows)
        last_value = cells.rfind(_VALUE)
        if last_value < 0:
            return
        cells = cells[: cells.find(b">", last_value) + 1]
        width = cells.count(b"<table:table-cell") + cells.count(b"<table:covered-table-cell")
        width += sum(int(count) - 1 for count in _REPEATED_CELLS.findall(cells))
        self.extent = Extent(rows.stop, max(width, self.extent.n_columns), self.extent.n_values + cells.count(_VALUE))
        if b"-spanned" in cells:
            self._add_merges(rows.start, cells)

    def _add_merges(self, row: int, cells: bytes) -> None:
        column = 0
        for attributes in map(attributes_of, _CELL.findall(cells)):
            bottom = row + int(attributes.get("number-rows-spanned", 1)) - 1
            right = column + int(attributes.get("number-columns-spanned", 1)) - 1
            if (bottom, right) != (row, column):
                self.markup.merges.append(((row, column), (bottom, right)))
            column += int(attributes.get("number-columns-repeated", 1))


def survey_sheets(archive: zipfile.ZipFile) -> dict[str, SheetSurvey]:
    """Survey every sheet, by title."""
    surveys = {}
    survey = SheetSurvey()
    with archive.open(CONTENT_PART) as xml:
        for piece in whole_rows(xml):
            position = 0
            while tag := _SHEET_ROW_OR_COLUMN.search(piece, position):
                position = tag.end()
                attributes = attributes_of(tag[0])
                if tag[1] == b"-column":
                    survey.add_columns(attributes)
                elif tag[1] == b"-row":
                    position = _end_of_cells(piece, tag)
                    survey.add_rows(attributes, piece[tag.end() : position])
                else:
                    survey = surveys[html.unescape(attributes.get("name", ""))] = SheetSurvey()
    return surveys


def _end_of_cells(xml: bytes, row_tag: re.Match[bytes]) -> int:
    if row_tag[0].endswith(b"/>"):
        return row_tag.end()
    end = xml.find(_ROW_END, row_tag.end())
    return len(xml) if end < 0 else end
