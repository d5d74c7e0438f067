"""Who and when each row is: the key that identifies a region, and the period."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints, Mask
from composite_index.arrow import Text
from composite_index.errors import DataError, UsageError
from composite_index.names import folded
from composite_index.phrases import listing, quoted
from composite_index.table import Table, first_repeat

_RUNNING_NUMBER = re.compile(r"#|n|n[or]\.?|num|row|obs|index|rank|column\d+|(s|sl|sr|serial)\.?(no|n|number)?\.?")


def key_text(table: Table, key: Sequence[str]) -> Text:
    columns = [table.labels[name] for name in key]
    return arrow.normalised(columns[0] if len(columns) == 1 else arrow.join_cells(columns, " / "))


def _time_order(names: Sequence[str]) -> list[int] | None:
    """None unless the names settle it, as 2019, 2019-Q1 and wave 2 do, and Jan 2019, 01.2019 and FY00 don't."""
    parts = [re.findall(r"\d+", name) for name in names]
    order = sorted(range(len(names)), key=lambda at: list(map(int, parts[at])))
    patterns = {re.sub(r"\d+", "9", name) for name in names}
    if patterns <= {"9", "9.9"} and "9.9" in patterns:  # 2023.5 is a fraction, but 2023.10 may be October
        by_value = sorted(order, key=lambda at: float(names[at]))
        return order if by_value == order and all(len(numbers[0]) == 4 for numbers in parts) else None
    if len(patterns) > 1 or not all(parts):
        return None if len(names) > 1 else order
    leads = [numbers[0] for numbers in parts]
    if all(len(lead) >= 4 and "1500" <= lead[:4] <= "2200" for lead in leads):
        return order
    wraps = any(lead.startswith("0") for lead in leads) and max(map(int, leads)) > 60
    return order if len(names) == 1 or (len(parts[0]) == 1 and max(map(len, leads)) < 5 and not wraps) else None


@dataclass(frozen=True)
class Periods:
    names: list[str]  # earliest first if `ordered`, and otherwise as they come in the file
    codes: Ints
    ordered: bool = True

    @classmethod
    def of(cls, table: Table, time: str) -> "Periods":
        codes, distinct = arrow.factorize(table.labels[time])
        names = distinct.to_pylist()
        if "" in names:
            row = int(np.argmax(codes == names.index("")))
            raise DataError(f"{table.place(row, time)}: the period is empty. Fill it in.")
        if (order := _time_order(names)) is None:
            return cls(names, codes, ordered=False)
        return cls([names[at] for at in order], np.argsort(order)[codes])

    def rows_in(self, period: str) -> Mask:
        if period not in self.names:
            raise UsageError(
                f"--base: no row is of period {quoted(period)}. The periods are: {listing(self.names, 20)}."
            )
        found: Mask = self.codes == self.names.index(period)
        return found


class Regions(NamedTuple):
    key: tuple[str, ...]
    codes: Ints


def _numbers_rows(table: Table, name: str) -> bool:
    """A running number says where a row stands, not which region it is."""
    return bool(_RUNNING_NUMBER.fullmatch(folded(name))) and bool(
        arrow.matches(table.labels[name].slice(0, 9), r"^\d+$").all()
    )


def regions_of(table: Table, key: Sequence[str], time: str | None, periods: Periods | None) -> Regions:
    """By `key`, or else by the first label that is unique within a period, or else by all labels together."""
    if absent := [name for name in key if name not in table.labels]:
        raise DataError(
            f"{table.source} has no column {quoted(absent[0])} to tell the regions by. Restore it, or give --key."
        )
    labels = tuple(name for name in table.labels if name != time and not _numbers_rows(table, name))
    if not key and not labels:
        raise DataError(f"{table.source} has no label column to tell the regions by. Add one, or name it with --key.")
    for candidate in [tuple(key)] if key else dict.fromkeys([*((name,) for name in labels), labels]):
        codes, distinct = arrow.factorize(key_text(table, candidate))
        if len(distinct) == table.rows:
            return Regions(candidate, codes)
        repeat = first_repeat(codes if periods is None else codes * len(periods.names) + periods.codes)
        if repeat is None:
            return Regions(candidate, codes)
    assert repeat is not None
    within = "" if periods is None else " in the same period"
    raise DataError(
        f"{table.place(repeat[1])}: this region is repeated{within}; it is also on "
        f"{table.locate(int(table.records[repeat[0]]), None)}. Remove one, choose rows with --where, "
        "or name the columns that identify a region with --key."
    )


@dataclass(frozen=True)
class Panel:
    periods: Periods
    regions: Regions

    @classmethod
    def of(cls, table: Table, time: str, key: Sequence[str]) -> "Panel":
        periods = Periods.of(table, time)
        return cls(periods, regions_of(table, key, time, periods))

    @cached_property
    def history(self) -> tuple[Ints, Mask]:
        """The rows by region and then period, and which of them start a region."""
        order = np.argsort(self.regions.codes * len(self.periods.names) + self.periods.codes)
        return order, np.diff(self.regions.codes[order], prepend=-1) != 0

    def carried_forward(self, values: Floats) -> Floats:
        if not self.periods.ordered:
            raise DataError(
                f"--missing previous can't tell the order of the periods {listing(self.periods.names, 4)}. "
                "Write them with the year first, as in 2024-01."
            )
        order, starts = self.history
        ordered = values[order]
        latest = np.maximum.accumulate(np.where(starts | ~np.isnan(ordered), np.arange(len(order)), 0))
        result = np.empty(len(order))
        result[order] = ordered[latest]
        return result
