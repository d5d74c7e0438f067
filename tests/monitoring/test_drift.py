"""New data against the fit."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import GAPMINDER, ROOT, close, expected_index

import composite_index as ci
from composite_index.index.migrations import from_format_1

NAMES = ["life_expectancy", "gdp_per_head"]


@pytest.mark.parametrize(
    ("name", "factor"), [("gdp_per_head", 1000), ("gdp_per_head", 0.001), ("life_expectancy", 0.01)]
)
def test_a_change_of_unit_is_refused_even_under_a_log(name, factor, years):
    model, new = ci.build(years[0], log=NAMES).model, years[1].assign(**{name: years[1][name] * factor})
    with pytest.raises(ci.DriftError, match=f"--accept-drift {name}"):
        model.apply(new)
    close(model.apply(new, accept_drift=name).index, expected_index(np.log(new[NAMES]), base=np.log(years[0][NAMES])))


def test_real_progress_and_one_unusual_region_pass():
    table = pd.read_csv(GAPMINDER).query("year == 2007")
    model = ci.build(table[~table.country.isin(["China", "Iceland"])], all_positive=True).model
    assert model.apply(table.assign(gdp_per_head=table.gdp_per_head * 4)).index.mean() > 0.5
    assert model.apply(table[table.country == "China"]).rank.tolist() == [1]
    assert model.apply(table[table.country == "Iceland"]).rank.tolist() == [1]
    with pytest.raises(ci.DriftError, match="change of unit"):
        model.apply(table.assign(gdp_per_head=table.gdp_per_head * 20))


def test_outgrown_caps_are_refused(years):
    model = ci.build(years[0], winsorize=0.05).model
    assert model.apply(years[1]).index.notna().all()
    with pytest.raises(ci.DriftError, match="outgrown"):
        model.apply(years[1].assign(life_expectancy=years[1].life_expectancy + 15))


def growing(years, growth=2.0, regions=20):
    """A panel whose `price` is multiplied by `growth` in each year, from 2000."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        [(f"area {region}", year) for year in years for region in range(regions)], columns=["area", "year"]
    )
    table["price"] = random.uniform(100, 900, len(table)) * growth ** (table.year - 2000)
    return table.assign(share=random.uniform(40, 90, len(table)))


def frozen(table, **options):
    ci.build(table, all_positive=True, **options).model.save("m.json")
    return ci.load_model("m.json")


def scaled(table, name, factor, rows):
    return table.assign(**{name: table[name] * np.where(rows, factor, 1)})


@pytest.mark.parametrize("factor", [7, 1 / 7])
def test_sevenfold_is_the_limit(factor, cured, saved, years):
    frozen(years[0])
    assert len(cured("apply", "m.json", saved(scaled(years[0], "gdp_per_head", factor, True)), status=3).table) == 142
    with pytest.raises(ci.DriftError) as stop:
        ci.explain("m.json", "table.csv")
    assert stop.value.suggestions == [{"accept_drift": ["gdp_per_head"]}]
    ci.apply("m.json", scaled(years[0], "gdp_per_head", 1 / 6.9, True))


def test_a_history_that_spans_far_more_than_sevenfold_passes():
    table = growing(range(2000, 2011), growth=1.6)
    model = frozen(table[table.year.between(2001, 2008)], time="year")
    for rows in (table, table[table.year == 2001], table[table.year == 2009], table[::-1], table[:1]):
        model.apply(rows)


@pytest.mark.parametrize(("year", "factor"), [(2000, 0.1), (2001, 10), (2004, 10), (2008, 0.1), (2009, 0.05)])
def test_one_period_in_another_unit_is_found_in_such_a_history(year, factor):
    table = growing(range(2000, 2010), growth=1.4)
    model = frozen(table[table.year.between(2001, 2008)], time="year")
    broken = scaled(table, "price", factor, table.year == year)
    for rows in (broken, broken[broken.year == year]):
        with pytest.raises(ci.DriftError, match=f'"price" in {year} looks like a change of unit'):
            model.apply(rows)


def test_a_column_that_always_swings_may_go_on_swinging():
    table = growing(range(2000, 2010), growth=1)
    table = scaled(table, "price", 12, table.year % 2 == 1)
    model = frozen(table[table.year < 2008], time="year")
    model.apply(table)
    with pytest.raises(ci.DriftError, match="in 2008 looks like"):
        model.apply(scaled(table, "price", 0.01, table.year == 2008))


def test_a_column_centred_near_zero():
    table = growing([2000], regions=21).drop(columns="year")
    model = frozen(table.assign(price=[-5, *np.linspace(-0.2, 0.2, 19), 5]))
    model.apply(table.assign(price=np.linspace(-3, 4, 21)))
    with pytest.raises(ci.DriftError, match="change of unit"):
        model.apply(table.assign(price=np.array([-5, *np.linspace(-0.2, 0.2, 19), 5]) / 100))


def test_periods_of_very_different_lengths_keep_their_own_medians():
    table = pd.concat([growing([2000 + year], regions=n) for year, n in enumerate([101, 131, 701, 3, 255])])
    frozen(table.sample(frac=1, random_state=0), time="year")
    medians = json.loads(Path("m.json").read_text())["model"]["baselines"]["price"]["period_medians"]
    expected = table.groupby("year").price.median().mask(lambda medians: medians.index == 2003)
    np.testing.assert_allclose(np.array(medians.split(), float), expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("low", "high", "possible", "impossible"),
    [
        (60, 80, 119, 121),  # above 100, and two widths out
        (80, 82, 99, 101),
        (200, 300, 1499, 1501),  # five times the largest
        (200, 220, 41, 39),  # a fifth of the smallest
        (0, 10, -19, -21),
        (-300, -200, -1499, -1501),
    ],
)
def test_an_impossible_value(low, high, possible, impossible):
    table = growing([2000]).drop(columns="year").assign(share=np.linspace(low, high, 20))
    model = frozen(table)
    model.apply(table.assign(share=table.share.mask(table.index == 3, possible)))
    with pytest.raises(ci.DriftError, match=rf'"share" has 1 value .* {impossible} at .*area 3'):
        model.apply(table.assign(share=table.share.mask(table.index == 3, impossible)))


def test_the_range_is_that_of_all_the_rows():
    table = growing([2000], regions=30_000).drop(columns="year")
    table.loc[1, "price"] = 1e6
    model = frozen(table)
    model.apply(table[1:])
    with pytest.raises(ci.DriftError, match="438"):
        model.apply(table.assign(share=table.share.mask(table.index == 2, 438)))


@pytest.mark.parametrize("name", ["format_1.json", "format_1_flat.json"])
def test_the_guards_with_a_model_of_format_1(name, run, saved):
    model = ROOT / "tests/models" / name
    table = pd.read_csv(ROOT / "tests/models/format_1_data.csv", sep=";", decimal=",", na_values="x")
    ci.load_model(model).save("again.json")
    for broken, words in [
        (scaled(table, "gdp", 10, True), "change of unit"),
        (scaled(table, "gdp", 0.1, table.year == 2002), "in 2002 looks like"),
        (scaled(table, "life_expectancy", 6, table.index == 0), "far outside"),
        (scaled(table, "life_expectancy", 0.01, table.index == 0), "far outside"),
    ]:
        for path in (model, "again.json"):
            assert words in run("apply", path, saved(broken.to_csv(index=False, sep=";", decimal=",")), status=3).err


@pytest.mark.parametrize(("rows_used", "is_sampled"), [(12, False), (50_000, True)])
def test_format_1_has_a_sampled_range_on_a_long_table(rows_used, is_sampled):
    document = json.loads((ROOT / "tests/models/format_1.json").read_text()) | {"rows_used": rows_used}
    baseline = from_format_1(document)["model"]["baselines"]["gdp"]
    assert (baseline["low"], baseline["high"], baseline["range_is_sampled"]) == (28825, 1722599, is_sampled)
