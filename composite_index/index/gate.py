"""Compares a result with the one published before, and stops it if too much has changed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.arrow import Text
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
    retired: list[str]  # the oldest periods, which a rolling window has dropped

    @property
    def rank_shifts(self) -> Ints:
        """Positive for a region that climbed."""
        return self.earlier.numbers["rank"][self.old].astype(np.int64) - self.scores.ranks[self.now]

    @property
    def score_shifts(self) -> Floats:
        return self.scores.index[self.now] - self.earlier.numbers["index"][self.old]

    @property
    def agreement(self) -> float:
        """The rank correlation; in a panel, that of the period that agrees least."""
        before, after = self.earlier.numbers["rank"][self.old], self.scores.ranks[self.now]
        if self.scores.periods is None:
            return agreement(before, after)
        periods = self.scores.periods[self.now]
        order = np.argsort(periods, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(periods[order])) + 1)
        return float(
            np.fmin.reduce([agreement(before[rows], after[rows]) for rows in groups if len(rows) > 2] + [np.nan])
        )

    @property
    def reversed(self) -> bool:
        return len(self.old) > 2 and self.agreement < REVERSED


def partners(keys: Text, among: Text) -> Ints:
    """Where each key stands in `among`, or -1."""
    if len(keys) <= len(among) and keys.equals(among.slice(0, len(keys))):
        return np.arange(len(keys))
    if len(among) < 10 * len(keys):
        return arrow.index_in(keys, among)
    # It is far quicker to look many up among few than the other way round.
    codes, distinct = arrow.factorize(keys)
    found, places = arrow.index_in(among, distinct), np.full(len(distinct), -1, np.int64)
    rows = np.flatnonzero(found >= 0)[::-1]
    places[found[rows]] = rows
    return places[codes]


def pairs(earlier: Table, scores: Scores, key: Sequence[str]) -> tuple[Ints, Ints, list[str]]:
    """Earlier rows, their partners now or -1, and the retired periods. With no key, rows pair in order.

    A panel pairs like periods, and each new period with the last one that there was before.
    """
    table, time, old = scores.table, scores.model.time, np.arange(earlier.rows)
    now = partners(key_text(earlier, key), key_text(table, key)) if key else old
    if not scores.panel or not time:
        return old, now, []
    periods, regions = scores.panel.periods, scores.panel.regions.codes
    before = Periods.of(earlier, time) if time in earlier.labels else Periods([""], np.zeros(earlier.rows, np.int64))
    places = {name: at for at, name in enumerate(periods.names)}
    targets = [places.get(name, -1) for name in before.names]
    added = [at for at in range(max(targets) + 1 if periods.ordered else 0, len(places)) if at not in targets]
    retired = next((at for at, target in enumerate(targets) if target >= 0), len(targets))
    kept, latest = old[before.codes >= retired], old[before.codes == len(targets) - 1]
    old = np.concatenate([kept, *[latest] * len(added)])
    wanted = np.concatenate([np.array(targets)[before.codes[kept]], np.repeat(added, len(latest)).astype(np.int64)])
    cells = np.where((now[old] >= 0) & (wanted >= 0), regions[now[old]] * len(places) + wanted, -1)
    now = partners(arrow.from_numpy(cells), arrow.from_numpy(regions * len(places) + periods.codes))
    return old, now, [name for name in before.names[:retired] if name]


def compare(earlier: Table, scores: Scores, key: Sequence[str]) -> Comparison:
    old, now, retired = pairs(earlier, scores, key)
    was = ~np.isnan(earlier.numbers["index"][old] + earlier.numbers["rank"][old])
    both = was & (now >= 0) & (scores.ranks[now] > 0)
    new = scores.ranks > 0
    new[now[both]] = False
    return Comparison(earlier, scores, old[both], now[both], np.unique(old[was & ~both]), np.flatnonzero(new), retired)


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
