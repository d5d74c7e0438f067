"""Periods in headers and in cells."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from composite_index.reading.layout.rows import FIRST_YEAR, LAST_YEAR

PERIOD_COLUMN = "year"

# As publishers and programs write a year: 2019, Y2019, X2019, "2019 [YR2019]", 2019*, "2019 (p)" or 2019年.
_YEAR_HEADER = re.compile(r"(?:[XYF]|YR)? ?(\d{4})(?:\.0)?(?: ?\[YR\d{4}\]| ?[*¹²³]+| ?\(\w{1,2}\)| ?[年년])?", re.I)
_REMARKED_YEAR = re.compile(r"(\d{4}) *(?:[^\d]+|\d/)")
_STEM_AND_YEAR = re.compile(r"(.*[^\d\W_])[ _.,(-]*(\d{4})\)?")
_DATE = re.compile(r"(\d{4})-(\d\d-\d\d)(?:[ T]00:00.*)?")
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


def with_remarked_years(periods: Mapping[str, str], headers: Sequence[str]) -> dict[str, str]:
    """Add the headers such as "2020 estimate" that stand among plain years, for a year that no other column has."""
    years = {header: _REMARKED_YEAR.fullmatch(header) for header in headers if header not in periods}
    remarked = {header: match[1] for header, match in years.items() if match and match[1] not in periods.values()}
    return {header: {**periods, **remarked}[header] for header in headers if header in periods or header in remarked}


def stems_of(headers: Sequence[str]) -> dict[str, dict[str, str]]:
    """Return the words that stand before several years, as in lex_2018 and lex_2019, each with its headers' years."""
    stems: dict[str, dict[str, str]] = defaultdict(dict)
    for header in headers:
        match = _STEM_AND_YEAR.fullmatch(header)
        if match and FIRST_YEAR <= int(match[2]) <= LAST_YEAR:
            stems[match[1]][header] = match[2]
    return {stem: years for stem, years in stems.items() if len(years) > 1}


def as_periods(cells: Sequence[str]) -> list[str]:
    """Return a label's distinct cells as periods. Dates that all fall on one day of the year stand for their years."""
    dates = [_DATE.fullmatch(cell) for cell in cells]
    if len(cells) > 1 and all(dates) and len({date[2] for date in dates if date}) == 1:
        return [cell[:4] for cell in cells]
    return [period_of_header(cell) or cell for cell in cells]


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
