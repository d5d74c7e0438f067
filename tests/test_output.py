"""Results and reports in every format, and where they go."""

import io
import json
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import GAPMINDER, NEGATIVE, STATES, WORSE, close, expected_index, synthetic

import composite_index as ci
from composite_index.output import workbook

READERS = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "json": lambda path: pd.DataFrame(json.loads(Path(path).read_text("utf-8"))),
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
    "parquet": pd.read_parquet,
}
HOSTILE = ["=1+1", "@x", "-3.5", "-", "+a", "<b>x</b>", "a|b*", "\x1b[2Jx", "[red]x[/red]", "<r>x</r>", "$x_$ & y"]


@pytest.mark.parametrize("kind", READERS)
def test_results_read_back_and_repeat(kind, run, saved, states):
    states.loc[:3, "state"] = ['say "hi", twice', "two\nlines", "tab\there", "東京\\"]
    states.loc[5, "murder"] = None
    for name in "ab":
        run("build", saved(states), *NEGATIVE, "-o", f"{name}.{kind}", "-q")
    back = READERS[kind](f"a.{kind}")
    assert back.state.tolist() == states.state.tolist()
    close(back["index"], expected_index(states, WORSE), 1e-13)
    close(back["rank"], back["index"].rank(ascending=False))
    if kind != "xlsx":  # its settings sheet names the file
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


def test_a_long_result_is_whole_in_every_chunk(run, saved):
    table = synthetic(0, 70_000, 3).reset_index()
    name = saved(table)
    for kind in ("csv", "json"):
        run("build", name, "--all-positive", "--sort", "-o", f"out.{kind}", "-q")
        back = READERS[kind](f"out.{kind}")
        assert back.area.tolist() == table.area[expected_index(table).sort_values(ascending=False).index].tolist()


def test_where_output_goes(run):
    plain = run("build", STATES, *NEGATIVE)
    assert plain.out.startswith("state,region,index,rank\nAlabama,South,-") and "Eigenanalysis" in plain.err
    to_file = run("build", STATES, *NEGATIVE, "-o", "a.csv")
    assert "Eigenanalysis" in to_file.out and not to_file.err
    assert run("build", STATES, *NEGATIVE, "-o", "a.csv", "--report", "r.md", "--report", "r.txt") == ("", "")
    assert run("build", STATES, *NEGATIVE, "-q") == (plain.out, "")
    assert "Eigenanalysis" in run("pca", STATES).out
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "r.md", "r.txt"]


def test_minitabs_layout_in_a_readers_order(run):
    text = re.sub(" +", " ", run("build", STATES, *NEGATIVE).err)
    marks = [
        "Read 50 rows",
        "low on",
        "Eigenanalysis of the Correlation Matrix",
        "\nEigenvalue 3.2191 1.1551 0.9069 0.3838 0.2019 0.1332\nProportion 0.537 0.193 0.151 0.064 0.034 0.022\n",
        "Variable PC1 PC2 PC3 PC4 PC5 PC6",
        "Kept 2 of 6",
        "\nLoadings",
        "\nWeights",
        "The index itself explains",
    ]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


def test_wide_tables_wrap_and_long_ones_say_where_the_rest_is():
    found = ci.build(synthetic(0, 200, 20))
    lines = str(found).split("Warnings")[0].splitlines()
    assert max(map(len, lines)) <= 100
    close(
        [cell for line in lines if line.startswith("Eigenvalue") for cell in line.split()[1:]], found.eigenvalues, 5e-5
    )
    assert "of 80 columns are shown; --report FILE.json has them all" in str(ci.build(synthetic(0, 200, 80)))


def test_input_columns_named_like_results_are_renamed(run, saved, states):
    found = run("build", saved(states.rename(columns={"state": "index", "region": "Rank"})), *NEGATIVE).table
    assert list(found) == ["index_input", "Rank_input", "index", "rank"] and found.index_input[0] == "Alabama"


def test_text_stays_text(run, saved, states):
    states.loc[: len(HOSTILE) - 1, "state"] = HOSTILE
    command = ["build", saved(states.rename(columns={"income": "<i>$\\frac{$\x1b[1m", "region": "=r"})), *NEGATIVE]
    ran = run(*command)
    assert ran.table.state[:5].tolist() == ["'=1+1", "'@x", "-3.5", "-", "'+a"] and "'=r" in ran.table
    markdown, table = (run(*command, "--format", kind).out for kind in ("markdown", "table"))
    assert r"| \<b\>x\</b\> |" in markdown and r"| a\|b\* |" in markdown
    run(*command, "-o", "x.xlsx", "--report", "r.html", "--report", "r.md", "--plots", "plots")
    cells = [row[0] for row in openpyxl.load_workbook("x.xlsx").worksheets[0].iter_rows(2, 12)]
    assert {cell.data_type for cell in cells} == {"s"} and cells[9].value == "<r>x</r>"
    page = Path("r.html").read_text("utf-8")
    assert "&lt;b&gt;x" in page
    for text in (
        ran.err.replace("<i>", ""),
        markdown,
        table.replace("<b>", ""),
        page,
        Path("r.md").read_text("utf-8"),
        Path("plots/weights.svg").read_text("utf-8"),
    ):
        assert "\x1b" not in text and not re.search(r"(?<!\\)<(i>|b>x)", text)


def test_the_workbook_is_finished(run):
    run("build", STATES, *NEGATIVE, "-o", "x.xlsx")
    first = Path("x.xlsx").read_bytes()
    book = openpyxl.load_workbook(io.BytesIO(first))
    assert book.sheetnames == ["Index", "Eigenanalysis", "Loadings", "Weights", "Diagnostics", "Settings"]
    assert book["Index"].freeze_panes == "A2" and book["Index"]["C2"].number_format == "0.0000"
    close(book["Eigenanalysis"]["B3"].value, 3.2191, 1e-4)
    run("build", STATES, *NEGATIVE, "-o", "x.xlsx")
    assert Path("x.xlsx").read_bytes() == first


def test_more_rows_than_excel_holds(run, monkeypatch):
    monkeypatch.setattr(workbook, "EXCEL_ROWS", 50)
    assert ".parquet" in run("build", STATES, "-o", "x.xlsx", status=1).err
    assert not list(Path().iterdir())


def test_every_command_has_a_page_that_stands_alone(run):
    options = ["--time", "year", "--all-positive"]
    run("build", GAPMINDER, *options, "--save-model", "m.json", "-q")
    for command, charts in [
        (["robustness", GAPMINDER, *options, "--draws", "20"], {"Rank intervals", "Trends", "Biplot", "Correlations"}),
        (["apply", "m.json", GAPMINDER], {"Weights", "Scree plot", "Trends"}),
        (["pca", STATES], {"Scree plot", "Score plot", "Loading plot", "Biplot", "Outlier plot"}),
    ]:
        run(*command, "--report", "r.html")
        page = Path("r.html").read_text("utf-8")
        assert charts <= set(re.findall('<img alt="(.*?)"', page))
        assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))


def test_a_page_of_very_many_rows_is_summarised():
    ci.build(synthetic(0, 100_000, 5), all_positive=True).save_report("r.html")
    assert Path("r.html").stat().st_size < 5e6 and "of 100,000 rows" in Path("r.html").read_text("utf-8")


def test_plots_as_png(run):
    run("pca", STATES, "--plots", "charts/new", "--plot-format", "png")
    assert {path.read_bytes()[1:4] for path in Path("charts/new").iterdir()} == {b"PNG"}


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("-o table.csv", 2, "is an input"),
        ("--save-model ./table.csv", 2, "is an input"),
        ("-o a.json --report a.json", 2, "two outputs"),
        ("-o a.doc", 2, "names no format"),
        ("--format xlsx", 2, "needs a file"),
        ("-o a.csv --report nowhere/r.txt", 1, "Can't write nowhere/r.txt"),
    ],
)
def test_a_bad_target_is_refused_before_anything_is_written(options, status, words, run, saved, states):
    assert words in run("build", saved(states), *options.split(), status=status).err
    assert [path.name for path in Path().iterdir()] == ["table.csv"]
