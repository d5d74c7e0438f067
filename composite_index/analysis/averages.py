"""Averages of a column within sets of rows, such as each period, or each group in each period."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.ranking import ranks_of


class Peers(NamedTuple):
    """Sets of rows that are compared with each other. Every row is in one set."""

    codes: Ints  # each row's set, numbered from 0
    weights: Floats | None  # of each row; one that has none counts in no average

    def means(self, values: Floats) -> Floats:
        """Return each set's mean over the rows that have a value, or NaN if none has."""
        weights = ~np.isnan(values) * (1.0 if self.weights is None else np.where(self.weights > 0, self.weights, 0.0))
        totals = np.bincount(self.codes, np.where(weights > 0, values * weights, 0.0))
        with np.errstate(invalid="ignore"):
            means: Floats = totals / np.bincount(self.codes, weights)
        return means

    def sizes(self, values: Floats) -> Ints:
        """Return how many rows of each set have a value."""
        return np.bincount(self.codes[~np.isnan(values)], minlength=self.codes.max() + 1)

    def ranks(self, values: Floats) -> Ints:
        """Return each row's rank in its set: 1 for the highest value, and 0 for none."""
        return ranks_of(values, self.codes)
