"""Rows that contain other rows are left out. Each table is invented, and holds one kind of evidence."""

import numpy as np
import pandas as pd
import pytest
from support import close, expected_index, towns

import composite_index as ci

RATES = towns()
FIGURES = list(RATES.columns[1:])
REGIONS = ["Upper Vale", "Coastland", "Midmark", "Fenshire"]
_people = np.random.default_rng(0).lognormal(10, 1, 40)
COUNTS = RATES.assign(**{name: (_people * RATES[name] / RATES[name].max()).round() for name in FIGURES})


def summary(rows, how, **labels):
    return pd.DataFrame([{**labels, **rows[FIGURES].agg(how).round(2)}])


def in_runs(table, how, above=True, parent=lambda number: {}, child=lambda number, position: {}):
    """Four runs of ten rows, each with a row that sums or averages it."""
    parts = []
    for number, name in enumerate(REGIONS, 1):
        rows = table[10 * number - 10 : 10 * number]
        extra = pd.DataFrame([child(number, position) for position in range(1, 11)], rows.index)
        pair = [summary(rows, how, **{"town": name, **parent(number)}), rows.assign(**extra)]
        parts += pair if above else pair[::-1]
    joined = pd.concat(parts)
    return joined[[name for name in joined if name not in FIGURES] + FIGURES]


def with_row(table, how, name, first=False, **labels):
    rows = [summary(table, how, town=name, **labels), table]
    return pd.concat(rows if first else rows[::-1])[table.columns]


def ranked_towns(table, saved, **options):
    return [name.strip(". ") for name in ci.read_table(saved(table), **options).table.town]


GROUPED = COUNTS.assign(zone=np.tile(REGIONS, 10))[["town", "zone", *FIGURES]]
ZONES = GROUPED.groupby("zone", as_index=False)[FIGURES].sum().assign(town=lambda table: table.zone + " area")
CLEAR = {
    "sums above their runs": with_row(in_runs(COUNTS, "sum"), "sum", "Utopia").assign(
        **{name: lambda t, name=name: np.r_[t[name][:-1], COUNTS[name].sum()] for name in FIGURES}
    ),
    "sums below their runs": in_runs(COUNTS, "sum", above=False),
    "a sum in the middle": pd.concat([COUNTS[:17], summary(COUNTS, "sum", town="Utopia"), COUNTS[17:]]),
    "sums of rounded parts": in_runs(COUNTS.assign(**COUNTS[FIGURES] / 100), "sum").round(1),
    "sums of groups, at the foot": pd.concat([GROUPED, ZONES]),
    "regions at the head": pd.concat([ZONES, GROUPED])[["town", *FIGURES]],
    "prefix codes": in_runs(
        RATES, "median", parent=lambda a: {"ref": f"UT{a}"}, child=lambda a, b: {"ref": f"UT{a}{b:X}"}
    ),
    "zero-filled codes": in_runs(
        RATES, "median", parent=lambda a: {"code": 1000 * a}, child=lambda a, b: {"code": 1000 * a + 3 * b}
    ),
    "indentation": in_runs(RATES.assign(town="  " + RATES.town), "median"),
    "dots": in_runs(RATES.assign(town="." + RATES.town), "median"),
    "no name at the head of each run": in_runs(
        RATES, "median", parent=lambda a: {"zone": f"Z{a}", "town": ""}, child=lambda a, b: {"zone": f"Z{a}"}
    ),
    "no group at the foot": with_row(RATES.assign(zone=GROUPED.zone)[GROUPED.columns], "median", "Utopia", zone=""),
    "no rank at the foot": with_row(RATES.assign(standing=RATES.wage.rank()), "median", "Utopia", standing=None),
    "a word for the whole": with_row(RATES, "median", "Ogółem", first=True),
    "a word with a footnote": with_row(RATES, "median", "Total 1)"),
    "a statistic": with_row(RATES, "max", "Maximum"),
    "the country": with_row(RATES, "median", "Nederland", first=True),
    "a plain mean": with_row(RATES, "mean", "Utopia"),
}


@pytest.mark.parametrize("kind", CLEAR)
def test_clear_totals_are_left_out(kind, saved):
    assert ranked_towns(CLEAR[kind], saved) == list(RATES.town)
    assert len(ranked_towns(CLEAR[kind], saved, keep_totals=True)) == len(CLEAR[kind])


@pytest.mark.parametrize("kind", ["sums below their runs", "no rank at the foot", "zero-filled codes"])
def test_naming_the_indicators_hides_no_total(kind, saved):
    table = CLEAR[kind].rename(columns={"standing": "rank"}).assign(x=1.5, y=lambda t: t.piped / 7)
    assert ranked_towns(table, saved, columns="x,y") == list(RATES.town)


def test_the_totals_of_a_panel(saved):
    years = [in_runs(COUNTS.assign(**COUNTS[FIGURES] + year), "sum").assign(year=year) for year in (2019, 2020)]
    assert ranked_towns(pd.concat(years), saved) == list(RATES.town) * 2


def test_a_total_in_a_long_table(saved):
    figures = np.random.default_rng(0).integers(100, 90_000, (30_000, 3))
    table = pd.DataFrame(np.insert(figures, 15_000, figures.sum(axis=0), axis=0), columns=list("abc"))
    table.insert(0, "town", [f"t{number}" for number in range(30_001)])
    assert set(table.town) - set(ranked_towns(table, saved)) == {"t15000"}


def test_the_commonest_level_is_ranked_with_undivided_larger_places(saved):
    codes = ["01", *(f"010{n:02}" for n in range(1, 35, 2)), "02", "03", *(f"030{n:02}" for n in range(1, 35, 2))]
    table = RATES.assign(code=[*codes, "02001001", "02001002", "02001003"])[["code", *RATES]]
    result = ci.read_table(saved(table)).table
    assert list(result.code) == [code for code in codes if code not in ("01", "03")]


COUNTRIES = ["Chile", "Peru", "Kenya", "Ghana", "India", "Japan", "Nepal", "Spain", "Italy", "Mali", "Cuba", "Egypt"]


def test_a_publishers_groups_among_countries(saved):
    groups = ["Arab World", "High income", "East Asia & Pacific (excluding high income)", "EU27_2020"]
    names = sorted(COUNTRIES + groups)
    assert ranked_towns(RATES[:16].assign(town=names), saved) == sorted(COUNTRIES)


def test_a_table_of_nothing_but_groups_ranks_them(saved):
    groups = ["South Asia", "North America", "Sub-Saharan Africa", "Europe & Central Asia", "Oceania"]
    assert ranked_towns(RATES[:5].assign(town=groups), saved) == groups


SORTED = RATES.sort_values("town")
_tight = RATES.assign(**RATES[FIGURES].groupby(np.arange(40) // 10).transform(lambda run: run + run.mean()))
DOUBTFUL = {
    "an average out of order": (with_row(SORTED, "median", "Utopia", first=True), SORTED),
    "nearly the sum": (with_row(COUNTS, lambda column: round(column.sum() * 1.01), "Utopia"), COUNTS),
    "heads in capitals": (in_runs(_tight, "median", parent=lambda a: {"town": REGIONS[a - 1].upper()}), RATES),
    "a lone parent with ordinary figures": (
        with_row(RATES, "min", "Utopia", first=True).assign(
            code=[5000, *sorted(np.random.default_rng(0).choice(range(5001, 5100), 40, replace=False))]
        ),
        RATES,
    ),
    "a column of levels": (
        in_runs(RATES, "max", parent=lambda a: {"Nivel": "A"}, child=lambda a, b: {"Nivel": "B"}),
        RATES,
    ),
}


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_doubtful_totals_stop(kind, saved, cured):
    table, clean = DOUBTFUL[kind]
    assert list(cured("table", saved(table)).table.town) == list(clean.town)


def test_unmarked_averages_of_runs_in_many_columns_stop(saved, cured):
    figures = np.random.default_rng(0).normal(size=(12, 4, 25))
    rows = np.concatenate([figures.mean(axis=1, keepdims=True), figures], axis=1).reshape(60, 25)
    table = pd.DataFrame(rows.round(3)).add_prefix("v")
    table.insert(0, "town", towns(60).town)
    assert list(cured("table", saved(table)).table.town) == list(table.town[table.index % 5 > 0])


PLACES = {
    "a running number": RATES.assign(code=[f"W{number:05}" for number in range(100, 140)]),
    "a count in tens": RATES.assign(code=range(1000, 1400, 10)),
    "a count that starts from zero": RATES.assign(code=[0, *range(7, 280, 7)]),
    "a county that ends in two zeros": RATES.assign(code=[*range(51001, 51200, 6), *range(51600, 51660, 10)]),
    "flags that sum by chance": RATES.assign(**(RATES[FIGURES] > RATES[FIGURES].median()) * 1),
    "a small place with no code": COUNTS.sort_values("wage", ascending=False).assign(iso=[*"ABC" * 13, ""]),
    "no rank for want of a figure": RATES.assign(wage=[*RATES.wage[:39], None]).assign(rank=lambda t: t.wage.rank()),
    "round figures that a neighbour shares, among gaps": RATES.assign(
        **{
            name: np.r_[RATES[name][:20] / 77, 90 + n, None, 90 + n, RATES[name][23:] / 77]
            for n, name in enumerate(FIGURES[1:])
        }
    ).assign(wage=RATES.wage.mask(RATES.index == 22).astype(float)),
    "a region named like a country": RATES.assign(town=[*RATES.town[:9], "Georgia", *RATES.town[10:]]),
    "a class called Average": RATES.assign(grade=["Low", "High"] * 19 + ["Low", "Average"]),
    "Total on every row": RATES.assign(sex="Total"),
    "countries": RATES[:12].assign(town=COUNTRIES),
}


@pytest.mark.parametrize("kind", PLACES)
def test_places_that_only_look_like_totals_stay(kind, saved):
    assert ranked_towns(PLACES[kind], saved) == list(PLACES[kind].town)


def test_totals_are_not_lost_regions_and_the_model_remembers_the_choice(run, saved):
    path = saved(CLEAR["prefix codes"])
    run("build", path, "--all-positive", "--keep-totals", "-o", "index.csv", "--save-model", "m.json")
    assert len(run("apply", "m.json", path).table) == 44
    warning = run("build", path, "--all-positive", "-o", "index.csv", "--previous", "index.csv", "-q").err
    assert "Left out 4 rows" in warning and "Upper Vale" in warning
    close(pd.read_csv("index.csv")["index"], expected_index(RATES))
