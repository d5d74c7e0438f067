"""A report as data: sections of sentences and tables, which each format renders in its own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from composite_index.arrays import Floats
from composite_index.phrases import printable

if TYPE_CHECKING:
    from composite_index.report.charts import Chart
    from composite_index.report.rows import Rows

Cell = float | int | str | None


def formatted(cell: Cell, spec: str) -> str:
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, str):
        return printable(cell)
    return format(cell, "z" + spec if spec[-1] in "f%" and spec[0] != "+" else spec)


class Shown(NamedTuple):
    """A table as text, cut down to what a page can hold."""

    header: list[str]
    body: list[list[str]]
    numeric: list[bool]
    rest: str  # says what was left off


@dataclass(frozen=True)
class Grid:
    corner: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats | Sequence[Sequence[Cell]]
    formats: str | Sequence[str] = ".3f"  # one, or one for each column; "s" is text
    by_row: bool = False  # there is a format for each row instead
    leading: int | None = None  # how many columns a page shows

    def format(self, row: int, column: int) -> str:
        return self.formats if isinstance(self.formats, str) else self.formats[row if self.by_row else column]

    def cells(self, rows: int, columns: int) -> list[list[Cell]]:
        if isinstance(self.values, Sequence):
            return [list(row[:columns]) for row in self.values[:rows]]
        return self.values[:rows, :columns].tolist()  # type: ignore[no-any-return]

    def shown(self, most_rows: int = 150) -> Shown:
        rows, columns = min(most_rows, len(self.rows)), min(self.leading or len(self.columns), len(self.columns))
        body = [
            [
                printable(self.rows[row]),
                *(formatted(cell, self.format(row, column)) for column, cell in enumerate(cells)),
            ]
            for row, cells in enumerate(self.cells(rows, columns))
        ]
        cuts = [
            f"{shown:,} of {len(every):,} {noun}"
            for shown, every, noun in ((rows, self.rows, "rows"), (columns, self.columns, "columns"))
            if shown < len(every)
        ]
        return Shown(
            [printable(name) for name in (self.corner, *self.columns[:columns])],
            body,
            [False, *(self.format(0, column) != "s" for column in range(columns))],
            f"The first {' and '.join(cuts)} are shown; --report FILE.json has them all." if cuts else "",
        )


class Bars(NamedTuple):
    """Signed bars. A picture that only repeats a table is left out wherever it can't be drawn well."""

    names: Sequence[str]
    values: Sequence[float]
    format: str
    repeats_table: bool = False
    highlighted: int | None = None  # how many of the first bars stand out

    def grid(self, width: int = 30, block: str = "#") -> Grid:
        low, high = min(0.0, *self.values), max(0.0, *self.values)
        per_unit = width / ((high - low) or 1.0)
        left = round(-low * per_unit)
        rows: list[list[Cell]] = []
        for value in self.values:
            bar = block * round(abs(value) * per_unit)
            rows.append([value, (bar.rjust(left) + "|" if value < 0 else " " * left + "|" * (low < 0) + bar)])
        return Grid("", self.names, ["", ""], rows, [self.format, "s"])


class Verbatim(NamedTuple):
    """A line to copy, which must not be wrapped."""

    text: str


Item = str | Grid | Bars | Verbatim


class Section(NamedTuple):
    title: str
    items: Sequence[Item]
    topic: str  # input, meaning, eigenanalysis, loadings, weights, diagnostics, changes, robustness or settings


@dataclass(frozen=True)
class Report:
    """Its parts are made on request, so that a quiet run pays for none of them."""

    title: str
    sections: Callable[[], list[Section]]
    data: Callable[[], dict[str, Any]]
    warnings: Sequence[str]
    charts: Callable[[], list["Chart"]] = list
    ranking: Callable[[], "Rows"] | None = None
    command: str = ""

    def all_sections(self, warnings: bool = True) -> list[Section]:
        sections = list(self.sections())
        if warnings and self.warnings:
            lines = [
                Verbatim(line) if at else line
                for warning in self.warnings
                for at, line in enumerate(warning.split("\n"))
            ]
            sections.append(Section("Warnings", lines, "warnings"))
        if self.command:
            sections.append(Section("To repeat this run", [Verbatim(self.command)], "settings"))
        return sections
