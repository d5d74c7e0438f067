"""Scores and their changes, split by indicator."""

from pathlib import Path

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
        line.split()[0]: line
        for line in run("explain", "m.json", STATES, "--region", "alaska").out.splitlines()
        if line
    }
    assert "|###" in lines["income"] and "###|" in lines["life_expectancy"]
    run("explain", "m.json", STATES, "--region", "Alaska", "--report", "r.html")
    assert lines["income"].split()[1] in Path("r.html").read_text("utf-8")
    assert '"Alaska"' in run("explain", "m.json", STATES, "--region", "Alsaka", status=2).err
