"""The facts on the cards: names, groups, links and averages."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pages import embedded, numbers, page_of, texts
from support import WORSE, close, synthetic

import composite_index as ci
from composite_index import arrow
from composite_index.index.standings import Grading, Standings
from composite_index.maps.atlas import Atlas
from composite_index.report.document import Report, Section, Topic
from composite_index.report.profiles.figures import value_format
from composite_index.report.profiles.places import places_of
from composite_index.report.render.page import page
from composite_index.report.rows import Rows, floats, ordinals
from composite_index.table import Table


def places(labels, **options):
    table = pd.concat([pd.DataFrame(labels), synthetic(0, len(pd.DataFrame(labels)), 3).reset_index(drop=True)], axis=1)
    return places_of(ci.build(table, columns="v*", id=list(labels), all_positive=True, **options)._outcome.scores)


def test_the_name_is_in_words_and_the_group_is_the_finest_that_nests():
    found = places(
        {
            "code": [f"E{number:05}" for number in range(0, 72, 3)],
            "half": ["NORTH"] * 12 + ["SOUTH"] * 12,
            "province": np.repeat(["Ash", "Elm", "Fir", "Oak"], 6),
            "kind": ["town", "village", "city", "farm", "port", "camp"] * 4,
            "place": [f"Place {letter}" for letter in "abcdefghijklmnopqrstuvwx"],
        }
    )
    assert (found.name_label, found.groups.labels) == ("place", ("province",))


def test_a_grade_after_the_figures_is_no_group(states):
    graded = states.drop(columns="region").assign(grade=["high", "low"] * 25)
    assert places_of(ci.build(graded, negative=WORSE)._outcome.scores).groups is None


def test_one_place_alone_keeps_its_own_name(states):
    alone = places_of(ci.build(states, negative=WORSE).model.apply(states[:1])._outcome.scores)
    assert (alone.names.to_pylist(), alone.contexts.to_pylist()) == (["Alabama"], ["South"])


def test_namesakes_are_told_apart():
    found = places(
        {
            "state": ["Ash"] * 5 + ["Elm"] * 5,
            "town": ["Avon", "Avon", "Bath", "Cork", "Deal", "Bath", "Ely", "Frome", "Goole", "Hull"],
            "code": [f"T{number}x{number}".upper() for number in range(10)],
        }
    )
    assert found.contexts.to_pylist()[:3] == ["Ash, T0X0", "Ash, T1X1", "Ash"]
    assert found.links.to_pylist()[1:6] == ["Avon, Ash, T1X1", "Bath, Ash", "Cork", "Deal", "Bath, Elm"]
    twins = places({"town": ["Avon", "Bath", "Avon", "Cork", "Deal", "Ely"]})
    assert twins.links.to_pylist()[:3] == ["Avon", "Bath", "Avon (2)"]


def test_a_link_outlives_a_change_of_order_ranks_and_rows(states):
    def links(table):
        table = table.assign(position=[f"{number}th" for number in range(len(table))])
        found = places_of(
            ci.build(table[["position", *states]], negative=WORSE, columns="income:density")._outcome.scores
        )
        return dict(zip(table.state, found.links.to_pylist(), strict=True))

    later = states[:4:-1].assign(income=states.income[::-1].to_numpy()[:45] * 2)
    assert links(later).items() <= links(states).items()


def test_averages_are_of_rates_within_the_period_and_the_group(panel):
    panel = panel.assign(people=np.arange(len(panel)) % 7 + 1.0)
    panel.loc[panel.country == "Kenya", "life_expectancy"] = None
    html = page_of(
        ci.build(
            panel, time="year", columns=["life_expectancy", "gdp_per_head"], per="people",
            log="gdp_per_head", missing="mean", all_positive=True,
        )
    )  # fmt: skip
    table, cards = embedded(html), embedded(html, "card-data")
    rows = pd.DataFrame({"country": texts(table["columns"][1]), "year": map(int, texts(table["columns"][3]))})
    expected = rows.merge(panel)
    for name in ("life_expectancy", "gdp_per_head"):
        expected[name] /= expected.people
    for measure, name in zip(cards["measures"], ["life_expectancy", "gdp_per_head"], strict=True):
        last_digit = 0.51 / 10 ** measure["values"]["decimals"]
        close(numbers(measure["values"]), expected[name], last_digit)
        in_group = expected.groupby(["continent", "year"])[name].transform("mean")
        close(numbers(measure["group"])[cards["group"]["sets"]], in_group, last_digit)
        close(numbers(measure["overall"]), expected.groupby("year")[name].mean(), last_digit)
    assert cards["measures"][1]["unit"] == "divided by People"


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([1.5, 2.25, 3], "1.50"),
        ([12_345_678, 2], "12,345,678"),
        ([2015, 2020], "2015"),
        ([1 / 3e7, 2 / 3e7], "0.00000003333"),
        ([1000 + 1 / 300, 1000 + 2 / 300], "1000.0033"),
        ([-1 / 3e9, 1 / 3, 2 / 3, *[1 / 7] * 40], "0.0000"),
    ],
)
def test_values_keep_the_digits_that_tell_them_apart(values, shown):
    assert value_format(np.array(values, float)).text(values[0]) == shown


class Plain(Standings):
    """A ranking that no model made."""

    table = panel = time = None
    key = ()
    grading = Grading((2.5,), True, ("Low", "High"))

    def __init__(self, table, index):
        self.table, self.index = table, index

    def with_panel(self, panel):
        raise NotImplementedError


def test_a_ranking_with_no_model_has_a_lead_a_map_and_cards():
    labels = {"area": ["Avon", "Bath", "Cork", "Deal", "Ely"], "side": ["East", "West", "East", "West", "East"]}
    people = np.array([1.0, 1, 3, 9, np.nan])
    table = Table(
        "areas", (*labels, "people"), {name: arrow.from_strings(cells) for name, cells in labels.items()},
        {"people": people}, {}, (), np.arange(5), None,
    )  # fmt: skip
    standings = Plain(replace(table, within=("side",), population="people"), np.array([1.0, 2, 3, 4, np.nan]))
    added = {
        "index": floats(standings.index),
        "rank": ordinals(standings.ranks),
        "rank_within": ordinals(np.array([2, 2, 1, 1, 0])),
        "class": arrow.take(arrow.from_strings(["Low", "High"]), standings.classes - 1),
        "regions": ordinals(np.arange(1, 6)),
        "population": floats(people),
        **dict.fromkeys(["scored_share", "lowest", "highest", "top_tenth", "bottom_tenth"], floats(np.full(5, 0.25))),
    }
    sections = [Section("Heading", topic, [f"About {topic.name}."]) for topic in Topic]
    atlas = Atlas(10, 10, ["M0 0h5v5z"] * 5, np.array([0, 1, 2, -1, 4]), [])
    rows = Rows(standings.table, added)
    html = page(Report("Title", lambda: sections, [], lambda: rows, standings=standings, atlas=atlas))

    assert all(section.items[0] in html for section in sections)
    assert "4 places are ranked; 1 more has too little data." in html and "no shape for 1 place" in html
    table, cards = embedded(html), embedded(html, "card-data")
    columns = {column["heading"]: column for column in table["columns"]}
    assert not any("_" in heading for heading in columns) and "Rank in Side" in columns
    assert columns["Share in the top tenth"]["digits"][0] == 25 and texts(columns["Class"])[0] == "High"
    assert cards["measures"] == [] and cards["group"]["ranks"] == [1, 1, 2, 2, 0]
    close(numbers(cards["index"]["overall"]), [48 / 14], 0.0006)
    close(numbers(cards["index"]["group"])[cards["group"]["sets"]], [3.8, 2.5, 3.8, 2.5, 2.5])
    assert "weighted by People" in cards["notes"]["averages"]
