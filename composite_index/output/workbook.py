"""The finished workbook: the result first, then the report's tables as real numbers."""

import datetime
import io
import math
import re
import tempfile
from collections.abc import Sequence
from typing import Any, BinaryIO

import xlsxwriter

from composite_index.errors import DataError
from composite_index.parallel import spans
from composite_index.phrases import cell_width
from composite_index.progress import tracked
from composite_index.report.document import Cell, Grid, Report, Section, Verbatim
from composite_index.report.rows import Rows, format_of
from composite_index.report.text import wrapped

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_MOST_COLUMNS = 200  # of a report's table
_SHEETS = {
    "Eigenanalysis": ("eigenanalysis",),
    "Loadings": ("loadings",),
    "Weights": ("weights", "meaning"),
    "Robustness": ("robustness",),
    "Changes": ("changes",),
    "Diagnostics": ("diagnostics",),
    "Settings": ("input", "warnings", "settings"),
}


def _number_format(spec: str, value: Cell = None) -> str:
    """Excel's format for a Python one. Excel has none for significant digits, so those go by the value."""
    found = re.search(r"(?:\.(\d))?([dfg%])$", spec)
    if not found or isinstance(value, str):
        return "General"
    places = int(found[1] or 0)
    if found[2] == "g":
        places = max(0, places - 1 - math.floor(math.log10(abs(value)))) if value and math.isfinite(value) else 0
    return "0.000E+00" if places > 10 else "0" + ("." + "0" * places) * bool(places) + "%" * (found[2] == "%")


class _Book:
    def __init__(self, stream: BinaryIO, scratch: str) -> None:
        self.book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        self.book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # a fixed date keeps the bytes repeatable
        self.styles: dict[str, Any] = {}

    def style(self, **properties: Any) -> Any:
        if (key := repr(properties)) not in self.styles:
            self.styles[key] = self.book.add_format(properties)
        return self.styles[key]

    def heading(self, spec: str) -> Any:
        return self.style(
            bold=True, bottom=1, bg_color="#E8EEF4", align="left" if spec == "s" else "right", text_wrap=True
        )

    @staticmethod
    def put(sheet: Any, row: int, column: int, cell: Cell, style: Any = None) -> None:
        if not isinstance(cell, str):
            if cell is not None and cell == cell:
                sheet.write_number(row, column, cell, style)
        elif len(cell) > EXCEL_CHARACTERS:
            raise DataError(
                f"A cell in row {row + 1} has more than the {EXCEL_CHARACTERS:,} characters that Excel "
                "holds. Write CSV."
            )
        elif cell.startswith("<r>"):  # xlsxwriter would pass this on as markup
            sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(row, column, cell, style)

    def result(self, rows: Rows) -> None:
        sheet = self.book.add_worksheet("Index" if "index" in rows.added else "Result")
        styles = []
        for at, (name, column) in enumerate(zip(rows.names, rows.columns(slice(0, min(rows.count, 500))), strict=True)):
            spec = format_of(name, column)
            widest = max(map(cell_width, column.to_pylist())) if spec == "s" else 9
            sheet.set_column(at, at, min(50, max(widest + 2, cell_width(name) + 4)))
            self.put(sheet, 0, at, name, self.heading(spec))
            styles.append(None if spec == "s" else self.style(num_format=_number_format(spec)))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows.count, len(styles) - 1)
        sheet.repeat_rows(0)
        sheet.fit_to_pages(1, 0)
        chunks = spans(rows.count, 10_000)
        for span in tracked(chunks, "Writing", len(chunks)):
            for row, cells in enumerate(
                zip(*(column.to_pylist() for column in rows.columns(span)), strict=True), span.start + 1
            ):
                for at, cell in enumerate(cells):
                    self.put(sheet, row, at, cell, styles[at])

    def grid(self, sheet: Any, top: int, grid: Grid) -> int:
        self.put(sheet, top, 0, grid.corner or " ", self.heading("s"))
        for at, name in enumerate(grid.columns[:_MOST_COLUMNS]):
            self.put(sheet, top, at + 1, name, self.heading(grid.format(0, at)))
        for row, cells in enumerate(grid.cells(len(grid.rows), _MOST_COLUMNS)):
            self.put(sheet, top + row + 1, 0, grid.rows[row])
            for at, cell in enumerate(cells):
                spec = grid.format(row, at)
                style = self.style(indent=1) if spec == "s" else self.style(num_format=_number_format(spec, cell))
                self.put(sheet, top + row + 1, at + 1, cell, style)
        bottom = top + len(grid.rows) + 1
        if len(grid.columns) > _MOST_COLUMNS:
            self.put(sheet, bottom, 0, f"The first {_MOST_COLUMNS} columns are shown; --report FILE.json has them all.")
        return bottom + 1

    def sections(self, title: str, sections: Sequence[Section]) -> None:
        sheet, row = self.book.add_worksheet(title), 0
        names = [name for section in sections for item in section.items if isinstance(item, Grid) for name in item.rows]
        sheet.set_column(0, 0, min(60, max(14, *map(cell_width, ["", *names])) + 2))
        sheet.set_column(1, _MOST_COLUMNS, 13)
        sheet.freeze_panes(0, 1 if names else 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for section in sections:
            self.put(sheet, row, 0, section.title, self.style(bold=True, font_size=13))
            row += 1
            for item in section.items:
                if isinstance(item, Grid):
                    row = self.grid(sheet, row, item)
                elif isinstance(item, str | Verbatim):
                    for line in wrapped(item, 120).split("\n") if isinstance(item, str) else [item.text]:
                        self.put(sheet, row, 0, line[:EXCEL_CHARACTERS])
                        row += 1
            row += 1


def write_workbook(rows: Rows, report: Report, stream: BinaryIO) -> None:
    if rows.count >= EXCEL_ROWS or len(rows.names) > EXCEL_COLUMNS:
        raise DataError(
            f"The result has {rows.count:,} rows and {len(rows.names):,} columns, and an Excel sheet holds "
            f"{EXCEL_ROWS - 1:,} and {EXCEL_COLUMNS:,}. Write a .csv or .parquet file instead."
        )
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        book = _Book(packed, scratch)
        book.result(rows)
        sections = report.all_sections()
        for title, topics in _SHEETS.items():
            if chosen := [section for topic in topics for section in sections if section.topic == topic]:
                book.sections(title, chosen)
        try:
            book.book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
    stream.write(packed.getbuffer())
