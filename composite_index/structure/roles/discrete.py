"""Finds the columns that `init` proposes as categorical or ordinal."""

from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.reading import words
from composite_index.reading.sheet import MIN_CATEGORIES
from composite_index.reading.words.categories import by_amount, in_order
from composite_index.structure.factors import Factor
from composite_index.structure.periods import holds_periods
from composite_index.table import Table, spread_sample

MOST_CATEGORIES = 20  # a question seldom has more answers
MOST_STEPS = 7  # of a rating; whole numbers with more values serve well as they are
ROWS_PER_CATEGORY = 5  # with fewer, the values are names
FEWEST_IN_A_SURVEY = 3  # columns with few values, which must also be half of all
ROWS_PER_RUN = 4  # a label that keeps its value for longer than this, on average, heads blocks of rows
GLANCE = 200  # cells, which show at once that most columns have too many values


class Proposal(NamedTuple):
    """A role for one column."""

    role: str  # category or ordinal
    reason: str
    is_firm: bool = True  # else it is only worth a note


def propose_roles(table: Table) -> dict[str, Proposal]:
    """Return a proposal for each column that may hold categories.

    Outside a survey, such a column more often groups the places or counts something, so little is firm there.
    """
    proposals = {name: _for_label(table, name) for name in table.labels if name not in (table.period, *table.key)}
    n_flags = 0
    for name in table.indicators:
        if name not in table.categories:
            levels = _levels(table, name)
            n_flags += 0 < len(levels) < MIN_CATEGORIES
            proposals[name] = _for_numbers(table, name, levels)
    found = {name: proposal for name, proposal in proposals.items() if proposal}
    n_discrete = len(found) + n_flags + len(table.categories)
    is_survey = n_discrete >= max(FEWEST_IN_A_SURVEY, len({*table.indicators, *found}) / 2)
    return {name: proposal._replace(is_firm=proposal.is_firm or is_survey) for name, proposal in found.items()}


def _for_label(table: Table, name: str) -> Proposal | None:
    title = table.titles.get(name, name)
    if name in table.categories or any(words.mentions(kind, title) for kind in ("place", "code")):
        return None
    factor = Factor(name, *arrow.factorize(table.labels[name]))
    categories = factor.examples()
    if not 1 < len(categories) <= factor.size <= min(MOST_CATEGORIES, table.rows / ROWS_PER_CATEGORY):
        return None
    heads_blocks = ROWS_PER_RUN * np.count_nonzero(np.diff(factor.codes)) < table.rows and _runs_once(factor)
    if heads_blocks or holds_periods(factor):
        return None
    if not factor.is_numeric() and in_order(categories):
        return Proposal("ordinal", "Its categories have an order.", is_firm=False)
    return Proposal("category", f"It has {len(categories)} categories, with no plain order.", is_firm=False)


def _runs_once(factor: Factor) -> bool:
    """Whether each value's rows stand together, as those of a village do."""
    return int(np.count_nonzero(np.diff(factor.codes))) + 1 == factor.size


def _levels(table: Table, name: str) -> list[float]:
    """A column's values if they are a few whole numbers, and otherwise none."""
    for values in (spread_sample(table.numbers[name], GLANCE), table.numbers[name]):
        levels = np.unique(values[~np.isnan(values)])
        if len(levels) > MOST_CATEGORIES or (levels % 1).any():
            return []
    return [float(level) for level in levels]


def _for_numbers(table: Table, name: str, levels: list[float]) -> Proposal | None:
    if len(levels) < MIN_CATEGORIES:
        return None
    labels = table.value_labels.get(name, {})
    if labels.keys() >= set(levels):
        return for_labelled([labels[level] for level in levels])
    is_unbroken = levels[-1] - levels[0] == len(levels) - 1
    if is_unbroken and len(levels) <= min(MOST_STEPS, table.rows / ROWS_PER_CATEGORY):
        return Proposal("ordinal", f"It runs from {levels[0]:g} to {levels[-1]:g}, as a rating does.", is_firm=False)
    return None


def for_labelled(categories: list[str]) -> Proposal:
    """Return the proposal for a variable with these value labels, which are in the order of their codes."""
    ordered = by_amount(categories)
    if ordered and ordered in (categories, categories[::-1]):
        return Proposal("ordinal", f"Its labels have an order, from {ordered[0]} up to {ordered[-1]}.")
    return Proposal("category", f"Its {len(categories)} labels show no order. If they have one, make it ordinal.")
