"""Gathers many refits of an index, to show how far each rank can be trusted."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from composite_index.analysis.designs import Design, draw_choices
from composite_index.analysis.intervals import RankTails, slabs, tail_size
from composite_index.analysis.resampling import Details, Resampler
from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError

LEAST_VALID_SHARE = 0.5  # with more degenerate draws than sound ones, the sound ones are no fair sample
MOST_DRAWS_KEPT = 5_000  # for the intervals of the weights and eigenvalues, which have settled by then


class Robustness(NamedTuple):
    """The intervals that the draws give."""

    design: Design
    levels: dict[str, list[str]]  # of each choice that has named ones, with the index's own first
    best: Ints  # here and below, 0 or NaN for a row with no score
    worst: Ints
    same_class: Floats | None  # the share of draws in which a row keeps its class
    weights: Floats  # the interval's two ends, above one another
    eigenvalues: Floats
    kept: list[Counter[int]]  # for each node, how many draws retained each number of components
    skipped: int
    thinned: int  # draws in which an indicator was constant


class _Tally:
    """What the draws add up to, apart from their ranks."""

    def __init__(self, resampler: Resampler, n_draws: int) -> None:
        main = resampler.main
        self.main_classes = main.scores.classes[resampler.rows] if main.spec.classes else None
        self.same_class = np.zeros(len(resampler.rows))
        n_kept = min(n_draws, MOST_DRAWS_KEPT)
        self.weights = np.full((n_kept, len(main.model.names)), np.nan)
        self.eigenvalues = np.full((n_kept, sum(len(node.node.children) for node in main.nodes)), np.nan)
        self.n_retained: list[Counter[int]] = [Counter() for _ in main.nodes]
        self.n_draws = 0
        self.n_with_constant = 0

    def add(self, number: int, details: Details) -> None:
        self.n_draws += 1
        self.n_with_constant += details.had_constant_indicator
        if number < len(self.weights):
            self.weights[number], self.eigenvalues[number] = details.weights, details.eigenvalues
        for counter, n_retained in zip(self.n_retained, details.n_retained.tolist(), strict=True):
            counter[n_retained] += 1
        if self.main_classes is not None:
            self.same_class += details.classes == self.main_classes


def assess(resampler: Resampler, design: Design) -> Robustness:
    """Run the draws, and return the intervals."""
    main, rows, variants = resampler.main, resampler.rows, resampler.variants
    choices = draw_choices(resampler, design)
    tally = _Tally(resampler, design.draws)
    # The intervals start at the published ranks, since one that left its rank out would contradict it.
    best, worst = main.scores.ranks.copy(), main.scores.ranks.copy()
    for slab in slabs(len(rows), tail_size(design.draws, design.level)):
        tails = RankTails(slab.stop - slab.start, tail_size(design.draws, design.level))
        for number, draw in resampler.refit(choices, "Drawing", with_details=slab.start == 0):
            if draw is not None:
                tails.add(draw.ranks[slab])
                if draw.details is not None:
                    tally.add(number, draw.details)
        _check_enough_sound(resampler, design, tally.n_draws)
        lowest, highest = tails.ends(tail_size(tally.n_draws, design.level))
        best[rows[slab]] = np.minimum(best[rows[slab]], lowest)
        worst[rows[slab]] = np.maximum(worst[rows[slab]], highest)

    same_class = None
    if main.spec.classes:
        same_class = np.full(len(best), np.nan)
        same_class[rows] = tally.same_class / tally.n_draws
    return Robustness(
        design=design,
        levels={choice: variants.named_levels(choice) for choice in design.vary if choice in variants.levels},
        best=best,
        worst=worst,
        same_class=same_class,
        weights=_interval(tally.weights, design.level),
        eigenvalues=_interval(tally.eigenvalues, design.level),
        kept=tally.n_retained,
        skipped=design.draws - tally.n_draws,
        thinned=tally.n_with_constant,
    )


def _check_enough_sound(resampler: Resampler, design: Design, n_sound: int) -> None:
    if n_sound < LEAST_VALID_SHARE * design.draws:
        others = ",".join(choice for choice in design.vary if choice != "rows") or "method,indicators"
        raise DataError(
            f"{resampler.main.sample.table.source}: {design.draws - n_sound:,} of {design.draws:,} draws were "
            f"degenerate, so the table is too small to resample. Use --vary {others}."
        )


def _interval(draws: Floats, level: float) -> Floats:
    """For each column, the ends of the middle `level` of its values, gaps aside."""
    ordered = np.sort(draws, axis=0)
    counts = np.count_nonzero(~np.isnan(ordered), axis=0)
    tails = np.array([tail_size(count, level) for count in counts.tolist()])
    return np.take_along_axis(ordered, np.array([tails - 1, counts - tails]), axis=0)
