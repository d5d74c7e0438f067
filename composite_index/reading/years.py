"""Periods in headers and in cells."""

import re
from collections.abc import Sequence

from composite_index.reading.layout.rows import FIRST_YEAR, LAST_YEAR

PERIOD_COLUMN = "year"

# As publishers and programs write a year: 2019, Y2019, X2019, "2019 [YR2019]", 2019*, "2019 (p)" or 2019年.
_YEAR_HEADER = re.compile(r"(?:[XYF]|YR)? ?(\d{4})(?:\.0)?(?: ?\[YR\d{4}\]| ?[*¹²³]+| ?\(\w{1,2}\)| ?[年년])?", re.I)
_OTHER_PERIOD_HEADER = re.compile(r"(\d{4})(?: ?[-/\u2013] ?| )?(?:[QHS][1-4]|M?\d\d|\d{4})")


def period_of_header(header: str) -> str | None:
    """Return the period that a header names, or None. A year loses its decorations, so that sources agree."""
    match = _YEAR_HEADER.fullmatch(header) or _OTHER_PERIOD_HEADER.fullmatch(header)
    if not match or not FIRST_YEAR <= int(match[1]) <= LAST_YEAR:
        return None
    return match[1] if match.re is _YEAR_HEADER else header


def periods_across(headers: Sequence[str]) -> dict[str, str]:
    """Return the headers that name periods, each with its period."""
    periods = {header: period_of_header(header) for header in headers}
    return {header: period for header, period in periods.items() if period is not None}


def year_of(period: str) -> int | None:
    """Return the year in which a period starts, if its name tells."""
    match = re.search(r"(?<!\d)\d{4}", period)
    return int(match[0]) if match else None


def is_among(period: str, years: tuple[int, int] | None) -> bool:
    """Return whether a period starts in the range of `--years`. Without a range, all do."""
    year = year_of(period)
    return years is None or (year is not None and years[0] <= year <= years[1])


def in_time_order(periods: Sequence[str]) -> list[str]:
    """Return periods by the numbers in their names, which is their order if each starts with its year."""
    return sorted(periods, key=lambda period: list(map(int, re.findall(r"\d+", period))))
