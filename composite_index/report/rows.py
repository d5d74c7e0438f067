"""A result: the label columns as they were typed, then the columns that a command adds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.index.ranking import by_rank
from composite_index.index.scoring import Scores
from composite_index.names import set_apart
from composite_index.reading.rows import YEARS
from composite_index.report.document import Grid
from composite_index.table import Table

Column = Any  # an Arrow array of text, or of floats or integers with nulls for empty cells


def floats(values: Floats) -> Column:
    return arrow.from_numpy(values, ~np.isnan(values))


def ordinals(values: Ints) -> Column:
    """Ranks and classes, in which 0 stands for none."""
    return arrow.from_numpy(values, values > 0)


def is_text(column: Column) -> bool:
    return bool(column.type == arrow.TEXT)


def format_of(name: str, column: Column) -> str:
    return (
        "s"
        if is_text(column)
        else "d"
        if pa.types.is_integer(column.type)
        else ".0%"
        if name == "same_class"
        else ".4f"
    )


@dataclass(frozen=True)
class Rows:
    table: Table
    added: Mapping[str, Column]
    order: Ints | None = None  # the table's rows to write; all of them as they stand, if None

    @property
    def count(self) -> int:
        return self.table.rows if self.order is None else len(self.order)

    @property
    def label_names(self) -> list[str]:
        return set_apart(self.table.labels, self.added) or set_apart(["row"], self.added)

    @property
    def names(self) -> list[str]:
        return [*self.label_names, *self.added]

    def columns(self, span: slice | None = None) -> list[Column]:
        start, stop = (span.start, span.stop) if span else (0, self.count)
        columns = [*self.table.labels.values(), *self.added.values()]
        if self.order is None:
            numbers = np.arange(start + 1, stop + 1)
            columns = [column.slice(start, stop - start) for column in columns]
        else:
            numbers = self.order[start:stop] + 1
            columns = [arrow.call("take", column, arrow.from_numpy(numbers - 1)) for column in columns]
        return columns if self.table.labels else [arrow.from_numpy(numbers), *columns]

    def only(self, places: Ints) -> "Rows":
        return replace(self, order=places if self.order is None else self.order[places])


def ranked(rows: Rows, scores: Scores, latest_first: bool = False) -> Rows:
    periods = scores.periods
    if periods is not None and latest_first:
        periods = periods.max() - periods
    return replace(rows, order=by_rank(scores.ranks, periods))


def index_rows(scores: Scores, components: bool = False, more: Mapping[str, Column] | None = None) -> Rows:
    model = scores.model
    added = {"index": floats(scores.index), "rank": ordinals(scores.ranks), **(more or {})}
    if model.class_names:
        added["class"] = arrow.take(arrow.from_strings(model.class_names), scores.classes - 1)
    elif model.cuts:
        added["class"] = ordinals(scores.classes)
    if scores.prepared.filled is not None:
        added["filled"] = arrow.from_numpy(scores.prepared.filled.astype(np.int64), scores.prepared.scorable)
    if components:
        added |= {f"PC{at + 1}": floats(values) for at, values in enumerate(scores.components())}
    added |= {name: floats(values) for name, values in scores.dimensions().items()}
    return Rows(scores.table, added)


def telling_label(table: Table, without: str | None = None) -> str | None:
    """The label that best tells rows apart, in words rather than codes if there is a choice."""
    heads = {name: text.slice(0, 500).to_pylist() for name, text in table.labels.items() if name != without}
    most = max((len(set(cells)) for cells in heads.values()), default=0)
    telling = [name for name, cells in heads.items() if len(set(cells)) > 0.8 * most and any(cells)]
    wordy = [name for name in telling if any(cell != cell.upper() or not cell.isascii() for cell in heads[name])]
    return min(wordy or telling, key=lambda name: sum(map(len, heads[name])), default=None)


def spare_labels(table: Table) -> list[str]:
    """The labels that a narrow screen can do without: all but the telling one, and any years."""
    name = telling_label(table)
    return [
        label
        for label, text in table.labels.items()
        if name and label != name and not YEARS.issuperset(text.slice(0, 5).to_pylist())
    ]


def ranking_grid(rows: Rows) -> Grid:
    """Ranked rows as a table that leads with the rank."""
    columns = dict(zip(rows.names, rows.columns(), strict=True))
    ranks = ["" if rank is None else str(rank) for rank in columns.pop("rank").to_pylist()]
    values = list(zip(*(column.to_pylist() for column in columns.values()), strict=True))
    return Grid("rank", ranks, list(columns), values, [format_of(name, column) for name, column in columns.items()])


def top_and_bottom(rows: Rows, scores: Scores, top: int = 15, bottom: int = 10) -> tuple[Grid, str]:
    """The ranking for a terminal, and a caption that says what it leaves out. A panel shows its last period."""
    rows, shown, caption = ranked(rows, scores, latest_first=True), np.ones(rows.count, bool), []
    if scores.panel:
        periods = scores.panel.periods
        shown = periods.codes == len(periods.names) - 1
        caption.append(f"Period {periods.names[-1]}, the last of {len(periods.names)}.")
    count, scored = int(shown.sum()), int((shown & (scores.ranks > 0)).sum())
    if count <= 2 * (top + bottom) or scored <= top + bottom:
        grid = ranking_grid(rows.only(np.arange(min(count, 2 * (top + bottom)))))
    else:
        grid = ranking_grid(rows.only(np.r_[:top, scored - bottom : scored]))
        gap = [None] * len(grid.columns)
        grid = replace(
            grid, rows=[*grid.rows[:top], "...", *grid.rows[top:]], values=[*grid.values[:top], gap, *grid.values[top:]]
        )
        caption.append(f"The top {top} and bottom {bottom} of {scored:,}.")
    if len(grid.rows) < rows.count:
        caption.append("For every row, add -o FILE or pipe the result.")
    return grid, " ".join(caption)
