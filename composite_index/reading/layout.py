"""Finds the table among its titles and notes, from the rows at the head and the tail of a file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.phrases import counted, listing, quoted
from composite_index.reading import limits
from composite_index.reading.header import Head, column_names
from composite_index.reading.options import Dialect
from composite_index.reading.rows import YEARS, Row, cites, extent, filled, kinds_of, reads_as_note

HEAD_ROWS = 200


class Layout(NamedTuple):
    names: list[str]
    unnamed: frozenset[int]
    numeric: list[int]  # columns that hold numbers in the head
    body: int  # the first row after the header
    label_cells: int  # the fewest cells that a data row fills in the other columns
    notes: list[str]


def _header_rows(head: Head, lines: Sequence[int], given: tuple[int, int] | None, place: str, unit: str) -> range:
    if given:
        header = range(sum(line <= given[1] for line in lines))
        if not any(map(filled, head.rows[: len(header)])) or lines[0] < given[0]:
            raise DataError(
                f"{place}, {unit} {given[0]}: --header-row points at nothing. Give the row of column names."
            )
        return header
    if found := head.header():
        return found
    first = lines[next(at for at, figures in enumerate(head.figures) if figures)]
    raise DataError(
        f"{place} has no header: {unit} {first} already holds numbers. Add a row of column names above it, "
        f"or, if those numbers are the names, add --header-row {first}."
    )


def find_layout(rows: Sequence[Row], lines: Sequence[int], dialect: Dialect, source: str, unit: str) -> Layout:
    """`rows` are the trimmed cells of the head, and `lines` their numbers, in `unit`s: lines or rows."""
    if not any(map(filled, rows)):
        raise DataError(f"{source} is empty. It needs a header row and one row for each region.")
    if max(map(extent, rows)) > limits.COLUMNS:
        raise DataError(f"{source} has more than {limits.COLUMNS:,} columns. Export only those that you need.")
    given = dialect.header_row
    start = next((at for at, line in enumerate(lines) if given and line >= given[0]), 0)
    head, lines = Head(rows[start:], dialect.na), lines[start:]
    header = _header_rows(head, lines, given, source, unit)
    notes, named, body = [], [row for row in header if filled(head.rows[row])], header.stop
    if titles := start + header.start:
        notes.append(
            f"The header is on {unit} {lines[header.start]}; the {counted(titles, unit)} above it went unused."
        )
    if body < len(lines) and head.numbers_the_columns(body):
        notes.append(f"Took {unit} {lines[body]} for column numbers.")
        body += 1
    levels = [head.rows[row] for row in named]
    if len(named) > 1 and head.is_units(named[-2], named[-1]):
        notes.append(f"Took {unit} {lines[named[-1]]} for units.")
        levels[-1] = ["" if above else cell for above, cell in zip(*levels[-2:], strict=True)]
    elif len(named) > 1:
        notes.append(f"The header spans {unit}s {lines[named[0]]}-{lines[named[-1]]}; a column's lowest name is used.")
    data = [row for row in range(body, len(lines)) if head.figures[row]]
    usual_extent = Counter(extent(head.rows[row]) for row in data).most_common(1)
    width = max([*map(extent, levels), *(cells for cells, _ in usual_extent)])
    names = column_names(levels, width)
    if len(rows[start + named[-1]]) == width - 1 and names[0] and not names[-1]:
        notes.append("The header is one cell short, as R writes it, so the first column holds the rows' names.")
        names = ["", *names[:-1]]
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        places = listing(str(at + 1) for at, name in enumerate(names) if name == twice[0])
        raise DataError(
            f"{source}, {unit} {lines[named[-1]]}: duplicate header {quoted(twice[0])} in columns {places}. "
            "Give each column its own name."
        )
    unnamed = frozenset(at for at, name in enumerate(names) if not name)
    for at in unnamed:
        names[at] = f"column {at + 1}" + "_" * (f"column {at + 1}" in names)
    label_cells = min((sum(bool(head.rows[row][at]) for at in head.others) for row in data), default=1)
    return Layout(names, unnamed, [at for at in head.numeric if at < width], start + body, label_cells, notes)


def holds_figures(row: Row, layout: Layout) -> bool:
    """Whether the row has cells in the number columns that no note would have there."""
    kinds = kinds_of(row)
    places = [at for at in layout.numeric if at < len(row) and row[at]]
    figures = [row[at] for at in places if kinds[at] in "nm"]
    if len(row) >= len(layout.names) and 2 * len(figures if reads_as_note(row) else places) > len(layout.numeric):
        return bool(figures) or filled(row) > len(places)
    dated_note = cites(row) or (reads_as_note(row) and YEARS.issuperset(figures))
    return bool(figures) and filled(row) > 1 and not dated_note


def footer_start(tail: Sequence[Row], layout: Layout) -> int:
    """Where the notes under the table begin. A row that might be a region, even one cut short, is never a note."""
    end = len(tail)
    while end and not holds_figures(tail[end - 1], layout):
        end -= 1
    while end < len(tail) and filled(tail[end]) and not reads_as_note(tail[end]):
        end += 1
    # A gap may also stand before regions that have no figures.
    for at, row in enumerate(tail[end:], end):
        if len(row) >= len(layout.names) and 1 < layout.label_cells <= filled(row) and not reads_as_note(row):
            end = at + 1
        elif filled(row):
            break
    return end


def footer_notes(footer: Sequence[Row], unit: str) -> list[str]:
    texts = [next(cell for cell in row if cell) for row in footer if filled(row)]
    return [f"Took {counted(len(texts), unit)} under the table for notes, from {quoted(texts[0])}."] if texts else []
