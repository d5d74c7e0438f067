"""Normalisation by rank, as a curve that later values can be placed on."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats

# The UK's indices of deprivation chose this constant so that the worst tenth of areas score from 50 to 100.
EXPONENTIAL_CONSTANT = 23
EXPONENTIAL_TOP = 100


class RankCurve(NamedTuple):
    """The score of each fitted value. Equal values take the lowest of their ranks."""

    rule: str  # percentile or exponential
    values: Floats  # rising, with their repeats

    @classmethod
    def fit(cls, rule: str, values: Floats) -> "RankCurve":
        """Return the curve of these values, gaps aside."""
        if values.ndim > 1:  # a batch, in which each draw has its own curve
            return cls(rule, values)
        ordered = values[~np.isnan(values)]
        ordered.sort()
        return cls(rule, ordered)

    def of(self, values: Floats) -> Floats:
        """Return the scores: interpolated between the fitted values, and level beyond their ends."""
        if self.values.ndim > 1:
            return np.array([self.fit(self.rule, own).of(row) for own, row in zip(self.values, values, strict=True)])
        if not len(self.values):  # the fitted rows may have no value of a sparse column
            return values * 0
        is_first = np.append(True, self.values[1:] != self.values[:-1])
        n_below = np.flatnonzero(is_first)
        # Searching in rising order is several times as fast, and NaN would slow the sort.
        present = np.flatnonzero(~np.isnan(values))
        order = present[np.argsort(values[present])]
        scores = np.full(len(values), np.nan)
        scores[order] = np.interp(values[order], self.values[n_below], self._scores(n_below.astype(float)))
        return scores

    def _scores(self, n_below: Floats) -> Floats:
        n_values = len(self.values)
        if self.rule == "percentile":
            return n_below / max(1, n_values - 1)
        shares = (n_below + 1) / n_values
        logs: Floats = np.log1p(shares * np.expm1(-EXPONENTIAL_TOP / EXPONENTIAL_CONSTANT))
        return -EXPONENTIAL_CONSTANT * logs
