"""Opens one of cindex's own results as a sheet, whatever its format and its name."""

import re
from dataclasses import replace

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.phrases import cell_width
from composite_index.reading.files import File
from composite_index.reading.load import Source, open_sheet
from composite_index.reading.options import Dialect
from composite_index.reading.sheet import Cells, MemorySheet, Sheet

_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet", b"[\n{": ".json"}


def _ruled_sheet(file: File, markdown: bool) -> Sheet:
    """A Markdown or plain table: a header, a rule, and then a row to a line."""
    with file.open() as stream:
        header, rule, *body = stream.read().decode(errors="replace").replace("\r", "").rstrip("\n").split("\n")
    if markdown:
        rows = [[re.sub(r"\\(.)", r"\1", cell) for cell in line[2:-2].split(" | ")] for line in (header, *body)]
    else:
        spans = [found.span() for found in re.finditer("-+", rule)]
        rows = [[cell.strip() for cell in _by_width(line, spans)] for line in (header, *body)]
    if len(set(map(len, rows))) > 1:
        raise DataError(f"{file.name} is not an earlier result: its rows differ in length. Check --previous.")
    columns = [Cells(text=arrow.from_strings(cells[1:])) for cells in zip(*rows, strict=True)]
    return MemorySheet(file.name, rows[0], columns, len(body), lambda record, _: f"line {record + 3}")


def _by_width(line: str, spans: list[tuple[int, int]]) -> list[str]:
    if line.isascii():
        return [line[start:stop] for start, stop in spans]
    cells, place = [""] * len(spans), 0
    for character in line:
        cells[sum(start <= place - (not cell_width(character)) for start, _ in spans[1:])] += character
        place += cell_width(character)
    return cells


def result_sheet(source: Source, most_bytes: int | None = None) -> Sheet:
    """Of a text file, `most_bytes` takes only the first rows."""
    if isinstance(source, File):
        with source.open() as stream:
            start = stream.read(most_bytes or 1 << 16) + stream.readline()
        if kind := next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), None):
            source = replace(source, kind=kind)
        elif start:
            source = File(source.name, content=start, kind=".csv") if most_bytes else replace(source, kind=".csv")
            if rule := re.match(rb"[^\n]*\n(\| [-:| ]+|-[- ]+)\r?\n", start):
                return _ruled_sheet(source, markdown=rule[1].startswith(b"|"))
    return open_sheet(source, Dialect(header_row=(1, 1)), None)
