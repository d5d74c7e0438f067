"""An ambiguous file gets a message that names the cause, and options settle it."""

import numpy as np
import pytest
from tables import BODY, CLEAN, FRAME, HEADER, LINES, is_the_clean_table, long_file, read

import composite_index as ci


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        (HEADER + "\n", "only a header"),
        (BODY, "no header: line 1"),
        ("name,a\nx,1.5\ny,2\nz,0\n", "1 usable indicator"),
        ("".join(LINES[:3]), "2 complete rows"),
        (CLEAN.replace("70.55", "about 70"), 'line 4, column "life_expectancy": "about 70" is not a number'),
        (CLEAN.replace("70.55", "70 million"), 'line 4, column "life_expectancy": "70 million" has another unit'),
        (CLEAN.replace("70.55", '"70,55"'), "line 4.*decimal mark.*Correct the cell"),
        (CLEAN.replace("70.55", "inf"), "line 4.*life_expectancy"),
        (CLEAN.replace("70.55", "-999"), "line 4.*--na -999.*--real -999"),
        (CLEAN.replace("70.55", "70,55"), "line 4.*9 cells, not 8"),
        (CLEAN.replace("Arizona", '"Arizona'), "line 4.*quote"),
        (CLEAN.replace(",70.55", ""), "line 4.*7 cells, not 8"),
        (CLEAN[: CLEAN.index("Wyoming") + 10], "line 51.*cut short"),
        (CLEAN[: CLEAN.index("Wyoming") + 3], "line 51.*cut short"),
        ('T\n\nn,a,b\n"x\ny",1,2\n\nz,3,4\nw,5,oops\n', 'line 8, column "b"'),
        (long_file(["1.5"], "oops"), 'line 902, column "b"'),
        (long_file(["1.5", "2.5"], "1e999"), "line 902.*infinity"),
        (long_file(["q", "q", "q", "4"], "5"), "--na q"),
        (long_file(["1.234", "950"], "1", ";"), 'line 2, column "b".*--decimal'),
        ("n,x,y\nZ,<50,<30\nA,15,20\nB,25,10\nC,45,40\n", 'line 2, column "x".*--header-row'),
        ("n,x,y\nZ,q,1.2\nA,15,20\nB,25,10\nC,45,40\n", 'line 2, column "x"'),
        (long_file(["[low]", "<5", "[z]", "[x]", "40"], "5"), 'line 2, column "b"'),
        (long_file(["-1.5", "-999", "4.2", "-888"], "5"), "--na -999"),
        ("n;x;y\nA;48.12;1.500\nB;49.31;950\nC;50.2;12.000\nD;51.25;3.100\n", 'column "y".*--decimal'),
        (long_file(["45%", "0.5"], "3%"), "another unit"),
        (CLEAN.replace("Alaska", "Alaská").encode("cp1252"), "--encoding cp1252"),
        (CLEAN.replace("Wyoming", "W" * 140_000), "line 51.*131,072 characters"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_the_place(text, words, saved, small_blocks):
    with pytest.raises(ci.DataError, match=f"(?s)table.csv.*{words}"):
        ci.build(saved(text))


def test_options_settle_what_was_refused(saved):
    assert read(saved(CLEAN.replace("70.55", "-999")), real=-999).numbers["life_expectancy"][2] == -999
    assert np.isnan(read(saved(CLEAN.replace("70.55", "-999.0")), na=-999).numbers["life_expectancy"][2])
    assert np.isnan(read(saved(CLEAN.replace("70.55", " <5 ")), na="<5").numbers["life_expectancy"][2])
    assert read(saved(long_file(["1.234", "950"], "1", ";")), decimal=",").numbers["b"][0] == 1234
    assert read(saved("Title\nage,5,10\na,1.5,2\nb,3,4\n"), header_row=2).indicators == ("5", "10")
    is_the_clean_table(read(saved(CLEAN.replace(",", "^").encode("utf-16")), encoding="utf-16", delimiter="^"))


def test_a_doubtful_code_is_a_warning(saved):
    assert 'Took "y" for a code' in " ".join(read(saved("n,x,y,z\nA,1.5,20,1\nB,2,05,7\nC,4,4,2\n")).warnings)


def test_unused_rows_and_columns_can_hold_anything(saved):
    text = CLEAN.replace("70.55", "oops", 1).replace("6315", "lots")
    table = read(saved(text), where="state!=Arizona", exclude="income")
    is_the_clean_table(table, FRAME.drop(index=2, columns="income").reset_index(drop=True))
    assert read("table.csv", where=["region=South", "region=Northeast", "state!=Texas"]).rows == 24
    with pytest.raises(ci.DataError, match=r'no row has "south".*"South"'):
        read("table.csv", where="region=south")
