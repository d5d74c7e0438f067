"""The evidence of how a column was written: how many of its cells have each shape."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from composite_index.reading.cells.grammar import Form, Kind, form_of_shape, shapes_of


class ShapeCount(NamedTuple):
    """One shape in a column, what it means, and the number of cells that have it."""

    shape: str
    form: Form
    cells: int


class Tally:
    """Counts a column's cells by shape, and keeps the first cell of each shape for messages."""

    def __init__(self, counts: dict[str, int] | None = None, stored: int = 0) -> None:
        self.counts = counts or {}
        self.stored = stored  # cells that arrived as numbers, and so have no shape
        self.first: dict[str, tuple[int, str]] = {}  # by shape: the record and the text
        self._by_kind: dict[Kind, list[ShapeCount]] = {}

    @classmethod
    def of_cells(cls, cells: Sequence[str]) -> "Tally":
        """Count a few trimmed cells, keeping no examples."""
        return cls(dict(Counter(shapes_of(cells))))

    def add(self, later: "Tally", first_record: int = 0) -> None:
        """Add the tally of a later part of the column, which starts at `first_record`."""
        self.stored += later.stored
        self._by_kind = {}
        for shape, count in later.counts.items():
            self.counts[shape] = self.counts.get(shape, 0) + count
        for shape, (record, cell) in later.first.items():
            self.first.setdefault(shape, (first_record + record, cell))

    def of_kind(self, kind: Kind) -> list[ShapeCount]:
        """Return the counts of one kind of cell, such as numbers."""
        if not self._by_kind:
            for shape, count in self.counts.items():
                form = form_of_shape(shape)
                self._by_kind.setdefault(form.kind, []).append(ShapeCount(shape, form, count))
        return self._by_kind.get(kind, [])

    def shapes(self, kind: Kind) -> list[str]:
        """Return the shapes of one kind of cell."""
        return [entry.shape for entry in self.of_kind(kind)]

    def count(self, shapes: Iterable[str]) -> int:
        """Count the cells that have any of these shapes."""
        return sum(self.counts[shape] for shape in shapes)

    def earliest(self, shapes: Iterable[str]) -> tuple[int, str]:
        """Return the record and the text of the first cell that has any of these shapes."""
        return min(self.first[shape] for shape in shapes)

    def is_punctuated(self) -> bool:
        """Whether any number holds a point or a comma, so that the decimal mark matters."""
        return any(entry.form.punctuated for entry in self.of_kind("number"))

    def proven_mark(self) -> str | None:
        """Return the decimal mark of most of the cells that can be read in only one way. A point wins a tie."""
        votes = {".": 0, ",": 0}
        proven = set()
        for _, form, count in self.of_kind("number"):
            if form.marks in votes:
                votes[form.marks] += count
                proven.add(form.marks)
        if len(proven) > 1:
            return "," if votes[","] > votes["."] else "."
        return proven.pop() if proven else None

    def ambiguous_shapes(self) -> list[str]:
        """Return shapes such as 9.999, whose point may be a decimal mark or a thousands mark."""
        return [shape for shape, form, _ in self.of_kind("number") if form.ambiguous]

    def units(self) -> Counter[str]:
        """Count the numbers by their unit. Those with none count under the empty string."""
        units: Counter[str] = Counter()
        if self.stored:
            units[""] = self.stored
        for _, form, count in self.of_kind("number"):
            units[form.unit] += count
        return units

    def stray_shapes(self) -> list[str]:
        """Return the shapes of words, and of numbers whose unit the rest of the column does not share."""
        numbers = self.of_kind("number")
        if not any(entry.form.unit for entry in numbers):
            return self.shapes("word")
        accepted = self._accepted_units()
        return [shape for shape, form, _ in numbers if form.unit not in accepted] + self.shapes("word")

    def count_numbers(self) -> int:
        """Count the cells that are numbers in the column's own unit."""
        strays = set(self.stray_shapes())
        return self.stored + sum(count for shape, _, count in self.of_kind("number") if shape not in strays)

    def _accepted_units(self) -> set[str]:
        numbers = self.of_kind("number")
        units = self.units()
        usual = max(units, key=lambda unit: (units[unit], not unit), default="")
        # A symbol that is typed on some cells only is harmless, unless 0.45 stands beside 45%.
        symbols = {form.unit for _, form, _ in numbers if form.plain and form.unit}
        bare_shapes = [shape for shape, form, _ in numbers if not form.unit]
        may_be_fractions = self.stored > 0 or all(shape.startswith(("0.", "0,")) for shape in bare_shapes)
        mixes_scales = "%" in symbols and may_be_fractions
        if len(symbols) == 1 and not mixes_scales and usual in ("", *symbols):
            return {"", *symbols}
        return {usual}
