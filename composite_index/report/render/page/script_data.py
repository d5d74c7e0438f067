"""What the page's script is told: the table's columns, and the figures of the cards."""

from typing import Any

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.phrases import printable
from composite_index.report.profiles import facts
from composite_index.report.profiles.facts import Measure
from composite_index.report.profiles.fields import Field
from composite_index.report.render.page.embedding import figures, sort_order, texts
from composite_index.report.render.page.lead import shortlists
from composite_index.report.render.page.view import View
from composite_index.report.topics.meaning import first_rank_sentence

# What it means for a place that its index is lifted, and that it is lowered.
SIDES: dict[str | None, tuple[str, str]] = {"better": ("better off", "worse off"), "worse": ("worse off", "better off")}


def _column(field: Field, rows: Ints) -> dict[str, Any]:
    """A column's cells, and their order wherever what is shown would not sort them truly."""
    column: dict[str, Any] = {"heading": field.heading, "role": field.role.value}
    if field.texts is not None:
        column |= texts(field.texts, rows)
        if field.numbers is not None:
            column["order"] = sort_order(field.numbers[rows])
        return column
    assert field.numbers is not None
    numbers = field.numbers[rows]
    column |= figures(numbers, field.format)
    if len(np.unique(field.format.in_last_digits(numbers))) < len(np.unique(numbers)):
        column["order"] = sort_order(numbers)
    return column


def _opening_row(view: View) -> int | None:
    """The held position of the card to open at once, which there is if the report is about one region."""
    chosen = view.report.chosen
    if chosen is None or len(np.unique(view.places.regions[chosen])) > 1:
        return None
    return int(view.positions[view.rows_by_period[view.first_period][0]])


def _trend_means(view: View) -> dict[str, Any] | None:
    """The means that the report's own table of the trend has, so that its chart agrees with it."""
    trend = view.report_data.get("trend")
    if trend is None:
        return None
    means = np.array([period()["mean"] for period in trend().values()])
    return figures(means, facts.effect_format(view.standings)._replace(signed=False))


def table_data(view: View) -> dict[str, Any]:
    """Return the held rows, with their names, links and periods."""
    rows, places = view.rows, view.places
    links_are_names = arrow.take(places.links, rows).equals(arrow.take(places.names, rows))
    is_panel = view.standings.panel is not None
    return {
        "count": len(rows),
        "columns": [_column(field, rows) for field in view.fields],
        "contexts": texts(places.contexts, rows),
        "links": None if links_are_names else texts(places.links, rows, longest=None),
        "regions": places.regions[rows] if is_panel else None,
        "periods": view.periods[rows] if is_panel else None,
        "periodNames": list(map(printable, view.period_names)),
        "firstPeriod": view.first_period,
        "rankedInPeriod": view.comparisons.period.sizes(view.standings.index),
        "shortlists": {
            str(period): [
                {**shortlist._asdict(), "entries": [entry._asdict() for entry in shortlist.entries]}
                for shortlist in shortlists(view, period)
            ]
            for period in view.rows_by_period
        },
        "openingRow": _opening_row(view),
        "trendMeans": _trend_means(view),
    }


def _shares(shares: facts.Shares, group_sets: Ints) -> dict[str, Any]:
    """How common a category is, laid out as a line's averages are."""
    averages = {"overall": figures(shares.overall, facts.SHARE_FORMAT)}
    if shares.group is not None:
        averages["group"] = figures(shares.group[group_sets], facts.SHARE_FORMAT)
    return averages


def _measure(view: View, measure: Measure, group_sets: Ints) -> dict[str, Any]:
    """One line of the cards. Of the groups' means it has those of the `group_sets`, in their order."""
    effect_format = facts.effect_format(view.standings)
    line: dict[str, Any] = {
        "title": measure.title,
        "unit": measure.unit,
        "depth": measure.depth,
        "sides": measure.sides,
        "direction": measure.direction,
        "values": figures(measure.values, measure.format),
        "overall": figures(measure.overall_means, measure.average_format),
    }
    if measure.group_means is not None:
        line["group"] = figures(measure.group_means[group_sets], measure.average_format)
    if measure.levels:
        line["levels"] = measure.levels
    if measure.shares:
        line["shares"] = [_shares(shares, group_sets) for shares in measure.shares]
    if measure.standing is not None:
        line["standing"] = measure.standing._asdict()
    if measure.effects is not None:
        line["effects"] = figures(measure.effects, effect_format)
    if measure.effects_on_change is not None:
        line["effectsOnChange"] = figures(measure.effects_on_change, effect_format)
    return line


def _notes(view: View) -> dict[str, Any]:
    notes: dict[str, Any] = {
        "meaning": first_rank_sentence(view.high_is),
        "averages": facts.averages_note(view.standings, view.places),
        "details": view.held.details_note,
        "sides": SIDES.get(view.high_is),
    }
    level = view.report_data.get("robustness", {}).get("level")
    if level is not None:
        notes["interval"] = (
            f"The likely rank is where {100 * level:g}% of its ranks fell when the index was rebuilt in other "
            "reasonable ways. It does not allow for errors in the data."
        )
    if view.scores:
        notes["effects"] = facts.effects_note(view.scores)
        notes["gaps"] = facts.gap_note(view.scores)
    return notes


def card_data(view: View) -> dict[str, Any]:
    """Return the figures of the cards. Those of the indicators are only for the detailed rows."""
    rows, standings, comparisons = view.rows, view.standings, view.comparisons
    group, group_sets = None, np.empty(0, np.int64)
    in_group = facts.group_standing(standings, comparisons, rows)
    if comparisons.group and view.places.groups and in_group:
        group_sets, set_of_row = np.unique(comparisons.group.codes[rows], return_inverse=True)
        group = {
            "names": texts(view.places.groups.names, rows),
            "sets": set_of_row,
            "ranks": in_group.ranks,
            "sizes": in_group.sizes[group_sets],
        }
    index = _measure(view, facts.index_measure(standings, comparisons, rows), group_sets)
    del index["values"], index["standing"]  # the table has them
    detailed = view.held.detailed
    measures = facts.tree_measures(view.scores, comparisons, detailed, view.report.change) if view.scores else []
    return {
        "index": index,
        "group": group,
        "detailed": None if len(detailed) == len(rows) else view.positions[detailed],
        "measures": [_measure(view, measure, group_sets) for measure in measures],
        "mostCauses": facts.MOST_CAUSES,
        "notes": _notes(view),
    }
