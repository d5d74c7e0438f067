"""How the ranks move under one other choice at a time, on the data as it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.analysis.resampling import Resampler, as_built
from composite_index.index.ranking import agreement, largest

MOVERS_KEPT = 3


class Alternative(NamedTuple):
    """How the ranks move under one other choice. The figures are NaN if that index is undefined."""

    name: str
    agreement: float = np.nan
    mean_shift: float = np.nan
    movers: Sequence[tuple[int, int]] = ()  # a row and its other rank, furthest first


def other_levels(resampler: Resampler, choice: str) -> list[Alternative]:
    """Return how the ranks move under each other method, normalisation, aggregator or way with gaps."""
    return _each_in_turn(resampler, choice, resampler.variants.levels[choice][1:], "Comparing")


def without_each(resampler: Resampler) -> list[Alternative]:
    """Return how the ranks move when each indicator in turn is left out, and the weights are fitted again."""
    return _each_in_turn(resampler, "indicators", list(resampler.parts.omissible), "Leaving out")


def with_each_weight_zero(resampler: Resampler) -> list[Alternative]:
    """Return how the ranks move when each of the `Parts` in turn has no weight, and the others keep theirs."""
    names = [child if isinstance(child, str) else str(child.name) for _, child in resampler.parts.children]
    return _each_in_turn(resampler, "zeroed", names, "Weighing")


def _each_in_turn(resampler: Resampler, choice: str, names: Sequence[str], task: str) -> list[Alternative]:
    choices = as_built(len(names))
    choices[choice] = np.arange(1, len(names) + 1)
    alternatives = list(map(Alternative, names))
    for number, draw in resampler.refit(choices, task):
        if draw is not None:
            shifts = np.abs(draw.ranks - resampler.main_ranks)
            movers = [(int(resampler.rows[row]), int(draw.ranks[row])) for row in largest(shifts, MOVERS_KEPT)]
            correlation = agreement(resampler.main_ranks, draw.ranks)
            alternatives[number] = Alternative(names[number], correlation, float(shifts.mean()), movers)
    return alternatives
