"""Every format gives the same table."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import STATES, close
from tables import CLEAN, FRAME, is_the_clean_table, read

import composite_index as ci


def write_xls(path):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, cells in enumerate([list(FRAME), *FRAME.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "t.XLSX": lambda path: Path(path).write_bytes(STATES.with_suffix(".xlsx").read_bytes()),
    "t.xlsm": lambda path: FRAME.astype(str).to_excel(path, index=False, engine="openpyxl", startrow=2, startcol=1),
    "t.xls": write_xls,
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": lambda path: (
        FRAME.astype({"region": "category"}).set_axis(FRAME.index[::-1].to_list()).to_parquet(path, row_group_size=7)
    ),
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "t.csv.gz": lambda path: Path(path).write_bytes(gzip.compress(CLEAN.encode())),
    "t.json": lambda path: FRAME.to_json(path, orient="records"),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_and_its_damaged_twin(name):
    WRITERS[name](name)
    is_the_clean_table(read(name))
    Path(name).write_bytes(Path(name).read_bytes()[:400])
    with pytest.raises(ci.DataError, match=f"Can't read {name}"):
        read(name)


def test_spss_and_stata_give_codes_and_honour_their_missing_values():
    import pyreadstat

    frame = pd.DataFrame({"a": [2.0, 1, 9, 2], "b": [3.0, 1, 2, 5]})
    pyreadstat.write_sav(frame, "t.sav", variable_value_labels={"a": {1: "no", 2: "yes"}}, missing_ranges={"a": [9]})
    close(read("t.sav").numbers["a"], [2, 1, np.nan, 2])
    frame.astype("int8").to_stata("t.dta", write_index=False, value_labels={"a": {1: "no", 2: "yes"}})
    close(read("t.dta").numbers["a"], [2, 1, 9, 2])
