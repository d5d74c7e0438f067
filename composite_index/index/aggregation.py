"""The rules that combine a node's children into one value for each row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Mask


class Aggregator(NamedTuple):
    """One rule. `combine` takes values and weights, both children x rows; an absent value has a weight of zero."""

    combine: Callable[[Floats, Floats], Floats]
    linear: bool = False  # a tree of these comes down to one weight for each indicator


def _weighted_sum(values: Floats, weights: Floats) -> Floats:
    total: Floats = (values * weights).sum(axis=0)
    return total


AGGREGATORS = {"mean": Aggregator(_weighted_sum, linear=True)}


def aggregate(rule: str, values: Floats, weights: Floats, present: Mask) -> Floats:
    """Combine `values`, which is children x rows. NaN for a row in which no child with any weight is present.

    Gaps are handled here, once for all the rules: the children that a row has share the weight of those that it lacks.
    """
    row_weights = weights[:, np.newaxis] * present
    with np.errstate(invalid="ignore", divide="ignore"):
        row_weights *= np.abs(weights).sum() / np.abs(row_weights).sum(axis=0)
    return AGGREGATORS[rule].combine(np.where(present, values, 1.0), row_weights)
