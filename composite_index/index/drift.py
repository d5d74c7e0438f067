"""Tells new data that has changed its unit, or outgrown a model's caps, from data that has merely moved."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from composite_index.arrays import Mask
from composite_index.errors import DriftError
from composite_index.index.model import Treatment
from composite_index.index.preparation import count_capped, derived
from composite_index.index.scoring import Scores
from composite_index.phrases import flag, quoted
from composite_index.table import spread_sample

_UNIT_RATIO = 50
_RANGE_MARGIN = 5


@dataclass(frozen=True)
class Baseline:
    """A raw column as a fit saw it. Sizes are absolute values, zeros aside."""

    rows: int  # with a value, in an average period
    smallest: float
    median: float
    largest: float
    positive: float  # this and the next are shares of the cells
    capped: float


def baselines(scores: Scores, rows: Mask | None = None) -> dict[str, Baseline]:
    """Of all the rows, or of one period's."""
    table, model, found = scores.table, scores.model, {}
    periods = len(scores.panel.periods.names) if scores.panel and rows is None else 1
    chosen = spread_sample(np.arange(table.rows) if rows is None else np.flatnonzero(rows), 5_000)
    sampled = replace(table, numbers={name: values[chosen] for name, values in table.numbers.items()})
    for treatment in (*map(Treatment, model.denominators), *model.treatments):
        values = sampled.numbers[treatment.name]
        count = max(1, int(np.count_nonzero(~np.isnan(values))))
        sizes = np.sort(np.abs(values[np.abs(values) > 0]))
        low, middle, high = sizes[[0, len(sizes) // 2, -1]].tolist() if len(sizes) else (0.0, 0.0, 0.0)
        capped = count_capped(derived(sampled, treatment), treatment) if treatment.caps else 0
        positive = float(np.count_nonzero(values > 0) / count)
        found[treatment.name] = Baseline(max(1, count // periods), low, middle, high, positive, capped / count)
    return found


def _unit_change(then: Baseline, now: Baseline) -> str | None:
    # A few regions may be unusual ones, so they must also lie well outside all that the fit saw.
    many = now.rows >= max(5, min(then.rows / 2, 100))
    if many and then.positive > 0.9 and not now.positive:
        return "has no value above zero, though nearly all were in the fit"
    if not (then.median and now.median):
        return None
    ratio = max(now.median / then.median, then.median / now.median)
    outside = not then.smallest / _RANGE_MARGIN <= now.median <= then.largest * _RANGE_MARGIN
    smaller, larger = sorted((then.largest, now.largest))
    share_for_percent = many and ratio > 20 and smaller <= 1 and 20 < larger <= 100
    if (ratio >= _UNIT_RATIO and (many or outside)) or share_for_percent:
        return f"looks like a change of unit: its median size is {now.median:.4g}, and was {then.median:.4g} in the fit"
    return None


def _flattening(then: Baseline, now: Baseline) -> str | None:
    chance = 3 * np.sqrt(then.capped * (1 - then.capped) / max(1, now.rows))
    if now.capped * now.rows >= 5 and now.capped > then.capped + max(0.2, min(2 * then.capped, 0.4), chance):
        return (
            f"has outgrown the model's caps, which would flatten {now.capped:.0%} of its cells, "
            f"against {then.capped:.0%} in the fit"
        )
    return None


def check_drift(scores: Scores, fitted: Mapping[str, Baseline], accepted: Collection[str]) -> list[str]:
    """Raises for any drift that was not accepted, and returns a note for each that was."""
    samples: list[tuple[str, Mask | None]] = [("", None)]
    if scores.panel:  # a long, sound history would hide one broken year
        periods = scores.panel.periods
        unseen = [name for name in periods.names if name not in scores.model.periods]
        samples += [(f" in {name}", periods.rows_in(name)) for name in unseen]
    found = {
        name: f"{quoted(name)}{when} {problem}."
        for when, rows in samples
        for name, now in baselines(scores, rows).items()
        if (problem := _unit_change(fitted[name], now) or _flattening(fitted[name], now))
    }
    if refused := [name for name in found if name not in accepted]:
        raise DriftError(
            f"{scores.table.source}: {' '.join(found[name] for name in refused[:5])} Nothing was written. "
            f"Check the export, or fit a new model; if the change is real, add {flag('accept-drift', *refused[:50])}."
        )
    return [f"Accepted: {sentence}" for sentence in found.values()]
