"""Turns a column of text into floats, and keeps the evidence of how it was written."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.arrow import Text
from composite_index.reading.cells import Form, form, shapes

_NINE = ord("9")


@dataclass
class Tally:
    """How many cells of a column have each shape, and the record and text of the first of each."""

    shapes: dict[str, int] = field(default_factory=dict)
    first: dict[str, tuple[int, str]] = field(default_factory=dict)
    stored: int = 0  # cells that arrived as numbers, not as text
    _by_kind: dict[str, list[tuple[str, Form, int]]] = field(default_factory=dict)

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Tally":
        return cls(dict(Counter(shapes(cells))))

    def add(self, later: "Tally", offset: int = 0) -> None:
        self.stored += later.stored
        self._by_kind = {}
        for key, count in later.shapes.items():
            self.shapes[key] = self.shapes.get(key, 0) + count
        for key, (record, cell) in later.first.items():
            self.first.setdefault(key, (record + offset, cell))

    def forms(self, kind: str) -> list[tuple[str, Form, int]]:
        if not self._by_kind:
            for key, count in self.shapes.items():
                self._by_kind.setdefault((found := form(key)).kind, []).append((key, found, count))
        return self._by_kind.get(kind, [])

    def earliest(self, keys: Iterable[str]) -> tuple[int, str]:
        return min(self.first[key] for key in keys)


def _shapes(offsets: Ints, data: NDArray[np.uint8]) -> Text:
    """`cells.shapes` for a whole column."""
    nines = data + (_NINE - data) * (data - np.uint8(ord("0")) < 10)
    starts = offsets[:-1][offsets[:-1] < offsets[1:]]
    starts += (data[starts] == ord("-")) & (np.diff(starts, append=len(data)) > 1)
    nines[starts[data[starts] == ord("0")]] = ord("0")
    return arrow.from_bytes(offsets, nines)


def _digits_only(offsets: Ints, data: NDArray[np.uint8]) -> tuple[Floats, Tally] | None:
    """The short way for a column of plain whole numbers."""
    if not len(data) or data.min() < ord("0") or data.max() > _NINE:
        return None
    lengths = np.diff(offsets)
    if ((data.take(offsets[:-1], mode="clip") == ord("0")) & (lengths > 1)).any():
        return None
    present = lengths > 0
    values = arrow.to_floats(arrow.from_bytes(offsets, data, None if present.all() else present))
    return values, Tally(stored=int(np.count_nonzero(present)))


def _plain_bytes(key: str, found: Form, mark: str) -> tuple[list[int], int | None]:
    """Which bytes of a cell make its number in plain notation, and where among them the decimal mark is."""
    kept = [at for at in range(found.start, found.stop) if key[at] in "09eE+-" or key[at] == mark]
    point = next((place for place, at in enumerate(kept) if key[at] == mark), None)
    return [len(key[:at].encode()) for at in kept], point


def parse(text: Text, mark: str, records: Ints, missing: Text | None = None) -> tuple[Floats, Tally]:
    """The numbers in `text` under a decimal mark. Anything else is NaN, and the tally says what it was."""
    if missing is None and (whole := _digits_only(*arrow.to_bytes(text))):
        return whole
    text = arrow.trimmed(text)
    if missing is not None:
        text = arrow.if_else(arrow.index_in(text, missing) >= 0, "", text)
    offsets, data = arrow.to_bytes(text)
    codes, distinct = arrow.factorize(_shapes(offsets, data))
    order = np.argsort(codes.astype(np.min_scalar_type(len(distinct))), kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(distinct))).tolist()
    values, tally = np.full(len(text), np.nan), Tally()
    for key, start, end in zip(distinct.to_pylist(), [0, *ends], ends, strict=False):
        rows, found = order[start:end], form(key)
        tally.shapes[key] = len(rows)
        tally.first[key] = (int(records[rows[0]]), text[int(rows[0])].as_py())
        if found.kind == "truth":
            values[rows] = not found.negative
        elif mark in found.marks:
            kept, point = _plain_bytes(key, found, mark)
            plain = data.take(offsets.take(rows)[:, None] + kept)
            if point is not None:
                plain[:, point] = ord(".")
            cells = arrow.from_bytes(np.arange(len(rows) + 1, dtype=np.int64) * len(kept), plain.ravel())
            sizes = arrow.to_numpy(arrow.cast(cells, pa.float64()), np.float64)
            values[rows] = -sizes if found.negative else sizes
    return values, tally


def proven_mark(tally: Tally) -> str | None:
    """The decimal mark that most cells can only be read with, if any cell is so telling."""
    proof: dict[str, int] = {}
    for _, found, count in tally.forms("number"):
        if len(found.marks) == 1:
            proof[found.marks] = proof.get(found.marks, 0) + count
    return max(sorted(proof, reverse=True), key=proof.__getitem__, default=None)


def ambiguous_shapes(tally: Tally) -> list[str]:
    """Shapes such as 1.234, which are numbers under either mark, but not the same number."""
    return [key for key, found, _ in tally.forms("number") if found.punctuated and len(found.marks) == 2]


def units(tally: Tally) -> Counter[str]:
    found: Counter[str] = Counter({"": tally.stored} if tally.stored else {})
    for _, number, count in tally.forms("number"):
        found[number.unit] += count
    return found


def stray_shapes(tally: Tally) -> list[str]:
    """Words, and numbers whose unit the rest of the column does not share."""
    numbers, words = tally.forms("number"), [key for key, _, _ in tally.forms("word")]
    if not any(found.unit for _, found, _ in numbers):
        return words
    seen = units(tally)
    usual = max(seen, key=lambda unit: (seen[unit], not unit), default="")
    # A sign typed on some cells only is harmless, unless 0.45 stands beside 45%.
    signs = {found.unit for _, found, _ in numbers if found.plain} - {""}
    bare = [key for key, found, _ in numbers if not found.unit]
    fractions = "%" in signs and (tally.stored > 0 or all(key[:2] in ("0.", "0,") for key in bare))
    harmless = {"", *signs} if len(signs) == 1 and not fractions and usual in ("", *signs) else {usual}
    return [key for key, found, _ in numbers if found.unit not in harmless] + words
