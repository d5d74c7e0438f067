"""Finds a column whose median size has moved so far that its unit must have changed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.index.baseline import Baseline, Profile
from composite_index.index.panel import Periods, time_order

UNIT_RATIO = 7  # catches a factor of ten despite real change in the other direction
RANGE_MARGIN = 5  # a few regions may be unusual ones, so they must also lie this far outside the fitted sizes
WILD_STEP = 3  # a median that has moved so far between two periods of the fit may well do more
STEPS_OF_ONE_FAULT = 2  # into a broken period, and out of it
MIXED_SIGNS = 0.9  # a column with a smaller share of its values on either side of zero is centred near it
SPREAD_RATIO = 2  # such a column's median size swings freely, so its largest size must have moved too
_ROUNDING = 1 - 1e-3  # medians are saved to four digits, and exactly seven times must count


class Timeline(NamedTuple):
    """The periods of new data, set among those of the fit."""

    names: Sequence[str]  # of the new data's periods
    in_fit: Ints  # each one's position among the fit's periods, or -1
    places: Ints | None  # each one's place in time, among the periods of both; None if their names don't settle that
    fit_places: Ints | None

    @classmethod
    def of(cls, periods: Periods | None, fitted: Sequence[str]) -> "Timeline":
        """A table with no periods counts as one period, of unknown date."""
        if periods is None:
            return cls([""], np.array([-1]), None, None)
        positions = {name: position for position, name in enumerate(fitted)}
        in_fit = np.array([positions.get(name, -1) for name in periods.names])
        is_new = in_fit < 0
        order = time_order([*fitted, *(name for name in periods.names if name not in positions)])
        if order is None:
            return cls(periods.names, in_fit, None, None)
        places = np.argsort(order)
        in_both = np.where(is_new, len(fitted) + np.cumsum(is_new) - 1, in_fit)
        return cls(periods.names, in_fit, places[in_both], places[: len(fitted)])

    def when(self, period: int) -> str:
        """Words for a message, such as ` in 2020`."""
        return f" in {self.names[period]}" if self.names[period] else ""


class UnitChange(NamedTuple):
    """A period's median size, and the one that it is too far from."""

    period: int
    median: float
    before: float
    period_before: int | None = None  # None if `before` is from the fit


def find_unit_change(then: Baseline, now: Profile, timeline: Timeline) -> UnitChange | None:
    """Return a period in which a column seems to be in another unit, if there is one."""
    if not then.median:
        return None
    medians = now.sound_medians(then.rows)
    if then.period_medians is None or np.isnan(then.period_medians).all():
        change = _without_history(then, now, medians, timeline)
    else:
        change = _against_history(then, then.period_medians, now, medians, timeline)
    return change or _far_outside(then, now)


def _ratio(first: Floats, second: Floats | float) -> Floats:
    """The larger size over the smaller, or NaN if either is unknown."""
    with np.errstate(over="ignore"):
        ratios: Floats = np.maximum(first / second, second / first)
    return ratios


def _has_moved(then: Baseline, now: Profile, medians: Floats, before: Floats | float) -> Mask:
    """The periods whose median is too far from `before`."""
    moved = _ratio(medians, before) >= UNIT_RATIO * _ROUNDING
    if then.low is not None and then.low < 0 and 1 - MIXED_SIGNS < then.positive < MIXED_SIGNS:
        has_widened = now.largest > then.largest * SPREAD_RATIO
        has_narrowed = now.largest < then.largest / SPREAD_RATIO
        moved &= np.where(medians > before, has_widened, has_narrowed)
    return moved


def _first(moved: Mask, medians: Floats, before: Floats | float, neighbours: Ints | None = None) -> UnitChange | None:
    if not moved.any():
        return None
    period = int(np.argmax(moved))
    period_before = None if neighbours is None or neighbours[period] < 0 else int(neighbours[period])
    return UnitChange(period, medians[period], np.broadcast_to(before, medians.shape)[period], period_before)


def _against_history(
    then: Baseline, history: Floats, now: Profile, medians: Floats, timeline: Timeline
) -> UnitChange | None:
    """Hold a revised period against itself, and a new one against its neighbour in time."""
    own = np.where(timeline.in_fit >= 0, history[timeline.in_fit], np.nan)
    revision = _first(_ratio(medians, own) >= UNIT_RATIO * _ROUNDING, medians, own)
    if revision:
        return revision
    is_new = np.isnan(own)
    known = history[~np.isnan(history)]
    is_wild = (_ratio(known[1:], known[:-1]) >= WILD_STEP).any()
    if is_wild or timeline.places is None or timeline.fit_places is None:
        nearest = np.clip(medians, known.min(), known.max())
        return _first(is_new & _has_moved(then, now, medians, nearest), medians, nearest)

    n_places = max(timeline.places.max(), timeline.fit_places.max()) + 1
    series = np.full(n_places, np.nan)
    series[timeline.fit_places] = history
    first_fitted = int(np.argmax(~np.isnan(series)))
    added = np.flatnonzero(is_new & ~np.isnan(medians))
    series[timeline.places[added]] = medians[added]
    period_at = np.full(n_places, -1)
    period_at[timeline.places[added]] = added
    neighbours = _towards(first_fitted, series)[timeline.places]
    before = series[neighbours]
    return _first(is_new & _has_moved(then, now, medians, before), medians, before, period_at[neighbours])


def _towards(anchor: int, series: Floats) -> Ints:
    """For each known value of a series, the position of the next known one on the way to `anchor`."""
    neighbours = np.arange(len(series))
    known = np.flatnonzero(~np.isnan(series))
    later, earlier = known[known >= anchor], known[known <= anchor]
    neighbours[later[1:]] = later[:-1]
    neighbours[earlier[:-1]] = earlier[1:]
    return neighbours


def _without_history(then: Baseline, now: Profile, medians: Floats, timeline: Timeline) -> UnitChange | None:
    """With one median from the fit, some period must be near it, and each of the others near its neighbour."""
    known = medians[~np.isnan(medians)]
    if not len(known):
        return None
    moved = _has_moved(then, now, medians, then.median)
    if moved.sum() == len(known):
        return _first(moved, medians, then.median)
    if timeline.places is None:
        return _first(moved & (timeline.in_fit < 0), medians, then.median)
    if np.count_nonzero(_ratio(known[1:], known[:-1]) >= WILD_STEP) > STEPS_OF_ONE_FAULT:
        is_outside = (medians < then.smallest) | (medians > then.largest)
        return _first(moved & is_outside, medians, then.median)
    neighbours = _towards(int(np.nanargmin(_ratio(medians, then.median))), medians)
    return _first(_has_moved(then, now, medians, medians[neighbours]), medians, medians[neighbours], neighbours)


def _far_outside(then: Baseline, now: Profile) -> UnitChange | None:
    """However few the rows, their median can't lie far outside all the sizes that the fit saw."""
    is_outside = now.median > then.largest * RANGE_MARGIN
    if then.low is not None and then.low > 0:  # where there are zeros or both signs, any small size is natural
        is_outside |= now.median < then.smallest / RANGE_MARGIN
    is_few = np.isnan(now.sound_medians(then.rows))
    return _first(is_few & is_outside & _has_moved(then, now, now.median, then.median), now.median, then.median)
