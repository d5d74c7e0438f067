"""Which rows the page holds, and for which of them it holds every indicator. The limits keep it fit to mail."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Ints
from composite_index.index.ranking import by_rank
from composite_index.index.standings import Standings

MOST_ROWS = 100_000  # with three labels, about 8 MB
DETAILS_PER_ROW = 6  # indicators and sub-indices for each of those rows: about 6 MB more, or 15 for each of 40,000


class Held(NamedTuple):
    """Rows of the table, with the latest period first and then by rank."""

    rows: Ints
    detailed: Ints  # those of them whose cards have the indicators
    note: str  # says which rows are left out; empty if none is
    details_note: str  # for the cards of the others


def _those_that_fit(order: Ints, standings: Standings, most: int) -> Ints:
    """All the rows, or else the latest periods that fit whole, or else both ends of the latest ranking."""
    if len(order) <= most:
        return order
    if standings.periods is not None:
        periods = standings.periods[order]
        whole_periods: Ints = order[periods > periods[most]]
        if standings.ranks[whole_periods].any():
            return whole_periods
        order = order[periods == periods[np.argmax(standings.ranks[order] > 0)]]
    n_scored = np.count_nonzero(standings.ranks[order])
    if n_scored <= most:
        return order[:most]
    return np.concatenate([order[: most - most // 2], order[n_scored - most // 2 : n_scored]])


def _description(rows: Ints, order: Ints, standings: Standings) -> str:
    """Some of the rows in `order`, as `_those_that_fit` chose them."""
    if standings.panel is None:
        return f"the top and the bottom of the ranking, which are {len(rows):,} of {len(order):,} rows"
    names, periods = standings.panel.periods.names, standings.panel.periods.codes
    first, last = periods[rows[-1]], periods[rows[0]]
    span = names[last] if first == last else f"{names[first]} to {names[last]}"
    if np.count_nonzero((periods[order] >= first) & (periods[order] <= last)) > len(rows):
        span = f"the top and the bottom of {span}"
    return f"{span}, which is {len(rows):,} of {len(order):,} rows"


def rows_to_hold(standings: Standings, wanted: Ints | None, n_details: int, most_rows: int) -> Held:
    """Return as many as fit of the `wanted` rows, or of all. A card has `n_details` indicators and sub-indices."""
    periods = standings.periods
    order = by_rank(standings.ranks, None if periods is None else periods.max() - periods)
    if wanted is not None:
        order = order[np.isin(order, wanted)]
    rows = _those_that_fit(order, standings, most_rows)
    detailed = _those_that_fit(rows, standings, max(1, DETAILS_PER_ROW * most_rows // max(1, n_details)))
    note = details_note = ""
    if len(rows) < len(order):
        held = _description(rows, order, standings)
        note = f"To keep this file small, it holds only {held}. The result file has them all."
    if len(detailed) < len(rows):
        details_note = (
            f"To keep this file small, it has the indicators only for {_description(detailed, order, standings)}. "
            "Its sender can make the full profile of any place."
        )
    return Held(rows, detailed, note, details_note)
