"""Averages of a column within sets of rows, such as each period, or each group in each period."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.ranking import ranks_of


class Peers(NamedTuple):
    """Sets of rows that are compared with each other. Every row is in one set."""

    codes: Ints  # each row's set, numbered from 0
    weights: Floats | None  # of each row; one that has none counts in no average

    @property
    def n_sets(self) -> int:
        """How many sets there are."""
        return int(self.codes.max()) + 1

    def means(self, values: Floats) -> Floats:
        """Return each set's mean over the rows that have a value, or NaN if none has."""
        weights = np.ones(len(values)) if self.weights is None else self.weights
        counts = ~np.isnan(values) & (weights > 0)
        codes, weights = self.codes[counts], weights[counts]
        totals = np.bincount(codes, values[counts] * weights, self.n_sets)
        with np.errstate(invalid="ignore"):
            means: Floats = totals / np.bincount(codes, weights, self.n_sets)
        return means

    def sizes(self, values: Floats) -> Ints:
        """Return how many rows of each set have a value."""
        return np.bincount(self.codes[~np.isnan(values)], minlength=self.n_sets)

    def ranks(self, values: Floats) -> Ints:
        """Return each row's rank in its set: 1 for the highest value, and 0 for none."""
        return ranks_of(values, self.codes)
