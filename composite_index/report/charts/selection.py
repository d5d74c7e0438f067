"""Which rows a chart shows when there are too many, and what it calls them."""

from collections.abc import Callable, Sequence

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.plots.labels import AIR_BETWEEN_NAMES, line_count, row_names
from composite_index.report.labels import telling_label
from composite_index.table import Table

MOST_NAMED = 60  # names down one axis that still fit a printed page
MOST_POINTS = 3_500  # more would only darken the cloud, and slow the drawing
# Of more points than that, these are kept: the extremes, and enough of the others to show the cloud's shape.
FURTHEST_POINTS = 200
SPREAD_POINTS = 2_000


def point_namer(table: Table, rows: Ints, without: str | None = None) -> Callable[[int], str]:
    """A function from a position in `rows` to that row's name, so that only the names drawn are looked up.

    The label `without` is never used: it is the period, which names no region.
    """
    label = telling_label(table, without)
    if label is None:
        return lambda position: table.row_name(rows[position])
    names = table.labels[label]
    return lambda position: str(names[int(rows[position])].as_py())


def thinned(distances: Floats) -> tuple[Ints, str]:
    """The rows to plot, and a sentence to add to the caption if those are not all the rows that have a distance."""
    rows = np.flatnonzero(~np.isnan(distances))
    if len(rows) <= MOST_POINTS:
        return rows, ""
    furthest = rows[np.argpartition(-distances[rows], FURTHEST_POINTS)[:FURTHEST_POINTS]]
    spread = rows[:: len(rows) // SPREAD_POINTS + 1]
    kept = np.union1d(furthest, spread)
    return kept, (
        f" Of {len(rows):,} rows, the {FURTHEST_POINTS} furthest and an even spread of "
        f"{len(kept) - FURTHEST_POINTS:,} are drawn."
    )


def fitting_a_page(names: Sequence[str], same_height: bool = False) -> int:
    """How many of the first names fit down a printed page, with long ones folded.

    Rows of the `same_height` each take as many lines as the longest name does.
    """
    lines = np.array([line_count(name) for name in row_names(names[:MOST_NAMED])])
    if same_height:
        return int(np.count_nonzero(np.maximum.accumulate(lines) * np.arange(1, len(lines) + 1) <= MOST_NAMED))
    room = MOST_NAMED * (1 + AIR_BETWEEN_NAMES) + AIR_BETWEEN_NAMES
    return int(np.count_nonzero(np.cumsum(lines + AIR_BETWEEN_NAMES) <= room))


def evenly_spaced(rows: Ints, most: int) -> Ints:
    """Up to `most` of the rows, from the first to the last."""
    if len(rows) <= most:
        return rows
    positions: Ints = np.linspace(0, len(rows) - 1, most).round().astype(np.int64)
    return rows[positions]
