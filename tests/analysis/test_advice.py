"""Advice, warnings and errors about the indicators: each flag that they offer is pasted and run."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from support import NEGATIVE, STATES, close, expected_index, synthetic


@pytest.fixture
def pasted(run):
    """Runs a command, and then again with each line of flags that it offers."""

    def command(*arguments):
        offers = re.findall(r"^ *(?:Add|Or): +(.+)$", run(*arguments).err, re.MULTILINE)
        return {flags: run(*arguments, *shlex.split(flags)) for flags in offers}

    return command


@pytest.fixture
def counts():
    random = np.random.default_rng(0)
    people = random.lognormal(11, 0.5, 200).round()
    columns = {name: (people * random.uniform(0.2, 0.6, 200)).round() for name in ("a", "b b", "c, d")}
    return pd.DataFrame(columns).assign(population=people)


def test_only_the_counts_are_divided_by_the_population(counts, pasted, saved):
    table = counts.assign(share=np.random.default_rng(1).uniform(size=200))
    [rates] = [
        ran
        for flags, ran in pasted("build", saved(table), "--all-positive", "--columns", "*").items()
        if "--per" in flags
    ]
    expected = counts.iloc[:, :3].div(counts.population, axis=0).assign(share=table.share)
    close(rates.table["index"], expected_index(expected))


@pytest.mark.parametrize("change", [{"population": lambda t: t.population.mask(t.index == 7, 0)}, {}])
def test_no_denominator_is_offered_that_would_fail(change, counts, pasted, saved):
    options = ["--all-positive"] if change else ["--negative", "population"]
    assert not any(
        "--per" in flags for flags in pasted("build", saved(counts.assign(**change)), "--columns", "*", *options)
    )


def test_no_log_is_advised_for_a_zero_in_a_row_that_is_not_fitted(pasted, saved):
    table = synthetic(0, 100, 3).assign(tail=np.random.default_rng(0).lognormal(0, 2, 100))
    assert list(pasted("build", saved(table), "--all-positive")) == ["--log tail", "--winsorize 0.02"]
    table.loc["area 3", ["v0", "tail"]] = np.nan, 0
    assert list(pasted("build", saved(table), "--all-positive")) == ["--winsorize 0.02"]


@pytest.mark.parametrize(
    ("options", "offers"),
    [(["--all-positive"], ["--exclude v0", "--missing median"]), (["--negative", "v0"], ["--missing median"])],
)
def test_the_cures_for_many_unscored_rows(options, offers, pasted, saved):
    table = synthetic(0, 60, 4)
    table.iloc[:20, 0] = np.nan
    assert list(pasted("build", saved(table), *options)) == offers


@pytest.mark.parametrize(
    "options",
    [
        ["--retain", "9"],
        ["--classes", "12", "--class-rule", "dalenius-hodges"],
        ["--weights", "income=2,illiteracy=1,murder=1"],
        ["--weights", "income=2"],
        ["--dimension", "a=income,illiteracy,murder"],
        ["--dimension", "other=income,graduates"],
        ["--dimension", "a=income:life_expectancy", "--dimension", "b=murder:density", "--dimension-weights", "a=2"],
    ],
)
def test_bad_usage_is_cured(options, cured):
    assert cured("build", STATES, *NEGATIVE, *options, status=2).table["index"].notna().all()


@pytest.mark.parametrize(
    "options", [["--log", "income,density"], ["--per", "income=murder", "--per", "density=graduates"]]
)
def test_values_that_are_not_above_zero_are_cured_at_once(options, states, cured, saved):
    states.loc[3, "income"] = -3
    states.loc[5, "density"] = -0.5
    assert len(cured("build", saved(states), *NEGATIVE, *options).table) == 48


def test_variances_too_far_apart_are_cured(cured, saved):
    table = synthetic(0, 50, 3) * [1e-12, 1, 1e12]
    table["v3"] = table.v2 + table.v1
    assert "Correlation Matrix" in cured("pca", saved(table), "--matrix", "covariance").out
