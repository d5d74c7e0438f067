"""A ranking as the page shows it: the rows that it holds, and all that its parts share."""

from functools import cached_property
from typing import Any

import numpy as np

from composite_index.arrays import Ints
from composite_index.index.scoring import Scores
from composite_index.index.standings import Standings
from composite_index.report.document import Report
from composite_index.report.profiles.facts import Comparisons
from composite_index.report.profiles.fields import Field, Role, fields_of
from composite_index.report.profiles.places import places_of
from composite_index.report.profiles.wording import high_is_by_names
from composite_index.report.render.page.held import rows_to_hold
from composite_index.report.rows import Rows

OPTIONAL_CELLS_PER_ROW = 10  # in a table that holds as many rows as it can; a shorter one may be wider
OPTIONAL_ROLES = (Role.LABEL, Role.COMPARED, Role.OTHER)  # the last are the first to go


class View:
    """The held rows of a report's ranking. A row's position among them is what the script knows it by."""

    def __init__(self, report: Report, standings: Standings, result: Rows, most_rows: int) -> None:
        self.report = report
        self.standings = standings
        self.scores = standings if isinstance(standings, Scores) else None
        self.places = places_of(standings)
        self.comparisons = Comparisons.of(standings, self.places)
        self.periods = self.comparisons.period.codes  # of every row of the table; all 0 if it is no panel

        wanted = None
        if report.chosen is not None:  # with their other periods, for their history
            wanted = np.flatnonzero(np.isin(self.places.regions, self.places.regions[report.chosen]))
        n_details = len(self.scores.model.names) + len(self.scores.model.dimensions) if self.scores else 0
        self.held = rows_to_hold(standings, wanted, n_details, most_rows)
        self.rows = self.held.rows
        self.positions = np.full(standings.table.rows, -1)  # -1 for a row that is not held
        self.positions[self.rows] = np.arange(len(self.rows))

        all_fields = fields_of(result, standings, self.places, report.titles)
        most_optional = OPTIONAL_CELLS_PER_ROW * most_rows // len(self.rows)
        optional = [field for role in OPTIONAL_ROLES for field in all_fields if field.role is role]
        left_out = set(map(id, optional[most_optional:]))
        self.fields = [field for field in all_fields if id(field) not in left_out]
        self.n_columns_left_out = len(left_out)

    @cached_property
    def report_data(self) -> dict[str, Any]:
        """The facts of the JSON report, some of which the lead and the cards repeat."""
        return self.report.data()

    @cached_property
    def high_is(self) -> str | None:
        """Whether a high index is "better" or "worse" off; None if nothing says."""
        if self.scores is None or self.report_data.get("directions_inferred"):
            return self.report_data.get("high_is")
        return high_is_by_names(self.scores)

    @cached_property
    def period_names(self) -> list[str]:
        """One for each code in `periods`."""
        return self.standings.panel.periods.names if self.standings.panel else [""]

    @cached_property
    def rows_by_period(self) -> dict[int, Ints]:
        """The held rows of each period in order of rank, with the latest period first."""
        periods = self.periods[self.rows]
        runs = np.split(self.rows, np.flatnonzero(np.diff(periods)) + 1)
        return {int(self.periods[run[0]]): run for run in runs}

    @cached_property
    def first_period(self) -> int:
        """The period that the page opens on: the latest in which a row that it is about has a score."""
        rows = self.rows if self.report.chosen is None else self.rows[np.isin(self.rows, self.report.chosen)]
        rows = rows if len(rows) else self.rows
        return int(self.periods[rows[np.argmax(self.standings.ranks[rows] > 0)]])

    def field(self, role: Role) -> Field:
        """Return the first column with this role, which there must be."""
        return next(field for field in self.fields if field.role is role)
