"""Works out a tree node by node, which any normalisation and any aggregator allow."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats, Mask, in_front
from composite_index.errors import DataError
from composite_index.index.aggregation import AGGREGATORS, among_present
from composite_index.index.model import Node
from composite_index.index.preparation import Prepared
from composite_index.index.ranking import with_ties_restored
from composite_index.index.steps import Rescale
from composite_index.parallel import map_in_threads, spans
from composite_index.phrases import quoted
from composite_index.spec.recipe import subject_of

BLOCK_CELLS = 100_000  # a block and its few temporaries stay in the processor's cache
_ROUNDING = 1e-9  # so that 4 children of 5 meet a coverage of 0.8


class Climb:
    """The values of a tree's nodes for some rows, worked out from the leaves up."""

    def __init__(self, prepared: Prepared, rescale: Rescale, min_coverage: float, n_draws: int | None = None) -> None:
        self.prepared = prepared
        self.rescale = rescale
        self.min_coverage = min_coverage
        self.draws = () if n_draws is None else (n_draws,)  # the shape that a batch adds
        self.signs: list[float] = np.sign(np.atleast_2d(rescale.width)[0]).tolist()  # the indicators' directions
        self.positions = {name: position for position, name in enumerate(prepared.context.names)}
        self.values: dict[str | None, Floats] = {}  # of each node that was visited, as it goes up

    def visit(self, node: Node) -> Floats:
        """Return a node's value, and keep those of all the nodes below it."""
        for child in node.children:
            if isinstance(child, Node):
                self.visit(child)
        self.values[node.name] = node.scale.of(self.aggregate(node, restore_ties=node.scale.ranks is not None))
        return self.values[node.name]

    def aggregate(self, node: Node, restore_ties: bool, included: Mask | None = None) -> Floats:
        """Return a node's value before its own scale. Its children must have been visited.

        `included` are the children that each draw of a batch has.
        """
        rule, shares = AGGREGATORS[node.aggregator], self.shares(node)
        n_rows = len(self.prepared.scorable)
        result = np.empty((*self.draws, n_rows))

        def combine(rows: slice) -> None:
            values = self.children(node.children, rows)
            if not rule.takes_negatives:
                self._drop_negatives(node, values, rows)
            present = ~np.isnan(values)
            with np.errstate(all="ignore"):
                result[..., rows] = rule.combine(*among_present(values, shares, present), node.bounds)
            if self.min_coverage and not present.all():
                np.copyto(result[..., rows], np.nan, where=~self.is_covered(present, included))

        row_blocks = spans(n_rows, BLOCK_CELLS // shares.size + 1)
        # Batches are side by side already.
        list(map_in_threads(combine, row_blocks, 0 if self.draws else n_rows * len(shares)))
        # Different rows can truly tie, as (1, 2) and (2, 1) do. Rounding must not pick a winner.
        return with_ties_restored(result) if restore_ties or node.name is None else result

    def is_covered(self, present: Mask, included: Mask | None = None) -> Mask:
        """Return the rows that have enough of a node's children."""
        if included is None:
            shares = present.mean(axis=0)
        else:
            shares = (present & in_front(included)).sum(axis=0) / included.sum(axis=1, keepdims=True)
        covered: Mask = shares >= self.min_coverage - _ROUNDING
        return covered

    def children(self, children: Sequence[str | Node], rows: slice = slice(None)) -> Floats:
        """Return the normalised values of a node's children, as children x rows. Higher always raises the index."""
        columns, n_rows = self.prepared.columns, len(self.prepared.scorable[rows])
        positions = [self.positions[child] for child in children if isinstance(child, str)]
        if isinstance(columns, np.ndarray) and len(positions) == len(children):
            values = np.empty((len(children), *self.rescale.centre.shape[:-1], n_rows))  # once, if draws share them
            self.rescale.write(positions, columns[positions, ..., rows], values)
            return values
        values = np.empty((len(children), *self.draws, n_rows))
        for child, destination in zip(children, values, strict=True):
            if isinstance(child, Node):
                destination[:] = self.values[child.name][..., rows]
            else:
                position = self.positions[child]
                self.rescale.write(position, columns[position][..., rows], destination)
        return values

    def shares(self, node: Node) -> Floats:
        """Return a node's weights on its normalised children, which have their directions in them already."""
        signs = [1.0 if isinstance(child, Node) else self.signs[self.positions[child]] for child in node.children]
        shares: Floats = node.weights * np.array(signs)
        return shares

    def _drop_negatives(self, node: Node, values: Floats, rows: slice) -> None:
        """Stop at a negative value, unless its row has no index anyway."""
        negative = values < 0
        if not negative.any():
            return
        in_scored_rows = negative & self.prepared.scorable[rows]
        if in_scored_rows.any():
            position, *_, row = np.argwhere(in_scored_rows)[0].tolist()
            raise self._negative_error(node, node.children[position], rows.start + row, values[in_scored_rows][0])
        values[negative] = np.nan

    def _negative_error(self, node: Node, child: str | Node, row: int, value: float) -> DataError:
        name = str(child.name) if isinstance(child, Node) else child
        return NegativeValueError(
            f"{self.prepared.context.table.place(row)}: {quoted(name)} is {value:.4g} once it is directed and "
            f"normalised. {subject_of(node.name)} has the aggregate {node.aggregator}, which takes no negative value. "
            "Build it on a range such as 1-100, with goalposts (low and high) wide enough for later data."
        )


class NegativeValueError(DataError):
    """A value that an aggregator can't take."""
