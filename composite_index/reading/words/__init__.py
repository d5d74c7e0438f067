"""Words that tables use, in many languages. The lists are the text files beside this one."""

import os
import re
import unicodedata
from collections.abc import Iterable
from functools import cache

_SEPARATORS = re.compile(r"[-–,:;/()]")


def means_total(value: str) -> bool:
    """Whether a cell, such as "Both sexes" or "Insgesamt", stands for all the other values of its column."""
    return _plain(value) in _total_words()


def total_among(values: Iterable[str]) -> str | None:
    """Return the value that means total. Failing that, the only one with such a part, as in "Total - Age"."""
    values = list(values)
    for value in values:
        if means_total(value):
            return value
    partial = [value for value in values if any(map(_is_total_word, _SEPARATORS.split(value)))]
    return partial[0] if len(partial) == 1 else None


def _is_total_word(part: str) -> bool:
    """Like `means_total`, but a single letter is too weak a sign inside a longer value."""
    return len(part.strip()) > 1 and means_total(part)


def _plain(text: str) -> str:
    """The text without its case, accents or spacing."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter) and not letter.isspace())


@cache
def _total_words() -> frozenset[str]:
    with open(os.path.join(os.path.dirname(__file__), "total.txt"), encoding="utf-8") as lines:
        return frozenset(_plain(line) for line in lines if line.strip() and not line.startswith("#"))
