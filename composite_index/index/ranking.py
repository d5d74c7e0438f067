"""Ranks: 1 is the highest score, and equal scores share the lowest rank."""

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.parallel import sort_in_place

_SAME_SCORE = 1e-14  # for scores of the order of 1, this is a few dozen rounding errors
_ORDER_OF_MAGNITUDE = 10  # scores within this factor of 1 count as of that order
_BELOW_ANY_SCORE = -1e300  # sorts in place of NaN, which would put numpy on a much slower sort
_INT64_LIMIT = 2**63
_MIN_ROWS_TO_CORRELATE = 2


def _share_tied_places(places: Ints, sorted_scores: Floats) -> None:
    """Gives each run of equal scores its first place, in place. A place of 1 starts a group, so it ends any run."""
    repeats_previous = (sorted_scores[1:] == sorted_scores[:-1]) & (places[1:] > 1)
    tied = np.flatnonzero(repeats_previous) + 1
    if len(tied):
        is_second_in_run = np.diff(tied, prepend=-1) > 1
        run_starts = np.maximum.accumulate(np.where(is_second_in_run, tied - 1, 0))
        places[tied] = places[run_starts]


def ranks_of(scores: Floats, groups: Ints | None = None) -> Ints:
    """Each row's rank within its group, or 0 if its score is NaN. `groups` holds codes that count from 0."""
    unscored = np.isnan(scores)
    if unscored.any():
        scored = ~unscored
        ranks = np.zeros(len(scores), np.int64)
        ranks[scored] = ranks_of(scores[scored], None if groups is None else groups[scored])
        return ranks
    order = np.argsort(-scores)
    places = np.arange(1, len(scores) + 1)
    if groups is not None and len(scores):
        narrowest = np.min_scalar_type(groups.max())  # so that the stable sort is a radix sort
        codes = groups.astype(narrowest)[order]
        order = order[np.argsort(codes, kind="stable")]
        group_sizes = np.bincount(codes)
        group_starts = np.cumsum(group_sizes) - group_sizes
        places -= np.repeat(group_starts, group_sizes)
    sorted_scores = scores.take(order)
    _share_tied_places(places, sorted_scores)
    ranks = sorted_scores.view(np.int64)  # its memory is free again
    ranks[order] = places
    return ranks


def _tolerances(sorted_scores: Floats) -> Floats:
    """The rounding error to allow between each score and the next. They come highest first, with NaN last."""
    sizes = np.abs(sorted_scores)
    largest_size = np.fmax.reduce(sizes, initial=0.0)
    # A score near zero is a difference of terms of the usual size, and has their error. One outlier must not set that.
    n_scored = np.count_nonzero(~np.isnan(sizes))
    usual_size = max(sizes[n_scored // 4], sizes[3 * n_scored // 4]) if n_scored else 0.0
    least_size = max(min(1.0, largest_size * _ORDER_OF_MAGNITUDE), usual_size / _ORDER_OF_MAGNITUDE)
    tolerances: Floats = _SAME_SCORE * np.maximum(sizes[1:] / _ORDER_OF_MAGNITUDE, least_size)
    return tolerances


def _draws_with_near_ties(scores: Floats) -> Ints:
    """The draws of a batch in which two different scores are within the widest of all tolerances."""
    known = np.where(np.isnan(scores), 0.0, scores)
    steps = np.diff(np.sort(known))
    widest = _SAME_SCORE * max(1.0, float(np.abs(known).max()))
    return np.flatnonzero(((steps > 0) & (steps < widest)).any(axis=1))


def with_ties_restored(scores: Floats) -> Floats:
    """Gives scores that differ only in their last few bits the highest of their values, in place."""
    if scores.ndim > 1:
        for draw in _draws_with_near_ties(scores):
            with_ties_restored(scores[draw])
        return scores
    order = np.argsort(-np.nan_to_num(scores, nan=_BELOW_ANY_SCORE))
    sorted_scores = scores[order]
    steps = sorted_scores[:-1] - sorted_scores[1:]
    near_previous = steps < _tolerances(sorted_scores)
    if (near_previous & (steps > 0)).any():
        starts_run = np.append(True, ~near_previous)
        run_starts = np.maximum.accumulate(np.where(starts_run, np.arange(len(order)), 0))
        scores[order] = sorted_scores[run_starts]
    return scores


def by_rank(ranks: Ints, groups: Ints | None = None) -> Ints:
    """Row order by group and then rank, with unscored rows last and ties in input order."""
    rows = len(ranks)
    last_place = rows + 1
    places = np.where(ranks > 0, ranks, last_place)
    if groups is not None:
        places = places + groups * (last_place + 1)
    if (int(places.max(initial=0)) + 1) * rows >= _INT64_LIMIT:
        return np.argsort(places, kind="stable")
    # Sorting place and row as one number is several times as fast as a stable argsort.
    keys = places * rows + np.arange(rows)
    order: Ints = sort_in_place(keys) % rows
    return order


def agreement(first: Ints | Floats, second: Ints | Floats) -> float:
    """The correlation of two rankings; NaN if either is all ties."""
    if len(first) < _MIN_ROWS_TO_CORRELATE:
        return np.nan
    first_centred = first - first.mean()
    second_centred = second - second.mean()
    spread = float(np.sqrt((first_centred @ first_centred) * (second_centred @ second_centred)))
    if spread == 0:
        return np.nan
    return float(first_centred @ second_centred) / spread


def largest(sizes: Ints | Floats, count: int) -> Ints:
    """The positions of up to `count` of the largest sizes above zero, largest first."""
    smallest_kept = np.partition(sizes, -count)[-count] if len(sizes) > count else 0
    rows = np.flatnonzero((sizes >= smallest_kept) & (sizes > 0))
    order = np.argsort(-sizes[rows], kind="stable")
    return rows[order[:count]]
