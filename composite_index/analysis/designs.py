"""Which choices each draw makes."""

from typing import NamedTuple

import numpy as np

from composite_index.analysis.resampling import Choices, Resampler, as_built
from composite_index.spec.options import VARIED

LEVEL_STREAM = 2  # sets these random numbers apart from those of the rows and the weights


class Design(NamedTuple):
    """What is drawn, and how often."""

    draws: int
    seed: int
    level: float
    vary: tuple[str, ...]  # of those that were asked for, the ones that apply
    fixed: dict[str, str]  # each other choice, and why it doesn't vary

    @classmethod
    def of(cls, resampler: Resampler, draws: int, level: float, asked: tuple[str, ...]) -> "Design":
        """Return the design that varies as many of the choices that were `asked` for as can vary."""
        reasons = {choice: "--vary leaves it out" for choice in VARIED if choice not in asked}
        reasons |= resampler.variants.why_fixed
        if not resampler.parts.omissible:
            reasons["indicators"] = "each is alone in its dimension"
        fixed = {choice: reasons[choice] for choice in VARIED if choice in reasons}
        return cls(draws, resampler.seed, level, tuple(choice for choice in VARIED if choice not in fixed), fixed)


def draw_choices(resampler: Resampler, design: Design, replicate: int = 0) -> Choices:
    """Return the design's draws. Each `replicate` is independent of the others.

    The levels of a choice come equally often, in a random order, as in a Latin hypercube.
    """
    choices = as_built(design.draws)
    numbers = np.arange(design.draws)
    n_levels = {choice: len(levels) for choice, levels in resampler.variants.levels.items()}
    n_levels["indicators"] = len(resampler.parts.omissible) + 1  # one more, for leaving none out
    for choice in design.vary:
        if choice in n_levels:
            random = np.random.default_rng((design.seed, replicate, LEVEL_STREAM, VARIED.index(choice)))
            choices[choice] = random.permutation(n_levels[choice])[random.permutation(numbers) % n_levels[choice]]
        else:
            choices[choice] = 1 + replicate * design.draws + numbers
    return choices
