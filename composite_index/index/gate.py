"""Compares a result with the one published before, and stops it if too much has changed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrow import Floats, Ints, Text
from composite_index.errors import DriftError
from composite_index.index.panel import Periods, key_text
from composite_index.index.ranking import agreement
from composite_index.index.scoring import Scores
from composite_index.phrases import counted
from composite_index.table import Table

REVERSED = -0.3  # a rank correlation below this is a ranking upside down


class Limits(NamedTuple):
    max_lost: int = 0
    max_rank_shift: int | None = None
    max_score_shift: float | None = None


class Comparison(NamedTuple):
    earlier: Table
    scores: Scores
    old: Ints  # the earlier row of each pair that is scored in both
    now: Ints
    lost: Ints  # earlier rows
    new: Ints

    @property
    def rank_shifts(self) -> Ints:
        """Positive for a region that climbed."""
        return self.earlier.numbers["rank"][self.old].astype(np.int64) - self.scores.ranks[self.now]

    @property
    def score_shifts(self) -> Floats:
        return self.scores.index[self.now] - self.earlier.numbers["index"][self.old]

    @property
    def agreement(self) -> float:
        return agreement(self.earlier.numbers["rank"][self.old], self.scores.ranks[self.now])

    @property
    def reversed(self) -> bool:
        return len(self.old) > 2 and self.agreement < REVERSED


def partners(keys: Text, among: Text) -> Ints:
    """Where each key stands in `among`, or -1."""
    if len(keys) <= len(among) and keys.equals(among.slice(0, len(keys))):
        return np.arange(len(keys))
    return arrow.positions(keys, among)


def compare(earlier: Table, scores: Scores, key: Sequence[str]) -> Comparison:
    """Pairs rows on `key`, or in order. A panel pairs like periods, and a new last period with the last before."""
    table, time = scores.table, scores.model.time
    old = np.arange(earlier.rows)
    now = partners(key_text(earlier, key), key_text(table, key)) if key else old
    if scores.panel and time:
        periods, regions = scores.panel.periods, scores.panel.regions.codes
        before = (
            Periods.of(earlier, time) if time in earlier.labels else Periods([""], np.zeros(earlier.rows, np.int64))
        )
        places = {name: at for at, name in enumerate(periods.names)}
        wanted = np.array([places.get(name, -1) for name in before.names])[before.codes]
        if periods.names[-1] not in before.names:
            latest = before.codes == len(before.names) - 1
            kept = ~latest | (wanted >= 0)
            old = np.concatenate([old[kept], old[latest]])
            wanted = np.concatenate([wanted[kept], np.full(np.count_nonzero(latest), len(places) - 1)])
        cells = np.where((now[old] >= 0) & (wanted >= 0), regions[now[old]] * len(places) + wanted, -1)
        now = partners(arrow.from_numpy(cells), arrow.from_numpy(regions * len(places) + periods.codes))
    was = ~np.isnan(earlier.numbers["index"][old] + earlier.numbers["rank"][old])
    both = was & (now >= 0) & (scores.ranks[now] > 0)
    new = scores.ranks > 0
    new[now[both]] = False
    return Comparison(earlier, scores, old[both], now[both], old[was & ~both], np.flatnonzero(new))


def enforce(comparison: Comparison, limits: Limits) -> None:
    earlier, table, problems = comparison.earlier, comparison.scores.table, []
    if len(comparison.lost) > limits.max_lost:
        problems.append(
            f"{counted(len(comparison.lost), 'region')} vanished or lost a score (--max-lost is {limits.max_lost}): "
            f"{earlier.row_names(comparison.lost)}."
        )
    if comparison.reversed:
        problems.append(
            f"The ranking is upside down (rank correlation {comparison.agreement:.2f}); check the directions."
        )
    for option, limit in (("rank", limits.max_rank_shift), ("score", limits.max_score_shift)):
        if limit is not None:
            shifts = np.abs(comparison.rank_shifts if option == "rank" else comparison.score_shifts)
            if past := int(np.count_nonzero(shifts > limit + 1e-9)):
                problems.append(
                    f"{counted(past, 'region')} moved past --max-{option}-shift {limit:g}; the furthest, "
                    f"{table.row_name(comparison.now[shifts.argmax()])}, by {shifts.max():.6g}."
                )
    if problems:
        raise DriftError(
            f"Against {earlier.source}: {' '.join(problems)} Nothing was replaced. Check the data; "
            "if the change is real, raise the limit, or run once without --previous."
        )
