"""The moments of columns with gaps, from all the values that each column or pair of columns has."""

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.stats.moments import Columns, Moments, blocks, centred, moments_of, sum_over_blocks

FEWEST_SHARED_ROWS = 3  # with two, every correlation is 1 or -1


def pairwise_moments(columns: Columns, used: Mask, weights: Floats | None = None, ddof: int = 1) -> Moments:
    """Return each column's mean and sd on its own values, and each pair's correlation on the rows that have both.

    A column with under two values has no variance.
    """
    pivots, has_gaps = np.zeros(len(columns)), False
    for position, column in enumerate(columns):
        present = used & ~np.isnan(column)
        pivots[position] = column[present.argmax()] if present.any() else 0.0
        has_gaps = has_gaps or not np.array_equal(present, used)
    if not has_gaps:
        return moments_of(columns, used, weights, ddof)

    def sums_in(rows: slice) -> Floats:
        with np.errstate(all="ignore"):
            block = centred(columns, pivots, rows)
            present = ~np.isnan(block) & used[rows]
            block[~present] = 0.0
            ones = present.astype(float)
            sizes = ones if weights is None else ones * weights[rows]
            return np.array(
                [ones @ ones.T, ones @ sizes.T, block @ sizes.T, block**2 @ sizes.T, block @ (block * sizes).T]
            )

    # Entry (i, j) of each is taken over the rows that have both column i and column j.
    counts, totals, sums, squares, products = sum_over_blocks(sums_in, blocks(columns))
    with np.errstate(all="ignore"):
        means = sums / totals
        variances = np.maximum(squares / totals - means**2, 0.0)
        correlation = (products / totals - means * means.T) / np.sqrt(variances * variances.T)
        own_counts = counts.diagonal()
        sds = np.sqrt(np.where(own_counts > 1, variances.diagonal() * own_counts / (own_counts - ddof), 0.0))
    is_known = np.isfinite(correlation) & (counts >= FEWEST_SHARED_ROWS)
    correlation = mended(np.where(is_known, np.clip(correlation, -1, 1), 0.0))
    return Moments(
        int(np.count_nonzero(used)), pivots + np.nan_to_num(means.diagonal()), correlation * np.outer(sds, sds)
    )


def mended(correlation: Floats, floor: float = 0.0) -> Floats:
    """Correlations found pair by pair can contradict each other. Raise the eigenvalues that show it to a floor."""
    correlation = (correlation + correlation.T) / 2
    np.fill_diagonal(correlation, 1.0)
    values, vectors = np.linalg.eigh(correlation)
    if values[0] >= floor:
        return correlation
    repaired = vectors * np.maximum(values, floor) @ vectors.T
    sds = np.sqrt(repaired.diagonal())
    consistent: Floats = repaired / np.outer(sds, sds)
    return consistent
