"""Results in every format."""

import json
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import NEGATIVE, WORSE, close, expected_index, synthetic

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
