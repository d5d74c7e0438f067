"""A new result against the last one."""

from pathlib import Path

import numpy as np
import pytest
from support import NEGATIVE, STATES, WORSE, close

import composite_index as ci

NAMES = ["life_expectancy", "gdp_per_head"]


@pytest.mark.parametrize(
    "name", ["index.md", "index.txt", "index.csv", "index.tsv", "index.json", "index.xlsx", "index.parquet"]
)
def test_the_gate_replaces_nothing(name, run, saved, states):
    states.loc[:1, "state"] = ["=Alabama", "東京 | *Alaska*"]
    gated = ["-o", name, "--previous", name]
    run("build", saved(states), *NEGATIVE, *gated)
    before = Path(name).read_bytes()
    assert "Wyoming" in run("build", saved(states[:-1]), *NEGATIVE, *gated, "--report", "r.txt", status=3).err
    assert "upside down" in run("build", saved(states), "--negative", "income,life*,grad*,dens*", *gated, status=3).err
    states.loc[3, "income"] = 9000
    assert "Arkansas" in run("build", saved(states), *NEGATIVE, *gated, "--max-rank-shift", "5", status=3).err
    assert "Arkansas" in run("build", "table.csv", *NEGATIVE, *gated, "--max-score-shift", "0.6", status=3).err
    assert Path(name).read_bytes() == before and not Path("r.txt").exists()
    states.loc[49, "state"] = "Utopia"
    report = run("build", saved(states[::-1]), *NEGATIVE, *gated, "--max-lost", "1").out
    assert "New (1): Utopia" in report and "Lost (1): Wyoming" in report and Path(name).read_bytes() != before


def test_the_gate_sees_a_region_missing_from_a_new_period(panel):
    earlier = ci.build(panel[panel.year < 2007], time="year")
    assert earlier.model.apply(panel, previous=earlier).details["previous"]["lost_count"] == 0
    assert (
        earlier.model.apply(panel[panel.year == 2007], previous=earlier.table.query("year == 2002")).rank.max() == 142
    )
    with pytest.raises(ci.DriftError, match="Zimbabwe"):
        earlier.model.apply(panel[:-1], previous=earlier)


def test_a_sound_history_hides_no_broken_year(panel):
    earlier, latest = ci.build(panel[panel.year < 2007], time="year", log="gdp_per_head"), panel.year == 2007
    with pytest.raises(ci.DriftError, match='"gdp_per_head" in 2007 looks like'):
        earlier.model.apply(panel.assign(gdp_per_head=panel.gdp_per_head / np.where(latest, 1000, 1)))
    with pytest.raises(ci.DriftError, match="no value above zero"):
        earlier.model.apply(panel.assign(life_expectancy=panel.life_expectancy * ~latest))
    assert earlier.model.apply(panel[panel.year > 1987], previous=earlier).details["previous"]["lost_count"] == 0
    change = earlier.model.explain(panel, since=panel[~latest]).table["change"]
    close(change[latest], earlier.model.apply(panel).index.diff()[latest])
    panel.loc[latest, NAMES] = panel.loc[latest, NAMES].apply(
        lambda x: np.sort(x)[::-1][x.rank(method="first").astype(int) - 1]
    )
    with pytest.raises(ci.DriftError, match="upside down"):
        earlier.model.apply(panel, previous=earlier)


@pytest.mark.parametrize(
    "periods",
    ["Mar Apr May", "11.2023 12.2023 01.2024", "FY98 FY99 FY00", "2023.8 2023.9 2023.10", "112023 122023 012024"],
)
def test_periods_of_unclear_order_fill_nothing_and_are_still_gated(periods, panel):
    panel = panel[panel.year > 1992]
    panel = panel.assign(year=panel.year.map(dict(zip((1997, 2002, 2007), periods.split(), strict=True))))
    earlier = ci.build(panel[panel.year != periods.split()[-1]], time="year")
    with pytest.raises(ci.DriftError, match="Zimbabwe"):
        earlier.model.apply(panel[:-1], previous=earlier)
    with pytest.raises(ci.DataError, match="order of the periods"):
        ci.build(panel.assign(gdp_per_head=panel.gdp_per_head.shift()), time="year", missing="previous")


def test_a_running_number_is_no_key(states):
    numbered = [frame.reset_index(drop=True).rename_axis("No.").reset_index() for frame in (states, states[::-1])]
    close(
        ci.build(numbered[0], negative=WORSE).model.explain(numbered[1], since=numbered[0]).table["change"],
        np.zeros(50),
    )


def test_a_gate_that_can_compare_nothing_says_so(run):
    assert "is empty" in run("build", STATES, "--previous", "", status=2).err
    command = ["build", STATES, *NEGATIVE, "-q", "-o", "a.csv", "--previous", "typo.csv"]
    assert not run(*command).err and "Nothing was compared" in run(*command).err


@pytest.mark.parametrize("name", ["index.csv", "index.md"])
def test_the_reversal_guard_matches_on_the_region(name, run, saved, states):
    run("build", saved(states.assign(vintage="first")), "--negative", "income,life*,grad*,dens*", "-o", name)
    assert "reverse" in run("build", saved(states[::-1].assign(vintage="second")), "-o", name, status=3).err


def test_a_guessed_ranking_never_replaces_its_reverse(run):
    run("build", STATES, "--negative", "income,life*,grad*,dens*", "-o", "index.csv")
    before = Path("index.csv").read_bytes()
    assert "--negative illiteracy,murder" in run("build", STATES, "-o", "index.csv", status=3).err
    with pytest.raises(ci.DriftError):
        ci.build(STATES).save("index.csv")
    assert Path("index.csv").read_bytes() == before
    run("build", STATES, *NEGATIVE, "-o", "index.csv")
    run("build", STATES, "-o", "index.csv")


def test_half_as_many_regions_again(run, cured, saved, states):
    run("build", saved(states[:30]), *NEGATIVE, "-o", "a.csv")
    gated = [*NEGATIVE, "--previous", "a.csv"]
    run("build", saved(states[:44]), *gated)
    assert "--max-new 14" in run("build", "table.csv", *gated, "--max-new", "13", status=3).err
    assert len(cured("build", saved(states[:45]), *gated, status=3).table) == 45


def test_new_periods_are_no_new_regions(panel):
    first = panel.country.isin(panel.country.unique()[:80])
    earlier = ci.build(panel[first & (panel.year == 1997)], time="year")
    earlier.model.apply(panel[first], previous=earlier, max_new=0)
    with pytest.raises(ci.DriftError, match="62 new regions"):
        earlier.model.apply(panel[first | (panel.year > 1997)], previous=earlier)


def test_one_line_raises_every_limit(run, cured, saved, states):
    run("build", saved(states), *NEGATIVE, "-o", "a.csv")
    limits = ["--max-rank-shift", "0", "--max-score-shift", "0.001"]
    cured("build", saved(states[5:]), *NEGATIVE, "--previous", "a.csv", *limits, status=3)


def test_a_key_that_repeats_and_a_base_that_is_absent(cured, saved, states, panel):
    cured("build", saved(states), *NEGATIVE, "--key", "region", "--previous", "a.csv")
    cured("build", saved(panel), "--time", "year", "--base", "1998", status=2)
