"""Gathers many refits of an index, to show how far each rank can be trusted."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.intervals import RankTails, slabs
from composite_index.index.ranking import agreement, largest
from composite_index.index.recipe import Recipe
from composite_index.index.refitting import Draw, Refitter
from composite_index.parallel import map_in_threads, one_blas_thread
from composite_index.progress import tracked

SOURCES = ("rows", "method", "indicators")


class Design(NamedTuple):
    draws: int = 1000
    seed: int = 0
    level: float = 0.9
    vary: tuple[str, ...] = SOURCES


class Robustness(NamedTuple):
    design: Design
    methods: list[str]
    best: Ints  # here and below, 0 or NaN for a row with no score
    worst: Ints
    same_class: Floats | None
    weights: Floats  # the interval's two ends, above one another
    eigenvalues: Floats
    kept: list[Counter[int]]  # for each part
    skipped: int
    thinned: int  # draws in which an indicator was constant


def rival_methods(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys([recipe.method, "loadings", "oecd", "equal"]))


def _interval(draws: Sequence[Floats], level: float) -> Floats:
    """For each column, the ends of the middle `level` of its values, gaps aside."""
    ordered = np.sort(np.array(draws), axis=0)
    counts = np.count_nonzero(~np.isnan(ordered), axis=0)
    tails = np.maximum(1, np.ceil(counts * (1 - level) / 2 - 1e-9)).astype(int)
    return np.take_along_axis(ordered, np.array([tails - 1, counts - tails]), axis=0)


def assess(refitter: Refitter, design: Design) -> Robustness:
    fit, rows = refitter.fit, refitter.rows
    methods = rival_methods(refitter.recipe) if "method" in design.vary else rival_methods(refitter.recipe)[:1]
    main_classes = fit.scores.classes[rows] if refitter.recipe.classes else None

    def tail(draws: int) -> int:
        return max(1, math.ceil(draws * (1 - design.level) / 2 - 1e-9))

    def refit(number: int) -> Draw | None:
        return refitter.draw((design.seed, number), methods[number % len(methods)], design.vary)

    best, worst = fit.scores.ranks.copy(), fit.scores.ranks.copy()
    for slab in slabs(len(rows), tail(design.draws)):
        tails = RankTails(slab.stop - slab.start, tail(design.draws))
        weights, eigenvalues, same, thinned = [], [], np.zeros(len(rows)), 0
        kept: list[Counter[int]] = [Counter() for _ in fit.parts]
        with one_blas_thread():
            draws = map_in_threads(refit, range(design.draws), refitter.columns.size)
            for draw in filter(None, tracked(draws, "Drawing", design.draws)):
                tails.add(draw.ranks[slab])
                weights.append(draw.weights)
                eigenvalues.append(draw.eigenvalues)
                thinned += draw.lost_indicator
                for counter, count in zip(kept, draw.kept, strict=True):
                    counter[count] += 1
                if main_classes is not None:
                    same += draw.classes == main_classes
        if len(weights) < design.draws / 2:
            raise DataError(
                f"{fit.sample.table.source}: {design.draws - len(weights):,} of {design.draws:,} draws "
                "were degenerate, "
                "so the table is too small to resample. Use --vary method,indicators."
            )
        low, high = tails.ends(tail(len(weights)))
        # An interval that left out the published rank would contradict it.
        best[rows[slab]] = np.minimum(best[rows[slab]], low)
        worst[rows[slab]] = np.maximum(worst[rows[slab]], high)
    same_class = np.full(len(best), np.nan)
    same_class[rows] = same / len(weights)
    return Robustness(
        design=design,
        methods=methods,
        best=best,
        worst=worst,
        same_class=None if main_classes is None else same_class,
        weights=_interval(weights, design.level),
        eigenvalues=_interval(eigenvalues, design.level),
        kept=kept,
        skipped=design.draws - len(weights),
        thinned=thinned,
    )


class Alternative(NamedTuple):
    """How the ranks move under one other choice."""

    name: str
    agreement: float
    mean_shift: float
    movers: list[tuple[int, int]]  # a row and its other rank, furthest first


def _alternative(refitter: Refitter, name: str, ranks: Ints | None) -> Alternative:
    if ranks is None:
        return Alternative(name, np.nan, np.nan, [])
    main = refitter.fit.scores.ranks[refitter.rows]
    shifts = np.abs(ranks - main)
    movers = [(int(refitter.rows[at]), int(ranks[at])) for at in largest(shifts, 3)]
    return Alternative(name, agreement(main, ranks), float(shifts.mean()), movers)


def other_methods(refitter: Refitter) -> list[Alternative]:
    return [_alternative(refitter, method, refitter.variant(method)) for method in rival_methods(refitter.recipe)[1:]]


def without_each(refitter: Refitter) -> list[Alternative]:
    names, method = refitter.fit.model.names, refitter.recipe.method
    places = tracked(sorted(refitter.leavable), "Leaving out", len(refitter.leavable))
    return [_alternative(refitter, names[at], refitter.variant(method, [at])) for at in places]
