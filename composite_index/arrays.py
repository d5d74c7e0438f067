"""Names for the numpy array types that signatures use, and a quick way to their distinct values."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The different values, in order, of an array with no NaN. `np.unique` imports numpy.ma, which is slow to load."""
    ordered = np.sort(values)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]


def per_draw(values: Floats) -> Any:
    """Return one figure as a float, and one for each draw of a batch as a column, so that either meets its rows."""
    return float(values) if np.ndim(values) == 0 else values[..., np.newaxis]


def in_front(values: NDArray[Any]) -> NDArray[Any]:
    """Turn a figure for each indicator, ([draws,] indicators), to meet a block of (indicators, [draws,] rows)."""
    return values.T[..., np.newaxis]
