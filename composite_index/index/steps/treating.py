"""The treatment of outliers."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.errors import DataError
from composite_index.index.steps.base import (
    BoundedStep,
    Context,
    FitRows,
    Step,
    finite_by_name,
    map_blocks,
    quantiles,
    reusable,
    transform,
)
from composite_index.stats.moments import Columns
from composite_index.stats.shape import Shape

MOST_CAPPED = 5  # points; JRC takes logs of a column that needs more
LOG_MARGIN = 0.01  # of the range, so that the lowest value has a logarithm
MOST_PROBLEMS_NAMED = 5


class Valid(BoundedStep):
    """Stops at a raw value that lies outside its declared range."""

    NAME = "valid"

    def apply(self, columns: Columns, context: Context) -> Columns:
        problems = []
        for name, low, high in zip(context.names, self.low, self.high, strict=True):
            values, summary = context.table.numbers[name], context.table.summaries[name]
            if summary.low < low or summary.high > high:
                rows = np.flatnonzero((values < low) | (values > high))
                more = f", as are {len(rows) - 1:,} more" if len(rows) > 1 else ""
                place = context.table.place(int(rows[0]), name)
                problems.append(f"{place}: {values[rows[0]]:g} is outside its valid range, {low:g}:{high:g}{more}.")
        if problems:
            cure = (
                "Correct the data, declare a missing-value code with --na, or widen the range in the indicator sheet."
            )
            raise DataError(" ".join([*problems[:MOST_PROBLEMS_NAMED], cure]))
        return columns


class Cap(BoundedStep):
    """Winsorizes: moves the values beyond two bounds to those bounds."""

    NAME = "cap"

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, tail: float, treatable: Mask) -> Self:
        """Put the bounds at the `tail` and `1 - tail` quantiles. Row weights play no part."""
        blocks = map_blocks(lambda block, _: quantiles(fit_rows.of(block), [tail, 1 - tail]), columns)
        low, high = np.hstack(blocks)
        return cls(np.where(treatable, low, -np.inf), np.where(treatable, high, np.inf))

    def apply(self, columns: Columns, context: Context) -> Columns:
        def capped(block: Floats, indicators: slice) -> Floats:
            if np.isinf([self.low[indicators], self.high[indicators]]).all():
                return block
            return np.clip(block, self.low[indicators, None], self.high[indicators, None], out=reusable(block))

        return transform(capped, columns)

    def count(self, columns: Columns) -> Ints:
        """Return how many cells of each column lie beyond the bounds."""
        return np.array(
            [
                np.count_nonzero(values < low) + np.count_nonzero(values > high)
                for values, low, high in zip(columns, self.low, self.high, strict=True)
            ]
        )


class ShiftedLog(Step):
    """Takes ln(value - origin), for a tail that is too long to cap."""

    NAME = "shifted-log"

    def __init__(self, origin: Floats) -> None:
        self.origin = origin.astype(float)  # NaN for an indicator that stays as it is

    def apply(self, columns: Columns, context: Context) -> Columns:
        return [
            values if np.isnan(origin) else np.log(values - origin)
            for values, origin in zip(columns, self.origin, strict=True)
        ]

    def undo(self, columns: Columns) -> Columns:
        """Return the columns in their earlier units."""
        return [
            values if np.isnan(origin) else np.exp(values) + origin
            for values, origin in zip(columns, self.origin, strict=True)
        ]

    def save(self, names: Sequence[str]) -> dict[str, Any]:
        return {"step": self.NAME, "origin": finite_by_name(names, self.origin)}


class _Treatment(NamedTuple):
    low: float = -np.inf
    high: float = np.inf
    origin: float = np.nan


def fit_outlier_rule(columns: Columns, fit_rows: FitRows, treatable: Mask) -> tuple[Cap, ShiftedLog]:
    """Return the steps of JRC's rule: cap a few outliers or, if that is not enough, take logs."""
    treatments = [
        _treatment(fit_rows.of(values)) if is_treatable else _Treatment()
        for values, is_treatable in zip(columns, treatable, strict=True)
    ]
    low, high, origin = np.array(treatments).T
    return Cap(low, high), ShiftedLog(origin)


def _treatment(column: Floats) -> _Treatment:
    original = column[~np.isnan(column)]
    values, treatment = original, _Treatment()
    while side := Shape.of(values).side_of_outliers:
        if np.count_nonzero(values != original) >= MOST_CAPPED:
            lowest = float(original.min())
            # A later value under the lowest may have no logarithm, so it is capped there.
            return _Treatment(low=lowest, origin=lowest - LOG_MARGIN * float(np.ptp(original)))
        if side > 0:
            treatment = treatment._replace(high=float(values[values < values.max()].max()))
        else:
            treatment = treatment._replace(low=float(values[values > values.min()].min()))
        values = np.clip(original, treatment.low, treatment.high)
        if values.min() == values.max():  # the outliers were all that varied, as in a rare yes or no
            return _Treatment()
    return treatment
