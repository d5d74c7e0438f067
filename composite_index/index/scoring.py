"""Scores a table with a model, refitting nothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.aggregation import aggregate
from composite_index.index.classes import classes_of
from composite_index.index.gaps import rows_lost_listing
from composite_index.index.model import Model, Node
from composite_index.index.panel import Panel
from composite_index.index.preparation import Prepared, apply_steps
from composite_index.index.ranking import ranks_of, with_ties_restored
from composite_index.index.steps import Context
from composite_index.stats.moments import Columns, combination, projections
from composite_index.table import Table

SAME_WEIGHT = 1e-12  # weights that differ by less were meant to be equal


@dataclass(frozen=True)
class Scores:
    """A value for each node of a model and each row of a table."""

    model: Model
    prepared: Prepared
    index: Floats  # NaN for a row with no score

    @property
    def table(self) -> Table:
        """The table that was scored."""
        return self.prepared.context.table

    @property
    def panel(self) -> Panel | None:
        """Its regions and periods, if it has a column of periods."""
        return self.prepared.context.panel

    @property
    def periods(self) -> Ints | None:
        """Each row's period, within which it is ranked."""
        return self.panel.periods.codes if self.panel else None

    @cached_property
    def ranks(self) -> Ints:
        """1 for the highest index, and 0 for a row with no score."""
        return ranks_of(self.index, self.periods)

    @cached_property
    def classes(self) -> Ints:
        """1 for the lowest class, and 0 for a row with no score."""
        return classes_of(self.index, self.model.cuts)

    def dimensions(self) -> dict[str, Floats]:
        """Return each sub-index."""
        return {str(node.name): node_values(self.model, node, self.prepared) for node in self.model.dimensions}

    def components(self, count: int | None = None) -> Floats:
        """Return the scores on the retained components, or on the first `count`, as components x rows."""
        components, normalisation = self.model.components, self.model.normalisation
        assert components is not None
        coefficients = np.ascontiguousarray(components.eigenvectors[:, :count] / normalisation.sd[:, np.newaxis])
        return blank_unscored(projections(self.prepared.columns, normalisation.mean, coefficients), self.prepared)


def score(model: Model, table: Table) -> Scores:
    """Return the scores of a table that has the model's columns."""
    panel = Panel.of(table, model.time, model.key) if model.time else None
    prepared = apply_steps(model.steps, model.missing, Context(model.names, table, panel))
    if not prepared.scorable.any():
        raise DataError(
            f"{table.source}: no row can be scored. Missing by column: {rows_lost_listing(prepared)}. Check the export."
        )
    return Scores(model, prepared, model.scale.of(node_values(model, model.root, prepared)))


def node_values(model: Model, node: Node, prepared: Prepared) -> Floats:
    """Return a node's value for each row, before any scale."""
    if node.is_linear:
        return _weighted_sum(model, node, prepared)
    normalised = model.normalisation.apply(prepared.columns, prepared.context)
    return blank_unscored(_aggregated(model, node, normalised), prepared)


def blank_unscored(values: Floats, prepared: Prepared) -> Floats:
    """Set the rows with no score to NaN, in place. The rows are the last axis."""
    if not prepared.scorable.all():
        values[..., ~prepared.scorable] = np.nan
    return values


def _aggregated(model: Model, node: Node, normalised: Columns) -> Floats:
    """Climb the tree node by node, which any aggregator allows."""
    values = np.array(
        [
            _aggregated(model, child, normalised) if isinstance(child, Node) else normalised[model.names.index(child)]
            for child in node.children
        ]
    )
    return aggregate(node.aggregator, values, node.weights, ~np.isnan(values)) / node.sd


def _weighted_sum(model: Model, node: Node, prepared: Prepared) -> Floats:
    """The fast path of a tree that is all linear: one pass, with one weight for each indicator."""
    weights = model.weights_of(node)
    terms = np.flatnonzero(weights)
    columns = [prepared.columns[term] for term in terms.tolist()]
    slopes = weights / model.normalisation.sd
    total = blank_unscored(combination(columns, model.normalisation.mean[terms], slopes[terms]), prepared)
    # With equal weights, different rows can truly tie, as (1, 2) and (2, 1) do. Rounding must not pick a winner.
    if model.dimensions or np.ptp(np.abs(weights[terms])) < SAME_WEIGHT:
        return with_ties_restored(total)
    return total
