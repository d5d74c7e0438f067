"""Tells whether a column holds periods, from its values in any spelling, or else from its header."""

import re
from collections.abc import Sequence

from composite_index.reading import words
from composite_index.reading.layout.rows import FIRST_YEAR, LAST_YEAR
from composite_index.structure.factors import Factor
from composite_index.table import Summary

MOST_LETTERS = 10  # "September" or "trimestre"; with more, the text is about a year and not its name
FEWEST_YEARS = 3  # different measures may come from two years
MOST_WORDINGS = 13  # the months, and one more for a remark such as "(p)"

_YEAR = r"(?<!\d)(1[89]|2[01])\d\d(\d\d|\d{4})?(?!\d)"  # alone, or with the month and the day run on


def spans_years(summary: Summary) -> bool:
    """Return whether all of a column's numbers could be years."""
    return summary.low >= FIRST_YEAR and summary.high <= LAST_YEAR


def names_periods(values: Sequence[str]) -> bool:
    """Return whether texts are periods such as 2019, 2018-19, 2019Q1, 01.03.2019 or 2019年."""
    if not values or not all(re.search(_YEAR, value) for value in values):
        return False
    wordings = {words.phrase_of(value) for value in values}
    if len(wordings) > MOST_WORDINGS or any(len(wording.replace(" ", "")) > MOST_LETTERS for wording in wordings):
        return False
    # "Income 2019" and "Rent 2019" differ only in their words, and of periods only months do that.
    numbers_differ = len({re.sub(r"\D", "", value) for value in values}) > 1
    return numbers_differ or len(values) == 1 or len(words.mentioning("month", list(wordings))) == len(wordings)


def are_dated(headers: Sequence[str]) -> bool:
    """Return whether headers are periods, or else all mention a year, and several different ones."""
    years = [re.search(_YEAR, header) for header in headers]
    return names_periods(headers) or (all(years) and len({year[0] for year in years if year}) >= FEWEST_YEARS)


def holds_periods(factor: Factor) -> bool:
    """Return whether a label's values are periods."""
    if factor.glob is None and words.is_only("period", factor.column):
        return True
    return names_periods(factor.examples()) and not words.mentions("place", factor.column)
