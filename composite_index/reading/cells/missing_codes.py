"""Numbers that are not measurements: infinity, and codes for a missing value such as -999 or -9."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.errors import DataError, together
from composite_index.phrases import listing, quoted
from composite_index.table import Summary, Table, spread_sample, summarise

_LONG_CODE = r"""(?x)
      -( 99+(\.9+)? | 99+[78] | 888+ | 777+ | 6666+
       | ([1-5])\3{5,}      # the American Community Survey's -222222222 and its kin
       )
    | 999+(\.9+)? | 999+[78] | 8888+ | 7777+
"""
# These are common as data too, so they need more evidence. Surveys use each one's neighbours along with it.
_SHORT_CODES = {-9.0: (-8.0, -7.0), -1.0: (), 99.0: (98.0, 97.0)}
_LARGEST = 1e150  # its square is still a float
_WIDTHS_ABOVE = 3  # a positive code must lie this many ranges above the rest, since real data has long right tails
_GLANCE_VALUES = 200  # a neighbour among these clears a short code, and spares a pass over the column
_MIN_OTHERS = 8  # fewer values have no range that a short code could be far from
_CLEAR_OF_ZERO = 9  # a column that starts this high is not about to turn negative
_WIDTHS_BELOW = 0.2  # if it also starts this many ranges above the code
_MIN_REPEATS = 3  # of a column's only negative value; measurements don't tie so
_MIN_DISTINCT = 10  # on a shorter scale, they do


class _Suspect(NamedTuple):
    """An apparent code in one column, and the range of the values that are none."""

    name: str
    code: float
    low: float
    high: float


def refuse_missing_codes(table: Table, real: Sequence[float]) -> None:
    """Stop at every apparent code that is not in `real`, and at every number that is too large to be data."""
    suspects = []
    huge = []
    for name, summary in table.summaries.items():
        extremes = [extreme for extreme in {summary.low, summary.high} if abs(extreme) > _LARGEST]
        huge += [(name, extreme) for extreme in extremes]
        if not extremes:
            suspects += _find_codes(name, table.numbers[name], summary, real)
    errors = []
    if huge:
        errors.append(_huge_values_error(table, huge))
    if suspects:
        errors.append(_codes_error(table, suspects))
    if errors:
        raise together(errors)


def _place_of(table: Table, name: str, value: float) -> str:
    return table.place(int(np.argmax(table.numbers[name] == value)), name)


def _huge_values_error(table: Table, huge: Sequence[tuple[str, float]]) -> DataError:
    name, value = huge[0]
    problem = "infinity is not a value" if np.isinf(value) else f"{value:g} is too large to compute with"
    marks = list(dict.fromkeys(repr(extreme) for _, extreme in huge))
    return DataError(f"{_place_of(table, name, value)}: {problem}. Correct the cell, or leave it out.", {"na": marks})


def _codes_error(table: Table, suspects: Sequence[_Suspect]) -> DataError:
    first, *others = suspects
    problem = (
        f"{_place_of(table, first.name, first.code)}: {first.code:.12g} looks like a code for a missing value, "
        f"since the other values run from {first.low:g} to {first.high:g}."
    )
    if others:
        problem += f" Likewise {listing(f'{other.code:.12g} in {quoted(other.name)}' for other in others)}."
    codes = list(dict.fromkeys(suspect.code for suspect in suspects))
    marks = []
    for code in codes:
        names = [suspect.name for suspect in suspects if suspect.code == code]
        if _is_a_code_everywhere(table, code, names):
            marks.append(f"{code:.12g}")
        else:
            marks += [f"{name}={code:.12g}" for name in names]
    return DataError(problem, {"na": marks}, {"real": [f"{code:.12g}" for code in codes]})


def _is_a_code_everywhere(table: Table, code: float, names: Sequence[str]) -> bool:
    """Whether one mark can serve all columns: it is like -999, and no other column has it as data."""
    if code > 0 or not _is_long_code(code):
        return False
    return not any((values == code).any() for name, values in table.numbers.items() if name not in names)


def _is_long_code(value: float) -> bool:
    text = f"{value:.12g}"
    digits = text.removeprefix("-").replace(".", "")
    repeats_a_digit = len(digits) > 1 and len(set(digits[:-1])) == 1  # spares most values the pattern
    return repeats_a_digit and bool(re.fullmatch(_LONG_CODE, text))


def _find_codes(name: str, values: Floats, summary: Summary, real: Sequence[float]) -> list[_Suspect]:
    others = values
    candidates: list[float] = []
    # A file may use -999 and -888 together, so all the codes are peeled off before any is judged.
    while codes := _codes_at_the_extremes(others, summary, candidates, real):
        candidates += codes
        others = others[~np.isin(others, codes)]
        summary = summarise(others)
    if not candidates or len(others) - summary.gaps <= 1:  # there is no range to judge by
        return []
    others = others[~np.isnan(others)]
    short = [code for code in candidates if not _is_long_code(code)]
    far_short = [code for code in short if _is_far_short_code(code, int((values == code).sum()), others)]
    data = [summary.low, summary.high, *(code for code in short if code not in far_short)]
    low, high = min(data), max(data)
    far_long = [code for code in candidates if code not in short and _is_far_outside(code, low, high)]
    return [_Suspect(name, code, low, high) for code in far_long + far_short]


def _codes_at_the_extremes(
    values: Floats, summary: Summary, peeled: Sequence[float], real: Sequence[float]
) -> list[float]:
    codes = []
    for extreme in (summary.low, summary.high):
        follows_a_code = any(extreme in _SHORT_CODES.get(code, ()) for code in peeled)
        is_short = follows_a_code or (extreme in _SHORT_CODES and not _has_a_neighbour(extreme, values))
        if (is_short or _is_long_code(extreme)) and extreme not in real and extreme not in codes:
            codes.append(extreme)
    return codes


def _has_a_neighbour(code: float, values: Floats) -> bool:
    """Whether a glance finds a value so near a short code that the code can't be far from the rest."""
    glance = spread_sample(values, _GLANCE_VALUES)
    is_near = (np.abs(glance - code) < abs(code) / 2) & (glance != code)
    for companion in _SHORT_CODES[code]:
        is_near &= glance != companion
    return bool(is_near.any())


def _is_far_outside(code: float, low: float, high: float) -> bool:
    width = high - low
    if code < 0:
        return low >= 0 or low - code > width
    return code - high > max(_WIDTHS_ABOVE * width, high)


def _is_far_short_code(code: float, n_cells: int, others: Floats) -> bool:
    low, high = float(others.min()), float(others.max())
    width = high - low
    if len(others) < _MIN_OTHERS or width == 0:
        return False
    if code > 0:
        return _is_far_outside(code, low, high)
    if low < 0:
        return code != -1 and low - code > width
    if low - code > width or (low >= _CLEAR_OF_ZERO and low - code > _WIDTHS_BELOW * width):
        return True
    # Many cells of one negative value, with no slope of small values that leads down to it.
    if n_cells < _MIN_REPEATS or len(np.unique(others)) < _MIN_DISTINCT:
        return False
    return bool((others % 1).any() or n_cells > np.count_nonzero(others <= 1) or code != -1)
