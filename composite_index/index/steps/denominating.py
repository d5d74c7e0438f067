"""Rates and logs: the steps that learn nothing from the rows."""

from collections.abc import Mapping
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
    """Divides by another column, such as the population. Where that is missing or zero, the rate is a gap."""

    NAME = "rate"

    def __init__(self, per: NDArray[Any]) -> None:
        self.per = per.astype(object)  # a column's name, or None for an indicator that stays as it is

    def apply(self, columns: Columns, context: Context) -> Columns:
        table = context.table
        names = [name for name in dict.fromkeys(self.per) if name is not None]
        negative = {name: table.numbers[name] < 0 for name in names if table.summaries[name].low < 0}
        if negative:
            raise _not_above_zero(table, negative, "the denominator for --per is {}, below zero", "Correct it")
        denominators = {name: _without_zeros(table, name) for name in names}

        def divided(position: int) -> Floats:
            values, per = columns[position], self.per[position]
            if per is None:
                return values
            return np.divide(values, denominators[per], out=reusable(values))

        return list(map_in_threads(divided, range(len(columns)), table.rows))


def _without_zeros(table: Table, name: str) -> Floats:
    values = table.numbers[name]
    return values if table.summaries[name].low > 0 else np.where(values > 0, values, np.nan)


def _not_above_zero(table: Table, unusable: Mapping[str, Mask], problem: str, advice: str) -> DataError:
    """The error for the `unusable` rows of some columns. `problem` has a place for the first such value."""
    name, rows = next(iter(unusable.items()))
    row = int(rows.argmax())
    sentences = [f"{table.place(row, name)}: {problem.format(f'{table.numbers[name][row]:g}')}."]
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

    def __init__(self, logged: Mask) -> None:
        self.logged = logged

    def apply(self, columns: Columns, context: Context) -> Columns:
        _check_positive(context, columns, self.logged)

        def logarithm(position: int) -> Floats:
            values = columns[position]
            if not self.logged[position]:
                return values
            return np.log(values, out=reusable(values))

        return list(map_in_threads(logarithm, range(len(columns)), context.table.rows))


def _check_positive(context: Context, columns: Columns, logged: Mask) -> None:
    table = context.table
    unusable = {}
    for name, values, is_logged in zip(context.names, columns, logged, strict=True):
        # The raw column alone can't tell, since a zero over a zero is only a gap.
        if is_logged and table.summaries[name].low <= 0 and (values <= 0).any():
            unusable[name] = values <= 0
    if unusable:
        advice = "Take the column out of --log (--winsorize also tames a long tail)"
        raise _not_above_zero(table, unusable, "{} has no logarithm", advice)
