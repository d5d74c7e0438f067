"""Sobol's indices: the shares of an output's variance that are due to each input."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats

RESAMPLES = 500  # for the intervals, whose ends are then good to about a tenth of their width


class Sobol(NamedTuple):
    """A figure for each input. They are NaN if the output never varies."""

    first: Floats  # due to the input alone
    total: Floats  # with all of its interactions


def sobol_indices(a: Floats, b: Floats, mixed: Floats) -> Sobol:
    """Return Saltelli's (2010) first-order estimates and Jansen's (1999) total ones.

    `a` and `b` are the outputs of two independent samples of the inputs. `mixed` is (inputs, draws): the outputs of
    the first sample, with one input taken from the second.
    """
    both = np.concatenate([a, b])
    if not np.ptp(both):
        return Sobol(*np.full((2, len(mixed)), np.nan))
    if len(mixed) == 1:  # there is nothing to share out
        return Sobol(np.ones(1), np.ones(1))
    changes = mixed - a
    # Without centring, the first-order estimate's error grows with the output's mean.
    first = ((b - both.mean()) * changes).mean(axis=1) / both.var()
    return Sobol(first, (changes**2).mean(axis=1) / 2 / both.var())


def sobol_intervals(a: Floats, b: Floats, mixed: Floats, level: float, seed: int) -> tuple[Sobol, Sobol]:
    """Return the low and the high ends of the indices, by a bootstrap of the draws."""
    random = np.random.default_rng(seed)
    resampled = []
    for _ in range(RESAMPLES):
        draws = random.integers(len(a), size=len(a))
        resampled.append(sobol_indices(a[draws], b[draws], mixed[:, draws]))
    low, high = np.quantile(np.nan_to_num(resampled), [(1 - level) / 2, (1 + level) / 2], axis=0)
    return Sobol(*low), Sobol(*high)
