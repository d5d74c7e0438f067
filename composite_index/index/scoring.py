"""Scores a table with a model, refitting nothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.classes import classes_of
from composite_index.index.model import Model
from composite_index.index.panel import Panel
from composite_index.index.preparation import Prepared, prepare, rows_lost, tallied
from composite_index.index.ranking import ranks_of, with_ties_restored
from composite_index.stats.moments import combination, projections
from composite_index.table import Table


def unless_unscored(values: Floats, prepared: Prepared) -> Floats:
    if not prepared.scorable.all():
        values[..., ~prepared.scorable] = np.nan
    return values


def weighted_sum(model: Model, prepared: Prepared, weights: Floats) -> Floats:
    """The sum of weight * z-score for each row."""
    terms = np.flatnonzero(weights)
    columns = [prepared.columns[at] for at in terms]
    total = unless_unscored(combination(columns, model.means[terms], (weights / model.sds)[terms]), prepared)
    # With equal weights, different rows can truly tie, as (1, 2) and (2, 1) do. Rounding must not pick a winner.
    return with_ties_restored(total) if np.ptp(np.abs(weights[terms])) < 1e-12 or model.dimensions else total


@dataclass(frozen=True)
class Scores:
    model: Model
    table: Table
    panel: Panel | None
    prepared: Prepared
    index: Floats  # NaN for a row with no score

    @property
    def periods(self) -> Ints | None:
        return self.panel.periods.codes if self.panel else None

    @cached_property
    def ranks(self) -> Ints:
        return ranks_of(self.index, self.periods)

    @cached_property
    def classes(self) -> Ints:
        return classes_of(self.index, self.model.cuts)

    def dimensions(self) -> dict[str, Floats]:
        model = self.model
        return {each.name: weighted_sum(model, self.prepared, model.weights_of(each)) for each in model.dimensions}

    def components(self, count: int | None = None) -> Floats:
        coefficients = np.ascontiguousarray(self.model.eigenvectors[:, :count] / self.model.sds[:, None])
        return unless_unscored(projections(self.prepared.columns, self.model.means, coefficients), self.prepared)

    def contributions(self) -> dict[str, Floats]:
        """Each indicator's part of each score, in the index's units. With the scale's offset they sum to it."""
        model = self.model
        slopes = model.weights / model.sds * model.scale.factor
        terms = zip(model.names, self.prepared.columns, model.means, slopes, strict=True)
        return {name: unless_unscored((column - mean) * slope, self.prepared) for name, column, mean, slope in terms}


def score(model: Model, table: Table) -> Scores:
    panel = Panel.of(table, model.time, model.key) if model.time else None
    prepared = prepare(table, model.treatments, model.missing, panel)
    if not prepared.scorable.any():
        raise DataError(
            f"{table.source}: no row can be scored. Missing by column: {tallied(rows_lost(prepared))}. "
            "Check the export."
        )
    return Scores(model, table, panel, prepared, model.scale.of(weighted_sum(model, prepared, model.weights)))
