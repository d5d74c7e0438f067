"""Numbers that are not measurements: infinity, and codes for a missing value such as -999."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from composite_index.errors import DataError
from composite_index.table import Table, summarise, summarise_all

_CODE = re.compile(r"-(99+(\.9+)?|99+[78]|888+|777+|6666+|([1-5])\3{5,})|999+(\.9+)?|999+[78]|8888+|7777+")
_LARGEST = 1e150  # whose square is still a float


def _as_floats(tokens: Sequence[str]) -> list[float]:
    return [float(token.replace(",", ".")) for token in tokens if re.fullmatch(r"[-+]?\d+([.,]\d*)?", token)]


def _far_outside(code: float, low: float, high: float) -> bool:
    if code < 0:
        return low >= 0 or low - code > high - low
    return code - high > max(3 * (high - low), high)


def _check(table: Table, name: str, real: Sequence[float]) -> None:
    def place(value: float) -> str:
        return table.place(int(np.argmax(table.numbers[name] == value)), name)

    rest, summary, suspects = table.numbers[name], table.summaries[name], list[float]()
    for extreme in summary[:2]:
        if abs(extreme) > _LARGEST:
            problem = "infinity is not a value" if np.isinf(extreme) else f"{extreme:g} is too large to compute with"
            raise DataError(f"{place(extreme)}: {problem}. Correct or empty the cell.")
    # A file may use -999 and -888 together, so all the codes are peeled off before any is judged.
    while codes := [end for end in summary[:2] if _CODE.fullmatch(f"{end:.12g}") and end not in real]:
        suspects += codes
        rest = rest[~np.isin(rest, codes)]
        summary = summarise(rest)
    for code in suspects:
        if len(rest) - summary.gaps > 1 and _far_outside(code, summary.low, summary.high):
            raise DataError(
                f"{place(code)}: {code:.12g} looks like a code for a missing value, since the other values run from "
                f"{summary.low:g} to {summary.high:g}. Add --na {code:.12g} if it is, "
                f"or --real {code:.12g} if it is data."
            )


def without_missing_codes(table: Table, na: Sequence[str], real: Sequence[str]) -> Table:
    """Blanks the numbers that --na names, and refuses the codes that nobody declared."""
    blanked, declared = {}, _as_floats(na)
    for name, (low, high, _, _) in table.summaries.items():
        if codes := [code for code in declared if low <= code <= high]:
            blanked[name] = np.where(np.isin(table.numbers[name], codes), np.nan, table.numbers[name])
    table = replace(
        table, numbers={**table.numbers, **blanked}, summaries={**table.summaries, **summarise_all(blanked)}
    )
    for name in table.numbers:
        _check(table, name, _as_floats(real))
    return table
