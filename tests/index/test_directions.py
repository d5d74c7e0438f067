"""Guessed directions: from the names, and then from the data."""

import re
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import STATES, close, expected_index

import composite_index as ci


def one_factor(loadings, seed=0, rows=80):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 1)) * list(loadings.values()) + 0.5 * random.normal(size=(rows, len(loadings)))
    return pd.DataFrame(values, columns=list(loadings))


def flags_after(label, text):
    [flags] = re.findall(rf"^ *{label}: +(.+)$", text, re.MULTILINE)
    return shlex.split(flags)


def test_names_win_over_the_data_which_settles_the_rest_beside_them():
    table = one_factor({"income": 1, "poverty": -1, "a": -1, "b": -1, "c": -1, "d": 1, "e": 0, "crime": 0.3})
    result = ci.build(table)
    close(result.index, expected_index(table, ["poverty", "a", "b", "c", "crime"]))
    assert result.details["directions_by_name"] == {"income": 1, "poverty": -1, "crime": -1}
    assert result.details["high_is"] == "better" and "high is better off" in str(result)
    assert ci.pca(table).details["alpha"] == ci.pca(table, negative="poverty,a,b,c,crime").details["alpha"]


def test_four_bad_things_in_five_are_a_deprivation_index(run, saved):
    table = one_factor({"poverty": 1, "crime": 1, "illiteracy": 1, "a": 1, "income": -1})
    result = ci.build(table)
    close(result.index, expected_index(table, ["income"]))
    assert result.details["high_is"] == "worse" and "high is worse off" in str(result)
    three_in_four = table.drop(columns="a")
    close(ci.build(three_in_four).index, expected_index(three_in_four, ["poverty", "crime", "illiteracy"]))
    all_bad = run("build", saved(table.drop(columns="income")), "-q", "--save-model", "model.json")
    assert "worse off" in all_bad.err and flags_after("To confirm", all_bad.err) == ["--all-positive"]


def test_good_things_alone_get_no_warning():
    assert ci.build(one_factor({"income": 1, "literacy": 1, "a": 1})).warnings == []


@pytest.mark.parametrize("seed", range(6))
def test_with_no_names_the_larger_side_is_positive_and_then_the_first_name(seed):
    tied = one_factor({"d": 1, "B": 1, "c": -1, "a": -1}, seed)
    close(ci.build(tied).index, expected_index(tied, ["d", "B"]))
    uneven = one_factor({"a": 9, "b": 9, "c": -0.5, "d": -0.5, "e": -0.5}, seed, rows=400)
    close(ci.build(uneven).index, expected_index(uneven, ["a", "b"]))
    assert ci.build(uneven).details["high_is"] is None


def test_with_no_names_the_warning_offers_both_ways(run, saved):
    path = saved(one_factor({"a": 1, "b": 1, "c": -1}))
    guessed = run("build", path, "-q")
    assert run("build", path, "-q", *flags_after("To confirm", guessed.err)) == (guessed.out, "")
    close(run("build", path, *flags_after("The other way", guessed.err)).table["index"], -guessed.table["index"])


def test_the_first_component_keeps_its_printed_sign_and_says_what_it_means(run, saved):
    path = saved(one_factor({"poverty": 1, "crime": 1, "income": -1}))
    guessed = run("build", path, "--method", "first", "-q")
    assert "worse off, with low income" in guessed.err
    assert run("build", path, "--method", "first", "-q", *flags_after("To confirm", guessed.err)).out == guessed.out


def test_a_variables_title_is_read_before_its_name():
    import pyreadstat

    table = one_factor({"v1": 1, "v2": 1, "v3": 1})
    pyreadstat.write_dta(table, "t.dta", column_labels=["Income", "Literacy", "Infant mortality"])
    assert ci.build("t.dta").details["directions_by_name"] == {"v1": 1, "v2": 1, "v3": -1}


@pytest.mark.parametrize("in_runs", [True, False])
def test_the_flag_is_short_and_works_for_many_long_headers(in_runs, run, saved):
    topics = ["Deaths", "Income", "Unemployment", "Literacy", "Households with no car"]
    groups = [f"residents aged {age} to {age + 4}, both sexes: estimate [2020]" for age in range(0, 100, 5)]
    headers = [f"{topic}, {group}" for group in groups for topic in topics]
    if in_runs:
        headers = sorted(re.sub("[,:]", "", header) for header in headers)
    path = saved(one_factor(dict.fromkeys(headers, 0), rows=150))
    guessed = run("build", path, "-q")
    assert guessed.err.count("Warning") == 1 and len(guessed.err) < 500
    assert run("build", path, "-q", *flags_after("To confirm", guessed.err)).out == guessed.out


@pytest.mark.parametrize(
    "options",
    [["--save-model", "m.json"], ["--dimension", "a=income:life_expectancy", "--dimension", "b=murder:density"]],
)
def test_a_guess_is_not_built_on_until_it_is_confirmed(options, run, cured):
    confirmed = cured("build", STATES, *options, status=2)
    other_way = flags_after("Or", run("build", STATES, *options, status=2).err)
    close(run("build", STATES, *options, *other_way).table["index"], -confirmed.table["index"])


def test_the_cure_for_a_reversal_keeps_the_old_way_up(run, cured):
    run("build", STATES, "--negative", "income,life_expectancy,graduates,density", "-o", "out.csv")
    before = pd.read_csv("out.csv")
    cured("build", STATES, "-o", "out.csv", status=3)
    close(pd.read_csv("out.csv")["index"], before["index"])


def test_declared_directions_load_no_word_lists():
    code = f"import sys, composite_index as ci; str(ci.build({str(STATES)!r}, all_positive=True)); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "index.directions" in modules and "structure.directions" not in modules
