"""Finds the rows that name the columns. A row that could be a region is never taken for one of them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from composite_index.reading.rows import YEARS, Row, filled, kinds_of, reads_as_note

_UNIT = re.compile(
    r"(?i)[(\[](%|[$€£₹]|.*[^\W\d]{2}.*)[)\]]|[%‰$€£₹](\D.{0,20})?|in .*|(per|por|je|pour) .*|units?|years?|percent"
    r"|per ?cent|prozent|number|no\.|anzahl|count|usd|eur|rs\.?|km.?|kg|ha|index|ratio|rate|score|persons|thousands?"
    r"|millions?|(1[ ,.]?|')000( ?\D+)?"
)
_ABOUT_COLUMNS = re.compile(r"(?i)time|years?|period|units?( of measure(ment)?)?|einheit|unidad|unité")


class Head:
    """The first rows, padded to one width, with the kind of each cell."""

    def __init__(self, rows: Sequence[Row], na: Collection[str]) -> None:
        width = max(map(len, rows))
        self.rows = [row + [""] * (width - len(row)) for row in rows]
        self.kinds = [kinds_of(row, na) for row in self.rows]
        numbered = [at for at, kinds in enumerate(self.kinds) if "n" in kinds and filled(self.rows[at]) > 1]
        columns = ["".join(kinds) for kinds in zip(*(self.kinds[at] for at in numbered), strict=True)]
        self.numeric = [
            at for at, kinds in enumerate(columns) if kinds.count("n") + kinds.count("m") > kinds.count("w")
        ]
        self.others = sorted(set(range(width)) - set(self.numeric))
        self.of_years = {at for at in self.numeric if all(self.rows[row][at] in YEARS for row in numbered[-8:])}
        # For each row: how many number columns it could name, or else in how many it has a figure.
        counts = [self._counted(row, kinds) for row, kinds in zip(self.rows, self.kinds, strict=True)]
        self.naming, self.figures = [names for names, _ in counts], [figures for _, figures in counts]

    def _counted(self, row: Row, every_kind: str) -> tuple[int, int]:
        kinds = "".join([every_kind[at] for at in self.numeric])
        names, numbers = kinds.count("w"), kinds.count("n")
        if not YEARS.isdisjoint(row):
            years = sorted(int(row[at]) for at in self.numeric if row[at] in YEARS and at not in self.of_years)
            if len(years) == numbers and all(later - year <= 60 for year, later in pairwise(years)):
                names, numbers = names + numbers, 0
        return (names, 0) if names > numbers else (0, kinds.count("n") + kinds.count("m"))

    def _cells(self, row: int) -> list[str]:
        return [self.rows[row][at] for at in self.numeric if self.rows[row][at]]

    def _label(self, row: int) -> str:
        return next((self.rows[row][at] for at in self.others if self.rows[row][at]), "")

    def _names_each(self, upper: int, lower: int) -> bool:
        """Whether the upper row has a name of its own over each of the lower one's cells."""
        above = [self.rows[upper][at] for at in self.numeric if self.rows[lower][at]]
        return len(set(above) - {""}) == len(above)

    def _all_units(self, row: int) -> bool:
        return bool(cells := self._cells(row)) and all(map(_UNIT.fullmatch, cells))

    def is_units(self, upper: int, lower: int) -> bool:
        """Whether the lower row only says what the upper one's columns are measured in."""
        cells, label = self._cells(lower), self._label(lower)
        unlabelled = bool(self.others) and (not label or bool(_ABOUT_COLUMNS.fullmatch(label)))
        mostly = 2 * sum(map(bool, map(_UNIT.fullmatch, cells))) > len(cells)
        return bool(cells) and self._names_each(upper, lower) and (unlabelled or mostly)

    def numbers_the_columns(self, row: int) -> bool:
        """As in a census yearbook: 1, 2, 3 or (1), (2), (3) across the page."""
        cells, label = [cell.strip("()-") for cell in self.rows[row] if cell], self._label(row).strip("()-")
        counting = [str(number) for number in range(1, len(cells) + 1)]
        return len(cells) > 2 and cells == counting and (label.isdigit() or (bool(self.others) and not label))

    def _continues(self, upper: int, lower: int) -> bool:
        cells, label = self._cells(lower), self._label(lower)
        if not cells:  # Eurostat names the label columns a row below the years
            return bool(label and _ABOUT_COLUMNS.fullmatch(self._label(upper)) and YEARS.issuperset(self._cells(upper)))
        if self._all_units(lower) and (self.naming[lower] or (self.others and not label)):
            return True
        if not self.naming[lower]:
            return False
        if not self._names_each(upper, lower) or self.is_units(upper, lower):
            return True
        described = all(re.search(r"[^\W\d]{4}", cell) for cell in cells) and len(set(cells)) == len(cells) > 2
        return described and len(cells) == len(self.numeric)

    def header(self) -> range | None:
        rows = range(len(self.rows))
        if not self.numeric:
            widest = max(rows, key=lambda row: filled(self.rows[row]))
            return range(widest, widest + 1)
        most = max(self.figures[-20:])
        data = next((row for row in rows if most and self.figures[row] > most / 2 + 0.5 * (most > 1)), len(rows))
        first = last = max(range(data), key=self.naming.__getitem__, default=0)
        if not self.naming[first]:
            return None
        # An export's details can be as wide as a narrow table's header; the header is the one next to the data.
        for row in range(first + 1, data):
            if self.naming[row] == self.naming[first] and not filled(self.rows[row - 1]):
                first, last = first if self._all_units(row) else row, row
        while last + 1 < len(rows) and self._continues(last, last + 1):
            last += 1
        while first and any(self.rows[first - 1][1:]) and not reads_as_note(self.rows[first - 1][:1]):
            first -= 1
        return range(first, last + 1)


def column_names(header: Sequence[Row], width: int) -> list[str]:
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
