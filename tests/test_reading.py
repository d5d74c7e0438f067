"""An ordinary file reads as its clean twin does. An ambiguous one gets a message that names the cause."""

import csv
import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import STATES, close, synthetic

import composite_index as ci
from composite_index.errors import UsageError
from composite_index.jobs.catalogue import spelled
from composite_index.jobs.outcome import read_table
from composite_index.names import find_many
from composite_index.reading import delimited, limits
from composite_index.reading.files import File

CLEAN = STATES.read_text()
HEADER, BODY = CLEAN.split("\n", 1)
LINES = CLEAN.splitlines(keepends=True)
FRAME = pd.read_csv(STATES)


def read(path, **options):
    return read_table(File.at(path), spelled(options))


def frame_of(table):
    return pd.DataFrame({name: text.to_pylist() for name, text in table.labels.items()} | dict(table.numbers))


def is_the_clean_table(table, expected=FRAME):
    pd.testing.assert_frame_equal(frame_of(table), expected, check_dtype=False, check_exact=True)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1500)


TWINS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "pipes": CLEAN.replace(",", "|"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "spaces and quotes": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separators in the header": HEADER + ",,\n" + BODY,
    "margins": ",,\n" + "".join(f",{line.rstrip()},\n" for line in LINES),
    "export details": f'Source,Census Bureau\nYear,1977\n\n"A title, on\ntwo lines"\n{CLEAN}',
    "padded title and notes": (
        f"Table 1,,,,,,,\n{CLEAN},,,,,,,\nAll figures are provisional,,,,,,,\nSource:,,Census,,,,,\n"
    ),
    "note with no gap": CLEAN + "Source: Census Bureau, Statistical Abstract, 1977",
    "column numbers": f"{HEADER}\n1,2,3,4,5,6,7,8\n{BODY}",
    "units in thousands": f"{HEADER}\n,,1 000,%,years,1 000,%,1 000 EUR\n{BODY}",
    "units after a gap": f"{HEADER}\n\n,,$,%,years,rate,%,no.\n{BODY}",
    "label names beside the units": f",,{HEADER.split(',', 2)[2]}\nstate,region,$,%,years,rate,%,no.\n{BODY}",
    "code fence": f"```csv\n{CLEAN}```\n",
    "groups above": f",,Economy,Society,,,,Land\n{CLEAN}",
    "units below": f"{HEADER}\n,,dollars,%,years,per 100000,%,per sq mi\n{BODY}",
    "blank and section rows": "".join(
        [*LINES[:5], "\n", "  \n", "Mountain states\n", *LINES[5:9], "Coast,,,,,,,\n", *LINES[9:]]
    ),
    "a total row": CLEAN + "Total,," + ",".join(map(str, FRAME.iloc[:, 2:].sum().round(2))) + "\n",
    "a sum under any name": HEADER + "\nUnion,," + ",".join(map(str, FRAME.iloc[:, 2:].sum().round(2))) + "\n" + BODY,
    "signs and flags": FRAME.assign(
        income=[f"${v:,}" for v in FRAME.income],
        murder=[f"{v} bp" for v in FRAME.murder],
        graduates=[f"{v} %" for v in FRAME.graduates],
        life_expectancy=[f"{v} years" for v in FRAME.life_expectancy],
    ).to_csv(index=False),
}


@pytest.mark.parametrize("form", TWINS)
def test_the_same_table_saved_another_way(form, saved, small_blocks):
    is_the_clean_table(read(saved(TWINS[form])))


NOTATIONS = [
    ("{:.2f}", ".", ""), ("{:,.2f}", ".", ","), ("{:,.2f}", ".", "'"), ("{:.2f}", ",", ""), ("{:,.2f}", ",", "."),
    ("{:,.2f}", ",", "\u202f"), ("{:,.2f} €", ",", " "), ("{:.2f}%", ".", ""), ("{:.2f} e", ".", ""),
    ("{:.9e}", ".", ""),
]  # fmt: skip


@pytest.mark.parametrize("seed", range(120))
def test_random_tables_in_random_dialects(seed, saved, small_blocks):
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    rows, width = int(any_of(6, 40, 400)), int(random.integers(2, 7))
    values = (random.normal(size=(rows, width)) * 10.0 ** random.integers(0, 7, width)).round(2)
    values[3:][random.random((rows - 3, width)) < 0.05] = np.nan
    spec, mark, group = any_of(*NOTATIONS)
    signs, gap = (
        str.maketrans({".": mark, ",": group, "-": "-" if "e}" in spec else any_of("-", "−")}),
        any_of("", "..", ":", "NA", "#N/A", "-", ": z"),
    )
    labels = [any_of("Area", "São Tomé, N", 'The "Hill"', "a\nb", "a;b|c", "東") + f" {at}x" for at in range(rows)]
    out = io.StringIO()
    writer = csv.writer(
        out,
        delimiter=any_of(*",;\t|"),
        lineterminator=any_of("\n", "\r\n"),
        quoting=any_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    writer.writerows(any_of([], [["A title"], []], [["Updated", "2024-01-31"], ["Rows", rows], []]))
    names, tail = [f"v{at}" for at in range(width)], any_of([], [""])
    writer.writerow(["name", *names, *tail])
    for label, row in zip(labels, values, strict=True):
        writer.writerow(
            [label, *(gap if np.isnan(value) else spec.format(value).translate(signs) for value in row), *tail]
        )
    writer.writerows(any_of([], [[], ["Provisional figures"]], [["Source: a survey", 2020]]))
    is_the_clean_table(
        read(saved(out.getvalue())), pd.DataFrame(values, columns=names).assign(name=labels)[["name", *names]]
    )


@pytest.mark.parametrize("seed", range(150))
def test_damage_never_crashes(seed, saved, small_blocks):
    random, data = np.random.default_rng(seed), bytearray(list(TWINS.values())[seed % len(TWINS)].encode())
    for at in random.integers(len(data) if seed % 2 else 150, size=3):
        data[at : at + random.integers(9)] = random.choice([b'"', b",", b"\n", b"\r", b";", b"\xff", b"e9", b" "])
    try:
        assert ci.build(saved(bytes(data))).rank.min() == 1
    except ci.DataError as error:
        assert "table.csv" in str(error)


def long_file(cells, last, delimiter=","):
    """A column whose last cell lies far beyond the head."""
    rows = [["name", "a", "b"], *([f"r{at}", at % 7, cells[at % len(cells)]] for at in range(900)), ["end", 1, last]]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    ("cells", "last", "delimiter", "expected"),
    [
        (["1.234", "950"], "1.234,5", ";", [1234, 1234.5]),
        (["1.234", "950"], "12.5", ";", [1.234, 12.5]),
        (["1.234", "950"], "1.234.567", ",", [1234, 1234567]),
        (["1,234", "950"], "0,125", "\t", [1.234, 0.125]),
        (["12", "7"], "3,5", ";", [12, 3.5]),
        (["12,34,567", "7"], "1,000", ",", [1234567, 1000]),
        ([""], "3.5", ",", [np.nan, 3.5]),
    ],
)
def test_a_late_row_settles_the_notation(cells, last, delimiter, expected, saved, small_blocks):
    close(read(saved(long_file(cells, last, delimiter))).numbers["b"][[0, -1]], expected)


def test_a_late_leading_zero_makes_a_code(saved, small_blocks):
    assert read(saved(long_file(["512", "77"], "007"))).labels["b"][-1].as_py() == "007"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        (HEADER + "\n", "only a header"),
        (BODY, "no header: line 1"),
        (CLEAN.replace("murder", "income"), 'duplicate header "income" in columns 3, 6'),
        ("name,a\nx,1.5\ny,2\nz,0\n", "1 usable indicator"),
        ("".join(LINES[:3]), "2 complete rows"),
        (CLEAN.replace("70.55", "about 70"), 'line 4, column "life_expectancy": "about 70" is not a number'),
        (CLEAN.replace("70.55", "70 million"), 'line 4, column "life_expectancy": "70 million" has another unit'),
        (CLEAN.replace("70.55", '"70,55"'), "line 4.*--decimal"),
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
        (long_file(["x", "x", "x", "4"], "5"), "--na x"),
        (long_file(["1.234", "950"], "1", ";"), 'line 2, column "b".*--decimal'),
        ("n,x,y\nZ,<5,<1\nA,15,20\nB,25,10\nC,45,40\n", 'line 2, column "x".*--header-row'),
        ("n,x,y\nZ,x,1.2\nA,15,20\nB,25,10\nC,45,40\n", 'line 2, column "x"'),
        (long_file(["[c]", "<5", "[z]", "[x]", "40"], "5"), 'line 2, column "b"'),
        (long_file(["-1.5", "-999", "4.2", "-888"], "5"), "--na -999"),
        ("n;x;y\nA;48.12;1.500\nB;49.31;950\nC;50.2;12.000\nD;51.25;3.100\n", 'column "y".*--decimal'),
        (long_file(["45%", "0.5"], "3%"), "another unit"),
        (CLEAN.replace("Alaska", "Alaská").encode("cp1252"), "--encoding cp1252"),
        (CLEAN.replace("Wyoming", "W" * 140_000), "line 51.*131,072 characters"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_the_place(text, words, saved, small_blocks):
    with pytest.raises(ci.DataError, match=f"table.csv.*{words}"):
        ci.build(saved(text))


def test_options_settle_what_was_refused(saved):
    assert read(saved(CLEAN.replace("70.55", "-999")), real=-999).numbers["life_expectancy"][2] == -999
    assert np.isnan(read(saved(CLEAN.replace("70.55", "-999.0")), na=-999).numbers["life_expectancy"][2])
    assert np.isnan(read(saved(CLEAN.replace("70.55", " <5 ")), na="<5").numbers["life_expectancy"][2])
    assert read(saved(long_file(["1.234", "950"], "1", ";")), decimal=",").numbers["b"][0] == 1234
    assert read(saved("Title\nage,5,10\na,1.5,2\nb,3,4\n"), header_row=2).indicators == ("5", "10")
    is_the_clean_table(read(saved(CLEAN.replace(",", "^").encode("utf-16")), encoding="utf-16", delimiter="^"))


@pytest.mark.parametrize(
    ("text", "indicators", "regions"),
    [
        (",wage,rent,x\nA,1990,2010,3.5\nB,1200,1500,1.2\nC,1500,2500,9\n", ("wage", "rent", "x"), "ABC"),
        (",wage,rent\nA,1990,2010\nB,1200,2500\nC,1500,1500\n", ("wage", "rent"), "ABC"),
        ("x\ty\nA\t4\t2\nB\t3\t1\nC\t5\t7\n", ("x", "y"), "ABC"),
        ("TIME,2019,2020\nGEO (Labels),,\nA,4,2\nB,3,1\nC,5,7\n", ("2019", "2020"), "ABC"),
        ("n,x,y,z\nA,4,2,1\nB,3,1,8\nC,5,7,2\n*,1.2,,\n", ("x", "y", "z"), "ABC*"),
        ("n,x,y\nA,[c],[x]\nB,3,1\nC,5,7\nD,1,2\n", ("x", "y"), "ABCD"),
        ("n,x,,y\nA,4,,2\nB,3,2.9,1\nC,5,,7\n", ("x", "y"), "ABC"),
    ],
)
def test_no_region_is_lost_to_the_header_or_the_notes(text, indicators, regions, saved):
    table = read(saved(text), na=["[c]", "[x]"])
    assert (table.indicators, "".join(next(iter(table.labels.values())).to_pylist())) == (indicators, regions)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("AB1,name,x,y\n7,A,1.5,2\n3,B,2,1\n5,C,4,4.5\n", "--id AB1"),
        ("n,x,y,Latitude\nA,1.5,2,3.3\nB,2,1,4.1\nC,4,4.5,0.2\n", "--id Latitude"),
        ("n,x,y,z\nA,1.5,20,1\nB,2,05,7\nC,4,4,2\n", 'Took "y" for a code'),
        (CLEAN + LINES[3], "line 52 (Arizona West) is a copy of line 4"),
        (CLEAN + ",,4000,1,70,7,50,100\n", "look like aggregates"),
    ],
)
def test_a_doubtful_reading_is_a_warning(text, words, saved):
    assert words in " ".join(read(saved(text)).warnings)


def test_the_upper_header_tells_duplicates_apart(saved):
    assert read(saved("name,Men,,Women,,All\n,2019,2020,2019,2020,rate\nx,1,2,3,4,5\ny,2,1,5,3,0\n")).indicators == (
        "Men 2019",
        "Men 2020",
        "Women 2019",
        "Women 2020",
        "rate",
    )


SHUFFLED = [str(1000 + 37 * at % 101) for at in range(50)]


@pytest.mark.parametrize(
    ("header", "cells", "place", "label"),
    [
        ("x", ["DG"] + [f"{at:02}" for at in range(49)], 8, True),
        ("No.", list(map(str, range(1, 51))), 8, True),
        ("CountyFIPS", SHUFFLED, 8, True),
        ("AÑO", ["2015"] * 50, 8, True),
        ("", ["2006", "2007"] * 25, 8, True),
        ("x", sorted(SHUFFLED), 0, True),
        ("x", sorted(SHUFFLED), 1, True),
        ("day", ["2020-01-31"] * 50, 8, True),
        ("iso2", ["NA"] + ["AT", "BE"] * 24 + ["CH"], 8, True),
        ("MUN", SHUFFLED, 8, True),
        ("Key workers", SHUFFLED, 8, False),
        ("schools", sorted(SHUFFLED), 8, False),
        ("deaths per year", SHUFFLED, 0, False),
        ("years of schooling", [str(at % 9) for at in range(50)], 8, False),
        ("people with id", SHUFFLED, 8, False),
    ],
)
def test_codes_are_labels_and_keep_their_spelling(header, cells, place, label, saved):
    frame = FRAME.copy()
    frame.insert(place, header, cells)
    table, name = read(saved(frame)), header or f"column {place + 1}"
    assert table.labels[name].to_pylist() == cells if label else name in table.indicators


def test_unused_rows_and_columns_can_hold_anything(saved):
    text = CLEAN.replace("70.55", "oops", 1).replace("6315", "lots")
    table = read(saved(text), where="state!=Arizona", exclude="income")
    is_the_clean_table(table, FRAME.drop(index=2, columns="income").reset_index(drop=True))
    assert read("table.csv", where=["region=South", "region=Northeast", "state!=Texas"]).rows == 24
    with pytest.raises(ci.DataError, match=r'no row has "south".*"South"'):
        read("table.csv", where="region=south")


def test_an_aggregate_is_named_with_the_flag_that_removes_it(saved):
    assert "--where 'state!=All India'" in read(saved(CLEAN.replace("Alaska", "All India"))).warnings[0]


def test_a_region_with_no_figures_is_no_note(saved):
    assert frame_of(read(saved(CLEAN + "Guam,Pacific,,,,,,\n\nSource: x\n"))).state.iloc[-1] == "Guam"


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_a_long_table(name):
    long = FRAME.melt(["state", "region"], var_name="series").assign(title=lambda t: "The " + t.series, unit="x")
    long = long.assign(flag=["p", "", ""] * 100, other=1.5)
    long.to_csv(name, index=False) if name.endswith("csv") else long.to_excel(name, index=False)
    is_the_clean_table(read(name, long="series", value="value", exclude="unit"))
    assert "--long series" in read(name).warnings[-1]


def test_a_long_table_names_its_duplicates_and_strays(saved):
    long = FRAME.melt(["state", "region"], var_name="series").to_csv(index=False)
    with pytest.raises(ci.DataError, match='line 302: duplicate key; "Alaska West" already has "income" on line 3'):
        read(saved(long + "Alaska,West,income,1\n"), long="series", value="value")
    with pytest.raises(ci.DataError, match='line 104, column "life_expectancy"'):
        read(saved(long.replace("70.55", "oops")), long="series", value="value")


def test_stacked_years_are_pointed_out(saved, panel):
    assert "--where year=2007" in read(saved(panel)).warnings[0]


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


HEADERS = ["Name", "GDP, per head", "GDP [ppp]", "2019", "2020", "ratio a:b", "Año", "E_POV", "EP_POV"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("GDP, per head", [1]),
        ("gdp*", [1, 2]),
        ("GDP [p*", [2]),
        ("2020,NAME", [0, 4]),
        ("*ppp]:2020", [2, 3, 4]),
        ("ratio a:b", [5]),
        ("2020:ratio a:b", [4, 5]),
        ("an\u0303o", [6]),
        ("E_*", [7]),
        ("ep pov", [8]),
    ],
)
def test_column_names(value, expected):
    assert find_many([value], HEADERS, "--columns") == [HEADERS[at] for at in expected]


@pytest.mark.parametrize(
    ("value", "words"), [("1", "no column is named"), ("Nmae", 'Did you mean "Name"'), ("gdp*:2020", "Name just one")]
)
def test_bad_column_names(value, words):
    with pytest.raises(UsageError, match=words):
        find_many([value], HEADERS, "--columns")
