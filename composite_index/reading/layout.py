"""Finds the table among its titles and notes, from the rows at the head and the tail of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from composite_index.errors import DataError
from composite_index.phrases import counted, listing, quoted
from composite_index.reading import limits
from composite_index.reading.cells import form, shapes

Row = list[str]

HEAD_ROWS = 200
YEARS = frozenset(map(str, range(1800, 2201)))
_NOTE = re.compile(
    r"(?i)(sources?|notes?|notas?|fuentes?|fontes?|quellen?|hinweis|stand|data from|last updated|copyright)\b"
    r"|[*#©†_`~=]|-{3}|[(\[]\w[)\]]|\w[)/]\s|[¹²³]|[^:]*[^\W\d]\s?:(\s|$)"
)
_UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|[%‰$€£₹].{0,20}|in .*|(per|por|je|pour) .*|units?|years?|percent|per ?cent|prozent|number"
    r"|anzahl|count|usd|eur|rs\.?|km.?|kg|ha|index|ratio|rate|score|persons|thousands?|millions?"
)


class Layout(NamedTuple):
    names: list[str]
    unnamed: frozenset[int]
    numeric: list[int]  # columns that hold numbers in the head
    body: int  # the first row after the header
    label_cells: int  # the fewest cells that a data row fills in the other columns
    notes: list[str]


@lru_cache(maxsize=1 << 14)
def _kind(shape: str) -> str:
    found = form(shape)
    return " " if found.kind == "empty" else "m" if found.kind == "missing" else "n" if found.plain else "w"


def kinds_of(row: Row) -> str:
    """One letter for each cell: blank, missing, number or word."""
    return "".join(map(_kind, shapes(row)))


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _extent(row: Row) -> int:
    return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at]), 0)


class _Head:
    """The first rows, padded to one width, with the kind of each cell."""

    def __init__(self, rows: Sequence[Row]) -> None:
        width = max(map(len, rows))
        self.rows = [row + [""] * (width - len(row)) for row in rows]
        self.kinds = list(map(kinds_of, self.rows))
        numbered = [at for at, kinds in enumerate(self.kinds) if "n" in kinds and filled(self.rows[at]) > 1]
        columns = ["".join(kinds) for kinds in zip(*(self.kinds[at] for at in numbered), strict=True)]
        self.numeric = [
            at for at, kinds in enumerate(columns) if kinds.count("n") + kinds.count("m") > kinds.count("w")
        ]
        self.others = sorted(set(range(width)) - set(self.numeric))
        self.of_years = {at for at in self.numeric if all(self.rows[row][at] in YEARS for row in numbered[-2:])}

        self.counts = [self.counted(row, kinds) for row, kinds in zip(self.rows, self.kinds, strict=True)]

    def counted(self, row: Row, every_kind: str) -> tuple[int, int]:
        kinds = "".join([every_kind[at] for at in self.numeric])
        years = 0
        if not YEARS.isdisjoint(row):
            years = sum(row[at] in YEARS for at in self.numeric if at not in self.of_years)
        names, numbers = kinds.count("w") + years, kinds.count("n") - years
        if names > numbers or (names and names == numbers and not years):
            return names, 0
        return 0, kinds.count("n") + kinds.count("m")

    def naming(self, row: int) -> int:
        """How many number columns the row could name, or 0 if it is rather a row of data."""
        return self.counts[row][0]

    def numbers(self, row: int) -> int:
        return self.counts[row][1]

    def continues_header(self, upper: int, lower: int) -> bool:
        """Whether a row of words under the header is more header, and not a region with no figures."""
        cells = [self.rows[lower][at] for at in self.numeric if self.rows[lower][at]]
        if not self.naming(lower):
            return False
        if self.others and not all(self.rows[lower][at] and self.rows[upper][at] for at in self.others[:1]):
            return True
        words = [cell for cell in cells if cell not in YEARS]
        return bool(words) and (len(set(words)) == len(cells) > 1 or self.is_units(upper, lower))

    def is_units(self, upper: int, lower: int) -> bool:
        """Whether the lower row only says what the upper one's columns are measured in."""
        pairs = [(self.rows[upper][at], self.rows[lower][at]) for at in self.numeric if self.rows[lower][at]]
        above, below = {name for name, _ in pairs}, [cell for _, cell in pairs]
        if len(above) < len(pairs) or "" in above:
            return False
        unlabelled = any(self.rows[upper][at] and not self.rows[lower][at] for at in self.others)
        return (
            unlabelled or len(set(below)) < len(below) or 2 * sum(map(bool, map(_UNIT.fullmatch, below))) >= len(below)
        )

    def header(self) -> range | None:
        rows = range(len(self.rows))
        if not self.numeric:
            widest = max(rows, key=lambda row: filled(self.rows[row]))
            return range(widest, widest + 1)
        most = max(self.numbers(row) for row in rows[-20:])
        data = next((row for row in rows if most and self.numbers(row) > most / 2 + 0.5 * (most > 1)), len(rows))
        first = last = max(range(data), key=self.naming, default=0)
        if not self.naming(first):
            return None
        # An export's details can be as wide as a narrow table's header; the header is the one next to the data.
        for row in range(first + 1, data):
            if self.naming(row) == self.naming(first) and not filled(self.rows[row - 1]):
                first = last = row
        while last + 1 < len(rows) and self.continues_header(last, last + 1):
            last += 1
        while first and any(self.rows[first - 1][1:]) and not _NOTE.match(self.rows[first - 1][0]):
            first -= 1
        return range(first, last + 1)


def _names(header: Sequence[Row], width: int) -> list[str]:
    """The lowest name of each column. Where two are the same, the names above them are put in front."""
    header = [[" ".join(cell.split()) for cell in row[:width]] for row in header]
    levels = [max((level for level, row in enumerate(header) if row[at]), default=0) for at in range(width)]
    names = [header[level][at] for at, level in enumerate(levels)]
    for level in range(len(header) - 2, -1, -1):
        counts, group = Counter(names), ""
        for at, name in enumerate(names):
            group = header[level][at] or group  # a merged cell has its text at the left
            if name and counts[name] > 1 and levels[at] > level and group:
                names[at] = f"{group} {name}"
    return names


def find_layout(
    rows: Sequence[Row], lines: Sequence[int], given: tuple[int, int] | None, source: str, unit: str
) -> Layout:
    """`rows` are the trimmed cells of the head, and `lines` their numbers, in `unit`s: lines or rows."""
    if not any(map(filled, rows)):
        raise DataError(f"{source} is empty. It needs a header row and one row for each region.")
    if max(map(_extent, rows)) > limits.COLUMNS:
        raise DataError(f"{source} has more than {limits.COLUMNS:,} columns. Export only those that you need.")
    start = next((at for at, line in enumerate(lines) if given and line >= given[0]), 0)
    head = _Head(rows[start:])
    if given:
        header: range | None = range(sum(given[0] <= line <= given[1] for line in lines))
        if not header or not any(map(filled, head.rows[: len(header)])):
            raise DataError(
                f"{source}, {unit} {given[0]}: --header-row points at nothing. Give the row of column names."
            )
    else:
        header = head.header()
    lines = lines[start:]
    if not header:
        first = lines[next(at for at in range(len(lines)) if head.numbers(at))]
        raise DataError(
            f"{source} has no header: {unit} {first} already holds numbers. Add a row of column names above it, "
            f"or, if those numbers are the names, add --header-row {first}."
        )
    notes, named = [], list(header)
    if titles := start + header.start:
        notes.append(
            f"The header is on {unit} {lines[header.start]}; the {counted(titles, unit)} above it went unused."
        )
    if len(named) > 1 and head.is_units(named[-2], named[-1]):
        notes.append(f"Took {unit} {lines[named.pop()]} for units.")
    if len(named) > 1:
        notes.append(
            f"The header spans {unit}s {lines[named[0]]}-{lines[named[-1]]}; the lowest name of a column is used."
        )
    data = [row for row in range(header.stop, len(head.rows)) if head.numbers(row)]
    usual_extent = Counter(_extent(head.rows[row]) for row in data).most_common(1)
    width = max([*(_extent(head.rows[row]) for row in header), *(extent for extent, _ in usual_extent)])
    names = _names([head.rows[row] for row in named], width)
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
    return Layout(names, unnamed, [at for at in head.numeric if at < width], start + header.stop, label_cells, notes)


def reads_as_note(row: Row) -> bool:
    text = next((cell for cell in row if cell), "")
    return bool(_NOTE.match(text)) or len(text.split()) > 9


def figures(row: Row, layout: Layout) -> int:
    kinds = kinds_of(row)
    return sum(kinds[at] in "nm" for at in layout.numeric if at < len(row))


def footer_start(tail: Sequence[Row], layout: Layout) -> int:
    """Where the notes under the table begin. A row that might be a region, even one cut short, is never a note."""
    end = len(tail)
    while end:
        row = tail[end - 1]
        whole = len(row) >= len(layout.names) and 2 * figures(row, layout) > len(layout.numeric)
        if whole or (figures(row, layout) and not reads_as_note(row) and filled(row) > 1):
            break
        end -= 1
    while end < len(tail) and filled(tail[end]) and not reads_as_note(tail[end]):
        end += 1
    # A gap may also stand before regions that have no figures.
    after_gap = [at for at in range(end, len(tail)) if filled(tail[at])]
    while after_gap and 1 < layout.label_cells <= filled(tail[after_gap[0]]) and not reads_as_note(tail[after_gap[0]]):
        if len(tail[after_gap[0]]) < len(layout.names):
            break
        end = after_gap.pop(0) + 1
    return end


def footer_notes(footer: Sequence[Row], unit: str) -> list[str]:
    texts = [next(cell for cell in row if cell) for row in footer if filled(row)]
    return [f"Took {counted(len(texts), unit)} under the table for notes, from {quoted(texts[0])}."] if texts else []
