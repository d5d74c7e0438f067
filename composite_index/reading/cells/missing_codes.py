"""Numbers that are not measurements: infinity, and codes for a missing value such as -999."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from composite_index.errors import DataError
from composite_index.table import Summary, Table, summarise, summarise_all

_USUAL_CODE = re.compile(
    r"""
      -( 99+(\.9+)? | 99+[78] | 888+ | 777+ | 6666+
       | ([1-5])\3{5,}      # the American Community Survey's -222222222 and its kin
       )
    | 999+(\.9+)? | 999+[78] | 8888+ | 7777+
    """,
    re.VERBOSE,
)
_NUMERIC_MARK = re.compile(r"[-+]?\d+([.,]\d*)?")
_LARGEST = 1e150  # its square is still a float
_WIDTHS_ABOVE = 3  # a positive code must lie this many ranges above the rest, since real data has long right tails


def without_missing_codes(table: Table, na: Sequence[str], real: Sequence[float]) -> Table:
    """Blank the numbers that `na` names, and refuse any apparent code that is in neither `na` nor `real`."""
    declared = [float(mark.replace(",", ".")) for mark in na if _NUMERIC_MARK.fullmatch(mark)]
    blanked = {}
    for name, summary in table.summaries.items():
        codes = [code for code in declared if summary.low <= code <= summary.high]
        if codes:
            values = table.numbers[name]
            blanked[name] = np.where(np.isin(values, codes), np.nan, values)
    table = replace(
        table,
        numbers={**table.numbers, **blanked},
        summaries={**table.summaries, **summarise_all(blanked)},
    )
    for name in table.numbers:
        _refuse_huge_values(table, name)
        _refuse_undeclared_codes(table, name, real)
    return table


def _place_of(table: Table, name: str, value: float) -> str:
    return table.place(int(np.argmax(table.numbers[name] == value)), name)


def _refuse_huge_values(table: Table, name: str) -> None:
    summary = table.summaries[name]
    for extreme in (summary.low, summary.high):
        if abs(extreme) > _LARGEST:
            problem = "infinity is not a value" if np.isinf(extreme) else f"{extreme:g} is too large to compute with"
            raise DataError(f"{_place_of(table, name, extreme)}: {problem}. Correct or empty the cell.")


def _refuse_undeclared_codes(table: Table, name: str, real: Sequence[float]) -> None:
    others = table.numbers[name]
    summary = table.summaries[name]
    suspects: list[float] = []
    # A file may use -999 and -888 together, so all the codes are peeled off before any is judged.
    while codes := _codes_at_the_extremes(summary, real):
        suspects += codes
        others = others[~np.isin(others, codes)]
        summary = summarise(others)
    if len(others) - summary.gaps <= 1:  # there is no range to judge by
        return
    for code in suspects:
        if _is_far_outside(code, summary.low, summary.high):
            raise DataError(
                f"{_place_of(table, name, code)}: {code:.12g} looks like a code for a missing value, "
                f"since the other values run from {summary.low:g} to {summary.high:g}. "
                f"Add --na {code:.12g} if it is, or --real {code:.12g} if it is data."
            )


def _codes_at_the_extremes(summary: Summary, real: Sequence[float]) -> list[float]:
    extremes = (summary.low, summary.high)
    return [value for value in extremes if _USUAL_CODE.fullmatch(f"{value:.12g}") and value not in real]


def _is_far_outside(code: float, low: float, high: float) -> bool:
    width = high - low
    if code < 0:
        return low >= 0 or low - code > width
    return code - high > max(_WIDTHS_ABOVE * width, high)
