"""Columns of numbers that measure nothing, counts that measure size, and gaps that leave most rows out."""

import numpy as np
import pandas as pd
import pytest
from support import close, expected_index, towns

import composite_index as ci

CLEAN = towns()
FIGURES = list(CLEAN.columns[1:])
RANDOM = np.random.default_rng(2)
WIDTH = RANDOM.uniform(1, 3, 40).round(2)
NO_MEASURES = {
    "a rank under any header": {"x": CLEAN.wage.rank(ascending=False)},
    "a quintile under any header": {"x": pd.qcut(CLEAN.piped, 5, labels=False) + 1},
    "a percentile": {"x": (CLEAN.reading.rank() - 1) / 39},
    "a rank among more places": {"Lugar nacional": CLEAN.wage.rank() * 50 + 7},
    "a rank of something else": {"x": np.random.default_rng(3).permutation(40) + 1},
    "a change of rank": {"Rank change": np.arange(40) * 7 % 19 - 9},
    "a sample size": {"Households surveyed": np.arange(40) * 7 % 19 + 900},
    "a response rate": {"Response rate": 90 + WIDTH},
    "an altitude among coordinates": {"Latitud": 40 + WIDTH, "Longitud": -WIDTH[::-1], "Altitud": 700 * WIDTH},
    "a margin of error": {"Margen de error": WIDTH},
    "limits beside their figure": {"lo": CLEAN.lifespan - WIDTH, "hi": CLEAN.lifespan + WIDTH},
    "a standard error": {"piped_se": WIDTH},
    "coordinates": {"Latitud": 40 + WIDTH, "Longitud": -WIDTH[::-1]},
    "years under any header": {"x": RANDOM.integers(2015, 2020, 40)},
    "an earlier result": {"index": expected_index(CLEAN), "rank": expected_index(CLEAN).rank(), "class": [1, 2] * 20},
}


@pytest.mark.parametrize("kind", NO_MEASURES)
def test_they_are_indicators_only_if_named(kind, saved):
    path = saved(CLEAN.assign(**NO_MEASURES[kind]))
    result = ci.build(path, all_positive=True)
    close(result.index, expected_index(CLEAN))
    assert next(iter(NO_MEASURES[kind])) in result.warnings[0]
    assert len(ci.build(path, all_positive=True, columns=[*FIGURES, *NO_MEASURES[kind]]).weights) > len(FIGURES)


def test_the_census_bureaus_codes_for_margins():
    table = CLEAN.set_axis(["town", "E_POV", "M_POV", "B01_001E", "B01_001M"], axis=1)
    assert list(ci.build(table, all_positive=True).weights.index) == ["E_POV", "B01_001E"]


def test_codes_under_any_header_become_labels():
    table = CLEAN.assign(zone=np.tile(list("ABCDE"), 8), z=np.tile([3, 1, 5, 2, 4], 8), k=RANDOM.permutation(40) + 7001)
    result = ci.build(table[["z", "zone", "k", *CLEAN]], all_positive=True)
    assert list(result.table)[:4] == ["z", "zone", "k", "town"] and list(result.weights.index) == FIGURES


def test_whole_numbers_before_the_names_stop(saved, cured):
    table = CLEAN.assign(q=RANDOM.integers(100, 9000, 40))[["q", *CLEAN]]
    close(cured("build", saved(table), "--all-positive").table["index"], expected_index(CLEAN))


MEASURES = {
    "two values": {"x": (CLEAN.wage > 4800) + 1},
    "an ordinal scale": {"x": RANDOM.integers(1, 6, 40)},
    "a series code": {"EN.ATM.GHGT.KT.CD": RANDOM.integers(100, 9000, 40)},
    "an amount for a decile": {"Wage of the top decile": RANDOM.integers(7000, 9000, 40)},
    "two sexes around their total": {"men": CLEAN.lifespan - WIDTH, "women": CLEAN.lifespan + WIDTH},
    "a length": {"long": WIDTH},
    "high and low": {"low birth weight": WIDTH, "high school": 50 + WIDTH[::-1]},
}


@pytest.mark.parametrize("kind", MEASURES)
def test_measures_that_look_like_them_stay(kind):
    assert list(ci.read_table(CLEAN.assign(**MEASURES[kind])).table)[1:] == [*FIGURES, *MEASURES[kind]]


def test_in_a_table_of_nothing_but_ranks_they_are_the_indicators():
    ranks = CLEAN.assign(**CLEAN[FIGURES].rank()).rename(
        columns=lambda name: f"{name} rank" if name in FIGURES else name
    )
    assert len(ci.build(ranks, all_positive=True).weights) == 4


@pytest.mark.parametrize("header", ["Einwohner", "x"])
def test_counts_stop_until_they_are_rates(header, saved, cured):
    people = RANDOM.lognormal(12, 1, 40).round()
    counts = CLEAN[FIGURES[1:]].mul(people / 100, axis=0).round()
    path = saved(pd.concat([CLEAN[["town", "wage"]], counts], axis=1).assign(**{header: people}))
    expected = expected_index(counts.div(people, axis=0).assign(wage=CLEAN.wage))
    counted = saved(counts.assign(**{header: people}), "counts.csv")
    close(cured("build", counted, "--all-positive").table["index"], expected_index(counts.div(people, axis=0)))
    close(ci.build(path, all_positive=True, per={header: FIGURES[1:]}).index, expected)
    assert ci.build(counted, all_positive=True, columns="*").rank.corr(pd.Series(people).rank()) < -0.95


def test_sparse_columns_stop_until_they_are_left_out(saved, cured):
    table = CLEAN.assign(rare=CLEAN.wage.where(CLEAN.index < 15), rarer=CLEAN.piped.where(CLEAN.index > 35))
    close(cured("build", saved(table), "--all-positive").table["index"], expected_index(CLEAN))
    assert ci.build(table.drop(columns="rarer"), all_positive=True, missing="drop").rank.count() == 15


def test_scattered_gaps_are_filled_rather_than_left_out():
    table = pd.DataFrame(RANDOM.normal(size=(200, 30))).add_prefix("v").mask(RANDOM.random((200, 30)) < 0.05)
    with pytest.raises(ci.DataError) as stop:
        ci.build(table)
    assert stop.value.suggestions[0] == {"missing": "median"}


def test_one_stop_tells_of_all_that_lies_ahead(run, saved, cured):
    table = CLEAN.astype({"piped": str}).assign(rare=CLEAN.wage.where(CLEAN.index < 4))
    table.loc[0, "piped"] = "nil"
    path = saved(pd.concat([table.assign(sex="Total"), table.assign(sex="F", wage=table.wage / 2)]))
    stop = run("build", path, "--all-positive", status=1).err
    assert all(word in stop for word in ('"nil"', '"sex"', "rare"))
    close(cured("build", path, "--all-positive").table["index"][1:], expected_index(CLEAN[1:]))


@pytest.mark.parametrize("seed", range(60))
def test_a_clean_table_is_read_as_it_is(seed):
    random = np.random.default_rng(seed)
    n_rows, n_columns = random.choice([6, 15, 40, 120]), random.choice([2, 4, 12, 30])
    z = random.normal(size=(n_rows, 1)) * random.uniform(0, 2) + random.normal(size=(n_rows, n_columns))
    kinds = [(50 + 10 * z).round(1), np.exp(4 + z).round(), (z > 0) * 1, np.clip((3 + z).round(), 1, 5), z]
    table = pd.DataFrame(kinds[seed % 5]).add_prefix("v")
    table.insert(0, "town", sorted(towns(n_rows).town) if seed % 2 else towns(n_rows).town)
    result = ci.read_table(table)
    assert result.table.shape == table.shape and not result.warnings


def _counts_of_people():
    random = np.random.default_rng(0)
    people = random.lognormal(10, 1, (40, 1))
    return pd.DataFrame((people * random.uniform([1, 0.2, 0.1], [1, 0.22, 0.11], (40, 3))).round())


def test_the_cure_for_counts_leaves_an_empty_place_unscored(cured, saved):
    table = _counts_of_people().set_axis(["population", "children", "cars"], axis=1)
    table.loc[9] = 0
    ranks = cured("build", saved(CLEAN[["town"]].join(table))).table["rank"]
    assert list(ranks.index[ranks.isna()]) == [9]


def test_one_count_over_time_is_not_divided_by_its_largest_period(saved):
    periods = [f"{year} first to fourth quarter" for year in (2019, 2020, 2021)]
    assert len(ci.build(saved(CLEAN[["town"]].join(_counts_of_people().set_axis(periods, axis=1)))).table) == 40


def test_a_named_score_before_the_names_is_no_code(saved):
    table = CLEAN.copy()
    table.insert(0, "Hardship index", np.random.default_rng(0).permutation(60)[:40] + 20)
    assert not ci.read_table(saved(table)).warnings
