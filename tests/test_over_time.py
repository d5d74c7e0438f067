"""Saved models, drift, panels, the gate and explanations."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import GAPMINDER, NEGATIVE, ROOT, STATES, WORSE, close, expected_index, expected_weights, standardised

import composite_index as ci

NAMES = ["life_expectancy", "gdp_per_head"]


@pytest.fixture
def years(panel):
    return [panel[panel.year == year].drop(columns="year").reset_index(drop=True) for year in (1997, 2007)]


@pytest.fixture
def model(years):
    return ci.build(years[0], all_positive=True).model


@pytest.mark.parametrize(
    "options",
    [
        *(f"--method {method}" for method in ("loadings", "scores", "first", "rotated", "oecd", "equal")),
        "--per density=income --log income --winsorize 0.05 --missing mean --scale 0-100 --class-names a,b,c",
        "--row-weight density --missing median --scale 1000/100 --classes 4 --class-rule dalenius-hodges",
        "--dimension a=income:murder --dimension b=graduates,density --exclude region",
        "--columns income:murder --id graduates",
    ],
)
def test_apply_repeats_build_byte_for_byte(options, run, saved, states):
    states.loc[4, "income"] = np.nan
    built = run("build", saved(states), *NEGATIVE, *options.split(), "--scores", "--save-model", "m.json").out
    assert run("apply", "m.json", "table.csv", "--scores").out == built


def test_a_model_of_format_1_still_opens(run):
    """models/format_1.json and its result are kept for good. Never regenerate them."""
    folder = ROOT / "tests/models"
    found = run("apply", folder / "format_1.json", folder / "format_1_data.csv", "--scores").table
    pd.testing.assert_frame_equal(found, pd.read_csv(folder / "format_1_result.csv"), rtol=1e-12)


def test_a_model_keeps_its_yardstick_and_matches_columns_by_name(model, years):
    old, new = years
    model.save("m.json")
    shuffled = new.iloc[:, ::-1].rename(columns=lambda name: name.upper().replace("_", " ")).assign(extra=1.5)
    close(ci.apply("m.json", shuffled).index, expected_index(new, base=old))
    close(ci.load_model("m.json").apply(new[:1]).index, expected_index(new, base=old)[:1])
    with pytest.raises(ci.DataError, match='no column "gdp_per_head"'):
        model.apply(new.drop(columns="gdp_per_head"))


def test_a_model_records_its_origin_and_passes_on_the_dialect(run, saved, states):
    import hashlib

    text = (
        states.to_csv(index=False, sep=";", decimal=",")
        .replace("Alaska", "Alaská")
        .replace(";6315;", ";x;")
        .encode("cp1252")
    )
    built = run("build", saved(text), *NEGATIVE, "--encoding", "cp1252", "--na", "x", "--save-model", "m.json").out
    document = json.loads(Path("m.json").read_text())
    assert (document["cindex"], document["sha256"]) == (ci.__version__, hashlib.sha256(text).hexdigest())
    assert run("apply", "m.json", "table.csv").out == built


def test_a_choice_of_rows_is_asked_for_again(run, saved, years):
    run("build", GAPMINDER, "--exclude", "population", "--where", "year=1997", "--save-model", "m.json")
    assert "--where year=1997" in run("apply", "m.json", GAPMINDER, status=2).err
    close(run("apply", "m.json", saved(years[1]), "--all-rows").table["index"], expected_index(years[1], base=years[0]))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "not a cindex model"),
        (lambda text: text.replace('"weight": 0.', '"weight": -0.'), "changed after it was saved"),
        (lambda text: text.replace('"all_positive"', '"where"'), "changed after it was saved"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_model(damage, words, model):
    model.save("m.json")
    Path("m.json").write_text(damage(Path("m.json").read_text()))
    with pytest.raises(ci.DataError, match=words):
        ci.load_model("m.json")


def test_a_guess_is_never_frozen(run):
    assert "--negative illiteracy,murder" in run("build", STATES, "--save-model", "m.json", status=2).err
    with pytest.raises(ci.UsageError, match="guessed"):
        ci.build(STATES).model.save("m.json")
    assert not Path("m.json").exists()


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
    model = ci.build(table[table.country != "China"], all_positive=True).model
    assert model.apply(table.assign(gdp_per_head=table.gdp_per_head * 20)).index.mean() > 3
    assert model.apply(table[table.country == "China"]).rank.tolist() == [1]


def test_outgrown_caps_are_refused(years):
    model = ci.build(years[0], winsorize=0.05).model
    assert model.apply(years[1]).index.notna().all()
    with pytest.raises(ci.DriftError, match="outgrown"):
        model.apply(years[1].assign(life_expectancy=years[1].life_expectancy + 15))


def test_a_panel(panel, years):
    found = ci.build(panel, time="year", base=1997)
    close(found.index, expected_index(panel[NAMES], base=years[0]))
    close(found.rank, found.index.groupby(panel.year).rank(ascending=False, method="min"))
    close([period["mean"] for period in found.details["trend"].values()], found.index.groupby(panel.year).mean())
    close(found.model.apply(panel).rank, found.rank)


def test_a_repeated_region_and_period(run, saved, panel):
    message = run("build", saved(pd.concat([panel, panel[1:2]])), "--time", "year", status=1).err
    assert "line 712 (Afghanistan Asia 1992)" in message and "also on line 3" in message


def test_the_last_known_value_fills_a_gap(panel):
    panel.loc[[0, 7, 8], "gdp_per_head"] = np.nan
    filled = panel.assign(gdp_per_head=panel.groupby("country").gdp_per_head.ffill())
    found = ci.build(panel.sample(frac=1, random_state=0), time="year", missing="previous")
    close(found.index.sort_index(), expected_index(filled[NAMES]))
    with pytest.raises(ci.DataError, match="order of the periods"):
        ci.build(panel.assign(year=panel.year.map(lambda year: f"31/12/{year}")), time="year", missing="previous")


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


def test_contributions_sum_to_the_score_and_to_its_change(years):
    old, new = years
    model = ci.build(old, scale="1000/100").model
    parts = model.explain(new).table
    close(parts[NAMES].sum(axis=1) + 1000, model.apply(new).index)
    change = model.explain(new, since=old[:0:-1]).table
    moved = (standardised(new[NAMES], old[NAMES]) - standardised(old[NAMES])) * expected_weights(old[NAMES])
    close(change[NAMES][1:], (moved * 100 / expected_index(old).std())[1:])
    close(change["change"][1:], change[NAMES][1:].sum(axis=1))
    assert change.loc[0, NAMES].isna().all()


def test_one_region_as_signed_bars(run):
    run("build", STATES, *NEGATIVE, "--save-model", "m.json")
    lines = {
        line.split()[0]: line
        for line in run("explain", "m.json", STATES, "--region", "alaska").out.splitlines()
        if line
    }
    assert "|###" in lines["income"] and "###|" in lines["life_expectancy"]
    run("explain", "m.json", STATES, "--region", "Alaska", "--report", "r.html")
    assert lines["income"].split()[1] in Path("r.html").read_text("utf-8")
    assert '"Alaska"' in run("explain", "m.json", STATES, "--region", "Alsaka", status=2).err


def test_one_config_serves_build_and_apply(run, saved, states):
    Path("job").mkdir()
    saved(
        'negative = ["illiteracy", "murder"]\nretain = 3\nsave-model = "m.json"\noutput = "index.csv"\ndraws '
        "= 5\nseed = 1\n",
        "job/i.toml",
    )
    report = run("build", STATES, "--config", "job/i.toml", "--retain", "kaiser").out
    built = Path("job/index.csv").read_bytes()
    close(pd.read_csv("job/index.csv")["index"], expected_index(states, WORSE))
    for command in (
        ["apply", "job/m.json", STATES, "--config", "job/i.toml"],
        shlex.split(report.splitlines()[-1])[1:],
    ):
        Path("job/index.csv").unlink()
        run(*command)
        assert Path("job/index.csv").read_bytes() == built
    run("pca", STATES, "--config", "job/i.toml")
    run("explain", "job/m.json", STATES, "--config", "job/i.toml")
    assert Path("job/index.csv").read_bytes() == built
    assert ci.build(STATES, config="job/i.toml", all_positive=True).weights.min() > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [("retian = 2", 'Did you mean "retain"'), ("retain =", "not valid TOML"), ('sort = "yes"', "switch")],
)
def test_a_bad_config(text, words, run, saved):
    assert words in run("build", STATES, "--config", saved(text, "i.toml"), status=2).err
