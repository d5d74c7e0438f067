"""What the names of categories say about their order."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from composite_index.reading.words import entries, phrase_of, sections

_FILE = "categories.txt"
_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,\s]\d{3}(?!\d))*(?:[.,]\d+)?")
_THOUSANDS_MARK = re.compile(r"(?<=\d)(?<!^0)[.,\s](?=\d{3}(?!\d))")
_LIST_NUMBER = re.compile(r"[(\[]?(\d{1,2})\s*[-.):=\]]?\s*[^\W\d_]")


@cache
def _scales() -> list[dict[str, int]]:
    """For each scale, the step of each name."""
    lines = filter(None, sections(_FILE)["scales"].split("\n"))
    return [
        {phrase_of(name): step for step, names in enumerate(line.split(",")) for name in names.split("/")}
        for line in lines
    ]


def in_order(categories: Sequence[str]) -> list[str] | None:
    """Return the categories from the least up, or None unless their names, or their numbering, settle that."""
    return by_amount(categories) or _by_list_number(categories)


def by_amount(categories: Sequence[str]) -> list[str] | None:
    """Return the categories from the least up by what they say, so that "1. Yes" comes after "2. No"."""
    return _by_scale(categories) or _by_bounds(categories)


def _by_scale(categories: Sequence[str]) -> list[str] | None:
    phrases = list(map(phrase_of, categories))
    for scale in _scales():
        if len({scale[phrase] for phrase in phrases if phrase in scale}) == len(categories):
            return sorted(categories, key=lambda category: scale[phrase_of(category)])
    return None


class _Band(NamedTuple):
    """A category such as "under 5", "5-9" or "10 or more"."""

    low: float
    side: int  # -1 if it lies below its number, and 1 if above
    high: float
    category: str


def _by_bounds(categories: Sequence[str]) -> list[str] | None:
    """Numbers and bands of them. They must share a unit and not overlap, or "6 months" would follow "2 years"."""
    below, above, fillers = (set(entries(_FILE, f"{side} a bound")) for side in ("below", "above", "beside"))
    multiples = set(entries(_FILE, "multiples"))
    bands = []
    units = set()
    for category in categories:
        words = set(phrase_of(category).split())
        numbers = [float(_THOUSANDS_MARK.sub("", text).replace(",", ".")) for text in _NUMBER.findall(category)]
        if not numbers and words != {"none"}:
            return None
        numbers = numbers or [0.0]
        is_below = bool(words & below or re.search("[<≤]", category))
        is_above = bool(words & above or re.search("[>≥+]", category))
        side = is_above - is_below if len(numbers) == 1 else 0
        bands.append(_Band(numbers[0], side, numbers[-1], category))
        units.add(frozenset(word.removesuffix("s") for word in words - below - above - fillers - {"none"}))
    bands.sort()
    are_apart = all(first.high <= second.low and first[:3] != second[:3] for first, second in pairwise(bands))
    named_units = units - {frozenset()}
    has_multiple = any(unit & multiples for unit in named_units)
    if len(named_units) > 1 or (has_multiple and len(units) > 1) or _mixes_marks(categories):
        return None
    if not are_apart or any(band.low > band.high for band in bands):
        return None
    return [band.category for band in bands]


def _mixes_marks(categories: Sequence[str]) -> bool:
    """Whether one mark would stand for thousands in 1.250 and for decimals in 0.5."""
    numbers = [number for category in categories for number in _NUMBER.findall(category)]
    grouping = {mark for number in numbers for mark in _THOUSANDS_MARK.findall(number)}
    return any(mark in _THOUSANDS_MARK.sub("", number) for number in numbers for mark in grouping)


def _by_list_number(categories: Sequence[str]) -> list[str] | None:
    """As in "1. Poor" and "2. Fair". A jump, as to "9. Other", shows a code that is no step."""
    matches = map(_LIST_NUMBER.match, categories)
    by_number = {int(match[1]): match.string for match in matches if match}
    if len(by_number) < len(categories) or max(by_number) - min(by_number) >= len(categories):
        return None
    return [by_number[number] for number in sorted(by_number)]


def housing_standard(category: str) -> int:
    """Return 1 for a category of good housing, such as "piped into dwelling", -1 for a poor one, and else 0."""
    phrase = f" {phrase_of(category)} "
    is_good, is_poor = (
        any(f" {entry} " in phrase for entry in entries(_FILE, f"{kind} housing")) for kind in ("good", "poor")
    )
    return is_good - is_poor
