"""What the raw columns looked like, so that later data can be held against them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.index.preparation import Pipeline
from composite_index.index.scoring import Scores
from composite_index.index.steps import Cap, Context
from composite_index.table import spread_sample

SAMPLED_ROWS = 5_000  # enough to place a median, at a cost that doesn't grow with the table


class Baseline(NamedTuple):
    """A raw column in a few figures. Sizes are absolute values, zeros aside."""

    rows: int  # with a value, in an average period
    smallest: float
    median: float
    largest: float
    positive: float  # this and the next are shares of the cells
    capped: float


def baselines(scores: Scores, period_rows: Ints | None = None) -> dict[str, Baseline]:
    """Describe each column that the model needs, over all the rows or over those of one period."""
    table, model = scores.table, scores.model
    n_periods = len(scores.panel.periods.names) if scores.panel and period_rows is None else 1
    rows = spread_sample(np.arange(table.rows) if period_rows is None else period_rows, SAMPLED_ROWS)
    sampled = replace(table, numbers={name: values[rows] for name, values in table.numbers.items()})

    pipeline = Pipeline(Context(model.names, sampled, None))
    for position, step in enumerate(model.steps):
        if isinstance(step, Cap):
            pipeline.apply(*model.steps[: position + 1])
    return {
        name: _describe(sampled.numbers[name], pipeline.capped.get(name, 0), n_periods)
        for name in (*model.denominators, *model.names)
    }


def _describe(values: Floats, n_capped: int, n_periods: int) -> Baseline:
    n_values = max(1, int(np.count_nonzero(~np.isnan(values))))
    sizes = np.sort(np.abs(values[np.abs(values) > 0]))
    smallest, median, largest = sizes[[0, len(sizes) // 2, -1]].tolist() if len(sizes) else (0.0, 0.0, 0.0)
    return Baseline(
        rows=max(1, n_values // n_periods),
        smallest=smallest,
        median=median,
        largest=largest,
        positive=float(np.count_nonzero(values > 0) / n_values),
        capped=n_capped / n_values,
    )
