"""`--indicators` in every command and format, and `init`."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import ROOT, STATES, WORSE, close, expected_index, standardised, towns

import composite_index as ci

SAMPLE = ROOT / "sample_data" / "us_states_indicators.csv"
SHEET = pd.DataFrame(
    {
        "name": ["income", "murder", "graduates"],
        "direction": [1, -1, 1],
        "weight": [1.125, 0.375, 1.5],
        "log": [True, False, False],
    }
)


def by_formula(states):
    z = standardised(states[list(SHEET.name)].assign(income=np.log(states.income)))
    return z @ (SHEET.direction * SHEET.weight / SHEET.weight.sum()).to_numpy()


def next_command(report):
    [line] = re.findall(r"^cindex (build .*)$", report, re.MULTILINE)
    return shlex.split(line)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("s.csv", lambda path: SHEET.to_csv(path, encoding="utf-8-sig")),
        ("s.csv", lambda path: SHEET.to_csv(path, sep=";", decimal=",", index=False)),
        ("s.csv.gz", SHEET.to_csv),
        ("s.xlsx", lambda path: SHEET.to_excel(path, startrow=3, startcol=1, index=False)),
        ("s.ods", SHEET.to_excel),
        ("s.parquet", SHEET.to_parquet),
        ("s.json", lambda path: SHEET.to_json(path, orient="records")),
        ("s.dta", SHEET.to_stata),
    ],
)
def test_any_format(name, write, run, states):
    write(name)
    close(run("build", STATES, "--indicators", name).table["index"], by_formula(states))


def test_the_data_and_the_sheet_in_one_workbook_with_merged_parents(states):
    with pd.ExcelWriter("both.xlsx", engine="openpyxl") as book:
        states.rename(columns={"state": "name"}).to_excel(book, sheet_name="Data", index=False)
        rows = pd.DataFrame({"name": ["income", "graduates", *WORSE], "parent": ["a", None, "b", None]})
        rows.to_excel(book, sheet_name="Index", index=False)
        book.sheets["Index"].merge_cells("B2:B3")
        book.sheets["Index"].merge_cells("B4:B5")
    flagged = ci.build(
        STATES, columns=[*rows.name], negative=WORSE, dimension={"a": ["income", "graduates"], "b": WORSE}
    )
    close(ci.build("both.xlsx", indicators="both.xlsx", negative=WORSE).index, flagged.index)


@pytest.mark.parametrize("sheet", [SHEET, SHEET.set_index("name")])
def test_a_data_frame(sheet, states):
    result = ci.build(STATES, indicators=sheet)
    close(result.index, by_formula(states))
    assert "indicators=indicators)" in str(result)
    result.model.save("m.json")
    close(ci.apply("m.json", states).index, result.index)


def test_a_model_never_needs_the_sheet_again(run):
    shutil.copy(SAMPLE, "s.csv")
    built = run("build", STATES, "--indicators", "s.csv", "--save-model", "m.json")
    assert "--indicators s.csv" in built.err
    assert json.loads(Path("m.json").read_text())["options"] == {"indicators": "s.csv"}
    Path("s.csv").unlink()
    assert run("apply", "m.json", STATES).out == built.out
    run("explain", "m.json", STATES)


def test_a_config_file_finds_it_and_no_output_replaces_it(run, states):
    Path("job").mkdir()
    SHEET.to_csv("job/s.csv")
    Path("job/c.toml").write_text('indicators = "s.csv"')
    close(run("build", STATES, "--config", "job/c.toml").table["index"], by_formula(states))
    assert "is an input" in run("build", STATES, "--config", "job/c.toml", "-o", "job/s.csv", status=2).err
    with pytest.raises(ci.UsageError, match="is an input"):
        ci.build(STATES, indicators="job/s.csv").model.save("job/s.csv")


def test_pca_table_and_robustness(states):
    sheet = SHEET.assign(per=[None, "density", None], low=[1, None, None], parent=["a", "a", "b"])
    prepared = states[list(SHEET.name)].assign(income=np.log(states.income), murder=states.murder / states.density)
    close(ci.pca(STATES, indicators=sheet).eigenvalues, np.linalg.eigvalsh(prepared.corr())[::-1])
    tidy = ci.read_table(STATES, indicators=sheet.assign(direction=None)).table
    assert list(tidy) == ["state", "region", "income", "murder", "graduates", "density"]
    close(ci.robustness(STATES, indicators=SHEET, draws=10).index, by_formula(states))


def test_without_a_column_of_directions_they_are_guessed(states):
    result = ci.build(STATES, indicators=SHEET[["name"]])
    close(result.index, expected_index(states[list(SHEET.name)], ["murder"]))
    assert "cindex init" in result.warnings[0]


def test_titles_help_to_guess_directions():
    table = towns().set_axis(["town", "v1", "v2", "v3", "v4"], axis=1).eval("v1 = -v1")
    sheet = pd.DataFrame({"name": ["v1", "v2", "v3"], "title": ["Poverty", "Literacy", None]})
    assert ci.build(table, indicators=sheet).details["directions_by_name"] == {"v1": -1, "v2": 1}


def test_a_long_table_with_a_population_beside_each_figure():
    wide = towns().assign(people=np.arange(40.0) + 100)
    long = wide.melt(["town", "people"], var_name="series")
    sheet = pd.DataFrame({"name": ["wage", "piped"], "direction": 1, "per": ["people", None]})
    result = ci.build(long, long="series", value="value", indicators=sheet)
    close(result.index, expected_index(wide[["wage", "piped"]].assign(wage=wide.wage / wide.people)))


@pytest.mark.parametrize(
    ("sheet", "flags", "status"),
    [
        ("name,parent\nincome,a\nmurder,a\ngraduates,b\n", [], 2),
        ("name,direction\nincome,1\nmurder,-1\n", ["--columns", "income,murder,density"], 2),
        ("name,parent,direction\nincome,a,1\nmurder,b,-1\n", ["--dimension-weights", "a=2"], 2),
        ("name,direction\nincome,1\nmurder,-1\ndensity,1\n", ["--weights", "income=1,murder=2"], 2),
        ("name,direction,low\nincome,1,0\nmurder,-1,\n", [], 2),
        ("name,direction\nincome,1\nmurder,-1\nregion,1\n", [], 1),
    ],
)
def test_try_lines_work_beside_a_sheet(sheet, flags, status, cured, saved):
    assert len(cured("build", STATES, "--indicators", saved(sheet), *flags, status=status).table) == 50


def test_a_sheet_keeps_pandas_off_the_csv_path():
    code = "import sys, composite_index.cli as cli\ntry: cli.main()\nfinally: assert 'pandas' not in sys.modules"
    subprocess.run(
        [sys.executable, "-c", code, "build", STATES, "--indicators", SAMPLE], check=True, capture_output=True
    )


@pytest.mark.parametrize("name", ["s.csv", "s.tsv", "s.xlsx", "s.json", "s.parquet"])
def test_init_prints_a_command_that_builds(name, run, saved):
    table = towns().rename(columns={"wage": "=wage*", "reading": "=wage? [literacy]", "piped": "piped, %"})
    table["lifespan"] = table.pop("lifespan").mask(table.index == 3, -77)
    report = run("init", saved(table), "--na", "-77", "--id", "town", "-o", name).out
    assert next_command(report) == ["build", "table.csv", "--indicators", name, "--na", "-77"]
    close(run(*next_command(report)).table["index"], expected_index(table.replace(-77, np.nan)))


def test_init_gives_its_reasons(states):
    table = states.assign(latitude=np.linspace(25, 49, 50), fips=np.arange(50) * 2 + 1, same=1.5, x7=-states.income)
    sheet = ci.init(table).set_index("name")
    assert list(sheet.index) == list(table) and sheet.weight.isna().all()
    for name, role, direction, reason in [
        ("state", "label", 0, "text"),
        ("fips", "label", 0, "code"),
        ("latitude", "unused", 0, "coordinates"),
        ("same", "unused", 0, "same in every row"),
        ("murder", "indicator", -1, "name"),
        ("x7", "indicator", -1, "data alone"),
        ("density", "indicator", 0, "long tail"),
    ]:
        row = sheet.fillna({"direction": 0}).loc[name]
        assert (row.role, row.direction) == (role, direction) and reason in row.note


def test_init_leaves_directions_open_where_no_name_says_which_end_is_good():
    assert ci.init(towns().set_axis(["town", "v1", "v2", "v3", "v4"], axis=1)).direction.isna().all()


def test_init_makes_rates_of_counts():
    table = towns()
    population = np.random.default_rng(1).lognormal(10, 1.2, 40).round()
    counts = table[["town"]].assign(
        population=population,
        literate=(population * table.reading / 100).round(),
        unemployed=(population * (100 - table.piped) / 400).round(),
    )
    sheet = ci.init(counts)
    assert list(sheet.role[1:]) == ["unused", "indicator", "indicator"] and set(sheet.per[2:]) == {"population"}
    rates = counts[["literate", "unemployed"]].div(population, axis=0)
    close(ci.build(counts, indicators=sheet).index, expected_index(rates, ["unemployed"]))


def test_init_sets_aside_a_sparse_column_or_fills_scattered_gaps(run, saved):
    table = towns()
    sheet = ci.init(table.assign(piped=table.piped[:8])).set_index("name")
    assert sheet.role["piped"] == "unused" and "80%" in sheet.note["piped"]
    for position, name in enumerate(table.columns[1:]):
        table.loc[7 * position : 7 * position + 6, name] = np.nan
    assert next_command(run("init", saved(table)).err)[-2:] == ["--missing", "median"]


def test_init_never_replaces_a_file(run, cured, saved):
    saved("name\nreviewed\n", "s.csv")
    cured("init", STATES, "-o", "s.csv", status=2)
    assert Path("s.csv").read_text() == "name\nreviewed\n" and Path("s_new.csv").exists()
    cured("init", STATES, "-o", "s.md", status=2)


def test_the_workbook_is_a_form(run, saved):
    run("init", saved(towns().rename(columns={"wage": "=1+1"})), "-o", "s.xlsx")
    sheet = openpyxl.load_workbook("s.xlsx").active
    assert sheet.freeze_panes == "B2" and (sheet["A3"].value, sheet["A3"].data_type) == ("=1+1", "s")
    lists = {str(rule.sqref)[0]: rule.formula1 for rule in sheet.data_validations.dataValidation if rule.type == "list"}
    assert lists == {
        "D": '"indicator,dimension,label,unused,category,ordinal"',
        "F": '"1,-1"',
        "H": "$A$2:$A$6",
        "I": '"yes,no"',
    }
    assert sheet.column_dimensions["L"].number_format == "@" and all(cell.value for cell in sheet["M"])
