"""The treatment of outliers."""

from typing import Self

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.steps.base import Context, FitRows, Step, map_blocks, quantiles, reusable, transform
from composite_index.stats.moments import Columns


class Cap(Step):
    """Winsorizes: moves the values beyond two bounds to those bounds."""

    NAME = "cap"

    def __init__(self, low: Floats, high: Floats) -> None:
        self.low = low
        self.high = high

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, tail: float) -> Self:
        """Put the bounds at the `tail` and `1 - tail` quantiles. Row weights play no part."""
        blocks = map_blocks(lambda block, _: quantiles(fit_rows.of(block), [tail, 1 - tail]), columns)
        low, high = np.hstack(blocks)
        return cls(low, high)

    def apply(self, columns: Columns, context: Context) -> Columns:
        def capped(block: Floats, indicators: slice) -> Floats:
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
