"""One pass over a sheet: chunks are parsed in threads and gathered into whole columns."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints
from composite_index.arrow import Text
from composite_index.parallel import map_in_threads
from composite_index.progress import tracked
from composite_index.reading.numbers import Tally, parse
from composite_index.reading.sheet import Cells, Chunk, Plain, Sheet
from composite_index.reading.where import Where


@dataclass
class Scan:
    records: Ints
    total: int  # rows before --where
    text: dict[int, Text] = field(default_factory=dict)
    numbers: dict[int, Floats] = field(default_factory=dict)
    tallies: dict[int, Tally] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)


class _Store:
    """Columns that grow by chunks. Room is reserved ahead, and costs no memory until it is filled."""

    def __init__(self, count: int, expected_rows: int) -> None:
        self.columns: list[Floats] = [np.empty(0)] * count
        self.expected_rows = expected_rows

    def add(self, chunk: Sequence[Floats], start: int, stop: int) -> None:
        if not start:  # there may be no other chunk, so the first is not copied yet
            self.columns = list(chunk)
            return
        if self.columns and stop > len(self.columns[0]):
            for at, filled in enumerate(self.columns):  # one at a time, so that the table is never held twice
                self.columns[at] = np.empty(max(self.expected_rows, stop + stop // 2))
                self.columns[at][:start] = filled[:start]
        if stop > start:
            for column, values in zip(self.columns, chunk, strict=True):
                column[start:stop] = values


def _parsed(cells: Cells, mark: str, records: Ints, missing: Text | None) -> tuple[Floats, Tally]:
    values, tally = parse(cells.text, mark, records, missing)
    if cells.numbers is not None:
        stored = ~np.isnan(cells.numbers)
        tally.stored += int(stored.sum())
        values = np.where(stored, cells.numbers, values)
    return values, tally


def scan(
    sheet: Sheet,
    where: Where,
    text: Collection[int],
    marks: Mapping[int, str],
    plain: Plain | None = None,
    na: Sequence[str] = (),
) -> Scan:
    """Reads some columns as trimmed text, and others as numbers under their decimal marks."""
    as_text = {*text, *where.columns}
    fractions, whole, mark = plain or Plain()
    plain = Plain([at for at in fractions if at not in as_text], [at for at in whole if at not in as_text], mark)
    missing = arrow.from_strings(na) if na else None

    def work(load: Callable[[], Chunk]) -> Scan:
        chunk = load()
        cells = {at: arrow.trimmed(chunk.columns[at].as_text()) for at in as_text}
        part = Scan(np.arange(chunk.rows, dtype=np.int64), chunk.rows, headings=list(chunk.headings))
        if where.tests:
            part.records = part.records[where.keeps(cells, chunk.rows)]
        every = len(part.records) == chunk.rows
        part.text = {at: cells[at] if every else arrow.take(cells[at], part.records) for at in text}
        for at, mark in marks.items():
            column = chunk.columns[at] if every else chunk.columns[at].at(part.records)
            if column.text is None and column.numbers is not None:
                part.numbers[at] = column.numbers
            else:
                part.numbers[at], part.tallies[at] = _parsed(column, mark, part.records, missing)
        return part

    jobs = sheet.chunks(sorted({*as_text, *marks} - {*plain.fractions, *plain.whole}), plain)
    parts: list[Scan] = []
    tallies, parsed = {at: Tally() for at in marks}, dict.fromkeys(marks, 0)
    store, rows, total = _Store(len(marks), sheet.expected_rows), 0, 0
    for part in tracked(map_in_threads(work, jobs), "Reading", sheet.expected_chunks):
        for at, tally in part.tallies.items():
            tallies[at].add(tally, total)
            parsed[at] += len(part.records)
        store.add(list(part.numbers.values()), rows, rows + len(part.records))
        part.numbers = {}
        part.records += total
        parts.append(part)
        rows, total = rows + len(part.records), total + part.total
    for at, tally in tallies.items():
        tally.stored += rows - parsed[at]  # counting the gaps out would cost a pass
    found = Scan(
        parts[0].records if len(parts) == 1 else np.concatenate([part.records for part in parts]),
        total,
        {at: arrow.concatenate([part.text[at] for part in parts]) for at in text},
        {at: column[:rows] for at, column in zip(marks, store.columns, strict=True)},
        tallies,
        [heading for part in parts for heading in part.headings],
    )
    parts.clear()
    arrow.release_memory(rows)
    return found
