"""One pass over a sheet: chunks are parsed in threads and gathered into whole columns."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from composite_index import arrow
from composite_index.arrow import Floats, Ints, Text
from composite_index.parallel import mapped
from composite_index.progress import tracked
from composite_index.reading.numbers import Tally, parse
from composite_index.reading.sheet import Cells, Chunk, Sheet
from composite_index.reading.where import Where


@dataclass
class Scan:
    records: Ints
    total: int  # rows before --where
    text: dict[int, Text] = field(default_factory=dict)
    numbers: dict[int, Floats] = field(default_factory=dict)
    tallies: dict[int, Tally] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)


def _numbers(cells: Cells, mark: str, records: Ints, missing: Text | None) -> tuple[Floats, Tally]:
    if cells.text is None:
        assert cells.numbers is not None
        return cells.numbers, Tally(stored=len(records))  # counting the gaps out would cost a pass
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
    plain: Collection[int] = (),
    na: Sequence[str] = (),
) -> Scan:
    """Reads some columns as trimmed text, and others as numbers under their decimal marks.

    `plain` columns, which share one mark, are first tried by the source's own parser. That is quick but leaves no
    evidence of how they were written.
    """
    as_text = {*text, *where.columns}
    quick = [at for at in plain if at not in as_text]
    missing = arrow.texts(na) if na else None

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
            part.numbers[at], part.tallies[at] = _numbers(column, mark, part.records, missing)
        return part

    jobs = sheet.chunks(sorted({*as_text, *marks} - set(quick)), quick, marks[quick[0]] if quick else ".")
    parts: list[Scan] = []
    tallies = {at: Tally() for at in marks}
    store, rows, total = np.empty((len(marks), 0)), 0, 0
    for part in tracked(mapped(work, jobs), "Reading", sheet.expected_chunks):
        for at, tally in part.tallies.items():
            tallies[at].add(tally, total)
        end = rows + len(part.records)
        # Each chunk is copied once, into pages that the system hands over only as they are filled.
        if parts or sheet.expected_chunks > 1:
            if end > store.shape[1]:
                filled = [*parts[0].numbers.values()] if parts and parts[0].numbers else store[:, :rows]
                store = np.empty((len(marks), max(sheet.expected_rows, end + end // 2)))
                store[:, :rows] = filled if rows and marks else 0
                if parts:
                    parts[0].numbers = {}
            for column, values in zip(store, part.numbers.values(), strict=True):
                column[rows:end] = values
            part.numbers = {}
        part.records += total
        parts.append(part)
        rows, total = end, total + part.total
    return Scan(
        parts[0].records if len(parts) == 1 else np.concatenate([part.records for part in parts]),
        total,
        {at: arrow.joined([part.text[at] for part in parts]) for at in text},
        parts[0].numbers or dict(zip(marks, store[:, :rows], strict=True)),
        tallies,
        [heading for part in parts for heading in part.headings],
    )
