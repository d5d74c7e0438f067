"""Cuts the scores into classes. Class 1 is the lowest."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.parallel import sort_in_place
from composite_index.spec.index_spec import ClassSpec

_ON_THE_CUT = 1e-12  # a score that falls short of a given cut by this share of it is on the cut, but for rounding
_POSITION_DECIMALS = 6  # a quantile that falls on a row must not miss it by the rounding in a sum of weights
_MAX_CUTS_TO_SCAN = 20  # up to here, one pass over the scores for each cut beats a binary search for each score


def _weighted_positions(sorted_scores: Floats, sizes: Floats) -> tuple[Floats, float]:
    """Where the middle of each row's weight lies, and the end of that scale. Sizes of 1 give 0, 1, ..., n - 1."""
    # Equal scores share their weight evenly, so that their order can't matter.
    runs = np.cumsum(np.diff(sorted_scores, prepend=sorted_scores[0]) > 0)
    mean_size_by_run = np.bincount(runs, sizes) / np.bincount(runs)
    sizes = mean_size_by_run[runs]
    positions = np.cumsum(sizes) - sizes / 2 - 0.5
    return positions.round(_POSITION_DECIMALS), float(sizes.sum()) - 1


def _quantile(scores: Floats, weights: Floats | None, classes: int) -> Floats:
    """Cuts for classes of equal size or weight. Without weights, they are R's and pandas' default quantiles."""
    if weights is None:
        sorted_scores = sort_in_place(scores.copy())
        positions = np.arange(len(scores), dtype=float)
        end = len(scores) - 1.0
    else:
        order = np.argsort(scores)
        sorted_scores = scores[order]
        positions, end = _weighted_positions(sorted_scores, weights[order] / weights.min())
    cut_positions = np.arange(1, classes) * end / classes
    return np.interp(cut_positions.round(_POSITION_DECIMALS), positions, sorted_scores)


def _dalenius_hodges(scores: Floats, weights: Floats | None, classes: int, n_bins: int) -> Floats:
    """Cuts at the bin edges that come nearest to equal steps in the cumulative square root of frequency."""
    upper_edges = np.linspace(scores.min(), scores.max(), n_bins + 1)[1:]
    bins = classes_of(scores, upper_edges[:-1].tolist()) - 1
    frequencies = np.bincount(bins, weights, minlength=n_bins)
    cumulative_roots = np.cumsum(np.sqrt(frequencies))
    targets = cumulative_roots[-1] * np.arange(1, classes) / classes
    nearest_bins = np.abs(cumulative_roots - targets[:, None]).argmin(axis=1)
    cuts: Floats = upper_edges[nearest_bins]
    return cuts


def fit_cuts(classes: ClassSpec, scores: Floats, weights: Floats | None) -> tuple[float, ...]:
    """Return rising cuts, one fewer than the classes. `scores` have no gaps."""
    if classes.cuts:
        return classes.cuts
    if classes.rule == "quantile":
        return tuple(_quantile(scores, weights, classes.n_classes).tolist())
    return tuple(_dalenius_hodges(scores, weights, classes.n_classes, classes.bins).tolist())


def classes_of(scores: Floats, cuts: Sequence[float], cuts_are_given: bool = False) -> Ints:
    """Each row's class, or 0 if its score is NaN. A score on a fitted cut goes below it, and on a given one above."""
    if cuts_are_given:
        cuts = [cut - _ON_THE_CUT * (abs(cut) or 1.0) for cut in cuts]
    scored = ~np.isnan(scores)
    if len(cuts) > _MAX_CUTS_TO_SCAN:
        return np.where(scored, np.searchsorted(cuts, scores) + 1, 0)
    classes = scored.view(np.uint8)  # a scored row starts in class 1, and NaN passes no cut
    for cut in cuts:
        classes += scores > cut
    return classes.astype(np.int64)
