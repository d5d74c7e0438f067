"""The grammar of one cell: empty, a missing-value mark, a number in some notation, or a word.

Cells are judged by their shape, in which digits are all alike. A column of a million numbers has a few dozen
shapes, so this runs in Python once per shape and never once per cell.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "..", "...", ".", ":", "-", "#N/A")

_MISSING = re.compile(
    r"(?i:n/?a|n\.a\.|nan|null|<na>)|\.{1,3}|…|[-–—−]{1,3}|:\s*@?[a-zC]{0,4}|#[A-Z/_09¡¿]+[!?]|#N/[AD]|#NV|Err:[09]{3}"
)
_CURRENCY = r"(?:[A-Z]{0,2}\$|[¢-¥₠-⃀]|Rs\.?)"
# A number may end in a unit, and then in flags (20.6 b, 20.6 [p]) or footnote marks.
_NUMBER = re.compile(
    rf"""(?P<sign>[-+−–]?)\s?(?P<currency>{_CURRENCY}|%)?\s?(?P<late_sign>[-−–]?)
    (?P<digits>[.,]?[09](?:[09.,'’]|[ \u00a0\u202f\u2009](?=[09]))*)(?P<exponent>[eE][-+]?[09]+)?
    (?P<gap>\s*)(?P<unit>.*?)
    (?:(?<=\s)(?!bn)[bcdefinprsuz]{{1,3}}|\s*[*†‡]{{1,3}}|\s*\[[a-z]{{1,2}}\])?""",
    re.VERBOSE,
)
_SYMBOL = re.compile(rf"[%‰]|{_CURRENCY}")
_UNIT = re.compile(r"(?:[^\W\d_]|[°/%‰])(?:[^\W\d]|[ ./°%]|(?<=m)9|(?<=per )[09][09, ]*)*")
_SPACES = "[ \u00a0\u202f\u2009'’]"
_NINES = str.maketrans("012345678\1", "9999999990")


def _notation(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"9\d{{0,2}}(?:{group}\d{{3}})+|9\d{{0,2}}(?:{_SPACES}\d{{3}})+"
    indian = r"|9\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?:\d*|{grouped}{indian})(?:{mark}\d*)?")


_NOTATIONS = {".": _notation(r"\.", ","), ",": _notation(",", r"\.")}


class Form(NamedTuple):
    kind: Literal["empty", "missing", "number", "truth", "word"]
    marks: str = ""  # the decimal marks under which it is a number
    punctuated: bool = False  # holds a point or a comma, so its value depends on the mark
    start: int = 0  # the digits and exponent, in characters
    stop: int = 0
    negative: bool = False
    unit: str = ""
    padded: bool = False  # a whole number with leading zeros

    @property
    def plain(self) -> bool:
        """A number that needs no other cell to vouch for it, as `12 km` does."""
        return self.kind == "number" and (not self.unit or bool(_SYMBOL.fullmatch(self.unit)))


def shapes(cells: Sequence[str]) -> list[str]:
    """Every digit becomes 9, except a leading zero: that tells `007` and `-0,125` from other numbers."""
    line = "\0" + "\0".join(cells)
    if line.count("\0") > len(cells):
        return shapes([cell.replace("\0", "?") for cell in cells]) if cells else []
    return line.replace("\x000", "\0\1").replace("\0-0", "\0-\1").translate(_NINES).split("\0")[1:]


@lru_cache(maxsize=1 << 14)
def form(cell_shape: str) -> Form:
    if not cell_shape:
        return Form("empty")
    if _MISSING.fullmatch(cell_shape):
        return Form("missing")
    if cell_shape.lower() in ("true", "false"):
        return Form("truth", negative=cell_shape.lower() == "false")
    found = _NUMBER.fullmatch(cell_shape) if len(cell_shape) < 400 else None
    if not found or (found["sign"] and found["late_sign"]):
        return Form("word")
    digits, unit = found["digits"], found["unit"].strip()
    marks = "".join(mark for mark, notation in _NOTATIONS.items() if notation.fullmatch(digits))
    house_number = not found["gap"] and digits.isdigit() and unit[:1].isupper()
    if not marks or (unit and not _SYMBOL.fullmatch(unit) and (house_number or not _UNIT.fullmatch(unit))):
        return Form("word")
    return Form(
        "number",
        marks,
        punctuated="." in digits or "," in digits,
        start=found.start("digits"),
        stop=max(found.end("digits"), found.end("exponent")),
        negative=(found["sign"] or found["late_sign"]) not in ("", "+"),
        unit=f"{found['currency'] or ''} {unit}".strip(),
        padded=cell_shape.isdigit() and cell_shape[0] == "0" and len(cell_shape) > 1,
    )


def form_of(cell: str) -> Form:
    return form(shapes([cell])[0])
