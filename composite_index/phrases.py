"""Small pieces of the sentences in messages and reports."""

import re
import shlex
import unicodedata
from collections.abc import Iterable

# Controls and bidirectional overrides let a label redraw or reorder a terminal line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTED_WIDTH = 100  # shows a long header whole, but not a paragraph that has strayed into a cell
_ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")  # Unicode's combining marks, enclosing marks and format characters
_DOUBLE_WIDTHS = ("W", "F")  # Unicode's wide and full-width characters


def listing(items: Iterable[str], most: int = 8, total: int | None = None) -> str:
    """`a, b, c and 4 more`. Give `total` when `items` holds only the first few."""
    names = list(items)
    if total is None:
        total = len(names)
    shown = names[:most]
    separator = "; " if any(", " in name for name in shown) else ", "
    text = separator.join(shown)
    if total > len(shown):
        text += f" and {total - len(shown):,} more"
    return text


def counted(count: int, noun: str) -> str:
    """`1 row` or `1,200 rows`, for a noun whose plural adds an s."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"


def shortened(text: str, width: int = 60) -> str:
    """The text in at most `width` characters, of which the last is an ellipsis if any were cut."""
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(text: str) -> str:
    """A name or a cell as a message shows it: in double quotes, and cut if it is very long."""
    return f'"{shortened(text, _QUOTED_WIDTH)}"'


def flag(name: str, *values: str) -> str:
    """An option as it can be pasted into a shell. It is repeated where a comma list would split a value."""
    if any("," in value for value in values):
        return " ".join(f"--{name} {shlex.quote(value)}" for value in values)
    return f"--{name} {shlex.quote(','.join(values))}"


def option(name: str) -> str:
    """The flag for a keyword argument."""
    return "--" + name.replace("_", "-")


def _character_width(character: str) -> int:
    if unicodedata.category(character) in _ZERO_WIDTH_CATEGORIES:
        return 0
    return 2 if unicodedata.east_asian_width(character) in _DOUBLE_WIDTHS else 1


def cell_width(text: str) -> int:
    """The columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    return sum(map(_character_width, text))


def _escape_control(match: re.Match[str]) -> str:
    """A space for a tab or a line break, and Python's escape for any other control."""
    character = match[0]
    if character in "\t\r\n":
        return " "
    return ascii(character).strip("'")


def printable(text: str) -> str:
    """One line of text with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(_escape_control, text)
