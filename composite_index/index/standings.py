"""A ranking of a table's rows, whether a model scored them or they were rolled up from smaller places."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.index.classes import classes_of
from composite_index.index.panel import Panel, groups_of
from composite_index.index.ranking import ranks_of
from composite_index.table import Table, group_codes


class Grading(NamedTuple):
    """The classes that an index is cut into. With no cuts there are none."""

    cuts: tuple[float, ...] = ()
    cuts_are_given: bool = False  # a score on a given cut belongs above it, and one on a fitted cut below
    names: tuple[str, ...] = ()  # from the lowest class up; empty if they are only numbered


class Standings(ABC):
    """An index for each row of a table, and the ranks and classes that follow from it."""

    index: Floats  # NaN for a row with no score

    @property
    @abstractmethod
    def table(self) -> Table:
        """The table whose rows are ranked."""

    @property
    @abstractmethod
    def panel(self) -> Panel | None:
        """Its regions and periods, if it has a column of periods."""

    @property
    @abstractmethod
    def time(self) -> str | None:
        """The label that holds the periods."""

    @property
    @abstractmethod
    def key(self) -> tuple[str, ...]:
        """The labels that identify a region; empty if they are still to be worked out."""

    @property
    @abstractmethod
    def grading(self) -> Grading:
        """Where the classes are cut."""

    @abstractmethod
    def with_panel(self, panel: Panel) -> Self:
        """Return the same ranking, with its regions told apart in another way."""

    @property
    def periods(self) -> Ints | None:
        """Each row's period, within which it is ranked."""
        return self.panel.periods.codes if self.panel else None

    @property
    def population(self) -> Floats | None:
        """Each row's `--population`, which weights averages over the rows."""
        name = self.table.population
        return None if name is None else self.table.numbers[name]

    @cached_property
    def groups(self) -> Ints | None:
        """Each row's `--within` group, numbered from 0 whatever the period. None if there are no groups."""
        return groups_of(self.table, self.table.within) if self.table.within else None

    @cached_property
    def ranks_within(self) -> Ints:
        """Each row's rank in its group and period, or 0 if it has no score or no group."""
        table, groups, periods = self.table, self.groups, self.periods
        assert groups is not None
        has_group = np.all([arrow.lengths(table.labels[name]) > 0 for name in table.within], axis=0)
        if periods is not None:
            groups = group_codes([groups, periods], table.rows)
        return ranks_of(np.where(has_group, self.index, np.nan), groups)

    @cached_property
    def ranks(self) -> Ints:
        """1 for the highest index, and 0 for a row with no score."""
        return ranks_of(self.index, self.periods)

    @cached_property
    def classes(self) -> Ints:
        """1 for the lowest class, and 0 for a row with no score."""
        return classes_of(self.index, self.grading.cuts, self.grading.cuts_are_given)
