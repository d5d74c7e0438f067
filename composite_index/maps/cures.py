"""Looks for a flag that would get a run past a map on which too few rows have a shape."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.errors import ColumnList, Suggestion
from composite_index.maps.columns import Column
from composite_index.maps.pairing import ENOUGH, Features, Link, Pairing, pair
from composite_index.names import same_name
from composite_index.phrases import quoted
from composite_index.table import Table

FEWEST_ROWS = 3  # that an index can be fitted on
FILLS_THE_MAP = 0.8  # of its shapes must have a row, for a map to be of one part of the table


class Cure(NamedTuple):
    """A sentence that gives the likely cause, and the flags that cure it."""

    cause: str
    suggestion: Suggestion


def part_of_table(pairing: Pairing, labels: Sequence[Column]) -> Cure | None:
    """Return the `--where` that keeps the map's rows, if it is the map of one of the table's groups."""
    rows = pairing.rows
    n_on_map = len(rows) + np.count_nonzero(pairing.is_ambiguous)
    if len(rows) < FEWEST_ROWS or n_on_map < FILLS_THE_MAP * len(pairing.place_of_feature):
        return None
    for label in sorted(labels, key=lambda label: label.is_code):
        in_group = label.codes == label.codes[rows[0]]
        is_on_map = (pairing.place_of_row >= 0) | pairing.is_ambiguous
        if label.cell(rows[0]) and in_group[rows].all() and is_on_map[in_group].mean() >= ENOUGH:
            value = label.cell(rows[0])
            return Cure(
                f"It seems to be a map of {quoted(value)} alone. You can rank only those rows.",
                {"where": [f"{label.name}={value}"]},
            )
    return None


def key_among_numbers(table: Table, layers: Sequence[Features], periods: Ints) -> Cure | None:
    """Return the `--id` for a column that holds the map's codes, but was not read as a label."""
    for name, values in table.numbers.items():
        present = values[~np.isnan(values)]
        if (present != np.floor(present)).any():
            continue
        label = Column(name, arrow.format_floats(values, whole=True), {}, table.rows)
        for features in layers:
            for column in features.properties:
                is_telling = not column.is_counter or same_name(name, [column.name])
                has_enough = np.mean(label.codes_in(column) >= 0) >= ENOUGH
                if is_telling and has_enough and pair(features, [Link(column, label)], periods).is_enough:
                    return _as_label(name, column)
    n_places = np.bincount(periods).max()
    for name in table.unused:  # their cells were never read, so only a header can show it
        for features in layers:
            for column in features.properties:
                names_places = not column.is_bookkeeping and len(column.forms) >= ENOUGH * n_places
                if names_places and same_name(name, [column.name]):
                    return _as_label(name, column)
    return None


def _as_label(name: str, column: Column) -> Cure:
    return Cure(
        f"The column {quoted(name)} seems to hold the map's {quoted(column.name)}, but it was not read as a label.",
        {"id": ColumnList([name])},
    )
