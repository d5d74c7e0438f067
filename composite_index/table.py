"""The table that every layer shares: label columns as text, and number columns as floats with NaN for gaps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from composite_index import arrow
from composite_index.arrays import Floats, Ints, Mask
from composite_index.arrow import Text
from composite_index.parallel import map_in_threads, sort_in_place
from composite_index.phrases import listing, quoted, shortened


class Summary(NamedTuple):
    """A column's extremes and sum, gaps aside. The extremes are NaN if it has no value."""

    low: float
    high: float
    total: float
    gaps: int


def summarise(values: Floats) -> Summary:
    with np.errstate(all="ignore"):
        total, gaps = float(np.einsum("i->", values)), 0
        if np.isnan(total):
            values, count = values[~np.isnan(values)], len(values)
            total, gaps = float(values.sum()), count - len(values)
    if not len(values):
        return Summary(np.nan, np.nan, 0.0, gaps)
    return Summary(float(values.min()), float(values.max()), total, gaps)


def summarise_all(columns: Mapping[str, Floats]) -> dict[str, Summary]:
    rows = max(map(len, columns.values()), default=0)
    return dict(zip(columns, map_in_threads(summarise, columns.values(), rows), strict=True))


def spread_sample(values: NDArray[Any], size: int = 20_000) -> NDArray[Any]:
    """All the values, or about `size` of them from end to end. For advice and checks, never for scores."""
    step = len(values) // size
    return values if step < 2 else values[:: step | 1]


@dataclass(frozen=True)
class Table:
    source: str
    headers: tuple[str, ...]  # every column of the source, in order
    labels: Mapping[str, Text]
    numbers: Mapping[str, Floats]  # the indicators, and the columns that options name
    summaries: Mapping[str, Summary]
    indicators: tuple[str, ...]
    records: Ints  # each row's position in the source
    locate: Callable[[int, str | None], str]  # a record and a column, as "line 12"
    notes: tuple[str, ...] = ()  # how it was read
    warnings: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.records)

    @property
    def unused(self) -> list[str]:
        return [name for name in self.headers if name not in self.labels and name not in self.numbers]

    def place(self, row: int, column: str | None = None) -> str:
        """The start of a message about one row or cell."""
        name = f" ({self.row_name(row)})" if self.labels else ""
        cell = "" if column is None else f", column {quoted(column)}"
        return f"{self.source}, {self.locate(int(self.records[row]), column)}{name}{cell}"

    def row_name(self, row: int | np.integer[Any]) -> str:
        cells = [cell for text in self.labels.values() if (cell := text[int(row)].as_py())]
        return shortened(" ".join(cells[:4])) or f"row {row + 1}"

    def row_names(self, rows: Ints | Sequence[int], most: int = 6) -> str:
        return listing([self.row_name(row) for row in rows[:most]], most, len(rows))

    def only(self, keep: Mask) -> "Table":
        rows = np.flatnonzero(keep)
        # Rows lost at the ends, as totals and notes are, cost no copy.
        unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        chosen = slice(rows[0], rows[-1] + 1) if unbroken else rows
        numbers = {name: values[chosen] for name, values in self.numbers.items()}
        return replace(
            self,
            labels={name: arrow.take(text, rows) for name, text in self.labels.items()},
            numbers=numbers,
            summaries=summarise_all(numbers),
            records=self.records[rows],
        )

    def warned(self, *warnings: str) -> "Table":
        return replace(self, warnings=(*self.warnings, *warnings))


def group_codes(codes: Sequence[Ints], rows: int) -> Ints:
    """One code for each combination of `codes`, numbered in order of appearance."""
    groups = codes[0] if codes else np.zeros(rows, np.int64)
    for more in codes[1:]:
        groups = arrow.factorize(arrow.from_numpy(groups * (more.max(initial=0) + 1) + more))[0]
    return groups


def first_repeat(keys: Ints) -> tuple[int, int] | None:
    """The first two rows that share a key, if any do."""
    ordered = sort_in_place(keys.copy())
    if not (ordered[1:] == ordered[:-1]).any():
        return None
    codes = arrow.factorize(arrow.from_numpy(keys))[0]
    second = int(np.argmax(codes != np.arange(len(codes))))
    return int(codes[second]), second
