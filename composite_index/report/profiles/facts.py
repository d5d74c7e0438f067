"""The figures on the cards of some rows. Whatever shows a card only lays these out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from composite_index.analysis.averages import Peers
from composite_index.analysis.contributions import contributions_of_rows, reference_index
from composite_index.analysis.movers import Change
from composite_index.arrays import Floats, Ints
from composite_index.index.model import Node
from composite_index.index.preparation import denominators_of
from composite_index.index.scoring import Scores
from composite_index.index.standings import Standings
from composite_index.phrases import printable
from composite_index.report.profiles.categories import columns_of_dummies, dummies_of, own_codes
from composite_index.report.profiles.fields import index_format
from composite_index.report.profiles.figures import Format, average_format, score_format, value_format
from composite_index.report.profiles.places import Places
from composite_index.report.profiles.wording import readable, title_of, titles_of, units_of
from composite_index.table import group_codes

SHARE_FORMAT = Format(percent=True)
SHARE_UNIT = "% with the same"
MOST_CAUSES = 3  # named as lifting a place, and as many as lowering it; the table has the rest


class Standing(NamedTuple):
    """How some rows stand among their peers on one figure."""

    ranks: Ints  # for each of the rows; 0 if it has none
    sizes: Ints  # for each set of peers, how many are ranked


class Shares(NamedTuple):
    """How common one category is."""

    overall: Floats  # for each period
    group: Floats | None  # for each group in each period


class Measure(NamedTuple):
    """One line of a card: the index, a sub-index or an indicator."""

    name: str
    title: str
    unit: str
    depth: int  # in the tree, where the index's own children are at 0
    format: Format
    average_format: Format
    values: Floats  # for each of the rows
    overall_means: Floats  # for each period
    group_means: Floats | None  # for each group in each period
    standing: Standing | None = None  # in its period; indicators have none
    effects: Floats | None = None  # for each of the rows, its contribution to the index
    effects_on_change: Floats | None = None
    sides: tuple[str, str] | None = None  # the words for a value above the average, and for one below it
    direction: int = 1  # -1 if more of an indicator lowers the index
    levels: tuple[str, ...] = ()  # the names of the values 1, 2, ... of an ordinal or of a column of categories
    shares: tuple[Shares, ...] = ()  # for each category of a column that has no order, and so no average

    def level(self, position: int) -> str:
        """Return the name of a row's category or level; empty if it has none."""
        value = self.values[position]
        return self.levels[int(value) - 1] if self.levels and not np.isnan(value) else ""

    @property
    def is_indicator(self) -> bool:
        """Whether it was measured, rather than made of other lines."""
        return self.standing is None


class Comparisons(NamedTuple):
    """The two sets that each row of a table is compared with."""

    period: Peers
    group: Peers | None  # its group in its period

    @classmethod
    def of(cls, standings: Standings, places: Places) -> "Comparisons":
        """Return the sets, whose averages are weighted by any population."""
        n_rows = standings.table.rows
        periods = np.zeros(n_rows, np.int64) if standings.periods is None else standings.periods
        period = Peers(periods, standings.population)
        if places.groups is None:
            return cls(period, None)
        return cls(period, Peers(group_codes([places.groups.codes, periods], n_rows), standings.population))

    def measure(self, name: str, values: Floats, own_format: Format, rows: Ints) -> Measure:
        """Return a column's values in these rows, beside its averages over all the rows."""
        group_means = self.group.means(values) if self.group else None
        formats = own_format, average_format(values, own_format)
        return Measure(name, name, "", 0, *formats, values[rows], self.period.means(values), group_means)


def _standing(peers: Peers, values: Floats, rows: Ints) -> Standing:
    return Standing(peers.ranks(values)[rows], peers.sizes(values))


def index_measure(standings: Standings, comparisons: Comparisons, rows: Ints) -> Measure:
    """Return the index of these rows, with its averages and its ranks."""
    measure = comparisons.measure("index", standings.index, index_format(standings), rows)
    standing = Standing(standings.ranks[rows], comparisons.period.sizes(standings.index))
    return measure._replace(title="Index", standing=standing)


def group_standing(standings: Standings, comparisons: Comparisons, rows: Ints) -> Standing | None:
    """Return the ranks of these rows within their groups, if there are groups."""
    return _standing(comparisons.group, standings.index, rows) if comparisons.group else None


def effect_format(standings: Standings) -> Format:
    """Return how a contribution is written. It keeps its decimals even where the index is rounded."""
    return score_format(standings.index)._replace(signed=True)


def own_values(scores: Scores, name: str, denominator: str | None) -> Floats:
    """Return an indicator as a reader knows it: as a rate if it is one, but before any log, cap or fill."""
    numbers = scores.table.numbers
    if denominator is None:
        return np.asarray(numbers[name], float)
    rates: Floats = numbers[name] / np.where(numbers[denominator] > 0, numbers[denominator], np.nan)
    return rates


def _sides(values: Floats) -> tuple[str, str]:
    """Without these words, "Murder rate" among the things that lift an index would read the wrong way."""
    is_yes_or_no = np.nanmax(values, initial=0) == 1 and bool(np.isin(values[~np.isnan(values)], (0, 1)).all())
    return ("yes", "no") if is_yes_or_no else ("high", "low")


def _category_measure(scores: Scores, column: str, comparisons: Comparisons, rows: Ints) -> Measure:
    """One line for a column of categories, whose values are the codes of the rows' own."""
    dummies = dummies_of(scores, column)
    group = comparisons.group
    shares = tuple(
        Shares(comparisons.period.means(values), group.means(values) if group else None) for values in dummies.values()
    )
    codes = own_codes(dummies, rows)
    measure = Measure(column, column, SHARE_UNIT, 0, Format(), SHARE_FORMAT, codes, np.empty(0), None)
    return measure._replace(levels=tuple(dummies), shares=shares)


def _lines_of(node: Node, columns: Mapping[str, str]) -> list[tuple[str | Node, list[str]]]:
    """A node's children, each with the indicators that it stands for. A column takes the place of its dummies."""
    lines: dict[str, tuple[str | Node, list[str]]] = {}
    for child in node.children:
        if isinstance(child, Node):
            lines[f"node {child.name}"] = (child, child.indicators())
        else:
            name = columns.get(child, child)
            lines.setdefault(f"column {name}", (name, []))[1].append(child)
    return list(lines.values())


def _summed(parts: Mapping[str, Floats] | None, names: list[str]) -> Floats | None:
    return None if parts is None else np.sum([parts[name] for name in names], axis=0)


def tree_measures(scores: Scores, comparisons: Comparisons, rows: Ints, change: Change | None = None) -> list[Measure]:
    """Return the sub-indices and the indicators of these rows, each sub-index before what it is made of."""
    model, titles = scores.model, titles_of(scores)
    denominators, units = denominators_of(model.steps, model.names), units_of(model, titles)
    sub_indices, weights = scores.dimensions(), dict(zip(model.names, model.weights.tolist(), strict=True))
    parts = contributions_of_rows(scores, rows)
    change_parts = change.parts(rows) if change else None
    columns = columns_of_dummies(model)
    measures = []

    def add(child: str | Node, indicators: list[str], depth: int) -> None:
        if isinstance(child, Node):
            name = str(child.name)
            values = sub_indices[name]
            measure = comparisons.measure(name, values, score_format(values), rows)
            measure = measure._replace(standing=_standing(comparisons.period, values, rows))
        elif indicators[0] in columns:
            name = child
            measure = _category_measure(scores, name, comparisons, rows)
        else:
            name = child
            values = own_values(scores, name, denominators.get(name))
            measure = comparisons.measure(name, values, value_format(values), rows)
            levels = tuple(map(printable, model.categories[name].names)) if name in model.categories else ()
            direction = -1 if weights[name] < 0 else 1
            measure = measure._replace(unit=units[name], sides=_sides(values), direction=direction, levels=levels)
        measures.append(
            measure._replace(
                title=title_of(name, titles),
                depth=depth,
                effects=_summed(parts, indicators),
                effects_on_change=_summed(change_parts, indicators),
            )
        )
        if isinstance(child, Node):
            for line in _lines_of(child, columns):
                add(*line, depth + 1)

    for line in _lines_of(model.root, columns):
        add(*line, 0)
    return measures


def averages_note(standings: Standings, places: Places) -> str:
    """Return a sentence that says what the averages on a card are."""
    population = standings.table.population
    weighting = "count every place alike"
    if standings.population is not None:
        weighting = f"are weighted by {readable(population or 'population')}"
    note = f"Averages {weighting}"
    if standings.panel:
        note += ", within the same period"
    if places.groups:
        note += f". A place's group is those with the same {' and '.join(map(readable, places.groups.labels))}"
    return f"{note}."


def effects_note(scores: Scores) -> str:
    """Return a sentence that says what the effects are measured from."""
    reference = effect_format(scores)._replace(signed=False).text(reference_index(scores))
    note = (
        f"The effects add up to the difference from {reference}, the index of a place that is average on everything "
        "in the data that the index was built from."
    )
    if scores.model.steps:
        note += " That place is average after any logs, caps or other steps, so it can differ from the averages shown."
    if scores.population is not None:
        note += " The weighting of the averages shown does not move that starting point."
    if scores.panel:
        note += " That starting point is the same in every period."
    return note


def gap_note(scores: Scores) -> str:
    """Return a sentence for a scored place that lacks a value."""
    if scores.model.missing == "available":
        return "Where there is no data, the other indicators count for more, and the effect is that of the gap."
    return "Where there is no data, a value was filled in to work out the index."
