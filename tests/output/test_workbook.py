"""The finished workbook."""

import io
from pathlib import Path

import openpyxl
from support import NEGATIVE, STATES, close

from composite_index.output import workbook


def test_the_workbook_is_finished(run):
    run("build", STATES, *NEGATIVE, "-o", "x.xlsx")
    first = Path("x.xlsx").read_bytes()
    book = openpyxl.load_workbook(io.BytesIO(first))
    assert book.sheetnames == [
        "Index", "Eigenanalysis", "Loadings", "Weights", "Diagnostics", "Settings", "Raw", "Normalised", "Recipe",
    ]  # fmt: skip
    assert book["Index"].freeze_panes == "A2" and book["Index"]["C2"].number_format == "0.0000"
    close(book["Eigenanalysis"]["B3"].value, 3.2191, 1e-4)
    run("build", STATES, *NEGATIVE, "-o", "x.xlsx")
    assert Path("x.xlsx").read_bytes() == first


def test_more_rows_than_excel_holds(run, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 50)
    assert ".parquet" in run("build", STATES, "-o", "x.xlsx", status=1).err
    assert not list(Path().iterdir())
