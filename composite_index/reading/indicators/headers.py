"""Which of a sheet's headers are ours, and which are so nearly ours that to ignore them would change the index."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from composite_index.names import folded, is_one_slip_from
from composite_index.phrases import quoted

COLUMNS = (
    *("name", "title", "unit", "role", "parent", "direction", "weight", "per", "log", "low", "high", "valid"),
    *("normalise", "method", "aggregate", "order"),
)
_OTHER_SPELLINGS = {
    "normalize": "normalise",
    # COINr's
    "icode": "name",
    "iname": "title",
    "type": "role",
    "denominator": "per",
    "goalpostlower": "low",
    "goalpostupper": "high",
}
_SPELLINGS = {**{column: column for column in COLUMNS}, **_OTHER_SPELLINGS}
_STEMS = {
    "weight": "weight",
    "direct": "direction",
    "normali": "normalise",
    "aggregat": "aggregate",
    "parent": "parent",
}
_HARMLESS = ("note", "code", "row", "long", "lag", "time", "rule")  # words in their own right, and not slips
_REMARK = re.compile(r"\(.*\)$|\[.*\]$|[%?:*]$")  # as in "Weight (%)" or "Log?"


class Headers(NamedTuple):
    """What a row of headers means."""

    positions: dict[str, int]  # of our columns
    ignored: list[str]
    problems: list[str]


def _key(header: str) -> str:
    return _REMARK.sub("", folded(header))


def count_known(row: Sequence[str]) -> int:
    """Count our headers in a row. Without one for the names, it is no header, and the count is 0."""
    columns = {_SPELLINGS.get(_key(cell)) for cell in row} - {None}
    return len(columns) if "name" in columns else 0


def read_headers(row: Sequence[str]) -> Headers:
    """Find our columns in the row of headers."""
    keys = [_key(cell) for cell in row]
    headers = Headers({}, [], [])
    for position, (cell, key) in enumerate(zip(row, keys, strict=True)):
        # Beside a column of roles, "Type" is the user's own.
        column = None if key == "type" and "role" in keys else _SPELLINGS.get(key)
        if column is None:
            headers.ignored.extend(filter(None, [cell]))
        elif column in headers.positions:
            first = row[headers.positions[column]]
            headers.problems.append(f"{quoted(first)} and {quoted(cell)} both head the column {column}. Keep one.")
        else:
            headers.positions[column] = position
    for cell in headers.ignored:
        meant = _nearest_column(_key(cell))
        if meant and meant not in headers.positions:
            headers.problems.append(
                f"the header {quoted(cell)} is nearly {quoted(meant)}. Correct it or, if the column is your own, give "
                "it a different name."
            )
    return headers


def _nearest_column(key: str) -> str | None:
    if key in _HARMLESS:
        return None
    nearest = [column for stem, column in _STEMS.items() if key.startswith(stem)]
    nearest += [column for spelling, column in _SPELLINGS.items() if is_one_slip_from(key, spelling)]
    return nearest[0] if nearest else None
