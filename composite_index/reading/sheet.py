"""A sheet is any source once its header is known: named columns that arrive in chunks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.arrow import Text
from composite_index.reading.layout import HEAD_ROWS


class Cells(NamedTuple):
    """A column's cells: those that the source holds as numbers, and those that it holds as text."""

    numbers: Floats | None = None
    text: Text | None = None

    def as_text(self) -> Text:
        if self.numbers is None:
            return self.text
        with np.errstate(invalid="ignore"):
            whole = (self.numbers == np.round(self.numbers)) & (np.abs(self.numbers) < 2**62)
        spelled = arrow.format_floats(np.where(whole, self.numbers, np.nan), whole=True)
        if (fractions := ~whole & ~np.isnan(self.numbers)).any():
            spelled = arrow.if_else(fractions, arrow.format_floats(self.numbers), spelled)
        return spelled if self.text is None else arrow.if_else(np.isnan(self.numbers), self.text, spelled)

    def at(self, rows: Ints) -> "Cells":
        """The cells at `rows`; empty where a row is -1."""
        return Cells(
            None if self.numbers is None else np.where(rows < 0, np.nan, self.numbers[rows]),
            None if self.text is None else arrow.take(self.text, rows),
        )


class Chunk(NamedTuple):
    rows: int
    columns: Mapping[int, Cells]
    headings: Sequence[str] = ()  # lines that were too short to be rows


class Plain(NamedTuple):
    """Columns that are likely to hold plain numbers, which the source's own parser may try first.

    That is quick, but it leaves no evidence of how the fractions were written.
    """

    fractions: Sequence[int] = ()
    whole: Sequence[int] = ()
    mark: str = "."


class Sheet(Protocol):
    source: str
    names: list[str]
    unnamed: frozenset[int]
    notes: list[str]
    sample: Sequence[Cells | Sequence[str]]  # the first rows, by column
    delimiter: str | None
    expected_rows: int
    expected_chunks: int

    def chunks(self, text: Sequence[int], plain: Plain) -> Iterable[Callable[[], Chunk]]:
        """Jobs that may run in any thread."""

    def locate(self, record: int, column: str | None) -> str: ...


@dataclass
class MemorySheet:
    """A sheet whose columns are all at hand."""

    source: str
    names: list[str]
    columns: list[Cells]
    expected_rows: int
    locate: Callable[[int, str | None], str]
    unnamed: frozenset[int] = frozenset()
    notes: list[str] = field(default_factory=list)
    delimiter: str | None = None
    expected_chunks: int = 1
    sample: Sequence[Cells | Sequence[str]] = field(init=False)

    def __post_init__(self) -> None:
        self.sample = [
            Cells(None if numbers is None else numbers[:HEAD_ROWS], None if text is None else text.slice(0, HEAD_ROWS))
            for numbers, text in self.columns
        ]

    def chunks(self, text: Sequence[int], plain: Plain) -> Iterable[Callable[[], Chunk]]:
        return [
            lambda: Chunk(self.expected_rows, {at: self.columns[at] for at in (*text, *plain.fractions, *plain.whole)})
        ]
