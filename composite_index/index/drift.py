"""Tells new data that has changed its unit, or outgrown a model's caps, from data that has merely moved."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from composite_index.errors import DriftError
from composite_index.index.scoring import Scores
from composite_index.phrases import flag, quoted
from composite_index.table import Table, spread_sample

_UNIT_RATIO = 50
_RANGE_MARGIN = 5


@dataclass(frozen=True)
class Baseline:
    """A raw column as a fit saw it. Sizes are absolute values, zeros aside."""

    rows: int
    smallest: float
    median: float
    largest: float
    capped: float = 0.0  # the share of cells


def _baseline(table: Table, name: str, capped: int = 0) -> Baseline:
    sizes = np.abs(spread_sample(table.numbers[name], 5_000))
    sizes = np.sort(sizes[sizes > 0])
    rows = table.rows - table.summaries[name].gaps
    ends = sizes[[0, len(sizes) // 2, -1]].tolist() if len(sizes) else [0.0] * 3
    return Baseline(rows, ends[0], ends[1], ends[2], capped / max(1, rows))


def baselines(scores: Scores) -> dict[str, Baseline]:
    names = scores.model.names + scores.model.denominators
    return {name: _baseline(scores.table, name, scores.prepared.capped.get(name, 0)) for name in names}


def _unit_change(then: Baseline, now: Baseline) -> str | None:
    if not (then.median and now.median):
        return None
    ratio = max(now.median / then.median, then.median / now.median)
    # A few regions may be unusual ones, so they must also lie well outside all that the fit saw.
    many = now.rows >= max(5, min(then.rows / 2, 100))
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
    found = {
        name: f"{quoted(name)} {problem}."
        for name, now in baselines(scores).items()
        if (problem := _unit_change(fitted[name], now) or _flattening(fitted[name], now))
    }
    if refused := [name for name in found if name not in accepted]:
        raise DriftError(
            f"{scores.table.source}: {' '.join(found[name] for name in refused[:5])} Nothing was written. "
            f"Check the export, or fit a new model; if the change is real, add {flag('accept-drift', *refused[:50])}."
        )
    return [f"Accepted: {sentence}" for sentence in found.values()]
