import pandas as pd
import pytest

import composite_index as ci
from composite_index.reading.formats import delimited
from composite_index.spec.clauses import Condition
from composite_index.workflows.run import start_run

TOWNS = pd.DataFrame(
    {
        "town": ["Aston", "Barton", "Cork", "Derry (N)", "Élan", "Filey"],
        "income": [900, 4000, 12500, 3999, 7000, 150],
        "PL<5000": [100, 0, 100, 50, 0, 100],
        "water": [1.5, 2.5, 3.25, 4.5, 0.5, 9.5],
    }
)


def towns(run, path, *conditions, options=()):
    flags = [word for condition in conditions for word in ("--where", condition)]
    return list(run("table", path, *flags, *options).table.town)


@pytest.mark.parametrize(
    ("conditions", "query"),
    [
        (["income>=4000"], "income >= 4000"),
        (["income > 4000"], "income > 4000"),
        (["income<4000", "water<=4.5"], "income < 4000 and water <= 4.5"),
        (["income>150", "income<7e3"], "150 < income < 7000"),
        (["PL<5000=100"], "`PL<5000` == 100"),
        (["PL<5000<50"], "`PL<5000` < 50"),
        (["town~*TON"], "town.str.endswith('ton')"),
        (["town!~*ton", "town!=Cork"], "not town.str.endswith('ton') and town != 'Cork'"),
        (["town~é???", "town=Cork", "town~*(n)"], "town in ['Élan', 'Cork', 'Derry (N)']"),
    ],
)
def test_conditions_agree_with_pandas(run, saved, conditions, query):
    assert towns(run, saved(TOWNS), *conditions) == list(TOWNS.query(query).town)


def test_a_dict_key_may_end_in_an_operator():
    kept = ci.build(TOWNS, all_positive=True, where={"income>=": 900, "town!~": "b*", "PL<5000": [0, 100]}).scores
    assert list(TOWNS.town[kept.index]) == ["Aston", "Cork", "Élan"]


def test_numbers_are_compared_in_the_columns_notation(run, saved):
    path = saved("town;a;b\nA;1.200,5;1,5\nB;950;2,5\nC;12.000;3,5\nD;x;4,5\nE;;5,5\nF;-999;6,5\n")
    assert towns(run, path, "a>1000") == ["A", "C"]
    assert towns(run, path, "a<1000", options=["--na", "-999"]) == ["B"]


def test_stored_numbers_are_not_read_under_the_mark_of_text_cells(run):
    pd.DataFrame({"town": list("ABC"), "a": [1.234, "2,5", 7], "b": [1.5, 2.5, 3.5]}).to_excel("t.xlsx", index=False)
    assert towns(run, "t.xlsx", "a<3") == ["A", "B"]


def test_a_comparison_in_doubt_asks_for_the_decimal_mark(cured, saved):
    path = saved("town\ta\tb\nA\t1.200\t7\nB\t2.400\t5\nC\t3.100\t9\n")
    assert list(cured("table", path, "--where", "a>2").table.town) == ["B", "C"]


def test_bad_comparisons_are_explained(run, saved):
    assert "needs a plain number" in run("table", saved(TOWNS), "--where", "income>4,000", status=2).err
    assert "no row has a number > 1e6" in run("table", saved(TOWNS), "--where", "income>1e6", status=1).err


def test_examples_come_from_the_whole_column_with_the_nearest_first(run, saved, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 256)
    path = saved("town,a,b\n" + "".join(f"T{row:03},{row}.5,1.5\n" for row in range(300)) + "Zagreb,1.5,2.5\n")
    message = run("table", path, "--where", "town=zagreb", status=1).err
    assert 'such as "Zagreb", "T000", "T001"' in message
    assert "Try: --where town=Zagreb" in message


def test_only_a_misspelled_name_has_a_cure(run, cured, saved):
    path = saved("town,year,a,b\nZagreb,2007,1.5,2.5\nSplit,2007,2.5,3.5\n")
    assert list(cured("table", path, "--where", "town=Zagrbe").table.town) == ["Zagreb"]
    assert "Try:" not in run("table", path, "--where", "year=2007", "--where", "year=2008", status=1).err
    assert "Try:" not in run("table", path, "--where", "town=Split", "--where", "town=Pula", status=1).err


@pytest.mark.parametrize(
    ("filed", "flag", "expected"),
    [
        (["town~*ton", "income=900"], "INCOME=4000", ["Barton"]),
        (["town=Aston", "town=Cork"], "town!=Cork", ["Aston"]),
        (["town!=Aston"], "town!=Cork", ["Barton", "Derry (N)", "Élan", "Filey"]),
        (["town!=Aston"], "town=Aston", ["Aston"]),
        (["town!=Aston"], "town~*ton", ["Barton"]),
        (["income>5000", "income<9000"], "inc*>=4000", ["Barton", "Élan"]),
        (["PL<5000=100"], "PL<5000=50", ["Derry (N)"]),
    ],
)
def test_flags_and_a_config_file_combine(run, saved, filed, flag, expected):
    config = saved(f"where = {filed}", "index.toml")
    assert towns(run, saved(TOWNS), flag, options=["--config", config]) == expected


def test_the_repeat_line_holds_the_combined_conditions(saved, panel):
    config = saved('where = ["continent=Asia", "year=2002"]', "index.toml")
    started = start_run("build", saved(panel), {"config": config, "where": ["year=2007"]})
    assert started.repeat_line == "cindex build table.csv --where continent=Asia --where year=2007"


def test_conditions_that_may_be_about_one_column_are_refused(run, saved):
    config = saved('where = ["a=1=x"]', "index.toml")
    assert "can't tell" in run("table", saved(TOWNS), "--config", config, "--where", "a=2=y", status=2).err


@pytest.mark.parametrize(
    ("text", "parts"), [("a=b!=3", ("a=b", "!=", "3")), ("a=c", ("a", "=", "c")), ("a=b>=3", ("a=b", ">=", "3"))]
)
def test_the_longest_header_wins_over_an_operator(text, parts):
    assert Condition.resolve(text, ["a", "a=b"]) == parts
