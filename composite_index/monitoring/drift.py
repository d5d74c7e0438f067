"""Tells new data that has changed its unit, or outgrown a model's caps, from data that has merely moved."""

from collections.abc import Mapping

import numpy as np

from composite_index.arrays import Ints
from composite_index.index.baseline import Baseline, baselines
from composite_index.index.scoring import Scores
from composite_index.phrases import quoted

UNIT_RATIO = 50  # medians this far apart are in different units; real progress is far slower
RANGE_MARGIN = 5  # a few regions may be unusual ones, so they must also lie this far outside the fitted sizes
FEWEST_ROWS_FOR_A_MEDIAN = 5
PLENTY_OF_ROWS = 100  # their median is sound, even if the fit had far more
NEARLY_ALL = 0.9
PERCENT_RATIO = 20  # between the medians of shares and of percentages, with room for real change
FEWEST_CAPPED_CELLS = 5
LEAST_RISE_IN_CAPPED = 0.2  # in the share of cells; heavy caps allow twice their own share, up to the next figure
MOST_RISE_IN_CAPPED = 0.4
STANDARD_ERRORS = 3  # a rise must also be more than chance


def find_drift(scores: Scores, fitted: Mapping[str, Baseline]) -> dict[str, str]:
    """Return a sentence for each column that has drifted from the fit's baseline."""
    samples: dict[str, Ints | None] = {"": None}
    if scores.panel:  # a long, sound history would hide one broken year
        periods = scores.panel.periods
        for period in periods.names:
            if period not in scores.model.periods:
                samples[f" in {period}"] = np.flatnonzero(periods.rows_in(period))
    drift = {}
    for when, rows in samples.items():
        for name, now in baselines(scores, rows).items():
            problem = _unit_change(fitted[name], now) or _flattening(fitted[name], now)
            if problem:
                drift[name] = f"{quoted(name)}{when} {problem}."
    return drift


def _unit_change(then: Baseline, now: Baseline) -> str | None:
    enough_rows = now.rows >= max(FEWEST_ROWS_FOR_A_MEDIAN, min(then.rows / 2, PLENTY_OF_ROWS))
    if enough_rows and then.positive > NEARLY_ALL and not now.positive:
        return "has no value above zero, though nearly all were in the fit"
    if not then.median or not now.median:
        return None
    ratio = max(now.median / then.median, then.median / now.median)
    far_outside = now.median < then.smallest / RANGE_MARGIN or now.median > then.largest * RANGE_MARGIN
    lower_top, higher_top = sorted((then.largest, now.largest))
    shares_and_percentages = ratio > PERCENT_RATIO and lower_top <= 1 and PERCENT_RATIO < higher_top <= 100
    if (ratio >= UNIT_RATIO and (enough_rows or far_outside)) or (enough_rows and shares_and_percentages):
        return f"looks like a change of unit: its median size is {now.median:.4g}, and was {then.median:.4g} in the fit"
    return None


def _flattening(then: Baseline, now: Baseline) -> str | None:
    by_chance = STANDARD_ERRORS * np.sqrt(then.capped * (1 - then.capped) / max(1, now.rows))
    allowed_rise = max(LEAST_RISE_IN_CAPPED, min(2 * then.capped, MOST_RISE_IN_CAPPED), by_chance)
    if now.capped * now.rows < FEWEST_CAPPED_CELLS or now.capped <= then.capped + allowed_rise:
        return None
    return (
        f"has outgrown the model's caps, which would flatten {now.capped:.0%} of its cells, "
        f"against {then.capped:.0%} in the fit"
    )
