"""Which choices move the ranks most."""

from typing import NamedTuple

import numpy as np

from composite_index.analysis.designs import Design, draw_choices
from composite_index.analysis.resampling import Resampler
from composite_index.errors import DataError
from composite_index.stats.sobol import Sobol, sobol_indices, sobol_intervals

FEWEST_SETS = 5  # of draws in which none is degenerate; fewer give no variance to speak of


class Sensitivity(NamedTuple):
    """Sobol's indices of the mean absolute change of rank, for each choice that varies."""

    choices: tuple[str, ...]
    indices: Sobol
    low: Sobol
    high: Sobol
    mean_shift: float
    n_refits: int


def sensitivity_of(resampler: Resampler, design: Design) -> Sensitivity:
    """Run Saltelli's design: two samples of the choices, and for each choice the first with that from the second."""
    first, second = (draw_choices(resampler, design, replicate) for replicate in (0, 1))
    samples = [first, second]
    for choice in design.vary:
        samples.append(first.copy())
        samples[-1][choice] = second[choice]
    shifts = np.full((len(samples), design.draws), np.nan)
    for number, draw in resampler.refit(np.concatenate(samples), "Sensitivity"):
        if draw is not None:
            shifts.flat[number] = np.abs(draw.ranks - resampler.main_ranks).mean()
    sound = shifts[:, ~np.isnan(shifts).any(axis=0)]
    if sound.shape[1] < FEWEST_SETS:
        raise DataError(
            f"{resampler.main.sample.table.source}: too many draws were degenerate for --sensitivity. "
            "Add more --draws, or leave rows out of --vary."
        )
    outputs = sound[0], sound[1], sound[2:]
    low, high = sobol_intervals(*outputs, design.level, design.seed)
    return Sensitivity(design.vary, sobol_indices(*outputs), low, high, float(sound[:2].mean()), shifts.size)
