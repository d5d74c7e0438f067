"""Rates and logs: the steps that learn nothing from the rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats, Mask
from composite_index.errors import DataError
from composite_index.index.steps.base import Context, Step, reusable
from composite_index.parallel import map_in_threads
from composite_index.stats.moments import Columns
from composite_index.table import Table


class Rate(Step):
    """Divides by another column, such as the population."""

    NAME = "rate"
    LEARNS = False

    def __init__(self, per: NDArray[Any]) -> None:
        self.per = per.astype(object)  # a column's name, or None for an indicator that stays as it is

    def apply(self, columns: Columns, context: Context) -> Columns:
        table = context.table

        def divided(position: int) -> Floats:
            values, per = columns[position], self.per[position]
            if per is None:
                return values
            _check_denominator(table, per, values)
            return np.divide(values, table.numbers[per], out=reusable(values))

        return list(map_in_threads(divided, range(len(columns)), table.rows))


def _check_denominator(table: Table, name: str, numerator: Floats) -> None:
    denominator, summary = table.numbers[name], table.summaries[name]
    if not summary.gaps and summary.low > 0:
        return
    unusable = ~(denominator > 0) & ~np.isnan(numerator)
    if unusable.any():
        row = int(unusable.argmax())
        problem = "missing" if np.isnan(denominator[row]) else f"{denominator[row]:g}"
        raise DataError(
            f"{table.place(row, name)}: the denominator for --per is {problem}, and it must be above zero. "
            "Correct it, or leave the row out with --where."
        )


class Log(Step):
    """Takes natural logs."""

    NAME = "log"
    LEARNS = False

    def __init__(self, logged: Mask) -> None:
        self.logged = logged

    def apply(self, columns: Columns, context: Context) -> Columns:
        def logarithm(position: int) -> Floats:
            values = columns[position]
            if not self.logged[position]:
                return values
            _check_positive(context.table, context.names[position])
            return np.log(values, out=reusable(values))

        return list(map_in_threads(logarithm, range(len(columns)), context.table.rows))


def _check_positive(table: Table, name: str) -> None:
    """Denominators are above zero, so a rate has the sign of the raw value."""
    if table.summaries[name].low <= 0:
        row = int(np.argmax(table.numbers[name] <= 0))
        raise DataError(
            f"{table.place(row, name)}: {table.numbers[name][row]:g} has no logarithm. Take the column out of "
            "--log (--winsorize also tames a long tail), or leave the row out with --where."
        )
