"""Skewness and kurtosis, and JRC's test of them for outliers."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats

SKEW_LIMIT = 2.0  # JRC takes a column to have outliers if it passes both this and the next
KURTOSIS_LIMIT = 3.5
FEWEST_FOR_KURTOSIS = 4


class Shape(NamedTuple):
    """The estimates that Excel and pandas give. They are NaN for too few values, or for equal ones."""

    skew: float
    kurtosis: float  # in excess of the normal's

    @classmethod
    def of(cls, values: Floats) -> "Shape":
        """Return the shape of values that have no gaps."""
        n = len(values)
        if n < FEWEST_FOR_KURTOSIS or values.min() == values.max():
            return cls(np.nan, np.nan)
        z = (values - values.mean()) / values.std(ddof=1)
        squares = z * z
        skew = n / ((n - 1) * (n - 2)) * (squares * z).sum()
        kurtosis = (n * (n + 1) / (n - 1) * (squares * squares).sum() - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))
        return cls(float(skew), float(kurtosis))

    @property
    def side_of_outliers(self) -> int:
        """1 for a long upper tail, -1 for a long lower one, and 0 for neither."""
        return int(np.sign(self.skew)) if abs(self.skew) >= SKEW_LIMIT and self.kurtosis >= KURTOSIS_LIMIT else 0
