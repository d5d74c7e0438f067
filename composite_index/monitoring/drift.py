"""Tells new data that can't be right, or has outgrown a model's caps, from data that has merely moved."""

from collections.abc import Mapping

import numpy as np

from composite_index.index.baseline import FEWEST_ROWS_FOR_A_MEDIAN, Baseline, Profile, period_profiles
from composite_index.index.scoring import Scores
from composite_index.monitoring.units import RANGE_MARGIN, Timeline, find_unit_change
from composite_index.phrases import counted, quoted
from composite_index.table import Table

WIDTHS_OUTSIDE = 2  # of the fitted range; real change seldom takes a region further
PERCENT = 100
MISSED_BY_A_SAMPLE = 0.003  # of the rows: ten times the share that is likely to lie outside a sample's range
NEARLY_ALL = 0.9
FEWEST_CAPPED_CELLS = 5
LEAST_RISE_IN_CAPPED = 0.2  # in the share of cells; heavy caps allow twice their own share, up to the next figure
MOST_RISE_IN_CAPPED = 0.4
STANDARD_ERRORS = 3  # a rise must also be more than chance


def find_drift(scores: Scores, fitted: Mapping[str, Baseline]) -> dict[str, str]:
    """Return a sentence for each column that has drifted from the fit's baseline.

    Each period is judged on its own, since a long, sound history would hide one broken year.
    """
    timeline = Timeline.of(scores.panel.periods if scores.panel else None, scores.model.periods)
    drift = {}
    for name, now in period_profiles(scores).items():
        then = fitted[name]
        problem = (
            _lost_sign(then, now, timeline)
            or _unit_change(then, now, timeline)
            or _impossible_values(then, scores.table, name)
            or _flattening(then, now, timeline)
        )
        if problem:
            drift[name] = f"{quoted(name)}{problem}."
    return drift


def _lost_sign(then: Baseline, now: Profile, timeline: Timeline) -> str | None:
    if then.positive <= NEARLY_ALL or now.n_positive.all():
        return None
    was_positive = timeline.in_fit < 0
    if then.period_medians is not None and then.low is not None and then.low >= 0:
        was_positive |= then.period_medians[timeline.in_fit] > 0
    enough_values = now.has_enough_values(then.rows) & (now.n_values >= FEWEST_ROWS_FOR_A_MEDIAN)
    periods = np.flatnonzero(was_positive & enough_values & (now.n_positive == 0))
    if not len(periods):
        return None
    return f"{timeline.when(periods[0])} has no value above zero, though nearly all were in the fit"


def _unit_change(then: Baseline, now: Profile, timeline: Timeline) -> str | None:
    change = find_unit_change(then, now, timeline)
    if change is None:
        return None
    before = " in the fit" if change.period_before is None else timeline.when(change.period_before)
    return (
        f"{timeline.when(change.period)} looks like a change of unit: "
        f"its median size is {change.median:.4g}, and was {change.before:.4g}{before}"
    )


def _possible_range(low: float, high: float) -> tuple[float, float]:
    """The values that a column may come to hold, if it ran from `low` to `high` in the fit."""
    margin = WIDTHS_OUTSIDE * (high - low)
    floor = min(low / RANGE_MARGIN, low * RANGE_MARGIN)
    ceiling = max(high / RANGE_MARGIN, high * RANGE_MARGIN)
    if low >= 0 and high <= PERCENT:
        ceiling = min(ceiling, PERCENT)
    return min(low - margin, floor), max(high + margin, ceiling)


def _impossible_values(then: Baseline, table: Table, name: str) -> str | None:
    summary = table.summaries[name]
    low = then.low
    if low is None:  # the fit had zeros or negative values, and the new data is the only guide to which
        low = -then.largest if summary.low < 0 or not then.positive else 0.0
    floor, ceiling = _possible_range(low, then.high)
    if not (summary.low < floor or summary.high > ceiling):
        return None
    values = table.numbers[name]
    rows = np.flatnonzero((values < floor) | (values > ceiling))
    has_long_tail = then.largest > RANGE_MARGIN * then.median
    if then.range_is_sampled and has_long_tail and len(rows) <= MISSED_BY_A_SAMPLE * table.rows:
        return None
    row = int(rows[0])
    place = table.locate(int(table.records[row]), name)
    return (
        f" has {counted(len(rows), 'value')} far outside the fitted range of {low:.6g} to {then.high:.6g}, "
        f"such as {values[row]:.6g} at {place} ({table.row_name(row)})"
    )


def _flattening(then: Baseline, now: Profile, timeline: Timeline) -> str | None:
    """Each new period is judged, and all the rows together. A period of the fit may always have been capped heavily."""
    if not now.n_capped.any():
        return None
    new_periods = np.flatnonzero(timeline.in_fit < 0)
    n_values = np.maximum(1, np.append(now.n_values[new_periods], now.n_values.sum()))
    n_capped = np.append(now.n_capped[new_periods], now.n_capped.sum())
    shares = n_capped / n_values
    by_chance = STANDARD_ERRORS * np.sqrt(then.capped * (1 - then.capped) / n_values)
    allowed_rise = np.maximum(max(LEAST_RISE_IN_CAPPED, min(2 * then.capped, MOST_RISE_IN_CAPPED)), by_chance)
    outgrown = (n_capped >= FEWEST_CAPPED_CELLS) & (shares > then.capped + allowed_rise)
    if not outgrown.any():
        return None
    position = int(np.argmax(outgrown))
    when = timeline.when(new_periods[position]) if position < len(new_periods) else ""
    return (
        f"{when} has outgrown the model's caps, which would flatten {shares[position]:.0%} of its cells, "
        f"against {then.capped:.0%} in the fit"
    )
