"""What calamine doesn't tell of a sheet, and the pieces of XML that it is found in.

The XML is searched as bytes, because parsing it in Python would take several times as long as reading the sheet.
"""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from composite_index.reading import limits

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first and last cells

_PIECE_BYTES = 1 << 20
_ROW_END = b"row>"  # the end of </row> and of </table:table-row>
_ATTRIBUTE = re.compile(rb"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


class Markup(NamedTuple):
    """A sheet's hidden rows and columns and its merged cells. Positions count from 0."""

    hidden_rows: list[range]
    hidden_columns: list[range]
    merges: list[Merge]


def whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    """Yield the XML in pieces that end where a row does, unless a row is absurdly long."""
    rest = b""
    while piece := xml.read(_PIECE_BYTES):
        piece = rest + piece
        head, row_end, rest = piece.rpartition(_ROW_END)
        if row_end:
            yield head + row_end
        elif len(rest) > limits.ROW_BYTES:
            yield rest
            rest = b""
    yield rest


def attributes_of(tag: bytes) -> dict[str, str]:
    """Return a tag's attributes, by their names without any prefix. Entities are left as they are."""
    return {
        name.decode(): (in_double_quotes or in_single_quotes).decode(errors="replace")
        for name, in_double_quotes, in_single_quotes in _ATTRIBUTE.findall(tag)
    }


def tags_with(text: bytes, xml: bytes) -> Iterator[bytes]:
    """Yield the tags that hold this text."""
    position = xml.find(text)
    while position >= 0:
        start = xml.rfind(b"<", 0, position)
        end = xml.find(b">", start)
        if start >= 0 and end > position:  # otherwise it is in a cell's text
            yield xml[start : end + 1]
        next_tag = xml.find(b"<", position)
        position = xml.find(text, next_tag) if next_tag >= 0 else -1
