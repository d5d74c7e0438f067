"""Value labels, levels of measurement, dates and encodings."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from tables import read

import composite_index as ci
from composite_index.reading.cells.value_labels import codes_for_gaps

TOWNS = pd.DataFrame(
    {
        "name": list("abcdefgh"),
        "income": [31.5, 22.5, 44, 35.5, 29, 47, 38, 26],
        "age": [34.0, 51, 42, 67, 29, 45, 58, 38],
    }
)
THREE = [1.0, 2, 3, 1, 3, 2, 2, 1]
TERRAIN = {1: "Coast", 2: "Plain", 3: "Hills"}


@pytest.fixture(params=["dta", "sav"])
def write(request):
    def save(frame, **metadata):
        path = f"t.{request.param}"
        getattr(pyreadstat, f"write_{request.param}")(frame, path, **metadata)
        return path

    return save


@pytest.mark.parametrize(
    "label", ["Don’t know", "98. REFUSED", "DK/NA", "No sabe / No contesta", "Weiss nicht", "Ne sait pas", "Não sabe"]
)
def test_labels_that_mean_a_gap(label):
    assert codes_for_gaps({1: "Yes", 2: "No", 98: label}) == [98]


@pytest.mark.parametrize("label", ["None", "No", "Trifft nicht zu", "Missing teeth", "No education", "Refugee", "5"])
def test_labels_that_are_answers(label):
    assert codes_for_gaps({1: "Yes", 5: label}) == []


def test_the_middle_of_a_scale_is_an_answer():
    assert codes_for_gaps({1: "Agree", 2: "Not sure", 3: "Disagree", 9: "Refused"}) == [9]


def test_labelled_gaps_are_missing(write):
    path = write(TOWNS.replace({"age": {51: 98}}), variable_value_labels={"age": {98: "Don't know"}})
    table = read(path)
    np.testing.assert_array_equal(table.numbers["age"], TOWNS.age.replace(51, np.nan))
    assert "Don't know" in table.warnings[0]
    assert read(path, real=98).numbers["age"][1] == 98
    assert read(path, zero="age=98").numbers["age"][1] == 0


def test_a_labelled_code_among_amounts(write, cured):
    frame = TOWNS.replace({"age": {51: 96, 29: 0}})
    path = write(frame, variable_value_labels={"age": {0: "None", 96: "Lives abroad"}})
    with pytest.raises(ci.DataError, match="Lives abroad") as stop:
        read(path)
    assert stop.value.suggestions[0] == {"na": ["age=96"]}
    np.testing.assert_array_equal(cured("table", path).table.age, frame.age.replace(96, np.nan))
    assert read(path, real=96).numbers["age"][1] == 96
    assert read(write(frame, variable_value_labels={"age": {96: "96 or older"}})).numbers["age"][1] == 96


def test_labelled_variables_stop_only_beside_amounts(write, cured):
    path = write(TOWNS.assign(terrain=THREE), variable_value_labels={"terrain": TERRAIN})
    with pytest.raises(ci.DataError) as stop:
        read(path)
    assert stop.value.suggestions[0] == {"id": ["terrain"]}
    cured("table", path)
    assert "terrain" in read(path, columns="income,terrain").indicators
    items = pd.DataFrame({"a": THREE, "b": THREE[::-1]})
    assert read(write(items, variable_value_labels={"a": TERRAIN, "b": TERRAIN})).indicators == ("a", "b")
    two_valued = TOWNS.assign(urban=[0.0, 1, 1, 0, 9, 1, 0, 0])
    labels = {"urban": {0: "No", 1: "Yes", 9: "Refused"}}
    assert "urban" in read(write(two_valued, variable_value_labels=labels)).indicators


def test_spss_levels(cured):
    frame = TOWNS.assign(terrain=THREE, grade=THREE[::-1], urban=[0.0, 1] * 4)
    levels = {"terrain": "nominal", "grade": "ordinal", "urban": "nominal", "income": "scale", "age": "scale"}
    pyreadstat.write_sav(frame, "t.sav", variable_measure=levels, variable_value_labels={"grade": TERRAIN})
    table = read("t.sav")
    assert table.indicators == ("income", "age", "grade", "urban")
    assert "terrain" in table.labels and "terrain" in table.warnings[0]
    assert "terrain" in read("t.sav", columns="*r*").indicators
    pyreadstat.write_sav(frame, "t.sav", variable_measure=dict.fromkeys(frame, "nominal"))
    assert read("t.sav").indicators == tuple(frame.columns[1:])
    levels = {"income": "scale", "terrain": "nominal", "grade": "nominal"}
    pyreadstat.write_sav(frame[list(levels)], "t.sav", variable_measure=levels)
    assert list(cured("table", "t.sav").table) == ["row", "terrain", "grade"]


# The counts are those of Stata's manual: each unit starts at 0 in January 1960.
@pytest.mark.parametrize(
    ("display", "count", "spelling"),
    [
        ("%ty", 2020, "2020"),
        ("%tq", 241, "2020Q2"),
        ("%tm", -1, "1959-12"),
        ("%th", 3, "1961H2"),
        ("%tw", 52, "1961W01"),
        ("%tdCCYY-NN-DD", 366, "1961-01-01"),
        ("%tc", 3_600_000, "1960-01-01 01:00:00"),
    ],
)
def test_stata_periods_and_an_impossible_one(display, count, spelling):
    frame = TOWNS.assign(when=[count, np.nan, 9e15, *[count] * 5])
    pyreadstat.write_dta(frame, "t.dta", variable_format={"when": display})
    assert read("t.dta").labels["when"].to_pylist()[:3] == [spelling, "", "9000000000000000"]


def test_spss_dates_and_an_impossible_one():
    frame = TOWNS.assign(day=[86_400.0, 9e15] * 4, start=[30_600.0] * 8)
    pyreadstat.write_sav(frame, "t.sav", variable_format={"day": "EDATE10", "start": "TIME8"})
    labels = read("t.sav").labels
    assert labels["day"].to_pylist()[:2] == ["1582-10-15", "9000000000000000"]
    assert labels["start"][0].as_py() == "08:30:00"


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_text_in_an_old_encoding(version):
    TOWNS.replace({"name": {"a": "XXXX"}}).to_stata("t.dta", version=version, write_index=False)
    Path("t.dta").write_bytes(Path("t.dta").read_bytes().replace(b"XXXX", "Łódź".encode("cp1250")))
    assert read("t.dta", encoding="cp1250").labels["name"][0].as_py() == "Łódź"
    assert "--encoding" in read("t.dta").notes[0]


def test_spss_text_in_another_encoding_than_it_names(cured):
    pyreadstat.write_sav(TOWNS.replace({"name": {"a": "XXXX"}}), "t.sav")
    Path("t.sav").write_bytes(Path("t.sav").read_bytes().replace(b"XXXX", "Łódź".encode("cp1250")))
    assert read("t.sav", encoding="cp1250").labels["name"][0].as_py() == "Łódź"
    cured("table", "t.sav")


def test_variable_labels_are_titles(write):
    assert read(write(TOWNS, column_labels={"income": "Income  per head"})).titles == {"income": "Income per head"}


def test_titles_are_shown_only_to_readers(write, run):
    path = write(TOWNS, column_labels={"income": "Income per head", "age": "Age"})
    for command in ("build", "pca"):
        run(command, path, "--report", "r.md", "--report", "r.json", "-o", "out.csv", "-q")
        assert "| Income per head (income)" in Path("r.md").read_text().replace("\\", "")
        assert "per head" not in Path("r.json").read_text() + Path("out.csv").read_text()
