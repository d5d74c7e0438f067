"""Scores and their changes, split by indicator."""

import json
from pathlib import Path

import pytest
from pages import embedded
from support import NEGATIVE, STATES, close, expected_index, expected_weights, standardised

import composite_index as ci

NAMES = ["life_expectancy", "gdp_per_head"]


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
        line.split("  ")[0]: line
        for line in run("explain", "m.json", STATES, "--region", "alaska").out.splitlines()
        if line
    }
    assert "|###" in lines["Income (high)"] and "###|" in lines["Life expectancy (low)"]
    run("explain", "m.json", STATES, "--region", "Alaska", "--report", "r.html")
    assert lines["Income (high)"].split()[2] in Path("r.html").read_text("utf-8")
    assert '"Alaska"' in run("explain", "m.json", STATES, "--region", "Alsaka", status=2).err


def test_a_region_gets_its_card(run, states):
    run("build", STATES, *NEGATIVE, "--classes", "3", "--save-model", "m.json", "-o", "a.csv")
    alaska = run("apply", "m.json", STATES).table.iloc[1]
    printed = run("explain", "m.json", STATES, "--region", "Alaska").out
    west = states[states.region == "West"]
    assert f"Rank {alaska['rank']} of 50" in printed and "of 13 in West" in printed
    assert f"Class: {alaska['class']} of 3" in printed
    assert ["Murder", "11.3", f"{west.murder.mean():.1f}", f"{states.murder.mean():.1f}"] in map(
        str.split, printed.splitlines()
    )

    run("explain", "m.json", STATES, "--region", "Alaska", "--report", "r.json", "--report", "r.html")
    [card] = json.loads(Path("r.json").read_text())["regions"]
    assert (card["rank"], card["of"], card["group"]["name"]) == (alaska["rank"], 50, "West")
    assert card["values"]["income"] == pytest.approx(
        {"value": 6315, "group": west.income.mean(), "overall": states.income.mean()}
    )
    html = Path("r.html").read_text("utf-8")
    assert embedded(html)["openingRow"] == 0 and "Wyoming" not in html


def test_the_report_names_the_ranking_and_the_movers(years, panel):
    old, new = years
    model = ci.build(old, all_positive=True).model
    result = model.explain(new, since=old)
    table, details = result.table.set_index("country"), result.details
    rises, falls = table["change"].nlargest(5), table["change"].nsmallest(5)
    assert [mover["region"].rsplit(" ", 1)[0] for mover in details["movers"]] == [*rises.index, *falls.index]
    assert details["movers"][0]["moved_by"] == table.loc[rises.index[0], NAMES].astype(float).idxmax()
    assert details["movers"][0]["rank_before"] == model.apply(old).table.set_index("country")["rank"][rises.index[0]]
    assert table["index"].idxmax() in details["ends"][0]["region"] and details["ends"][-1]["rank"] == 142
    assert rises.index[0] in str(result) and table["index"].idxmin() in str(result)

    result.save_report("r.html")
    lists = embedded(Path("r.html").read_text("utf-8"))["shortlists"]["0"]
    assert [shortlist["heading"] for shortlist in lists] == ["Best off", "Worst off", "Rose most", "Fell most"]
    assert [entry["name"] for entry in lists[3]["entries"]] == list(falls.index)


def test_a_panels_movers_are_those_of_its_last_period(panel):
    built = ci.build(panel, time="year", all_positive=True)
    index = built.table.pivot(index="country", columns="year", values="index")
    change = index[2007] - index[2002]
    largest = built.model.explain(panel).details["movers"][0]
    assert change.idxmax() in largest["region"] and largest["index_change"] == pytest.approx(change.max())


def test_a_region_with_no_score_or_no_earlier_one(years):
    old, new = years
    model = ci.build(old, all_positive=True).model
    assert "no change to explain" in str(model.explain(new, since=old[1:], region="Afghanistan"))
    new.loc[0, "life_expectancy"] = None
    assert "no score to explain" in str(model.explain(new, region="Afghanistan"))
