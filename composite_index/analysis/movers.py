"""How each row's score has changed, since an older table or since the period before."""

from typing import NamedTuple

import numpy as np

from composite_index.analysis.contributions import (
    at_earlier_rows,
    contributions_to_change,
    contributions_to_change_of_rows,
)
from composite_index.arrays import Floats, Ints
from composite_index.index.ranking import largest
from composite_index.index.scoring import Scores


class Change(NamedTuple):
    """Each row's earlier standing, and the difference since."""

    scores: Scores
    earlier: Scores
    earlier_rows: Ints  # -1 for a row that is new
    index_before: Floats  # NaN for a row that had no score
    ranks_before: Ints  # 0 for such a row
    difference: Floats

    def parts(self, rows: Ints | None = None) -> dict[str, Floats]:
        """Return each indicator's part in the difference, for these rows or for all."""
        if rows is None:
            return contributions_to_change(self.scores, self.earlier, self.earlier_rows)
        return contributions_to_change_of_rows(self.scores, self.earlier, self.earlier_rows, rows)

    def rises(self, rows: Ints, count: int) -> Ints:
        """Return up to `count` of these rows whose index rose most, the largest rise first."""
        return rows[largest(np.nan_to_num(self.difference[rows]), count)]

    def falls(self, rows: Ints, count: int) -> Ints:
        """Return up to `count` of these rows whose index fell most, the largest fall first."""
        return rows[largest(-np.nan_to_num(self.difference[rows]), count)]


def change_since(scores: Scores, earlier: Scores, earlier_rows: Ints) -> Change:
    """Return the change of each row from its row in `earlier`, which is -1 if it has none."""
    index_before = at_earlier_rows(earlier.index, earlier_rows)
    ranks_before = np.where(earlier_rows < 0, 0, earlier.ranks[earlier_rows])
    return Change(scores, earlier, earlier_rows, index_before, ranks_before, scores.index - index_before)


def change_in_period(scores: Scores, period: int) -> Change:
    """Return the change of one period's rows from the period before it. A panel's other rows have none."""
    assert scores.panel is not None
    periods, regions = scores.panel.periods.codes, scores.panel.regions.codes
    rows_before = np.flatnonzero(periods == period - 1)
    row_of_region = np.full(int(regions.max()) + 1, -1)
    row_of_region[regions[rows_before]] = rows_before
    return change_since(scores, scores, np.where(periods == period, row_of_region[regions], -1))
