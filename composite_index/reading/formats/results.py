"""What is special about cindex's own results: any file name, two formats meant for the eye, and escaped cells."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from composite_index import arrow
from composite_index.errors import DataError
from composite_index.reading.layout.rows import Row
from composite_index.reading.sheet import Cells, MemorySheet
from composite_index.reading.source import File

_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"PAR1": ".parquet", b"[\n{": ".json"}
_MARKDOWN = ".md"
_PLAIN_TABLE = ".txt"
_OPENING_BYTES = 1 << 16  # holds the header and the rule under it
_COLUMN_GAP = 2  # spaces between the columns of a plain table
_FIRST_BODY_LINE = 3  # after the header and the rule
_RULE_UNDER_HEADER = re.compile(
    rb"""
    [^\n]*\n
    (?: (?P<markdown>\|\ [-:| ]+) | -[- ]+ )
    \r?\n
    """,
    re.VERBOSE,
)


def identify_result(file: File, most_bytes: int | None = None) -> File:
    """Return the file, set to be read in the format that its content shows, since --format may overrule its name.

    With `most_bytes`, a text file is cut to the rows that start within them.
    """
    with file.open() as stream:
        opening = stream.read(most_bytes or _OPENING_BYTES) + stream.readline()
    if not opening:
        return file
    for signature, extension in _SIGNATURES.items():
        if opening.startswith(signature):
            return replace(file, read_as=extension)
    if opening.startswith(b"{") and b'"FeatureCollection"' in opening:
        return _feature_rows(file)
    if most_bytes:
        file = File(file.name, content=opening)
    rule = _RULE_UNDER_HEADER.match(opening)
    if rule is None:
        return replace(file, read_as=".csv")
    return replace(file, read_as=_MARKDOWN if rule["markdown"] else _PLAIN_TABLE)


def _feature_rows(file: File) -> File:
    """The properties of a GeoJSON result's features, as JSON rows."""
    import orjson

    try:
        with file.open() as stream:
            rows = [feature["properties"] for feature in orjson.loads(stream.read())["features"]]
    except (orjson.JSONDecodeError, KeyError, TypeError):
        raise DataError(f"{file.name} is not an earlier result: it is not whole GeoJSON. Check --previous.") from None
    return replace(File(file.name, content=orjson.dumps(rows)), read_as=".json")


def is_ruled(file: File) -> bool:
    """Whether `identify_result` found a Markdown or plain table."""
    return file.read_as in (_MARKDOWN, _PLAIN_TABLE)


def ruled_sheet(file: File) -> MemorySheet:
    """Read a Markdown or plain table: a header, a rule, and then a row to a line."""
    with file.open() as stream:
        text = stream.read().decode(errors="replace")
    header, rule, *body = text.replace("\r", "").rstrip("\n").split("\n")
    if file.read_as == _MARKDOWN:
        rows = [_markdown_cells(line) for line in (header, *body)]
    else:
        spans = [dashes.span() for dashes in re.finditer("-+", rule)]
        rows = [_aligned_cells(line, spans) for line in (header, *body)]
    if len(set(map(len, rows))) > 1:
        raise DataError(f"{file.name} is not an earlier result: its rows differ in length. Check --previous.")
    columns = [Cells(text=arrow.from_strings(cells[1:])) for cells in zip(*rows, strict=True)]
    return MemorySheet(file.name, rows[0], columns, len(body), lambda record, _: f"line {_FIRST_BODY_LINE + record}")


def _markdown_cells(line: str) -> Row:
    between_borders = line[len("| ") : -len(" |")]
    return [re.sub(r"\\(.)", r"\1", cell) for cell in between_borders.split(" | ")]


def _aligned_cells(line: str, spans: Sequence[tuple[int, int]]) -> Row:
    """Cut a line at positions on the screen, where a character may take two places or none."""
    if line.isascii():
        return [line[start:stop].strip() for start, stop in spans]
    cells = []
    for start, stop in spans[:-1]:
        end = _end_of_cell(line, stop - start)
        cells.append(line[:end].strip())
        line = line[end + _COLUMN_GAP :]
    return [*cells, line.strip()]


def _end_of_cell(line: str, width: int) -> int:
    """The number of characters that fill `width` places, by the measure that tabulate padded them with."""
    from wcwidth import wcswidth

    return bisect_right(range(1, len(line) + 1), width, key=lambda length: wcswidth(line[:length]))
