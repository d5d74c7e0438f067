"""The indicator sheet once it is read: a row for each column or dimension, not yet matched to any table."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.phrases import counted, listing
from composite_index.spec.recipe_kinds import Normalisation

ROLES = ("indicator", "dimension", "label", "unused", "category", "ordinal")
MOST_MISTAKES_SHOWN = 30  # a screenful; more than this nearly always have one cause


class SheetRow(NamedTuple):
    """What one row says. None is an empty cell."""

    position: int  # among the sheet's rows, from 1
    place: str  # as in "line 12"
    name: str
    role: str | None = None
    title: str | None = None
    unit: str | None = None
    parent: str | None = None
    direction: int | None = None
    weight: float | None = None
    per: str | None = None
    log: bool | None = None
    low: float | None = None
    high: float | None = None
    valid: tuple[float, float] | None = None
    normalise: Normalisation | None = None
    method: str | None = None
    aggregate: str | None = None
    order: str | None = None  # an ordinal column's categories, from the least up
    bad_cells: Mapping[str, str] = {}  # by column, what is wrong with it

    @property
    def is_indicator(self) -> bool:
        """Whether it enters the index: as numbers, which is the default, or as categories."""
        return self.role in (None, "indicator", "category", "ordinal")

    def mistake(self, problem: str) -> "Mistake":
        """Return a mistake in this row."""
        return Mistake(self.position, self.place, problem)


class Mistake(NamedTuple):
    """Something to correct in the sheet."""

    position: int  # of its row; 0 is the header
    place: str
    problem: str  # with its cure


class IndicatorSheet(NamedTuple):
    """The rows of `--indicators`. Mistakes are kept until the table's headers are known, and then told all at once."""

    source: str  # as messages name it
    path: str | None  # None for a data frame
    rows: tuple[SheetRow, ...]
    has_directions: bool  # whether it has that column
    ignored: tuple[str, ...] = ()  # the headers of its other columns
    mistakes: tuple[Mistake, ...] = ()  # those that are not in one row's cells
    describes_index: bool = True  # False for a command that only takes the columns from it

    @property
    def note(self) -> str:
        """A sentence for the report, which shows what part of the sheet had no effect."""
        ignored = f", without its columns {listing(self.ignored)}" if self.ignored else ""
        return f"The columns' roles are from {self.source}{ignored}."

    def error(self, mistakes: Iterable[Mistake]) -> DataError:
        """Return one error that lists the mistakes, from the top of the sheet down."""
        ordered = sorted(set(mistakes))
        lines = [f"{mistake.place}: {mistake.problem}" for mistake in ordered[:MOST_MISTAKES_SHOWN]]
        if len(lines) == 1:
            return DataError(f"{self.source}, {lines[0]}")
        if len(ordered) > len(lines):
            lines.append(f"And {len(ordered) - len(lines):,} more.")
        return DataError("\n".join([f"{self.source} has {counted(len(ordered), 'mistake')}:", *lines]))
