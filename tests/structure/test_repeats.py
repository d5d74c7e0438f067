"""Places that come more than once."""

import numpy as np
import pandas as pd
import pytest
from support import close, expected_index, towns

import composite_index as ci

CLEAN = towns()
FIGURES = list(CLEAN.columns[1:])


def stacked(header, values):
    return pd.concat([towns(seed=seed).assign(town=CLEAN.town, **{header: value}) for seed, value in enumerate(values)])


@pytest.mark.parametrize(
    ("header", "periods"),
    [("vuosi", [2001, 2011]), ("x", ["2019Q4", "2020Q1"]), ("x", ["Jan 2020", "Feb 2020"]), ("Wave", [1, 2, 3])],
)
@pytest.mark.parametrize("options", [{}, {"columns": "wage:lifespan"}])
def test_periods_are_ranked_apart(header, periods, options, saved):
    table = stacked(header, periods).assign(row_key=lambda t: [f"K-{number}" for number in range(len(t))])
    result = ci.build(saved(table), all_positive=True, **options)
    close(result.index, expected_index(table[FIGURES]))
    close(result.rank, result.table.groupby(header)["index"].rank(ascending=False))
    assert f"--time {header}" in result.warnings[-1]


def test_periods_in_a_long_file(saved):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 2)), columns=["a", "b"])
    table = table.assign(town=[f"t{number % 15_000}" for number in table.index], rok=2019 + table.index // 15_000)
    assert ci.build(saved(table), all_positive=True).rank.max() == 15_000


def test_a_model_does_not_need_periods_that_were_only_found():
    panel = stacked("year", [2019, 2020])
    model = ci.build(panel, all_positive=True).model
    close(model.apply(CLEAN).index, expected_index(CLEAN, base=panel))
    assert ci.build(CLEAN, all_positive=True).model.apply(panel).rank.max() == 40


def test_the_user_may_pool_the_periods():
    panel = stacked("year", [2019, 2020])
    assert ci.build(panel, all_positive=True, key="town,year").rank.max() == 80
    assert ci.build(panel, all_positive=True, exclude="year").rank.max() == 80


LONG = CLEAN.melt("town", var_name="Mutató", value_name="Érték")
BY_SEX = stacked("nem", ["összesen", "férfi", "nő"])
STOPS = {
    "long": LONG,
    "long, with years across": LONG.rename(columns={"Érték": "2020"}).assign(
        **{"2019": LONG.index + 0.5, "2021": None}
    ),
    "long and split": BY_SEX.melt(["town", "nem"], var_name="Mutató", value_name="Érték"),
    "split": BY_SEX,
    "split within one label": BY_SEX.assign(**{"sex,geo": np.repeat(["T,", "M,", "F,"], 40) + BY_SEX.town})[
        ["sex,geo", *FIGURES]
    ],
    "blocks with nothing to tell them apart": BY_SEX.drop(columns="nem"),
    "places across": CLEAN.set_index("town").T.reset_index(names="Thema"),
}


@pytest.mark.parametrize("kind", STOPS)
def test_a_stacked_table_stops_with_its_cure(kind, saved, cured):
    close(cured("build", saved(STOPS[kind]), "--all-positive").table["index"], expected_index(CLEAN))


def test_a_sex_that_is_coded_in_numbers_stops(run, saved):
    assert "Try: --where g=" in run("build", saved(stacked("g", [1, 2])), status=1).err


def test_series_that_outnumber_the_places_are_still_the_series(saved):
    names = [f"Share of households in group {letter}" for letter in "abcdefghijkl"]
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 12)), CLEAN.town[:6].rename("a"), names)
    with pytest.raises(ci.DataError) as stop:
        ci.build(wide.reset_index().melt("a", var_name="b", value_name="c"))
    assert stop.value.suggestions[0] == {"long": "b", "value": "c"}


def test_in_python_a_suggestion_keeps_the_options_that_it_adds_to():
    options = {"all_positive": True, "where": {"town!": CLEAN.town[0]}}
    with pytest.raises(ci.DataError) as stop:
        ci.build(BY_SEX, **options)
    close(ci.build(BY_SEX, **options | stop.value.suggestions[0]).index, expected_index(CLEAN[1:]))


def test_some_places_in_several_periods_stop(run, saved):
    table = pd.concat([CLEAN.assign(year=2020), towns(seed=1).assign(town=CLEAN.town, year=2015)[:8]])
    assert "Try: --time year" in run("build", saved(table), status=1).err


def test_a_copied_row_counts_once(saved):
    result = ci.build(saved(pd.concat([CLEAN, CLEAN[3:5]])), all_positive=True)
    close(result.index, expected_index(CLEAN))
    assert "The first, on line 42, is a copy of line 5" in result.warnings[0]


_random = np.random.default_rng(1)
FINE = {
    "homonyms": CLEAN.assign(town=[*CLEAN.town[:34], *CLEAN.town[:6]], state=np.repeat(list("ABCD"), 10)),
    "households": CLEAN.assign(town=_random.choice(list("ABCDE"), 40), head=_random.choice(["m", "f"], 40)),
    "equal households": CLEAN.round(-1).assign(town=_random.choice(list("ABC"), 40), wage=_random.integers(2, size=40)),
    "parts numbered within each state": CLEAN.assign(state=np.repeat(list("ABCD"), 10), code=np.tile(range(10), 4)),
}


@pytest.mark.parametrize("kind", FINE)
def test_labels_that_repeat_for_other_reasons_are_fine(kind, saved):
    assert ci.build(saved(FINE[kind]), all_positive=True).rank.count() == 40


def test_the_places_and_years_are_found_among_many_labels(saved):
    panel = pd.concat([towns().assign(year=year, wage=lambda t, year=year: t.wage + year) for year in (2019, 2020)])
    remarks = {f"note {number}": np.random.default_rng(number).choice(["old", "new"], 80) for number in range(60)}
    ranks = ci.build(saved(panel.assign(**remarks)), all_positive=True).rank
    assert ranks.max() == 40


def test_the_cure_for_households_numbered_within_clusters_keeps_them_all(cured, saved):
    homes = towns().drop(columns="town")
    homes.insert(0, "household", [f"{number:02}" for number in range(1, 9)] * 5)
    homes.insert(0, "village", np.repeat(["Ash", "Birch", "Cedar", "Elm", "Fir"], 8))
    assert len(cured("build", saved(homes), "--all-positive").table) == 40
