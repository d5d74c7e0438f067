import subprocess

import numpy as np
import pandas as pd
import pytest
from support import CINDEX, GAPMINDER, close, towns

import composite_index as ci

UP = "--all-positive"


@pytest.fixture
def places():
    table = towns(60)
    table.insert(1, "state", np.resize(["North", "South", "East", "West", "North"], 60))
    return table.assign(people=np.random.default_rng(1).integers(500, 90_000, 60))


@pytest.fixture
def scored(places):
    return ci.build(places, all_positive=True, population="people").table


def means(table, by, weights="people"):
    return (
        table.dropna(subset="index")
        .groupby(by, sort=False)
        .apply(lambda rows: np.average(rows["index"].astype(float), weights=rows[weights].astype(float)))
    )


def test_ranks_within_groups_whatever_their_case(places):
    messy = places.assign(state=places.state.where(places.index % 4 > 0, places.state.str.upper()))
    messy.loc[7, "state"] = ""
    result = ci.build(messy, all_positive=True, within="state", exclude="people")
    expected = result.index.drop(7).groupby(places.state).rank(ascending=False)
    close(result.table.rank_within.drop(7), expected)
    assert pd.isna(result.table.rank_within[7]) and "no rank_within" in result.warnings[0]


def test_ranks_within_groups_and_periods():
    table = ci.build(GAPMINDER, all_positive=True, time="year", within="continent", population="population").table
    close(table.rank_within, table.groupby(["year", "continent"])["index"].rank(ascending=False))


@pytest.mark.parametrize(
    "roles", [[], ["--exclude", "people,code"], ["--columns", "wage:lifespan"], ["--row-weight", "people"]]
)
def test_keep_copies_a_column_and_changes_nothing(places, roles, run, saved):
    path = saved(places.assign(code=[f"{n:03}" for n in range(60)], place_rank=places.wage.rank().astype(int)))
    kept = run("build", path, UP, *roles, "--keep", "people,wage,code,place_rank")
    close(kept.table["index"], run("build", path, UP, *roles).table["index"])
    close(kept.table[["people", "wage"]], places[["people", "wage"]])
    close(kept.table.place_rank, places.wage.rank())
    assert ",007," in kept.out


def test_a_kept_column_never_hides_a_result(places):
    table = ci.build(places.rename(columns={"wage": "index"}), all_positive=True, keep="index").table
    close(table.index_input, places.wage)


def test_population_shares_out_the_classes_but_leaves_the_fit(places):
    result = ci.build(places, all_positive=True, population="people", classes=3)
    close(result.index, ci.build(places, all_positive=True, exclude="people").index)
    close(places.people.groupby(result.table["class"]).sum() / places.people.sum(), 1 / 3, 0.03)
    close(result.details["mean_index"], np.average(result.index, weights=places.people))
    assert "people" in ci.build(places, columns="wage,people", population="people", all_positive=True).weights


@pytest.mark.parametrize(("bad", "said"), [(np.nan, "missing"), (-4, "negative")])
def test_a_bad_population_is_an_error_with_its_line(places, scored, bad, said, run, cured, saved):
    for table, command in ((places, ["build"]), (scored, ["rollup", "--by", "state"])):
        path = saved(table.assign(people=table.people.astype(float).mask(table.index == 8, bad)))
        stop = run(*command, path, "--population", "people", status=1).err
        assert "line 10" in stop and said in stop
        assert len(cured(*command, path, "--population", "people").table) in (4, 59)


def test_a_model_repeats_its_groups_as_far_as_the_data_allows(places):
    built = ci.build(places, all_positive=True, within="state", population="people", keep="wage", classes=3)
    pd.testing.assert_frame_equal(built.model.apply(places).table, built.table)
    bare = built.model.apply(places.drop(columns=["state", "people"]))
    assert list(bare.table) == ["town", "index", "rank", "class", "wage"] and '"state", "people"' in bare.warnings[0]


def test_every_column_of_a_roll_up(scored):
    out = ci.rollup(scored, "state", population="people").table.set_index("state")
    groups = scored.groupby("state", sort=False)
    close(out["index"], means(scored, "state"))
    close(out["rank"], out["index"].rank(ascending=False))
    close(out[["lowest", "highest", "regions"]], groups["index"].agg(["min", "max", "size"]))
    close(out.population, groups.people.sum())
    close(out.top_tenth, groups["rank"].agg(lambda ranks: (ranks <= 6).mean()))
    close(out.bottom_tenth, groups["rank"].agg(lambda ranks: (ranks > 54).mean()))
    plain = ci.rollup(scored, "state")
    close(plain.index, groups["index"].mean())
    assert "--population people" in plain.warnings[0]


@pytest.mark.parametrize("kind", ["csv", "tsv", "json", "xlsx", "parquet", "md", "txt"])
def test_any_result_with_unscored_rows(places, kind, run, saved):
    places.loc[places.state == "West", "wage"] = np.nan
    places.loc[[0, 1], "piped"] = np.nan
    places["state"] = places.state.replace("East", "=East")
    built = ci.build(places, all_positive=True, population="people")
    built.save(f"r.{kind}")
    ran = run("rollup", f"r.{kind}", "--by", "state", "--population", "people")
    close(ran.table["index"][:3], means(built.table, "state")[["North", "South", "=East"]], 1e-4)
    shares = places.people.where(built.index.notna(), 0).groupby(places.state, sort=False).sum()
    close(ran.table.scored_share, shares / places.groupby("state", sort=False).people.sum())
    assert np.isnan(ran.table["rank"][3]) and "West (0.0%)" in ran.err and ran.table.state[2] == "'=East"


def test_through_pipes_and_up_two_levels(places, saved):
    places["zone"] = places.state.map({"North": "Cold", "West": "Cold", "South": "Warm", "East": "Warm"})
    line = (
        f"{CINDEX} build {saved(places)} {UP} --population people -q | "
        f"{CINDEX} rollup - --by state --keep zone --population people -q | "
        f"{CINDEX} rollup - --by zone --population population -o zones.csv"
    )
    subprocess.run(line, shell=True, check=True, capture_output=True)
    built = ci.build(places, all_positive=True, population="people").table
    close(pd.read_csv("zones.csv")["index"], means(built, "zone"))


def test_periods_are_never_mixed(cured, saved):
    built = ci.build(GAPMINDER, all_positive=True, time="year", population="population").table
    found = ci.rollup(built, "continent", population="population")
    assert "--time year" in found.warnings[0]
    close(found.index, means(built, ["continent", "year"], "population"))
    close(found.rank, found.index.groupby(found.table.year).rank(ascending=False))
    tops = (built["rank"] <= 14).groupby([built.continent, built.year], sort=False).mean()
    close(found.table.top_tenth, tops)
    rounds = built.assign(year=built.year.map(dict(zip(built.year.unique(), "ABCDE", strict=True))))
    path = saved(rounds.rename(columns={"year": "scenario"}))
    close(cured("rollup", path, "--by", "continent", "--population", "population").table["index"], found.index)


def test_another_table_of_scores_loses_its_total(places, cured, saved):
    table = places[["town", "state", "people"]].assign(score=places.wage)
    total = pd.DataFrame([["Total", "", table.people.sum(), np.average(table.score, weights=table.people)]])
    text = "Scores by town\n\n" + pd.concat([table, total.set_axis(table.columns, axis=1)]).to_csv(index=False, sep=";")
    out = cured("rollup", saved(text), "--by", "state", "--population", "people").table
    close(out["index"], means(table.rename(columns={"score": "index"}), "state"))


def test_areas_that_share_a_name_are_not_merged_in_silence(scored, run, cured, saved):
    districts = scored.state + (scored.index // 20).astype(str)
    table = scored.copy()
    table.insert(2, "district", districts.replace({"North0": "Centre", "South0": "Centre"}))
    path = saved(table)
    assert '"Centre" is in "North", "South"' in run("rollup", path, "--by", "district", status=1).err
    assert len(cured("rollup", path, "--by", "district").table) == 12
    assert len(run("rollup", path, "--by", "district", "--exclude", "state").table) == 11


def test_a_region_with_no_area_stops(scored, run, cured, saved):
    path = saved(scored.assign(state=scored.state.mask(scored.index == 3)))
    assert "line 5" in run("rollup", path, "--by", "state", status=1).err
    assert cured("rollup", path, "--by", "state").table.regions.sum() == 59


def test_only_what_an_area_shares_can_be_kept(scored):
    with pytest.raises(ci.UsageError, match="can't be copied"):
        ci.rollup(scored, "state", keep="town")


def test_classes_the_gate_and_reports(scored, run, saved):
    command = [
        "rollup",
        "table.csv",
        "--by",
        "state",
        "-o",
        "s.csv",
        "--previous",
        "s.csv",
        "--class-names",
        "low,high",
    ]
    saved(scored)
    run(*command, "--sort", "--report", "s.html", "--report", "s.json", "--plots", "charts")
    assert pd.read_csv("s.csv")["class"].tolist() == ["high", "high", "low", "low"]
    assert "No rank changed" in run(*command).out
    saved(scored[scored.state != "West"])
    assert "West" in run(*command, status=3).err


def test_two_roll_ups_give_what_one_does(places):
    places["zone"] = places.state.map({"North": "Cold", "West": "Cold", "South": "Warm", "East": "Warm"})
    places.loc[::7, "wage"] = np.nan
    built = ci.build(places, all_positive=True, population="people")
    twice = ci.rollup(ci.rollup(built, "state", keep="zone", population="people"), "zone", population="population")
    once = ci.rollup(built, "zone", population="people")
    close(twice.table[["index", "scored_share"]], once.table[["index", "scored_share"]])
    assert "Some regions have no score" in twice.warnings[0]


def test_long_numbers_are_kept_whole(places, run, saved):
    numbers = 9007199254740995 + 2 * np.random.default_rng(0).permutation(60)
    table = run("build", saved(places.assign(x=numbers)), UP, "--columns", "wage:lifespan", "--keep", "x").table
    assert table.x.tolist() == numbers.tolist()


def test_labelled_areas_get_their_names(places):
    import pyreadstat

    codes, names = places.state.factorize()
    pyreadstat.write_dta(places.assign(state=codes), "p.dta", variable_value_labels={"state": dict(enumerate(names))})
    built = ci.build("p.dta", all_positive=True, within="state", exclude="people")
    assert built.table.state.tolist() == built.model.apply("p.dta").table.state.tolist() == places.state.tolist()
    assert ci.rollup("p.dta", "state", score="wage").table.state.tolist() == list(names)


def test_text_is_no_score(scored):
    with pytest.raises(ci.DataError, match="holds text"):
        ci.rollup(scored, "state", score="town")


def test_rows_that_differ_in_an_unused_column_are_no_copies(places):
    twins = pd.concat([places, places[:2].assign(people=7)], ignore_index=True)
    assert len(ci.read_table(twins, columns="wage:lifespan").table) == 62
