"""Directions: which indicators lower the index as they rise."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.phrases import flag
from composite_index.spec.index_spec import IndexSpec
from composite_index.stats.eigen import Eigenanalysis

CLEARLY_OPPOSED = -0.4  # the usual size of a loading that is taken to matter
STANDARD_ERRORS = 2  # a correlation must also lie this far below zero, or chance would reverse indicators
MOST_NAMES_TO_PASTE = 150  # a longer flag is no use on a screen


def with_directions(spec: IndexSpec, eigen: Eigenanalysis, n_rows: int | None) -> IndexSpec:
    """Return the spec with a direction, inferred from the data, for each analysed indicator that has none."""
    indicators = dict(spec.indicators)
    for name, direction in zip(eigen.names, _inferred(eigen, n_rows or np.inf).tolist(), strict=True):
        if indicators[name].direction is None:
            indicators[name] = indicators[name]._replace(direction=int(direction))
    return spec._replace(indicators=indicators)


def directions_of(spec: IndexSpec, names: Sequence[str]) -> Floats:
    """Return 1 or -1 for each of `names`, once the directions are settled."""
    return np.array([spec.indicators[name].direction for name in names], float)


def _inferred(eigen: Eigenanalysis, n_rows: float) -> Floats:
    """-1 for each indicator that clearly opposes the first component, even with its own part taken out."""
    eigenvalue, vector = eigen.values[0], eigen.vectors[:, 0]
    if eigen.ties and eigen.ties[0].start == 0:  # no one component is the first
        return np.ones(len(vector))
    with np.errstate(all="ignore"):
        r_with_rest = (eigenvalue - 1) * vector / np.sqrt(eigenvalue - (2 * eigenvalue - 1) * vector**2)
    clear = eigen.loadings[:, 0] < CLEARLY_OPPOSED
    significant = r_with_rest < -STANDARD_ERRORS / np.sqrt(n_rows)
    return np.where(clear & significant, -1.0, 1.0)


def against_the_rest(correlation: Floats, directions: Floats, n_rows: int) -> Floats:
    """Return each directed indicator's correlation with the sum of the others, where strongly negative; else NaN."""
    covariance_with_sum = directions * (correlation @ directions)
    variance_of_rest = covariance_with_sum.sum() - 2 * covariance_with_sum + 1
    with np.errstate(all="ignore"):
        r_with_rest = (covariance_with_sum - 1) / np.sqrt(variance_of_rest)
    limit = min(CLEARLY_OPPOSED, -STANDARD_ERRORS / np.sqrt(n_rows))
    return np.where(r_with_rest < limit, np.maximum(r_with_rest, -1), np.nan)


def negative_names(names: Sequence[str], signed: Floats) -> list[str]:
    """Return the names whose direction or weight is below zero."""
    return [name for name, value in zip(names, signed, strict=True) if value < 0]


def both_ways(names: Sequence[str], directions: Floats) -> str:
    """Return the two flags that settle which end of the index is up."""
    if len(names) > MOST_NAMES_TO_PASTE:
        return "Name the indicators that should lower the index with --negative, or give --all-positive."
    negative, positive = negative_names(names, directions), negative_names(names, -directions)
    this_way = flag("negative", *negative) if negative else "--all-positive"
    return f"This way up:   {this_way}\nThe other way: {flag('negative', *positive)}"
