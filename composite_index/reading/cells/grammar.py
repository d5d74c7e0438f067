"""The grammar of one cell: empty, a missing-value mark, a number in some notation, or a word.

Cells are judged by their shape, in which digits are all alike: 1,234.5 has the shape 9,999.9. A column of a million
numbers has a few dozen shapes, so this runs in Python once per shape and never once per cell. The patterns below match
shapes, and so they spell a digit as [09].
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["empty", "missing", "number", "truth", "word"]

# The commonest marks, spelled out for Arrow's parser. `_MISSING` matches these and rarer ones.
COMMON_MISSING_MARKS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "..", "...", ".", ":", "-", "#N/A")

_LONGEST_NUMBER = 400  # characters; past any float written in full, and it bounds the patterns' backtracking

_MISSING = re.compile(
    r"""
      (?i:n/?a|n\.a\.|nan|null|<na>)
    | \.{1,3} | …
    | [-–—−]{1,3}
    | :\s*@?[a-zC]{0,4}                                    # Eurostat's colon, with any flags
    | \#[A-Z/_09¡¿]+[!?] | \#N/[AD] | \#NV | Err:[09]{3}   # a spreadsheet's errors
    """,
    re.VERBOSE,
)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¢-¥₠-⃀]|Rs\.?)"
_NUMBER = re.compile(
    rf"""
    (?P<sign>[-+−–]?) \s?
    (?P<currency>{_CURRENCY}|%)? \s?
    (?P<late_sign>[-−–]?)                                  # $-12
    (?P<digits>[.,]?[09](?:[09.,'’]|[ \u00a0\u202f\u2009](?=[09]))*)
    (?P<exponent>[eE][-+]?[09]+)?
    (?P<gap>\s*)
    (?P<unit>.*?)
    (?: (?<=\s)(?!bn)[bcdefinprsuz]{{1,3}}                 # Eurostat's flags: 20.6 b
      | \s*[*†‡]{{1,3}}                                    # footnote marks
      | \s*\[[a-z]{{1,2}}\]                                # 20.6 [p]
    )?
    """,
    re.VERBOSE,
)
_SYMBOL = re.compile(rf"[%‰]|{_CURRENCY}")
_UNIT = re.compile(
    r"""
    (?:[^\W\d_]|[°/%‰])             # starts with a letter or a sign
    (?: [^\W\d] | [ ./°%]
      | (?<=m)9                     # km2
      | (?<=per\ )[09][09, ]*       # per 1,000
    )*
    """,
    re.VERBOSE,
)
_GROUPING_SPACE = "[ \u00a0\u202f\u2009'’]"


def _notation(decimal: str, thousands: str) -> re.Pattern[str]:
    """Return the pattern of digits that are well formed under these two marks, which are themselves patterns."""
    whole_parts = [
        r"\d*",
        rf"9\d{{0,2}}(?:{thousands}\d{{3}})+",
        rf"9\d{{0,2}}(?:{_GROUPING_SPACE}\d{{3}})+",
    ]
    if thousands == ",":
        whole_parts.append(r"9\d?(?:,\d\d)+,\d{3}")  # India's 12,34,567
    return re.compile(rf"(?:{'|'.join(whole_parts)})(?:{decimal}\d*)?")


_NOTATIONS = {".": _notation(r"\.", ","), ",": _notation(",", r"\.")}


class Form(NamedTuple):
    """What all the cells of one shape have in common."""

    kind: Kind
    marks: str = ""  # the decimal marks under which it is a number
    punctuated: bool = False  # holds a point or a comma, so its value depends on the mark
    start: int = 0  # where the digits start, in characters
    stop: int = 0  # where the digits and any exponent end
    negative: bool = False  # for a truth value: false
    unit: str = ""
    padded: bool = False  # a whole number with leading zeros

    @property
    def plain(self) -> bool:
        """Whether it is a number on its own evidence. `12 km` is one only if the rest of its column agrees."""
        return self.kind == "number" and (not self.unit or bool(_SYMBOL.fullmatch(self.unit)))

    @property
    def ambiguous(self) -> bool:
        """Whether it is a number under either decimal mark, but not the same number, as 1.234 is."""
        return self.punctuated and len(self.marks) > 1


_SEPARATOR = "\0"
_LEADING_ZERO = "\1"  # stands in for one while the other digits turn into nines
_TO_SHAPE = str.maketrans("012345678" + _LEADING_ZERO, "9999999990")


def shapes_of(cells: Sequence[str]) -> list[str]:
    """Turn every digit into 9, except a leading zero, which tells `007` and `-0,125` from other numbers."""
    if not cells:
        return []
    # One long string is translated much faster than many short ones.
    joined = _SEPARATOR + _SEPARATOR.join(cells)
    if joined.count(_SEPARATOR) > len(cells):
        return shapes_of([cell.replace(_SEPARATOR, "?") for cell in cells])
    joined = joined.replace(f"{_SEPARATOR}0", f"{_SEPARATOR}{_LEADING_ZERO}")
    joined = joined.replace(f"{_SEPARATOR}-0", f"{_SEPARATOR}-{_LEADING_ZERO}")
    return joined.translate(_TO_SHAPE).split(_SEPARATOR)[1:]


@lru_cache(maxsize=1 << 14)
def form_of_shape(shape: str) -> Form:
    """Say what a cell of this shape holds."""
    if not shape:
        return Form("empty")
    if _MISSING.fullmatch(shape):
        return Form("missing")
    if shape.lower() in ("true", "false"):
        return Form("truth", negative=shape.lower() == "false")
    return _number_form(shape) or Form("word")


def form_of_cell(cell: str) -> Form:
    """Say what one trimmed cell holds."""
    return form_of_shape(shapes_of([cell])[0])


def _number_form(shape: str) -> Form | None:
    if len(shape) >= _LONGEST_NUMBER:
        return None
    parts = _NUMBER.fullmatch(shape)
    if not parts or (parts["sign"] and parts["late_sign"]):
        return None
    digits = parts["digits"]
    marks = "".join(mark for mark, notation in _NOTATIONS.items() if notation.fullmatch(digits))
    if not marks or not _ends_as_a_number_may(parts):
        return None
    return Form(
        "number",
        marks,
        punctuated="." in digits or "," in digits,
        start=parts.start("digits"),
        stop=max(parts.end("digits"), parts.end("exponent")),
        negative=(parts["sign"] or parts["late_sign"]) not in ("", "+"),
        unit=f"{parts['currency'] or ''} {parts['unit'].strip()}".strip(),
        padded=shape.isdigit() and shape[0] == "0" and len(shape) > 1,
    )


def _ends_as_a_number_may(parts: re.Match[str]) -> bool:
    """Whether the text after the digits is a unit, or nothing. A house number such as 12B is a word."""
    unit = parts["unit"].strip()
    if not unit or _SYMBOL.fullmatch(unit):
        return True
    house_number = not parts["gap"] and parts["digits"].isdigit() and unit[0].isupper()
    return not house_number and bool(_UNIT.fullmatch(unit))
