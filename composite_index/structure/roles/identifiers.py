"""Finds codes and years that no header gives away."""

from itertools import takewhile

import numpy as np

from composite_index.arrays import Floats, distinct
from composite_index.reading import words
from composite_index.structure.factors import Factor, count_distinct, most_varied_label
from composite_index.structure.periods import spans_years
from composite_index.structure.roles.glance import Glance
from composite_index.table import Table

TIES_BY_CHANCE = 8  # measures this crowded have no two equal values only three times in 10,000
TIES_BEYOND_DOUBT = 30  # no measure avoids so many
WINDOW = 5  # values, over which their density is taken
MOST_COLUMNS_SEARCHED = 40  # codes stand near the front
SMALLEST_LONG_CODE = 10_000  # five digits, as counties and municipalities have
FEWEST_GROUPS = 4  # with fewer, a measure may well be the same all through each group
ROWS_COMPARED = 20_000  # would show any measure to vary within a group
CODES_PER_GROUP = 3  # groups are numbered with few gaps
FEWEST_ROWS = 10  # fewer amounts can all lie near 2,000 by chance
RECENT_YEARS = (1950, 2040)  # from the first regular surveys to the usual projections
MOST_SURVEY_YEARS = 30  # a column with more, such as a year of birth, is a measure


def find_identifiers(table: Table, glance: Glance) -> list[str]:
    """Return the columns that stand where codes do, and whose numbers are too crowded to be all different by chance."""
    leading_labels = takewhile(
        lambda name: name not in table.numbers or _is_whole(glance, name), table.headers[:MOST_COLUMNS_SEARCHED]
    )
    last_label = max((column for column, name in enumerate(leading_labels) if name in table.labels), default=0)
    identifiers = []
    for column, name in enumerate(table.headers[: last_label + 2]):
        if not _is_whole(glance, name) or _reads_as_a_measure(name):
            continue
        values = glance.present(glance.names.index(name))
        # Right after the labels stands the first indicator, so a short code needs far more evidence there.
        is_where_codes_are = column <= last_label or values.min() >= SMALLEST_LONG_CODE
        if _ties_avoided(values) >= TIES_BY_CHANCE and (is_where_codes_are or _is_surely_no_measure(values)):
            identifiers.append(name)
    return identifiers


def _is_whole(glance: Glance, name: str) -> bool:
    return name in glance.names and bool((glance.whole & (glance.low >= 0))[glance.names.index(name)])


def _reads_as_a_measure(name: str) -> bool:
    is_a_score = words.mentions("score", name) and not words.is_only("score", name)  # "index" alone numbers the rows
    return is_a_score or words.mentions("rate", name) or words.mentions("population", name)


def _is_surely_no_measure(values: Floats) -> bool:
    """Whether very many ties are avoided, by numbers that don't just go up in even steps."""
    return _ties_avoided(values) >= TIES_BEYOND_DOUBT and len(distinct(np.diff(np.sort(values)))) > 1


def _ties_avoided(values: Floats) -> float:
    """How many ties a measure so crowded would have by chance; zero if these values have any."""
    ordered = np.sort(values)
    if len(ordered) <= WINDOW or (ordered[1:] == ordered[:-1]).any():
        return 0.0
    density = WINDOW / (ordered[WINDOW:] - ordered[:-WINDOW])
    return float(density.sum() / 2)


def find_group_numbers(table: Table, glance: Glance) -> list[str]:
    """Return the columns that number the values of the label beside them, as 1 to 32 do a country's states."""
    numbered = []
    for position in np.flatnonzero(glance.whole & (glance.low >= 0))[:MOST_COLUMNS_SEARCHED].tolist():
        name = glance.names[position]
        column = table.headers.index(name)
        for label in table.labels.keys() & table.headers[max(0, column - 1) : column + 2]:
            if _numbers_the_groups(table, name, label):
                numbered.append(name)
    return list(dict.fromkeys(numbered))


def _numbers_the_groups(table: Table, name: str, label: str) -> bool:
    n_rows = min(table.rows, ROWS_COMPARED)
    groups = Factor.of(label, table.labels[label].slice(0, n_rows))
    if not FEWEST_GROUPS <= groups.size <= n_rows / 2 or table.summaries[name].high > CODES_PER_GROUP * groups.size:
        return False
    numbers = Factor.of_numbers(name, table.numbers[name][:n_rows])
    return numbers.size == groups.size == count_distinct([groups, numbers], n_rows)


def find_years(table: Table, glance: Glance) -> list[str]:
    """Return the columns of years: those headed as such, and those that hold nothing but recent ones."""
    years = []
    for position in np.flatnonzero(glance.whole).tolist():
        name = glance.names[position]
        if not spans_years(table.summaries[name]):
            continue
        values = glance.present(position)
        recent = glance.low[position] >= RECENT_YEARS[0] and glance.high[position] <= RECENT_YEARS[1]
        few = len(values) >= FEWEST_ROWS and len(distinct(values)) <= min(MOST_SURVEY_YEARS, len(values) / 2)
        if words.is_only("period", name) or (recent and few):
            years.append(name)
    return years


def find_doubtful_codes(table: Table, glance: Glance) -> list[str]:
    """Return the columns of whole numbers that stand before the places' names, where measures follow those."""
    if not table.labels:
        return []
    names_column = table.headers.index(most_varied_label(table))
    before = [name for name in table.headers[:names_column] if name in table.indicators]
    if len(before) >= len(table.indicators) / 2:
        return []
    varied = glance.whole & (glance.low >= 0) & (glance.low < glance.high)
    return [name for name in before if varied[glance.names.index(name)] and not _reads_as_a_measure(name)]
