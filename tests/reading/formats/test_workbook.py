"""Workbooks as offices publish them, and the limits on their size."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import synthetic
from tables import FRAME, is_the_clean_table, read

import composite_index as ci
from composite_index.errors import UsageError
from composite_index.reading import limits
from composite_index.reading.opening import open_sheet
from composite_index.reading.source import File
from composite_index.spec.options import Options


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
    with pytest.raises(ci.DataError, match='sheet "Mend" has no header'):
        read(write_sheets({"Mend": table[1:], "Data": table}))
    with pytest.raises(ci.DataError, match='sheet "Bare" has no header'):
        read(write_sheets({"Blank": [], "Bare": table[1:]}))
    with pytest.raises(ci.DataError, match='sheet "Blank" is empty'):
        read(write_sheets({"Blank": [], "Another": []}))


TABLE = [list(FRAME), *FRAME.to_numpy().tolist()]


def test_other_tables_are_mentioned_unless_a_sheet_is_named():
    path = write_sheets({"2021": TABLE, "Sources": [["The office"]], "2020": TABLE, "2019": TABLE * 40})
    table = read(path)
    assert table.sheets == ("2021", "Sources", "2020", "2019")
    [warning] = table.warnings
    assert '"2020", "2019"' in warning and "Sources" not in warning
    assert not read(path, sheet="2021").warnings


def test_a_table_of_flagged_figures_is_not_passed_over():
    flagged = [["n", "x", "y"], *[[f"r{n}", f"{n} zz", f"{n * 3} qq"] for n in range(1, 9)]]
    sheet = open_sheet(File.at(write_sheets({"2021": flagged, "2020": TABLE})), Options())
    assert '"2021"' in sheet.source


def write_ods(rows, columns=""):
    """`rows` holds lists of values, or the XML of a whole row. A cell may be its XML too."""

    def cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if value.startswith("<"):
            return value
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    def row(cells):
        return cells if isinstance(cells, str) else f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"

    FRAME.to_excel("plain.ods", sheet_name="A & B", index=False)
    with zipfile.ZipFile("plain.ods") as plain, zipfile.ZipFile("t.ods", "w") as book:
        for part in plain.namelist():
            content = plain.read(part).decode()
            if part == "content.xml":
                start, end = content.index("<table:table-row"), content.index("</table:table>")
                content = content[:start] + columns + "".join(map(row, rows)) + content[end:]
            book.writestr(part, content)
    return "t.ods"


SCRATCH = [["n", "x", "scratch", "y"], *[[f"r{n}", n + 0.5, n * n / 7, 9.5 - n] for n in range(5)]]


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_hidden_columns_and_rows(extension):
    import xlsxwriter

    if extension == "ods":
        hidden_row = (
            '<table:table-row table:visibility="filter"><table:table-cell office:value-type="string"><text:p>r5'
            '</text:p></table:table-cell><table:table-cell table:number-columns-repeated="3" office:value-type="float" '
            'office:value="2.5"/></table:table-row>'
        )
        columns = (
            '<table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>'
        )
        write_ods([*SCRATCH, hidden_row], columns)
    else:
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            for row, cells in enumerate([*SCRATCH, ["r5", 2.5, 2.5, 2.5]]):
                sheet.write_row(row, 0, cells)
            for columns in ("A:A", "C:C", "F:XFD"):
                sheet.set_column(columns, options={"hidden": True})
            sheet.set_row(6, options={"hidden": True})
    table = read(f"t.{extension}")
    assert (list(table.labels), table.indicators, table.rows) == (["n"], ("x", "y"), 6)
    assert "1 hidden row with the rest: 7." in table.warnings[0] and "hidden columns: scratch." in table.warnings[1]
    assert read(f"t.{extension}", columns="x,s*").indicators == ("x", "scratch")


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_merged_numbers_are_filled(extension):
    import xlsxwriter
    import xlwt

    rows = [["n", "x", "y"], ["a", 0, 1.5], ["b", 0, 2.5], ["c", 0, 0], ["d", 5.5, 6.5]]
    merges = {(1, 1, 2, 1): 3.5, (3, 1, 3, 2): 4.5}
    plain = [(row, column, cell) for row, cells in enumerate(rows) for column, cell in enumerate(cells) if cell]
    if extension == "ods":
        merged = '<table:table-cell table:number-{}-spanned="2" office:value-type="float" office:value="{}"/>'
        rows[1][1], rows[3][1] = merged.format("rows", 3.5), merged.format("columns", 4.5)
        rows[2][1] = rows[3][2] = "<table:covered-table-cell/>"
        write_ods(rows)
    elif extension == "xls":
        book = xlwt.Workbook()
        sheet = book.add_sheet("A")
        for cell in plain:
            sheet.write(*cell)
        for (top, left, bottom, right), value in merges.items():
            sheet.write_merge(top, bottom, left, right, value)
        book.save("t.xls")
    else:
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            for cell in plain:
                sheet.write(*cell)
            for corners, value in merges.items():
                sheet.merge_range(*corners, value)
    table = read(f"t.{extension}")
    assert table.numbers["x"].tolist() == [3.5, 3.5, 4.5, 5.5]
    assert table.numbers["y"].tolist() == [1.5, 2.5, 4.5, 6.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xef\xbb\xbf <!DOCTYPE html><html><table>", "a web page"),
        ("<table><tr>".encode("utf-16"), "a web page"),
        (b'<?xml version="1.0"?><Workbook><Table>', "XML text"),
        (b"n\tx\na\t1\n", "plain text"),
    ],
)
def test_text_under_a_workbooks_name(content, cause):
    Path("t.xls").write_bytes(content)
    with pytest.raises(ci.DataError, match=f"t.xls is {cause}, not a workbook"):
        read("t.xls")


def test_a_far_cell_in_ods():
    padding = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    is_the_clean_table(read(write_ods([*TABLE, padding])))
    with pytest.raises(ci.DataError, match="row 1,000,052 and column BI, but is nearly empty"):
        read(write_ods([*TABLE, padding, ['<table:table-cell table:number-columns-repeated="60"/>', "note"]]))


@pytest.mark.parametrize("stray", ["note", None])
def test_a_far_cell_in_xls(stray):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, cells in enumerate(TABLE):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write(65535, 255, stray)
    book.save("t.xls")
    if stray:
        with pytest.raises(ci.DataError, match="row 65,536 and column IV, but is nearly empty"):
            read("t.xls")
    else:
        is_the_clean_table(read("t.xls"))


def test_a_far_cell_on_another_sheet_does_not_matter():
    import xlsxwriter

    with xlsxwriter.Workbook("t.xlsx") as book:
        for title in ("Before", "Data", "After"):
            sheet = book.add_worksheet(title)
            if title == "Data":
                for row, cells in enumerate(TABLE):
                    sheet.write_row(row, 0, cells)
            else:
                sheet.write("XFD1048576", "note")
    is_the_clean_table(read("t.xlsx"))


@pytest.mark.parametrize(("last_cell", "extent"), [(0x05, (1_000_001, 301, 2)), (0x01, (3, 2, 1))])
def test_a_far_cell_in_xlsb_counts_only_with_a_value(last_cell, extent):
    from struct import pack

    from composite_index.reading.formats.xlsb import extent_of

    records = b"\x94\x01\x10" + pack("<4I", 0, 1_000_000, 0, 300)  # the declared range
    for row, column, kind in [(2, 1, 0x05), (1_000_000, 300, last_cell)]:  # 5 is a number, and 1 a blank
        records += pack("<BBI", 0, 4, row) + pack("<BBI4xd", kind, 16, column, 1.5)
    with zipfile.ZipFile("t.xlsb", "w") as book:
        book.writestr("sheet1.bin", records)
        assert extent_of(book, book.getinfo("sheet1.bin")) == extent
