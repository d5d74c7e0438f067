"""Spells the dates and periods that Stata and SPSS store as counts.

A count that is no possible date is spelled as the number that it is, so that one bad cell never refuses a file.
"""

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Mask
from composite_index.arrow import Text
from composite_index.reading.sheet import Cells

MILLISECONDS_IN_A_DAY = 86_400_000

_FIRST_YEAR = 1
_LAST_YEAR = 9999


def spell_times(counts: Floats, epoch: str, milliseconds_each: int) -> Cells:
    """Spell counts of time since the day `epoch` as 2020-01-31, with the time of day if it is not midnight."""
    start = np.datetime64(epoch, "ms").astype(np.int64)
    earliest = np.datetime64(f"{_FIRST_YEAR:04}-01-01", "ms").astype(np.int64)
    latest = np.datetime64(f"{_LAST_YEAR}-12-31T23:59:59", "ms").astype(np.int64)
    distinct, positions = np.unique(counts, return_inverse=True)
    with np.errstate(over="ignore"):
        times = np.rint(distinct * milliseconds_each) + start
    is_possible = (times >= earliest) & (times <= latest)
    stamps = arrow.from_numpy(np.where(is_possible, times, 0).astype(np.int64)).view("timestamp[ms]")
    text = arrow.replaced(arrow.as_text(stamps), r"( 00:00:00)?\.000$", "")
    return Cells(text=arrow.take(_or_numbers(is_possible, text, distinct), positions))


def spell_periods(counts: Floats, first_year: int, periods_in_a_year: int, pattern: str) -> Cells:
    """Spell counts of periods since the start of `first_year`. `pattern` formats a year and a period of it, from 1."""
    distinct, positions = np.unique(counts, return_inverse=True)
    years = first_year + np.floor(distinct / periods_in_a_year)
    is_possible = (years >= _FIRST_YEAR) & (years <= _LAST_YEAR)
    spellings = []
    for count in np.floor(np.where(is_possible, distinct, 0)).astype(int).tolist():
        n_years, period = divmod(count, periods_in_a_year)
        spellings.append(pattern.format(first_year + n_years, period + 1))
    return Cells(text=arrow.take(_or_numbers(is_possible, arrow.from_strings(spellings), distinct), positions))


def _or_numbers(is_possible: Mask, text: Text, counts: Floats) -> Text:
    return arrow.if_else(is_possible, text, Cells(counts).as_text())
