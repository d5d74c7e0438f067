"""Directions: which indicators lower the index as they rise."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats
from composite_index.phrases import flag, listing
from composite_index.stats.eigen import Eigenanalysis

_OPPOSED = -0.4
_PASTEABLE = 150  # names; a longer flag is no use on a screen


def directions_of(eigen: Eigenanalysis, negative: Sequence[str] | None, rows: int | None) -> Floats:
    if negative is None:
        return _inferred(eigen, rows or np.inf)
    declared = set(negative)
    return np.array([-1.0 if name in declared else 1.0 for name in eigen.names])


def _inferred(eigen: Eigenanalysis, rows: float) -> Floats:
    """-1 for each indicator that clearly opposes the first component, even with its own part taken out."""
    value, vector = eigen.values[0], eigen.vectors[:, 0]
    if eigen.ties and eigen.ties[0].start == 0:  # no one component is the first
        return np.ones(len(vector))
    with np.errstate(all="ignore"):
        with_rest = (value - 1) * vector / np.sqrt(value - (2 * value - 1) * vector**2)
    return np.where((eigen.loadings[:, 0] < _OPPOSED) & (with_rest < -2 / np.sqrt(rows)), -1.0, 1.0)


def both_ways(names: Sequence[str], directions: Floats) -> str:
    """The two flags that settle which end of the index is up."""
    if len(names) > _PASTEABLE:
        return "Name the indicators that should lower the index with --negative, or give --all-positive."
    this, other = ([name for name, sign in zip(names, directions, strict=True) if sign == wanted] for wanted in (-1, 1))
    return (
        f"This way up:   {flag('negative', *this) if this else '--all-positive'}\nThe other way: "
        f"{flag('negative', *other)}"
    )


def guess_warning(names: Sequence[str], directions: Floats) -> str:
    negative = listing(name for name, sign in zip(names, directions, strict=True) if sign < 0)
    return (
        f"No directions were given, so a high index was taken to mean low {negative}, against the run of the rest. "
        f"The data can't tell which end is good.\n{both_ways(names, directions)}"
    )


def sign_warning(names: Sequence[str], weights: Floats) -> str:
    negative = listing(name for name, weight in zip(names, weights, strict=True) if weight < 0)
    return (
        f"No directions were given, so each component keeps its arbitrary sign, and a high index means low {negative}. "
        "Declare the directions with --negative or --all-positive; that may change the ranking."
    )


def against_the_rest(correlation: Floats, directions: Floats, rows: int) -> Floats:
    """The correlation of each directed indicator with the sum of the others, where strongly negative; else NaN."""
    with_all = directions * (correlation @ directions)
    with np.errstate(all="ignore"):
        with_rest = (with_all - 1) / np.sqrt(with_all.sum() - 2 * with_all + 1)
    return np.where(with_rest < min(_OPPOSED, -2 / np.sqrt(rows)), np.maximum(with_rest, -1), np.nan)
