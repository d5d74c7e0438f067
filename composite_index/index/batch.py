"""A batch of draws: many variations of one index, which `fit` works out side by side.

A small fit spends its time on calls and not on numbers, so a batch of them costs little more than one. In a batch,
the arrays have one more axis, for the draws. Its length is 1 where all the draws share a value.

| Array | Alone | In a batch |
|---|---|---|
| Columns | (indicators, rows) | (indicators, draws, rows) |
| Row weights, a node's values | (rows,) | (draws, rows) |
| Means, a node's weights | (indicators,) | (draws, indicators) |
| A scale's centre | float | (draws, 1) |
"""

from collections.abc import Mapping
from typing import NamedTuple

from composite_index.arrays import Floats, Mask


class Batch(NamedTuple):
    """How the draws differ, apart from their samples, and what they take from the main fit."""

    size: int
    included: Mask | None  # (draws, indicators); None if every draw has them all
    weight_factors: Mapping[str | None, Floats]  # by node, (draws, children): what its weights are multiplied by
    guides: Mapping[str | None, Floats]  # by node, rotated loadings for varimax to start from
    covariances: Floats  # of the indicators with the main index; they say which way is up
    has_ties: bool  # whether any rows of the main index are equal
