"""The steps that fill gaps."""

from typing import Self

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.steps.base import Context, FitRows, Step, map_blocks, quantiles, transform
from composite_index.stats.moments import Columns


class Fill(Step):
    """Fills each column's gaps with one value."""

    NAME = "fill"

    def __init__(self, value: Floats) -> None:
        self.value = value

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, average: str) -> Self:
        """Take each column's "mean", which the row weights apply to, or its "median", which they don't."""
        weights = None if fit_rows.weights is None else fit_rows.of(fit_rows.weights)

        def averages(block: Floats, _: slice) -> Floats:
            block = fit_rows.of(block)
            return _means(block, weights) if average == "mean" else quantiles(block, [0.5])[0]

        # In a bootstrap sample a column may have no value at all. Any constant will do: it then drops out of the fit.
        return cls(np.nan_to_num(np.concatenate(map_blocks(averages, columns))))

    def apply(self, columns: Columns, context: Context) -> Columns:
        def filled(block: Floats, indicators: slice) -> Floats:
            gaps = np.isnan(block)
            if gaps.any():
                block = block if block.flags.writeable else block.copy()
                np.copyto(block, self.value[indicators, None], where=gaps)
            return block

        return transform(filled, columns)


def _means(block: Floats, weights: Floats | None) -> Floats:
    present = ~np.isnan(block)
    values = np.where(present, block, 0.0)
    if weights is None:
        totals, sizes = values.sum(axis=1), present.sum(axis=1)
    else:
        totals, sizes = (values * weights).sum(axis=1), (present * weights).sum(axis=1)
    with np.errstate(invalid="ignore"):
        means: Floats = totals / sizes
    return means


class CarryForward(Step):
    """Fills a gap with the same region's last known value."""

    NAME = "carry-forward"
    LEARNS = False

    def apply(self, columns: Columns, context: Context) -> Columns:
        table, panel = context.table, context.panel
        assert panel is not None
        return [
            panel.carried_forward(values) if table.summaries[name].gaps else values
            for name, values in zip(context.names, columns, strict=True)
        ]
