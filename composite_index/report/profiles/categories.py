"""Puts a column's dummies together again, since a place has one category and a reader asks only about that one."""

from collections.abc import Mapping

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.model import Model
from composite_index.index.scoring import Scores
from composite_index.phrases import printable


def columns_of_dummies(model: Model) -> dict[str, str]:
    """Return the column that each dummy was made from."""
    return {dummy: column for column, categories in model.categories.items() for dummy in categories.dummies(column)}


def dummies_of(scores: Scores, column: str) -> dict[str, Floats]:
    """Return the 0/1 values of each of a column's categories, including any that the index leaves out."""
    table = scores.table
    dummies = table.categories[column].dummies(column)
    return {printable(category): table.numbers[dummy] for dummy, category in dummies.items() if dummy in table.numbers}


def own_codes(dummies: Mapping[str, Floats], rows: Ints) -> Floats:
    """Return the number of each row's category, from 1, or NaN if it has none."""
    codes = np.full(len(rows), np.nan)
    for code, values in enumerate(dummies.values(), 1):
        codes[values[rows] == 1] = code
    return codes


def parts_by_column(scores: Scores, parts: Mapping[str, float], row: int) -> dict[str, float]:
    """Return one row's parts with each column's dummies summed, under a name such as "fuel: gas"."""
    columns = columns_of_dummies(scores.model)
    names = {}
    for column in dict.fromkeys(columns.values()):
        own = [category for category, values in dummies_of(scores, column).items() if values[row] == 1]
        names[column] = f"{column}: {own[0]}" if own else column
    summed: dict[str, float] = {}
    for indicator, part in parts.items():
        name = names[columns[indicator]] if indicator in columns else indicator
        summed[name] = summed.get(name, 0.0) + part
    return summed
