"""What has moved since the result that was published before."""

from typing import NamedTuple

import numpy as np

from composite_index.index.ranking import largest
from composite_index.monitoring.gate import Comparison
from composite_index.phrases import counted, listing
from composite_index.report.document import Item, Section, Topic
from composite_index.report.grid import Grid

TITLE = "Changes Since the Previous Result"
MOST_MOVERS = 10  # few enough for a person to check before publishing
MOST_NAMED_IN_JSON = 1000  # of the new and the lost rows; a changed key can make every row both


class _Mover(NamedTuple):
    """A region whose rank has changed. The fields are its keys in JSON."""

    region: str
    rank_before: int
    rank: int
    places: int  # positive for a climb
    index_change: float


def _largest_movers(comparison: Comparison) -> list[_Mover]:
    scores, rank_shifts, score_shifts = comparison.scores, comparison.rank_shifts, comparison.score_shifts
    movers = []
    for pair in largest(np.abs(rank_shifts), MOST_MOVERS):
        row = comparison.now[pair]
        rank, places = int(scores.ranks[row]), int(rank_shifts[pair])
        movers.append(_Mover(scores.table.row_name(row), rank + places, rank, places, float(score_shifts[pair])))
    return movers


def _movers_grid(movers: list[_Mover]) -> Grid:
    return Grid(
        "Largest movers",
        [mover.region for mover in movers],
        ["Was", "Now", "Places", "Index"],
        [[mover.rank_before, mover.rank, mover.places, mover.index_change] for mover in movers],
        ["d", "d", "+d", "+.4f"],
    )


def changes_section(comparison: Comparison | None) -> Section:
    """The rows that are new, lost or moved. `comparison` is None if there is no earlier result yet."""
    if comparison is None:
        return Section(TITLE, Topic.CHANGES, ["There is none yet, so nothing was compared."])
    earlier, table = comparison.earlier, comparison.scores.table
    new, lost, agreement = comparison.new, comparison.lost, comparison.agreement
    movers = _largest_movers(comparison)
    correlation = "" if np.isnan(agreement) else f"; the rank correlation is {agreement:.3f}"
    items: list[Item] = [
        f"Matched {counted(len(comparison.now), 'row')} with {earlier.source}{correlation}.",
        f"New ({len(new):,}): {table.row_names(new) or 'none'}.",
        f"Lost ({len(lost):,}): {earlier.row_names(lost) or 'none'}.",
    ]
    if comparison.retired:
        items.append(f"Earlier periods that are no longer in the table: {listing(comparison.retired)}.")
    items.append(_movers_grid(movers) if movers else "No rank changed.")
    data = {
        "matched": len(comparison.now),
        "rank_correlation": agreement,
        "new_count": len(new),
        "new": lambda: [table.row_name(row) for row in new[:MOST_NAMED_IN_JSON]],
        "lost_count": len(lost),
        "lost": lambda: [earlier.row_name(row) for row in lost[:MOST_NAMED_IN_JSON]],
        "movers": [mover._asdict() for mover in movers],
    }
    return Section(TITLE, Topic.CHANGES, items, {"previous": data})
