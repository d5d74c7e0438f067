"""Ranks: 1 is the highest score, and equal scores share the lowest rank."""

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.parallel import sort_in_place


def _descending(scores: Floats) -> Ints:
    """`argsort` from the highest down, but faster on long columns.

    numpy sorts plain integers far faster than it sorts indices, so each row's number rides in the low bits of its
    score. The few scores that agree in all the remaining bits are put right afterwards.
    """
    if len(scores) < 5_000:
        return np.argsort(-scores)
    row_bits = len(scores).bit_length()
    keys = (0.0 - scores).view(np.int64)
    keys ^= (keys >> 63) & np.int64(2**63 - 1)  # negative floats run backwards as integers
    keys &= -1 << row_bits
    keys |= np.arange(len(scores))
    sort_in_place(keys)
    order = keys & ((1 << row_bits) - 1)
    keys >>= row_bits
    close = keys[1:] == keys[:-1]
    doubtful = np.flatnonzero(np.append(close, False) | np.append(False, close))
    order[doubtful] = order[doubtful][np.argsort(-scores[order[doubtful]])]
    return order


def ranks_of(scores: Floats, groups: Ints | None = None) -> Ints:
    """Ranks within each group; 0 for a row with no score."""
    if (unscored := np.isnan(scores)).any():
        ranks = np.zeros(len(scores), np.int64)
        ranks[~unscored] = ranks_of(scores[~unscored], None if groups is None else groups[~unscored])
        return ranks
    order = _descending(scores)
    places = np.arange(1, len(scores) + 1)
    if groups is not None and len(scores):
        small = groups.astype(np.min_scalar_type(groups.max()))[order]  # so that the stable sort is a radix sort
        order = order[np.argsort(small, kind="stable")]
        sizes = np.bincount(small)
        places -= np.repeat(np.cumsum(sizes) - sizes, sizes)
    ordered = scores.take(order)
    tied = np.flatnonzero((ordered[1:] == ordered[:-1]) & (places[1:] > 1)) + 1
    if len(tied):
        run_starts = np.where(np.diff(tied, prepend=-1) > 1, tied - 1, 0)
        places[tied] = places[np.maximum.accumulate(run_starts)]
    ranks = ordered.view(np.int64)  # its memory is free again
    ranks[order] = places
    return ranks


def with_ties_restored(scores: Floats) -> Floats:
    """Gives one value to scores that differ only in their last few bits."""
    order = _descending(np.nan_to_num(scores, nan=-1e300))
    ordered = scores[order]
    steps = ordered[:-1] - ordered[1:]
    if ((steps > 0) & (steps < 1e-14)).any():
        starts = np.where(np.append(True, ~(steps < 1e-14)), np.arange(len(order)), 0)
        scores[order] = ordered[np.maximum.accumulate(starts)]
    return scores


def by_rank(ranks: Ints, groups: Ints | None = None) -> Ints:
    """Row order by group and then rank, with unscored rows last and ties in input order."""
    rows = len(ranks)
    places = np.where(ranks > 0, ranks, rows + 1)
    if groups is not None:
        places = places + groups * (rows + 2)
    if (int(places.max(initial=0)) + 1) * rows >= 2**63:
        return np.argsort(places, kind="stable")
    order: Ints = sort_in_place(places * rows + np.arange(rows)) % rows
    return order


def agreement(first: Ints | Floats, second: Ints | Floats) -> float:
    """The correlation of two rankings; NaN if either is all ties."""
    if len(first) < 2:
        return np.nan
    a, b = first - first.mean(), second - second.mean()
    spread = float(np.sqrt((a @ a) * (b @ b)))
    return float(a @ b) / spread if spread else np.nan


def largest(sizes: Ints | Floats, count: int) -> Ints:
    """The positions of the largest sizes above zero, largest first."""
    floor = np.partition(sizes, -count)[-count] if len(sizes) > count else 0
    rows = np.flatnonzero((sizes >= floor) & (sizes > 0))
    return rows[np.argsort(-sizes[rows], kind="stable")[:count]]
