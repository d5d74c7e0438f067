"""What a single row of text looks like."""

import re
from collections.abc import Collection
from functools import lru_cache

from composite_index.reading.cells import form, shapes

Row = list[str]

YEARS = frozenset(map(str, range(1800, 2201)))
_CITATION = re.compile(
    r"(?i)(sources?|notes?|notas?|fuentes?|fontes?|quellen?|hinweis|stand|data from|last updated|.*copyright)\b"
)
_NOTE = re.compile(r"[*#©†_`~=]|-{3}|[(\[]\w[)\]]|\w[)/]\s|[¹²³]|[^:]*[^\W\d]\s?:(\s|$)")


@lru_cache(maxsize=1 << 14)
def _kind(shape: str) -> str:
    found = form(shape)
    return " " if found.kind == "empty" else "m" if found.kind == "missing" else "n" if found.plain else "w"


def kinds_of(row: Row, na: Collection[str] = ()) -> str:
    """One letter for each cell: blank, missing, number or word."""
    return "".join(map(_kind, shapes(["NA" if cell in na else cell for cell in row] if na else row)))


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(row: Row) -> int:
    return next((at + 1 for at in range(len(row) - 1, -1, -1) if row[at]), 0)


def cites(row: Row) -> bool:
    """Whether it opens with a word such as Source or Note."""
    return bool(_CITATION.match(next(filter(None, row), "")))


def reads_as_note(row: Row) -> bool:
    text = next(filter(None, row), "")
    return cites(row) or bool(_NOTE.match(text)) or len(text.split()) > 9
