"""Judges bounds such as <5, and letters such as the bn of 1.2 bn, by the other figures in their column."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.reading.cells.flags import is_never_a_unit, is_usual_flag, may_be_multiple
from composite_index.reading.cells.tally import ShapeCount, Tally

_MOST_PAST_A_BOUND = 0.05  # of the exact figures; a few may come from a source that doesn't censor
_BOUND_TOLERANCE = 0.02  # of the range, since 100 stands beside >99
_FLAG_REACH = 3  # times past the plain figures; the largest or smallest place may be the flagged one
_USUAL_FLAG_REACH = 30  # letters such as p and e are no unit, so only a leap in size speaks against them
_LARGEST_IN_BILLIONS = 100_000  # the world's output in dollars; a larger figure with a b is flagged
_LEAST_MULTIPLE = 30  # a typical plain figure this many times larger suggests that bn or cr is a unit


class Misfits(NamedTuple):
    """The cells that can't be read as the figure that they show."""

    bounds: Mask
    units: Mask


def find_misfits(values: Floats, records: Ints, tally: Tally) -> Misfits:
    """Check a column's bounds and flags. `records` are those of `values`, in ascending order."""

    def rows_of(entries: Iterable[ShapeCount]) -> Mask:
        rows = np.zeros(len(values), bool)
        for entry in entries:
            for marked_records in tally.marked.get(entry.shape, ()):
                rows[np.searchsorted(records, marked_records)] = True
        return rows & ~np.isnan(values)

    numbers = tally.of_kind("number")
    bounds = [entry for entry in numbers if entry.form.bound]
    is_bound = rows_of(bounds)
    exact = values[~is_bound & ~np.isnan(values)]
    misfit_bounds = np.zeros(len(values), bool)
    if bounds and len(exact):
        below = rows_of(entry for entry in bounds if entry.form.bound == "below")
        above = is_bound & ~below
        misfit_bounds[below] = _lie_inside(values[below], exact)
        misfit_bounds[above] = _lie_inside(-values[above], -exact)
        # A column has one floor. Several figures that end in a minus are an accountant's negatives.
        ends_in_minus = rows_of(entry for entry in bounds if entry.shape.endswith("-"))
        if ends_in_minus.any() and np.ptp(values[ends_in_minus]) > 0:
            misfit_bounds |= ends_in_minus

    flagged = [entry for entry in numbers if entry.form.flag]
    is_plain = ~rows_of(flagged) & ~np.isnan(values)
    if not is_plain.any():
        is_plain = rows_of(entry for entry in flagged if not may_be_multiple(entry.form.flag))
    misfit_units = np.zeros(len(values), bool)
    plain_sizes = np.abs(values[is_plain & (values != 0)])
    for letters in {entry.form.flag for entry in flagged}:
        rows = rows_of(entry for entry in flagged if entry.form.flag == letters)
        rows &= values != 0  # zero is zero in any unit
        if rows.any() and len(plain_sizes) and not _lie_among(np.abs(values[rows]), plain_sizes, letters):
            misfit_units |= rows
    return Misfits(misfit_bounds, misfit_units)


def _lie_inside(floors: Floats, exact: Floats) -> Mask:
    """Which floors have too many exact figures under them. Zeros don't count, since offices print 0 beside <5."""
    nonzero = np.sort(exact[exact != 0])
    n_under = np.searchsorted(nonzero, floors - _BOUND_TOLERANCE * _usual_range(exact))
    return n_under > _MOST_PAST_A_BOUND * len(exact)


def _usual_range(values: Floats) -> float:
    """The range of the middle half, doubled, which one very large place doesn't stretch."""
    ordered = np.sort(values)
    quarter = len(ordered) // 4
    return 2 * float(ordered[-1 - quarter] - ordered[quarter])


def _lie_among(marked_sizes: Floats, plain_sizes: Floats, letters: str) -> bool:
    typical = np.median(marked_sizes)
    if is_never_a_unit(letters) or (letters == "b" and typical >= _LARGEST_IN_BILLIONS):
        return True  # a flagged total, or another series, may be of any size
    reach = _FLAG_REACH
    if not may_be_multiple(letters):
        if is_usual_flag(letters, has_decimals=True):
            reach = _USUAL_FLAG_REACH
    elif letters != "b" and np.median(plain_sizes) > _LEAST_MULTIPLE * typical:  # b is Eurostat's commonest flag
        return False
    return bool(plain_sizes.min() / reach <= typical <= plain_sizes.max() * reach)
