"""Chooses one value of each breakdown, so that the `--where` of a cure keeps the places and the indicators."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Mask
from composite_index.reading import words
from composite_index.structure.factors import Factor
from composite_index.structure.periods import names_periods
from composite_index.table import Table

WIDESPREAD = 0.8  # of the commonest value's rows; a value with fewer would lose many places
FEWEST_FOR_A_TOTAL = 0.25  # of the commonest value's rows; a rarer total belongs only to some larger areas

_FOOTNOTES = r"(\s*(\(\w\)|\[\w\]|\d/|[*¹²³]))+$"
_OPENS_AS_A_TOTAL = r"(?i)^(total|all) |: national$"


class Choices(NamedTuple):
    """One value for each of some breakdowns."""

    conditions: list[str]  # for --where
    rows: Mask  # that they keep
    arbitrary: list[str]  # the columns in which nothing spoke for the value


def choose(table: Table, stacks: Sequence[Factor]) -> Choices:
    """Choose each breakdown's value among the rows that the choices before it have left."""
    rows = np.ones(table.rows, bool)
    conditions = []
    arbitrary = []
    for stack in stacks:
        spellings: list[str] = stack.values.to_pylist()
        # "Total (3)" is the same category as "Total".
        plain = [re.sub(_FOOTNOTES, "", spelling) or spelling for spelling in spellings]
        codes_by_value = {value: code for code, value in enumerate(dict.fromkeys(plain))}
        codes = np.array([codes_by_value[value] for value in plain])[stack.codes]
        n_rows = np.bincount(codes[rows], minlength=len(codes_by_value))
        usual = [value for value, code in codes_by_value.items() if n_rows[code] >= FEWEST_FOR_A_TOTAL * n_rows.max()]
        value = _natural_value(usual)
        if value is None:
            figures = np.nan_to_num(table.numbers[table.indicators[0]][rows]) if table.indicators else None
            sizes = np.bincount(codes[rows], figures, minlength=len(n_rows))
            value = list(codes_by_value)[int(np.argmax(np.where(n_rows >= WIDESPREAD * n_rows.max(), sizes, -np.inf)))]
            arbitrary.append(stack.column)
        rows &= codes == codes_by_value[value]
        conditions += [stack.condition(spellings[code]) for code in np.unique(stack.codes[rows]).tolist()]
    return Choices(conditions, rows, arbitrary)


def _natural_value(values: list[str]) -> str | None:
    """The value that means total, the latest period, or the only rate among units."""
    total: str | None = words.total_among(values)
    if total is not None:
        return total
    if names_periods(values):
        return max(values)
    for fitting in (
        [value for value in values if re.search(_OPENS_AS_A_TOTAL, value)],
        [value for value in values if words.reads_as_a_rate(value)],
    ):
        if len(fitting) == 1:
            return fitting[0]
    return None
