"""Compares a result with the one published before, and says where too much has changed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.ranking import agreement
from composite_index.index.scoring import Scores
from composite_index.monitoring.matching import pair_rows
from composite_index.phrases import counted
from composite_index.spec.options import Options
from composite_index.table import Table

REVERSED = -0.3  # a rank correlation below this is a ranking upside down
FEWEST_PAIRS = 3  # two regions that swap places have a correlation of -1
ROUNDING = 1e-9  # a score that was written and read back has not moved


class Comparison(NamedTuple):
    """A new ranking beside an earlier result."""

    earlier: Table
    scores: Scores
    old: Ints  # the earlier row of each pair that is scored in both
    now: Ints
    lost: Ints  # earlier rows
    new: Ints
    retired: list[str]  # the oldest periods, which a rolling window has dropped

    @property
    def rank_shifts(self) -> Ints:
        """Positive for a region that climbed."""
        return self.earlier.numbers["rank"][self.old].astype(np.int64) - self.scores.ranks[self.now]

    @property
    def score_shifts(self) -> Floats:
        """Positive for a region whose index rose."""
        return self.scores.index[self.now] - self.earlier.numbers["index"][self.old]

    @property
    def agreement(self) -> float:
        """The rank correlation; in a panel, that of the period that agrees least."""
        before, after = self.earlier.numbers["rank"][self.old], self.scores.ranks[self.now]
        if self.scores.periods is None:
            return agreement(before, after)
        periods = self.scores.periods[self.now]
        order = np.argsort(periods, kind="stable")
        by_period = np.split(order, np.flatnonzero(np.diff(periods[order])) + 1)
        agreements = [agreement(before[pairs], after[pairs]) for pairs in by_period if len(pairs) >= FEWEST_PAIRS]
        return float(np.fmin.reduce(agreements, initial=np.nan))

    @property
    def reversed(self) -> bool:
        """Whether the new ranking is the old one upside down."""
        return len(self.old) >= FEWEST_PAIRS and self.agreement < REVERSED


def compare(earlier: Table, scores: Scores, key: Sequence[str]) -> Comparison:
    """Match an earlier result's rows with the new ones on `key`."""
    old, now, retired = pair_rows(earlier, scores, key)
    was_scored = ~np.isnan(earlier.numbers["index"][old]) & ~np.isnan(earlier.numbers["rank"][old])
    in_both = was_scored & (now >= 0) & (scores.ranks[now] > 0)
    lost = np.unique(old[was_scored & ~in_both])
    is_new = scores.ranks > 0
    is_new[now[in_both]] = False
    return Comparison(earlier, scores, old[in_both], now[in_both], lost, np.flatnonzero(is_new), retired)


def breaches(comparison: Comparison, options: Options) -> list[str]:
    """Return a sentence for each limit that the new result passes."""
    sentences = []
    if len(comparison.lost) > options.max_lost:
        sentences.append(
            f"{counted(len(comparison.lost), 'region')} vanished or lost a score (--max-lost is {options.max_lost}): "
            f"{comparison.earlier.row_names(comparison.lost)}."
        )
    if comparison.reversed:
        sentences.append(
            f"The ranking is upside down (rank correlation {comparison.agreement:.2f}); check the directions."
        )
    if options.max_rank_shift is not None:
        sentences += _large_moves(comparison, comparison.rank_shifts, "--max-rank-shift", options.max_rank_shift)
    if options.max_score_shift is not None:
        sentences += _large_moves(comparison, comparison.score_shifts, "--max-score-shift", options.max_score_shift)
    return sentences


def _large_moves(comparison: Comparison, shifts: Ints | Floats, flag: str, limit: float) -> list[str]:
    sizes = np.abs(shifts)
    n_past = int(np.count_nonzero(sizes > limit + ROUNDING))
    if not n_past:
        return []
    furthest = comparison.scores.table.row_name(comparison.now[sizes.argmax()])
    return [f"{counted(n_past, 'region')} moved past {flag} {limit:g}; the furthest, {furthest}, by {sizes.max():.6g}."]
