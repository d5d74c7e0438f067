"""Small pieces of the sentences in messages and reports."""

import re
import shlex
import unicodedata
from collections.abc import Iterable

# Controls and bidirectional overrides let a label redraw or reorder a terminal line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def listing(items: Iterable[str], most: int = 8, total: int | None = None) -> str:
    """`a, b, c and 4 more`. Give `total` when `items` holds only the first few."""
    names = list(items)
    total = len(names) if total is None else total
    shown = names[:most]
    return ("; " if any(", " in name for name in shown) else ", ").join(shown) + (
        f" and {total - len(shown):,} more" if total > len(shown) else ""
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(text: str) -> str:
    return f'"{shortened(text, 100)}"'


def flag(name: str, *values: str) -> str:
    """An option as it can be pasted into a shell."""
    if any("," in value for value in values):
        return " ".join(f"--{name} {shlex.quote(value)}" for value in values)
    return f"--{name} {shlex.quote(','.join(values))}"


def option(name: str) -> str:
    """The flag for a keyword argument."""
    return "--" + name.replace("_", "-")


def cell_width(text: str) -> int:
    """The columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.category(c) in ("Mn", "Me", "Cf") else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def printable(text: str) -> str:
    """One line of text with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)
