"""Pairs the rows of an earlier table with those of a new one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Ints
from composite_index.arrow import Text
from composite_index.index.panel import Panel, Periods, key_text, regions_of
from composite_index.index.standings import Standings
from composite_index.table import Table

FAR_FEWER = 10  # with this many times fewer keys than candidates, it is quicker to hash the keys


class Pairs(NamedTuple):
    """Earlier rows with their partners now. An earlier row can be in several pairs."""

    old: Ints
    now: Ints  # -1 where the earlier row has no partner
    period: Ints  # the code of the new period in which the partner was sought: 0 with no periods, -1 if it is gone
    retired: list[str]  # the oldest periods, which a rolling window has dropped


def region_key(scores: Standings) -> tuple[str, ...]:
    """Return the labels that identify a region in a scored table."""
    regions = scores.panel.regions if scores.panel else regions_of(scores.table, scores.key, None, None)
    return regions.key


def partners(keys: Text, candidates: Text) -> Ints:
    """Return where each key first stands among the candidates, or -1."""
    if len(keys) <= len(candidates) and keys.equals(candidates.slice(0, len(keys))):
        return np.arange(len(keys))
    if len(candidates) < FAR_FEWER * len(keys):
        return arrow.index_in(keys, candidates)
    key_codes, distinct_keys = arrow.factorize(keys)
    candidate_codes = arrow.index_in(candidates, distinct_keys)
    matching = np.flatnonzero(candidate_codes >= 0)[::-1]  # backwards, so that the first is written last
    first_place = np.full(len(distinct_keys), -1, np.int64)
    first_place[candidate_codes[matching]] = matching
    return first_place[key_codes]


def without_former_totals(earlier: Table, table: Table, key: Sequence[str]) -> Table:
    """Return an earlier result without the rows that the new table leaves out as totals. Those are not lost."""
    if table.totals is None:
        return earlier
    keys = key_text(earlier, key)
    is_total = (partners(keys, key_text(table.totals, key)) >= 0) & (partners(keys, key_text(table, key)) < 0)
    return earlier.only(~is_total) if is_total.any() else earlier


def pair_rows(earlier: Table, scores: Standings, key: Sequence[str]) -> Pairs:
    """Pair rows on `key`, or in their order if it is empty."""
    old = np.arange(earlier.rows)
    same_region = partners(key_text(earlier, key), key_text(scores.table, key)) if key else old
    time = scores.time
    if not scores.panel or not time:
        return Pairs(old, same_region, np.zeros(earlier.rows, np.int64), [])
    if time in earlier.labels:
        earlier_periods = Periods.of(earlier, time)
    else:
        earlier_periods = Periods([""], np.zeros(earlier.rows, np.int64))
    return _pair_periods(earlier_periods, scores.panel, same_region)


def _pair_periods(before: Periods, panel: Panel, same_region: Ints) -> Pairs:
    """Pair like periods, and each new period with the last one that there was before.

    `same_region` has, for each earlier row, any row of the panel that is of its region.
    """
    periods = panel.periods
    n_periods = len(periods.names)
    code_now = {name: code for code, name in enumerate(periods.names)}
    shared_codes = np.array([code_now.get(name, -1) for name in before.names])
    first_new = int(shared_codes.max()) + 1 if periods.ordered else 0
    new_codes = np.setdiff1d(np.arange(first_new, n_periods), shared_codes)
    still_there = np.flatnonzero(shared_codes >= 0)
    n_retired = int(still_there[0]) if len(still_there) else len(shared_codes)

    continuing_rows = np.flatnonzero(before.codes >= n_retired)
    latest_rows = np.flatnonzero(before.codes == len(before.names) - 1)
    old = np.concatenate([continuing_rows, np.tile(latest_rows, len(new_codes))])
    wanted_period = np.concatenate(
        [shared_codes[before.codes[continuing_rows]], np.repeat(new_codes, len(latest_rows))]
    )

    # A region and a period together make one number, so that one lookup matches both.
    regions = panel.regions.codes
    possible = (same_region[old] >= 0) & (wanted_period >= 0)
    wanted = np.where(possible, regions[same_region[old]] * n_periods + wanted_period, -1)
    now = partners(arrow.from_numpy(wanted), arrow.from_numpy(regions * n_periods + periods.codes))
    return Pairs(old, now, wanted_period, [name for name in before.names[:n_retired] if name])


def spans_periods(scores: Standings) -> bool:
    """Return whether a scored table holds more than one period."""
    return scores.panel is not None and len(scores.panel.periods.names) > 1


def earlier_rows(scores: Standings, earlier: Standings) -> Ints:
    """Return each row's partner in another scored table, or -1."""
    key = region_key(scores)
    if spans_periods(earlier):
        old, now, *_ = pair_rows(earlier.table, scores, key)
        rows = np.full(scores.table.rows, -1, np.int64)
        rows[now[now >= 0]] = old[now >= 0]
        return rows
    regions_of(earlier.table, key, None, None)  # refuses a key that repeats
    return partners(key_text(scores.table, key), key_text(earlier.table, key))
