"""What a page and a card say in words is true of the place."""

import re

import numpy as np
import pandas as pd
import pytest
from pages import embedded, page_of
from support import ROOT

import composite_index as ci
from composite_index.report.shading import _by_index

HOUSEHOLDS = ROOT / "sample_data" / "households.csv"
STEPS = np.array([0, 0, 1, 1, 2, 2, 0, 1, 2, 1] * 6)


def villages(levels=("low", "medium", "high")):
    literacy = np.where(np.arange(60) % 7 == 0, np.roll(STEPS, 3), STEPS)
    names = [f"Village {number}" for number in range(60)]
    return pd.DataFrame({"village": names, "income": np.take(levels, STEPS), "literacy": np.take(levels, literacy)})


def ordered(table, order, **options):
    return ci.build(table, columns="income,literacy", order={"income": order, "literacy": order}, **options)


@pytest.mark.parametrize(
    ("order", "verdict"),
    [("low,medium,high", "is the best off"), ("high,medium,low", "is the worst off"), ("c,b,a", "has the highest")],
)
def test_the_verdict_follows_the_order_of_the_levels(order, verdict):
    result = ordered(villages(order.split(",")), order, all_positive=True)
    assert verdict in embedded(page_of(result), "card-data")["notes"]["meaning"]
    assert ("means low" in result.details["meaning"]) == order.startswith("high")
    assert ("income (towards a)" in result.details["meaning"]) == order.startswith("c")


def test_guessed_directions_follow_the_order_of_the_levels():
    result = ordered(villages(), "high,medium,low")
    assert result.details["high_is"] == "better"
    assert villages().income[result.table["index"].idxmax()] == "high"
    assert ordered(villages(("a", "b", "c")), "c,b,a").details["high_is"] is None


def test_a_card_names_the_places_own_category(run):
    run("build", HOUSEHOLDS, "--columns", "floor:rooms", "--categorical", "floor:fridge", "--ordinal", "schooling",
        "--all-positive", "--save-model", "m.json", "-o", "o.csv", "--report", "r.txt")  # fmt: skip
    with open("r.txt", encoding="utf-8") as report:
        assert "Categories take their directions from the first component" in " ".join(report.read().split())
    why = run("explain", "m.json", HOUSEHOLDS, "-o", "parts.csv").out
    parts, table = pd.read_csv("parts.csv"), pd.read_csv(HOUSEHOLDS)
    card = run("explain", "m.json", HOUSEHOLDS, "--region", "H001").out
    assert re.search(rf"Fuel: gas .*\+{parts.filter(like='fuel=').iloc[0].sum():.3f}", card)
    assert re.search(rf"Fuel +gas .* {(table.fuel == 'gas').mean():.0%}", card)
    assert "Schooling (higher)" in card and "Rooms (high)" in card and "firewood" not in card
    named = re.findall(r"(H\d{3}).*? (floor|water|toilet|fuel|radio|fridge): (\w+)", why)
    assert named and all(table.set_index("household")[column][row].startswith(own) for row, column, own in named)


def test_high_is_not_said_of_a_value_below_the_average(run):
    table = pd.DataFrame({"place": list("ABCDEF"), "income": [1, 2, 4, 50, 20, 900], "literacy": [1, 3, 2, 5, 4, 6]})
    table.to_csv("t.csv", index=False)
    run("build", "t.csv", "--all-positive", "--log", "income", "--save-model", "m.json", "-o", "o.csv")
    card = " ".join(run("explain", "m.json", "t.csv", "--region", "D").out.split())
    assert "Literacy (high)" in card and "Income (" not in card and "after any logs" in card


@pytest.mark.parametrize("options", [{"ordinal": "a,b"}, {"row_weight": "people"}])
@pytest.mark.parametrize("every", [3, 10])
def test_a_page_of_a_table_with_gaps(options, every):
    random = np.random.default_rng(0)
    values = np.clip(np.round(random.normal(3, 1, (90, 1)) + random.normal(0, 0.7, (90, 3))), 1, 5)
    for column in range(3):
        values[column::every, column] = np.nan
    table = pd.DataFrame(values, columns=list("abc")).assign(people=random.integers(1, 9, 90))
    assert "ranked" in page_of(ci.build(table, columns="a,b,c", all_positive=True, missing="available", **options))


def test_a_rollups_lead_says_what_is_ranked(run):
    table = pd.DataFrame({"town": list("ABCDEF"), "area": ["Ash", "Elm", "Fir"] * 2, "over_65": [3, 1, 4, 1, 5, 9.5]})
    table.assign(people=[10, 20, 30, 40, 50, 65]).to_csv("t.csv", index=False)
    run("rollup", "t.csv", "--by", "area", "--score", "over_65", "--population", "people", "--report", "r.html")
    with open("r.html", encoding="utf-8") as page:
        assert "the mean of Over 65 over the places within it, weighted by their population (People)" in page.read()


def test_a_legend_gives_a_score_to_one_colour():
    assert _by_index(np.array([1.0, 2, 3, 4, 5, 6]))[1] == ["1", "2", "3 to 4", "5", "6"]


def test_answers_are_no_group_and_a_kept_rank_says_whose_it_is(states):
    table = states.drop(columns="region").assign(rank=np.arange(50, 0, -1))
    table.insert(1, "poverty", ["present", "absent"] * 25)
    html = page_of(ci.build(table, columns="income,murder", negative="murder", keep="rank"))
    assert embedded(html, "card-data")["group"] is None
    assert "Rank (in the data)" in [column["heading"] for column in embedded(html)["columns"]]
