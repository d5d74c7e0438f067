"""The step that puts the indicators on one scale."""

from typing import Self

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.steps.base import Context, Step, transform
from composite_index.stats.moments import Columns, Moments


class ZScore(Step):
    """Standardises: (value - mean) / sd.

    It is linear, so a weighted sum folds it into the weights and never applies it to a column.
    """

    NAME = "z-score"

    def __init__(self, mean: Floats, sd: Floats) -> None:
        self.mean = mean
        self.sd = sd

    @classmethod
    def fit(cls, moments: Moments) -> Self:
        """Take the means and standard deviations of the fitted rows."""
        return cls(moments.means, moments.sds)

    def apply(self, columns: Columns, context: Context) -> Columns:
        def standardised(block: Floats, indicators: slice) -> Floats:
            return np.subtract(block, self.mean[indicators, None]) / self.sd[indicators, None]

        return transform(standardised, columns)
