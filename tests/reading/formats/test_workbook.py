"""Workbooks as offices publish them, and the limits on their size."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from support import synthetic
from tables import FRAME, is_the_clean_table, read

import composite_index as ci
from composite_index.errors import UsageError
from composite_index.reading import limits


def test_a_workbook_as_offices_publish_it():
    import datetime

    import xlsxwriter

    with xlsxwriter.Workbook("t.xlsx") as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Regional figures", "Contact: the office"])
        sheet, day = book.add_worksheet("Data"), book.add_format({"num_format": "d/m/yy"})
        sheet.merge_range("A1:E1", "Table 1")
        for cells, text in {
            "A3:A4": "Zone",
            "B3:B4": "Code",
            "C3:C4": "Day",
            "D3:E3": "Rates",
            "A5:A7": "North",
        }.items():
            sheet.merge_range(cells, text)
        sheet.write_row("D4", [2019, 2020])
        for row, cells in enumerate([["01", 0.123456789012345, "2,5"], ["02", "..", 1.234], [10, 1e-12, 3]], 4):
            sheet.write_row(row, 1, [cells[0], None, *cells[1:]])
            sheet.write_datetime(row, 2, datetime.datetime(2020, 1, 31), day)
        sheet.write_formula("E7", "=1/0", None, "#DIV/0!")
        sheet.write("A9", "Provisional")
    table = read("t.xlsx")
    expected = {
        "Zone": "North",
        "Code": ["01", "02", "10"],
        "Day": "2020-01-31",
        "2019": [0.123456789012345, np.nan, 1e-12],
        "2020": [2.5, 1.234, np.nan],
    }
    is_the_clean_table(table, pd.DataFrame(expected))
    assert 'Other sheets, for --sheet: "Cover".' in table.notes
    with pytest.raises(UsageError, match='Did you mean "Data"'):
        read("t.xlsx", sheet="dat")


def test_limits(saved, monkeypatch):
    import xlsxwriter

    with pytest.raises(ci.DataError, match="5,001 indicators"):
        read(saved(synthetic(0, 4, 5001)))
    for stray in (1, None):
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
                sheet.write_row(row, 0, cells)
            sheet.write("XFD1048576", stray, book.add_format({"bold": True}))
        if stray:
            with pytest.raises(ci.DataError, match="used range"):
                read("t.xlsx")
            with zipfile.ZipFile("t.xlsx") as honest, zipfile.ZipFile("understated.xlsx", "w") as copy:
                for part in honest.namelist():
                    copy.writestr(part, honest.read(part).replace(b"A1:XFD1048576", b"A1:H51"))
            with pytest.raises(ci.DataError, match="used range"):
                read("understated.xlsx")
    is_the_clean_table(read("t.xlsx"))  # a cell that is only formatted costs nothing
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 15_000)
    with pytest.raises(ci.DataError, match="unpacks to more"):
        read("t.xlsx")


def write_sheets(sheets):
    import xlsxwriter

    with xlsxwriter.Workbook("t.xlsx") as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for row, cells in enumerate(rows):
                sheet.write_row(row, 0, cells)
    return "t.xlsx"


def test_the_choice_of_a_sheet_goes_by_the_kind_of_fault():
    table = [list(FRAME), *FRAME.to_numpy().tolist()]
    is_the_clean_table(read(write_sheets({"duplicate header": [], "Data": table})))
    with pytest.raises(ci.DataError, match='sheet "Mend", row 1: duplicate header'):
        read(write_sheets({"Mend": [["n", "x", "x"], ["a", 1, 2]], "Data": table}))
    with pytest.raises(ci.DataError, match='sheet "Bare" has no header'):
        read(write_sheets({"Blank": [], "Bare": table[1:]}))
    with pytest.raises(ci.DataError, match='sheet "Blank" is empty'):
        read(write_sheets({"Blank": [], "Another": []}))
