"""The rules that combine a node's children into one value for each row.

Values are children x rows. Weights are the same, or have one column for all the rows. They sum to 1 in each row, except
under the mean, which takes any.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Mask, in_front

_TINY = 1e-100  # stands for zero in a slope, which would be infinite there
_SAME_LOG = 1e-9  # between values this close, the logarithmic mean is the plain one


class Bounds(NamedTuple):
    """The lowest and the highest fitted value of each child, as one column."""

    low: Floats
    high: Floats


class Aggregator(ABC):
    """One rule."""

    formula: str  # for the report, with v for a value and w for its weight
    split_rule: str  # how `slopes` shares out a difference
    takes_negatives = False
    is_zeroed_by_one = False  # a single zero makes the result zero
    needs_bounds = False

    @abstractmethod
    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        """Return the aggregate of each row."""

    @abstractmethod
    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        """Return slopes whose products with the children's changes sum exactly to the aggregate's change."""


def _weighted_sum(values: Floats, weights: Floats) -> Floats:
    total: Floats = (values * weights).sum(axis=0)
    return total


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Zero where the denominator is."""
    return np.where(denominator == 0, 0.0, numerator / denominator)


class _Mean(Aggregator):
    formula = "sum(w x v)"
    split_rule = "weight x difference"
    takes_negatives = True

    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        return _weighted_sum(values, weights)

    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        return weights


def _logarithmic_mean(first: Floats, second: Floats) -> Floats:
    log_ratio = np.log(first / second)
    return np.where(np.abs(log_ratio) < _SAME_LOG, (first + second) / 2, (first - second) / log_ratio)


class _Geometric(Aggregator):
    formula = "exp(sum(w x ln v))"
    split_rule = "the logarithmic mean Divisia index (LMDI)"
    is_zeroed_by_one = True

    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        return np.exp(_weighted_sum(np.log(values), weights))

    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        before, after = np.maximum(before, _TINY), np.maximum(after, _TINY)
        middle = _logarithmic_mean(self.combine(before, weights, None), self.combine(after, weights, None))
        return weights * middle / _logarithmic_mean(before, after)


class _Harmonic(Aggregator):
    formula = "1 / sum(w / v)"
    split_rule = "weight x the difference in 1 / value"
    is_zeroed_by_one = True

    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        return 1 / _weighted_sum(1 / values, weights)

    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        before, after = np.maximum(before, _TINY), np.maximum(after, _TINY)
        return weights * (self.combine(before, weights, None) / before) * (self.combine(after, weights, None) / after)


class _MazziottaPareto(Aggregator):
    formula = "M - sum(w x (v - M)^2) / M, where M = sum(w x v)"
    split_rule = "Bennet's midpoint rule"

    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        mean = _weighted_sum(values, weights)
        return mean - _ratio(_weighted_sum((values - mean) ** 2, weights), mean)

    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        # The aggregate is 2M - Q / M, with Q the mean square.
        mean_before, mean_after = _weighted_sum(before, weights), _weighted_sum(after, weights)
        middle_square = _weighted_sum(before**2 + after**2, weights) / 2
        product = mean_before * mean_after
        middle_inverse = _ratio((mean_before + mean_after) / 2, product)
        return weights * (2 - (before + after) * middle_inverse + _ratio(middle_square, product))


class _Topsis(Aggregator):
    formula = "D- / (D- + D+), the distances of w x v from its lowest and its highest fitted values"
    split_rule = "Bennet's midpoint rule"
    takes_negatives = True
    needs_bounds = True

    @staticmethod
    def _gaps(values: Floats, bounds: Bounds | None) -> tuple[Floats, Floats]:
        """Above the lowest and below the highest. A value past the best would otherwise count as far from it."""
        assert bounds is not None
        inside = np.clip(values, bounds.low, bounds.high)
        return inside - bounds.low, bounds.high - inside

    @staticmethod
    def _length(gaps: Floats, weights: Floats) -> Floats:
        return np.sqrt(_weighted_sum(gaps**2, weights**2))

    def combine(self, values: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        from_worst, from_best = (self._length(gaps, weights) for gaps in self._gaps(values, bounds))
        return from_worst / (from_worst + from_best)

    def slopes(self, before: Floats, after: Floats, weights: Floats, bounds: Bounds | None) -> Floats:
        (up_before, down_before), (up_after, down_after) = self._gaps(before, bounds), self._gaps(after, bounds)
        worst_before, worst_after = self._length(up_before, weights), self._length(up_after, weights)
        best_before, best_after = self._length(down_before, weights), self._length(down_after, weights)
        worst, best = worst_before + worst_after, best_before + best_after
        rise = best * _ratio(up_before + up_after, worst) + worst * _ratio(down_before + down_after, best)
        share_inside = np.where(after == before, 1.0, (up_after - up_before) / (after - before))
        return weights**2 * rise * share_inside / (2 * (worst_before + best_before) * (worst_after + best_after))


AGGREGATORS: dict[str, Aggregator] = {
    "mean": _Mean(),
    "geometric": _Geometric(),
    "harmonic": _Harmonic(),
    "mazziotta-pareto": _MazziottaPareto(),
    "topsis": _Topsis(),
}


def among_present(values: Floats, weights: Floats, present: Mask) -> tuple[Floats, Floats]:
    """Return values and weights in which the children that a row has share the weight of those that it lacks.

    Gaps are handled here, once for all the rules. A row with no weight left gets weights of NaN.
    """
    weights = in_front(weights)
    if present.all() and (weights.all() or values.all()):  # a zero with no weight would still spoil a log
        return values, weights
    counts = present & (weights != 0)
    row_weights = weights * counts
    with np.errstate(invalid="ignore", divide="ignore"):
        row_weights *= np.abs(weights).sum(axis=0) / np.abs(row_weights).sum(axis=0)
    return np.where(counts, values, 1.0), row_weights
