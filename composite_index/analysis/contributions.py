"""Splits each score, or its change, by indicator. The parts sum exactly, under every aggregator.

A score is split as its difference from the reference: a region that is at the fitted mean on everything.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints, Mask
from composite_index.index.aggregation import AGGREGATORS, among_present
from composite_index.index.climbing import BLOCK_CELLS, Climb
from composite_index.index.model import Model, Node
from composite_index.index.scales import Scale
from composite_index.index.scoring import Scores, blank_unscored
from composite_index.parallel import map_in_threads, spans
from composite_index.stats.moments import Columns

ROWS_PER_BLOCK_AT_LEAST = 1_000  # on a wide table, shorter blocks spend their time in Python


def contributions(scores: Scores) -> dict[str, Floats]:
    """Return each indicator's part of each score, in the index's units. With `reference_index` they sum to it."""
    model, prepared = scores.model, scores.prepared
    if not is_proportional(model):
        means = model.z_scores.mean[:, np.newaxis]
        return _split(scores, means, np.zeros(len(scores.index), np.int64), np.array([reference_index(scores)]))
    slopes = model.weights / model.z_scores.sd * model.scale.factor
    terms = zip(model.names, prepared.columns, model.z_scores.mean, slopes, strict=True)
    return {name: blank_unscored((column - mean) * slope, prepared) for name, column, mean, slope in terms}


def _only(scores: Scores, rows: Ints) -> Scores:
    """The figures of some rows, which is all that splitting needs. Their table is still the whole one."""
    prepared = scores.prepared
    columns = [column[rows] for column in prepared.columns]
    prepared = prepared._replace(columns=columns, scorable=prepared.scorable[rows])
    return replace(scores, prepared=prepared, index=scores.index[rows])


def contributions_of_rows(scores: Scores, rows: Ints) -> dict[str, Floats]:
    """Return the `contributions` of these rows alone, in their order, at a cost that goes by their number."""
    return contributions(_only(scores, rows))


def contributions_to_change_of_rows(
    scores: Scores, earlier: Scores, earlier_rows: Ints, rows: Ints
) -> dict[str, Floats]:
    """Return the `contributions_to_change` of these rows alone, in their order."""
    partners = earlier_rows[rows]
    positions = np.where(partners < 0, -1, np.arange(len(rows)))
    return contributions_to_change(_only(scores, rows), _only(earlier, partners), positions)


def contributions_to_change(scores: Scores, earlier: Scores, earlier_rows: Ints) -> dict[str, Floats]:
    """Return each indicator's part of each score's change. `earlier_rows` is -1 for a row that is new."""
    if not is_proportional(scores.model):
        return _split(scores, earlier.prepared.columns, earlier_rows, earlier.index)
    parts = contributions(scores)
    for name, values in contributions(earlier).items():
        parts[name] -= at_earlier_rows(values, earlier_rows)
    return parts


def is_proportional(model: Model) -> bool:
    """Return whether each indicator's part is simply its weight times its z-score."""
    return model.rescale is None and model.scale.is_linear


def reference_index(scores: Scores) -> float:
    """Return the index of a region that is at the fitted mean on everything."""
    model = scores.model
    raw = np.zeros(1)
    if model.rescale is not None:
        raw = _climb(scores, model.z_scores.mean[:, np.newaxis]).values[None]
    return float(model.scale.of(raw)[0])


def _climb(scores: Scores, columns: Columns) -> Climb:
    """The values of the nodes for some other rows, which a saved model has already accepted."""
    model = scores.model
    assert model.rescale is not None
    prepared = scores.prepared._replace(columns=columns, scorable=np.zeros(len(columns[0]), bool))
    climb = Climb(prepared, model.rescale, model.min_coverage)
    climb.visit(model.root)
    return climb


def _split(scores: Scores, earlier_columns: Columns, earlier_rows: Ints, earlier_index: Floats) -> dict[str, Floats]:
    """Share out each row's difference from its earlier row, a block of rows at a time."""
    model = scores.model
    change = scores.index - at_earlier_rows(earlier_index, earlier_rows)
    parts = np.empty((len(model.names), len(change)))

    def split_block(rows: slice) -> None:
        before = np.array([column[earlier_rows[rows]] for column in earlier_columns])
        after = np.array([column[rows] for column in scores.prepared.columns])
        with np.errstate(all="ignore"):
            raw_parts = _raw_parts(scores, before, after)
            raw_change = raw_parts.sum(axis=0)
            parts[:, rows] = raw_parts * _slope(model.scale, raw_change, change[rows])

    rows_per_block = max(ROWS_PER_BLOCK_AT_LEAST, 10 * BLOCK_CELLS // len(parts))
    list(map_in_threads(split_block, spans(len(change), rows_per_block)))
    parts[:, np.isnan(change)] = np.nan
    return dict(zip(model.names, parts, strict=True))


def _raw_parts(scores: Scores, before: Floats, after: Floats) -> Floats:
    model = scores.model
    if model.rescale is None:
        return (after - before) * (model.weights / model.z_scores.sd)[:, np.newaxis]
    split = _split_node(model.root, _climb(scores, before), _climb(scores, after))
    parts = np.empty(after.shape)
    parts[split.positions] = split.parts
    return parts


def _slope(scale: Scale, raw_change: Floats, change: Floats) -> Floats | float:
    """Points on a scale for each raw point, between two values. Ranks and rounding make it differ from row to row."""
    if scale.is_linear:
        return scale.factor
    return np.where(change == 0, 0.0, change / raw_change)


class _Split(NamedTuple):
    """The difference in a node's value, by the indicators below it. The last two are indicators x rows."""

    positions: Ints
    shares: Floats  # of the node, one for each indicator
    parts: Floats
    came_or_went: Mask  # it has a value in only one of the two rows


def _split_child(child: str | Node, before: Climb, after: Climb) -> _Split:
    if isinstance(child, Node):
        return _split_node(child, before, after)
    old, new = before.children([child]), after.children([child])
    return _Split(
        np.array([after.positions[child]]), np.ones(1), np.nan_to_num(new - old), np.isnan(old) != np.isnan(new)
    )


def _split_node(node: Node, before: Climb, after: Climb) -> _Split:
    """The chain rule, with slopes that are exact over the whole step and not only at a point."""
    old, new, weights = before.children(node.children), after.children(node.children), after.shares(node)
    in_both = ~np.isnan(old) & ~np.isnan(new)
    old_values, row_weights = among_present(old, weights, in_both)
    new_values, _ = among_present(new, weights, in_both)
    slopes = AGGREGATORS[node.aggregator].slopes(old_values, new_values, row_weights, node.bounds)
    slopes = np.where(in_both, np.nan_to_num(slopes), 0.0)

    splits = [_split_child(child, before, after) for child in node.children]
    n_indicators = [len(split.positions) for split in splits]
    parts = np.vstack([split.parts for split in splits]) * np.repeat(slopes, n_indicators, axis=0)
    shares = np.concatenate([split.shares for split in splits]) * np.repeat(np.abs(weights), n_indicators)
    came_or_went = np.vstack([split.came_or_went for split in splits])

    # What the children in both rows don't account for is due to those in one. Without any, it is only rounding.
    raw_change = np.nan_to_num(after.aggregate(node, restore_ties=False) - before.aggregate(node, restore_ties=False))
    in_one = np.repeat(np.isnan(old) != np.isnan(new), n_indicators, axis=0)
    blame = (came_or_went & in_one) * shares[:, np.newaxis]
    blame = np.where(blame.any(axis=0), blame, np.abs(parts))
    parts += np.nan_to_num(blame / blame.sum(axis=0)) * (raw_change - parts.sum(axis=0))

    change = np.nan_to_num(after.values[node.name] - before.values[node.name])
    parts = np.nan_to_num(parts * _slope(node.scale, raw_change, change))
    return _Split(np.concatenate([split.positions for split in splits]), shares / shares.sum(), parts, came_or_went)


def at_earlier_rows(values: Floats, earlier_rows: Ints) -> Floats:
    """Return the earlier table's values in the order of the new one, with NaN for a row that is new."""
    return np.where(earlier_rows < 0, np.nan, values[earlier_rows])
