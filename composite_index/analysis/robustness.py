"""Gathers many refits of an index, to show how far each rank can be trusted."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.analysis.intervals import RankTails, slabs, tail_size
from composite_index.analysis.resampling import Draw, Resampler
from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.ranking import agreement, largest
from composite_index.parallel import map_in_threads, one_blas_thread
from composite_index.progress import tracked

RIVAL_METHODS = ("loadings", "oecd", "equal")  # those that always respect the directions
LEAST_VALID_SHARE = 0.5  # with more degenerate draws than sound ones, the sound ones are no fair sample
MOVERS_KEPT = 3


class Design(NamedTuple):
    """What is drawn, and how often."""

    draws: int
    seed: int
    level: float
    vary: tuple[str, ...]


class Robustness(NamedTuple):
    """The intervals that the draws give."""

    design: Design
    methods: list[str]
    best: Ints  # here and below, 0 or NaN for a row with no score
    worst: Ints
    same_class: Floats | None  # the share of draws in which a row keeps its class
    weights: Floats  # the interval's two ends, above one another
    eigenvalues: Floats
    kept: list[Counter[int]]  # for each node, how many draws retained each number of components
    skipped: int
    thinned: int  # draws in which an indicator was constant


class Alternative(NamedTuple):
    """How the ranks move under one other choice."""

    name: str
    agreement: float
    mean_shift: float
    movers: list[tuple[int, int]]  # a row and its other rank, furthest first


class _Tally:
    """What the draws add up to, apart from their ranks."""

    def __init__(self, resampler: Resampler) -> None:
        main = resampler.main
        self.main_classes = main.scores.classes[resampler.rows] if main.spec.classes else None
        self.same_class = np.zeros(len(resampler.rows))
        self.weights: list[Floats] = []
        self.eigenvalues: list[Floats] = []
        self.n_retained: list[Counter[int]] = [Counter() for _ in main.nodes]
        self.n_draws = 0
        self.n_with_constant = 0

    def add(self, draw: Draw) -> None:
        self.n_draws += 1
        self.n_with_constant += draw.had_constant_indicator
        self.weights.append(draw.weights)
        self.eigenvalues.append(draw.eigenvalues)
        for counter, n_retained in zip(self.n_retained, draw.n_retained, strict=True):
            counter[n_retained] += 1
        if self.main_classes is not None:
            self.same_class += draw.classes == self.main_classes


def assess(resampler: Resampler, design: Design) -> Robustness:
    """Run the draws, and return the intervals."""
    main, rows = resampler.main, resampler.rows
    methods = [main.spec.method]
    if "method" in design.vary:
        methods += _rivals(main.spec.method)

    # The intervals start at the published ranks, since one that left its rank out would contradict it.
    best, worst = main.scores.ranks.copy(), main.scores.ranks.copy()
    for slab in slabs(len(rows), tail_size(design.draws, design.level)):
        tails, tally = _run_draws(resampler, design, methods, slab)
        lowest, highest = tails.ends(tail_size(tally.n_draws, design.level))
        best[rows[slab]] = np.minimum(best[rows[slab]], lowest)
        worst[rows[slab]] = np.maximum(worst[rows[slab]], highest)

    same_class = None
    if main.spec.classes:
        same_class = np.full(len(best), np.nan)
        same_class[rows] = tally.same_class / tally.n_draws
    return Robustness(
        design=design,
        methods=methods,
        best=best,
        worst=worst,
        same_class=same_class,
        weights=_interval(tally.weights, design.level),
        eigenvalues=_interval(tally.eigenvalues, design.level),
        kept=tally.n_retained,
        skipped=design.draws - tally.n_draws,
        thinned=tally.n_with_constant,
    )


def _rivals(method: str) -> list[str]:
    return [rival for rival in RIVAL_METHODS if rival != method]


def _run_draws(resampler: Resampler, design: Design, methods: Sequence[str], slab: slice) -> tuple[RankTails, _Tally]:
    """Run every draw, and keep the ranks of the rows in `slab`."""

    def run(number: int) -> Draw | None:
        return resampler.draw((design.seed, number), methods[number % len(methods)], design.vary)

    tails = RankTails(slab.stop - slab.start, tail_size(design.draws, design.level))
    tally = _Tally(resampler)
    cells_per_draw = len(resampler.rows) * len(resampler.sample.names)
    with one_blas_thread():
        for draw in tracked(map_in_threads(run, range(design.draws), cells_per_draw), "Drawing", design.draws):
            if draw is not None:
                tails.add(draw.ranks[slab])
                tally.add(draw)
    if tally.n_draws < LEAST_VALID_SHARE * design.draws:
        raise DataError(
            f"{resampler.sample.table.source}: {design.draws - tally.n_draws:,} of {design.draws:,} draws were "
            "degenerate, so the table is too small to resample. Use --vary method,indicators."
        )
    return tails, tally


def _interval(draws: Sequence[Floats], level: float) -> Floats:
    """For each column, the ends of the middle `level` of its values, gaps aside."""
    ordered = np.sort(np.array(draws), axis=0)
    counts = np.count_nonzero(~np.isnan(ordered), axis=0)
    tails = np.array([tail_size(count, level) for count in counts.tolist()])
    return np.take_along_axis(ordered, np.array([tails - 1, counts - tails]), axis=0)


def other_methods(resampler: Resampler) -> list[Alternative]:
    """Return how the ranks move under each rival method."""
    rivals = _rivals(resampler.spec.method)
    return [_alternative(resampler, method, resampler.ranks_under(method)) for method in rivals]


def without_each(resampler: Resampler) -> list[Alternative]:
    """Return how the ranks move when each indicator in turn is left out."""
    omissible = set(resampler.omissible)
    names = [name for name in resampler.sample.names if name in omissible]
    return [
        _alternative(resampler, name, resampler.ranks_under(resampler.spec.method, [name]))
        for name in tracked(names, "Leaving out", len(names))
    ]


def _alternative(resampler: Resampler, name: str, ranks: Ints | None) -> Alternative:
    if ranks is None:
        return Alternative(name, np.nan, np.nan, [])
    main_ranks = resampler.main.scores.ranks[resampler.rows]
    shifts = np.abs(ranks - main_ranks)
    movers = [(int(resampler.rows[row]), int(ranks[row])) for row in largest(shifts, MOVERS_KEPT)]
    return Alternative(name, agreement(main_ranks, ranks), float(shifts.mean()), movers)
