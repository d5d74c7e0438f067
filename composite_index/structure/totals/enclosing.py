"""Finds unmarked rows that average the run under them, from their lying between its extremes in many columns.

A weighted mean always lies between its parts. An ordinary row lies between k others with a chance of (k - 1) / (k + 1).
"""

import math

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.structure.totals.averages import FEWEST_PLACES, INSIDE, independent_columns, standardised
from composite_index.structure.totals.places import Places

FEWEST_HEADS = 5  # fewer lie between their neighbours by chance
LEAST_HEADS_SHARE = 0.08  # of the rows, for the same reason in a longer table
FEWEST_ROWS = 14  # for that many heads, with two parts each but for one
MOST_ROWS = 1_000  # the search takes a few milliseconds at this size
LONGEST_RUN = 14  # a longer run encloses nearly any row
FEWEST_DIMENSIONS = 8  # with fewer independent columns, an ordinary row often lies between its neighbours
UNLIKELY = 4.5  # minus the log of a chance of about one in a hundred
CHANCE_OF_A_TIE = 0.2  # that a row equals the next one in a column; set high, since neighbours are alike
ENCLOSED = 0.99  # of a true head's figures; rounding, and gaps among its parts, put a few outside
HEAD_COST = 3.0  # as a log chance; without it, a long run would be cut wherever a row fits
LONE_ROW_COST = 1.0  # as a log chance; where most rows are in runs, a row in none is the less likely reading
GLANCE_ROWS = 50  # show whether a column has many values


def unmarked_heads(places: Places, known: Mask) -> Mask:
    """Return the heads of the runs, if many places lie between the next few in nearly every one of many columns."""
    rows = np.flatnonzero(~known & places.has_figures)
    heads = places.nothing()
    if len(places.figures) < FEWEST_DIMENSIONS or not FEWEST_ROWS <= len(rows) <= MOST_ROWS:
        return heads
    z = standardised(places, rows)[:, rows]
    is_varied = [len(set(column[:GLANCE_ROWS].tolist())) > FEWEST_PLACES for column in z]  # ties lie between anything
    z = z[is_varied]
    dimensions = independent_columns(z) if len(z) else 0.0
    if dimensions < FEWEST_DIMENSIONS:
        return heads

    shares = _shares_enclosed(z)
    lengths = np.arange(1, LONGEST_RUN + 1)[:, np.newaxis]
    chances = np.maximum((lengths - 1) / (lengths + 1), CHANCE_OF_A_TIE)
    is_striking = (shares >= INSIDE) & (-dimensions * np.log(chances) >= UNLIKELY)
    if np.count_nonzero(is_striking.any(axis=0)) >= max(FEWEST_HEADS, LEAST_HEADS_SHARE * len(rows)):
        log_odds = shares * np.log(ENCLOSED / chances) + (1 - shares) * np.log((1 - ENCLOSED) / (1 - chances))
        heads[rows[_likeliest_heads(dimensions * log_odds)]] = True
    return heads


def _shares_enclosed(z: Floats) -> Floats:
    """The share of each row's figures that the next 1, 2, ... rows enclose, as run lengths x rows."""
    n_rows = z.shape[1]
    padded = np.pad(z, ((0, 0), (0, LONGEST_RUN)), constant_values=np.nan)
    low = np.full(z.shape, np.nan)
    high = np.full(z.shape, np.nan)
    shares = np.zeros((LONGEST_RUN, n_rows))
    for length in range(1, LONGEST_RUN + 1):
        last_of_run = padded[:, length : length + n_rows]
        low = np.fmin(low, last_of_run)
        high = np.fmax(high, last_of_run)
        n_compared = np.count_nonzero(~np.isnan(z + low), axis=0)
        n_inside = np.count_nonzero((z >= low) & (z <= high), axis=0)
        np.divide(n_inside, n_compared, out=shares[length - 1], where=n_compared >= FEWEST_DIMENSIONS)
    return shares


def _likeliest_heads(evidence: Floats) -> Ints:
    """Cut the rows into the runs that have the most evidence in all, by dynamic programming from the foot."""
    n_rows = evidence.shape[1]
    best = np.zeros(n_rows + 1)  # for the rows from each one down
    run_lengths = np.zeros(n_rows, np.int64)
    for row in reversed(range(n_rows)):
        after_runs = best[row + 2 : row + 2 + LONGEST_RUN]
        as_head = evidence[: len(after_runs), row] + after_runs - HEAD_COST
        best[row] = best[row + 1] - LONE_ROW_COST
        if as_head.max(initial=-math.inf) > best[row]:
            best[row] = as_head.max()
            run_lengths[row] = as_head.argmax() + 1
    heads = []
    row = 0
    while row < n_rows:
        if run_lengths[row]:
            heads.append(row)
        row += int(run_lengths[row]) + 1
    return np.array(heads, np.int64)
