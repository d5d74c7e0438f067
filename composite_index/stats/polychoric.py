"""Correlations of ordinal variables, as those of the normal variables that are taken to lie behind them.

The estimates are the two-step ones of Olsson (1979) and of Olsson, Drasgow and Dorans (1982): first the thresholds,
from each variable's shares, and then the correlation.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, owens_t

from composite_index.arrays import Floats, Mask
from composite_index.stats.moments import Columns

MOST_CORRELATION = 0.9999  # as in R's polycor; at 1 the bivariate normal has no density
EMPTY_CELL = 0.5  # in a 2 x 2 table, where an empty cell would put the correlation at 1
FAR_OUT = 8.0  # stands for an infinite threshold; the tail beyond it is under a float's rounding
_OFF_ZERO = 1e-30  # Owen's formula divides by each threshold
_LEAST_PROBABILITY = 1e-14  # a difference of probabilities that is smaller than this is rounding
_CONVERGED = 1e-9
_MOST_STEPS = 100  # halving the bracket alone would get there in about 30
_CELLS_AT_ONCE = 200_000  # of the tables that are solved side by side

Codes = NDArray[np.int16]  # a variable's categories from 0, with the number of categories for a gap


def _density(z: Floats) -> Floats:
    density: Floats = np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    return density


def thresholds(counts: Floats) -> Floats:
    """Return the normal quantiles that part the categories along the last axis, with both ends."""
    cumulative = np.cumsum(counts, axis=-1)
    shares = np.insert(cumulative / cumulative[..., -1:], 0, 0.0, axis=-1)
    quantiles: Floats = np.clip(ndtri(shares), -FAR_OUT, FAR_OUT)
    return quantiles


def normal_scores(counts: Floats) -> Floats:
    """Return the mean of the standard normal between each category's thresholds. No count may be zero."""
    scores: Floats = -np.diff(_density(thresholds(counts))) / (counts / counts.sum())
    return scores


def _joint_cdf(h: Floats, k: Floats, rho: Floats) -> Floats:
    """The standard bivariate normal distribution, by Owen's (1956) T function."""
    root = np.sqrt(1 - rho * rho)
    owen = owens_t(h, (k / h - rho) / root) + owens_t(k, (h / k - rho) / root)
    probability: Floats = (ndtr(h) + ndtr(k)) / 2 - owen - (h * k < 0) / 2
    return probability


def _joint_density(h: Floats, k: Floats, rho: Floats) -> Floats:
    """It is also the distribution's derivative in rho."""
    rest = 1 - rho * rho
    density: Floats = np.exp(-(h * h - 2 * rho * h * k + k * k) / (2 * rest)) / (2 * np.pi * np.sqrt(rest))
    return density


def _cells(at_corners: Floats) -> Floats:
    return np.diff(np.diff(at_corners, axis=1), axis=2)


def polychoric(tables: Floats) -> Floats:
    """Return the correlation for each of some cross-tables, (tables, rows, columns), by Fisher's scoring."""
    h, k = (thresholds(tables.sum(axis=axis)) for axis in (2, 1))
    h, k = np.where(h == 0, _OFF_ZERO, h)[:, :, None], np.where(k == 0, _OFF_ZERO, k)[:, None, :]
    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    rho = np.zeros(len(tables))
    low, high = np.full((2, len(tables)), [[-MOST_CORRELATION], [MOST_CORRELATION]])
    active = np.arange(len(tables))
    for _ in range(_MOST_STEPS):
        current = rho[active]
        step = _scoring_step(shares[active], h[active], k[active], current)
        low[active] = np.where(step > 0, current, low[active])
        high[active] = np.where(step < 0, current, high[active])
        # A step that would cross much of the bracket may swing to and fro, so the bracket is halved instead.
        is_modest = np.abs(step) <= (high[active] - low[active]) / 2
        rho[active] = np.where(is_modest, current + step, (low[active] + high[active]) / 2)
        active = active[np.abs(rho[active] - current) > _CONVERGED]
        if not len(active):
            break
    return rho


def _scoring_step(shares: Floats, h: Floats, k: Floats, rho: Floats) -> Floats:
    probabilities = _cells(_joint_cdf(h, k, rho[:, None, None]))
    slopes = _cells(_joint_density(h, k, rho[:, None, None]))
    is_possible = probabilities > _LEAST_PROBABILITY
    ratios = np.divide(slopes, probabilities, out=np.zeros(slopes.shape), where=is_possible)
    score, information = (shares * ratios).sum(axis=(1, 2)), (slopes * ratios).sum(axis=(1, 2))
    step = np.divide(score, information, out=2 * np.sign(rho), where=information > 0)
    # A correlation that rules out a cell which does occur is too strong.
    rules_out_a_cell = (~is_possible & (shares > _LEAST_PROBABILITY)).any(axis=(1, 2))
    return np.where(rules_out_a_cell, -2 * np.sign(rho), step)


def _cross_table(first: Codes, second: Codes, sizes: tuple[int, int], weights: Floats | None) -> Floats:
    """The rows that have both variables, without the categories that none of them is in."""
    shape = (sizes[0] + 1, sizes[1] + 1)
    counts = np.bincount(first * shape[1] + second, weights, shape[0] * shape[1]).reshape(shape)[:-1, :-1]
    table: Floats = counts[counts.any(axis=1)][:, counts.any(axis=0)].astype(float)
    if table.shape == (2, 2):
        table[table == 0] = EMPTY_CELL
    return table


def _polyserial(codes: Codes, size: int, values: Floats, weights: Floats | None) -> float:
    """The covariance of the codes with the standardised values, over the sum of the densities at the thresholds."""
    has_both = (codes < size) & ~np.isnan(values)
    if not has_both.all():
        codes, values, weights = codes[has_both], values[has_both], None if weights is None else weights[has_both]
    if not len(codes) or np.ptp(codes) == 0 or np.ptp(values) == 0:
        return 0.0
    deviations = values - np.average(values, weights=weights)
    sd = np.sqrt(np.average(deviations**2, weights=weights))
    densities = _density(thresholds(np.bincount(codes, weights).astype(float))[1:-1]).sum()
    rho = np.average(deviations * codes, weights=weights) / sd / densities
    return float(np.clip(rho, -MOST_CORRELATION, MOST_CORRELATION))


def latent_correlations(
    correlation: Floats, columns: Columns, ordinals: Mapping[int, Floats], used: Mask, weights: Floats | None
) -> Floats:
    """Return `correlation` with polychoric and polyserial entries for the `ordinals`, which are given by position.

    Each pair rests on the `used` rows that have both. The result need not be positive definite.
    """
    if weights is not None:
        weights = weights[used] / weights[used].mean()  # so that an empty cell counts as half of a usual row
    codes, sizes = {}, {}
    for position, column in ordinals.items():
        values = column[used]
        levels = np.unique(values[~np.isnan(values)])
        codes[position], sizes[position] = np.searchsorted(levels, values).astype(np.int16), len(levels)

    latent = correlation.copy()
    for other in sorted(set(range(len(columns))) - ordinals.keys()):
        values = np.asarray(columns[other][used], float)
        for position in ordinals:
            rho = _polyserial(codes[position], sizes[position], values, weights)
            latent[position, other] = latent[other, position] = rho

    by_shape = defaultdict(list)
    for first, second in combinations(ordinals, 2):
        table = _cross_table(codes[first], codes[second], (sizes[first], sizes[second]), weights)
        latent[first, second] = latent[second, first] = 0.0
        if min(table.shape) > 1:
            by_shape[table.shape].append((first, second, table))
    for (n_rows, n_columns), pairs in by_shape.items():
        n_at_once = _CELLS_AT_ONCE // (n_rows * n_columns)
        for start in range(0, len(pairs), n_at_once):
            firsts, seconds, tables = zip(*pairs[start : start + n_at_once], strict=True)
            latent[firsts, seconds] = latent[seconds, firsts] = polychoric(np.array(tables))
    return latent
