"""Rates and logs: the steps that learn nothing from the rows."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.index.steps.base import Context, Step, reusable
from composite_index.parallel import map_in_threads
from composite_index.phrases import counted, listing, quoted
from composite_index.stats.moments import Columns
from composite_index.table import Table

FEWEST_ROWS_LEFT = 3  # that a fit needs; with fewer, leaving rows out is no cure


class Rate(Step):
    """Divides by another column, such as the population."""

    NAME = "rate"
    LEARNS = False

    def __init__(self, per: NDArray[Any]) -> None:
        self.per = per.astype(object)  # a column's name, or None for an indicator that stays as it is

    def apply(self, columns: Columns, context: Context) -> Columns:
        table = context.table
        unusable = _unusable_denominators(table, self.per, columns)
        if unusable:
            problem = "the denominator for --per is {}, and it must be above zero"
            raise _not_above_zero(table, unusable, problem, "Correct it")

        def divided(position: int) -> Floats:
            values, per = columns[position], self.per[position]
            if per is None:
                return values
            return np.divide(values, table.numbers[per], out=reusable(values))

        return list(map_in_threads(divided, range(len(columns)), table.rows))


def _unusable_denominators(table: Table, per: NDArray[Any], columns: Columns) -> dict[str, Mask]:
    """For each denominator that is missing or not above zero beside a value to divide, the rows where it is so."""
    unusable: dict[str, Mask] = {}
    for name, numerator in zip(per, columns, strict=True):
        if name is None or (not table.summaries[name].gaps and table.summaries[name].low > 0):
            continue
        rows = ~(table.numbers[name] > 0) & ~np.isnan(numerator)
        if rows.any():
            unusable[name] = rows | unusable.get(name, False)
    return unusable


def _not_above_zero(table: Table, unusable: Mapping[str, Mask], problem: str, advice: str) -> DataError:
    """The error for the `unusable` rows of some columns. `problem` has a place for the first such value."""
    name, rows = next(iter(unusable.items()))
    row = int(rows.argmax())
    value = table.numbers[name][row]
    sentences = [f"{table.place(row, name)}: {problem.format('missing' if np.isnan(value) else f'{value:g}')}."]
    n_rows = int(np.count_nonzero(np.any(list(unusable.values()), axis=0)))
    if n_rows > 1 or len(unusable) > 1:
        sentences.append(f"In all, {counted(n_rows, 'row')} can't be used, in {listing(map(quoted, unusable))}.")
    n_left = np.count_nonzero(np.all([table.numbers[name] > 0 for name in unusable], axis=0))
    if n_left < FEWEST_ROWS_LEFT:
        return DataError(" ".join([*sentences, f"{advice}."]))
    sentences.append(f"{advice}, or leave out such rows.")
    return DataError(" ".join(sentences), {"where": [f"{name}>0" for name in unusable]})


class Log(Step):
    """Takes natural logs."""

    NAME = "log"
    LEARNS = False

    def __init__(self, logged: Mask) -> None:
        self.logged = logged

    def apply(self, columns: Columns, context: Context) -> Columns:
        _check_positive(context.table, list(compress(context.names, self.logged)))

        def logarithm(position: int) -> Floats:
            values = columns[position]
            if not self.logged[position]:
                return values
            return np.log(values, out=reusable(values))

        return list(map_in_threads(logarithm, range(len(columns)), context.table.rows))


def _check_positive(table: Table, names: Sequence[str]) -> None:
    """Denominators are above zero, so a rate has the sign of the raw value."""
    unusable = {name: table.numbers[name] <= 0 for name in names if table.summaries[name].low <= 0}
    if unusable:
        advice = "Take the column out of --log (--winsorize also tames a long tail)"
        raise _not_above_zero(table, unusable, "{} has no logarithm", advice)
