"""Widens single-precision numbers to what was typed: -99.9, where a plain conversion gives -99.90000152587891.

The result is the shortest decimal that is stored as the same single, which is what a CSV export would hold.
"""

import numpy as np
from numpy.typing import NDArray

from composite_index.arrays import Floats

_FRACTION_BITS = 23
_EXPONENT_BIAS = 127
_EXPONENTS = 256
_LARGEST_EXACT_WHOLE = 2**24
_BLOCK = 1 << 15  # values at a time, so that the scratch arrays stay in the processor's cache
_LONG_CODE_DIGITS = (8, 9, 10)  # codes such as 99999999 or -666666666 have more digits than a single holds


def _decimal_scales() -> Floats:
    """For each sign and exponent, the power of ten of the finest decimal place that its singles all tell apart."""
    spacings = 2.0 ** (np.arange(_EXPONENTS) - _EXPONENT_BIAS - _FRACTION_BITS)
    places = np.floor(-np.log10(spacings))
    return np.tile([float(f"1e{place:.0f}") for place in places], 2)


_SCALES = _decimal_scales()


def as_typed(singles: NDArray[np.float32]) -> Floats:
    """Return the shortest decimals that are stored as these singles."""
    values = np.empty(len(singles))
    with np.errstate(all="ignore"):
        for start in range(0, len(singles), _BLOCK):
            block = slice(start, start + _BLOCK)
            values[block] = _widen(np.ascontiguousarray(singles[block]))
    return values


def _widen(singles: NDArray[np.float32]) -> Floats:
    scales = _SCALES.take(singles.view(np.uint32) >> _FRACTION_BITS)
    values = _rounded(singles, scales)
    # One more place is finer than the singles are, so it always leads back to the same one.
    too_short = np.flatnonzero(values.astype(np.float32) != singles)
    values[too_short] = _rounded(singles[too_short], scales[too_short] * 10)
    large = np.flatnonzero(np.abs(singles) > _LARGEST_EXACT_WHOLE)
    if len(large):
        values[large] = _with_long_codes(np.rint(values[large]), singles[large])
    return values


def _rounded(singles: NDArray[np.float32], scales: Floats) -> Floats:
    values = singles * scales
    np.rint(values, out=values)
    values /= scales
    return values


def _with_long_codes(values: Floats, singles: NDArray[np.float32]) -> Floats:
    """Restore the missing-value codes of one repeated digit, which the shortest decimal would hide."""
    sizes = np.abs(singles)
    for n_digits in _LONG_CODE_DIGITS:
        for digit in "123456789":
            code = float(digit * n_digits)
            rows = np.flatnonzero(sizes == np.float32(code))
            values[rows] = np.copysign(code, values[rows])
    return values
