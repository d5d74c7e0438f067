"""Cuts the scores into classes. Class 1 is the lowest, and a score on a cut belongs below it."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.parallel import sort_in_place

BINS = 10


def _quantile(scores: Floats, weights: Floats | None, classes: int) -> Floats:
    """Without weights, R's and pandas' default quantiles. With them, a row counts where the middle of its weight is."""
    if weights is None:
        ordered, places, span = sort_in_place(scores.copy()), np.arange(len(scores), dtype=float), len(scores) - 1.0
    else:
        order = np.argsort(scores)
        ordered, sizes = scores[order], weights[order] / weights.min()
        runs = np.cumsum(np.diff(ordered, prepend=ordered[0]) > 0)
        sizes = (np.bincount(runs, sizes) / np.bincount(runs))[runs]  # so that the order of equal scores can't matter
        places, span = (np.cumsum(sizes) - sizes / 2 - 0.5).round(6), float(sizes.sum()) - 1
    return np.interp((np.arange(1, classes) * span / classes).round(6), places, ordered)


def _dalenius_hodges(scores: Floats, weights: Floats | None, classes: int) -> Floats:
    edges = np.linspace(scores.min(), scores.max(), BINS + 1)[1:]
    bins = classes_of(scores, edges[:-1].tolist()) - 1
    roots = np.cumsum(np.sqrt(np.bincount(bins, weights, BINS)))
    targets = roots[-1] * np.arange(1, classes) / classes
    cuts: Floats = edges[np.abs(roots - targets[:, None]).argmin(axis=1)]
    return cuts


CLASS_RULES = {"quantile": _quantile, "dalenius-hodges": _dalenius_hodges}


def classes_of(scores: Floats, cuts: Sequence[float]) -> Ints:
    """0 for a row with no score."""
    if len(cuts) > 20:
        return np.where(np.isnan(scores), 0, np.searchsorted(cuts, scores) + 1)
    classes = (~np.isnan(scores)).view(np.uint8)
    for cut in cuts:
        classes += scores > cut
    return classes.astype(np.int64)
