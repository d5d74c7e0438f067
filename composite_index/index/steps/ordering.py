"""The step that turns ordered categories into numbers."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.steps.base import Context, FitRows, Step
from composite_index.stats.moments import Columns


class NormalScores(Step):
    """Gives each ordered category the mean of the standard normal between its thresholds."""

    NAME = "normal-scores"

    def __init__(self, scores: Sequence[Mapping[float, float] | None]) -> None:
        self.scores = scores  # of each rising value; None for an indicator that is not ordinal

    @classmethod
    def fit(cls, columns: Columns, fit_rows: FitRows, is_ordinal: Sequence[bool]) -> Self:
        """Take the thresholds from each category's share of the rows, or of their weights."""
        from composite_index.stats.polychoric import normal_scores

        def scores_of(column: Floats) -> dict[float, float]:
            values = fit_rows.of(column)
            present = ~np.isnan(values)
            if not present.any():
                return {0.0: 0.0}  # it then drops out as constant
            levels = np.unique(values[present])
            weights = None if fit_rows.weights is None else fit_rows.of(fit_rows.weights)[present]
            counts = np.bincount(np.searchsorted(levels, values[present]), weights).astype(float)
            return dict(zip(levels.tolist(), normal_scores(counts).tolist(), strict=True))

        return cls([scores_of(column) if wanted else None for column, wanted in zip(columns, is_ordinal, strict=True)])

    def apply(self, columns: Columns, context: Context) -> Columns:
        # A value that the fit didn't have lies between its neighbours, or at the nearer end.
        return [
            values if scores is None else _interpolated(values, scores)
            for values, scores in zip(columns, self.scores, strict=True)
        ]

    def save(self, names: Sequence[str]) -> dict[str, Any]:
        by_name = zip(names, self.scores, strict=True)
        scores = {name: {repr(value): score for value, score in own.items()} for name, own in by_name if own}
        return {"step": self.NAME, "scores": scores}

    @classmethod
    def load(cls, saved: Mapping[str, Any], names: Sequence[str]) -> Self:
        scores = {
            name: sorted((float(value), score) for value, score in own.items()) for name, own in saved["scores"].items()
        }
        return cls([dict(scores[name]) if name in scores else None for name in names])


def _interpolated(values: Floats, scores: Mapping[float, float]) -> Floats:
    return np.where(np.isnan(values), np.nan, np.interp(values, list(scores), list(scores.values())))
