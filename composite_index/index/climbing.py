"""Works out a tree node by node, which any normalisation and any aggregator allow."""

from collections.abc import Sequence

import numpy as np

from composite_index.arrays import Floats, Mask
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

    def __init__(self, prepared: Prepared, rescale: Rescale, min_coverage: float) -> None:
        self.prepared = prepared
        self.rescale = rescale
        self.min_coverage = min_coverage
        self.positions = {name: position for position, name in enumerate(prepared.context.names)}
        self.values: dict[str | None, Floats] = {}  # of each node that was visited, as it goes up

    def visit(self, node: Node) -> Floats:
        """Return a node's value, and keep those of all the nodes below it."""
        for child in node.children:
            if isinstance(child, Node):
                self.visit(child)
        self.values[node.name] = node.scale.of(self.aggregate(node, restore_ties=node.scale.ranks is not None))
        return self.values[node.name]

    def aggregate(self, node: Node, restore_ties: bool) -> Floats:
        """Return a node's value before its own scale. Its children must have been visited."""
        rule, shares = AGGREGATORS[node.aggregator], self.shares(node)
        result = np.empty(len(self.prepared.scorable))

        def combine(rows: slice) -> None:
            values = self.children(node.children, rows)
            if not rule.takes_negatives:
                self._drop_negatives(node, values, rows)
            present = ~np.isnan(values)
            with np.errstate(all="ignore"):
                result[rows] = rule.combine(*among_present(values, shares, present), node.bounds)
            if not present.all():
                result[rows][~self.is_covered(present)] = np.nan

        row_blocks = spans(len(result), BLOCK_CELLS // len(shares) + 1)
        list(map_in_threads(combine, row_blocks, len(result) * len(shares)))
        # Different rows can truly tie, as (1, 2) and (2, 1) do. Rounding must not pick a winner.
        return with_ties_restored(result) if restore_ties or node.name is None else result

    def is_covered(self, present: Mask) -> Mask:
        """Return the rows that have enough of a node's children."""
        covered: Mask = present.mean(axis=0) >= self.min_coverage - _ROUNDING
        return covered

    def children(self, children: Sequence[str | Node], rows: slice = slice(None)) -> Floats:
        """Return the normalised values of a node's children, as children x rows. Higher always raises the index."""
        values = np.empty((len(children), len(self.prepared.scorable[rows])))
        for child, destination in zip(children, values, strict=True):
            if isinstance(child, Node):
                destination[:] = self.values[child.name][rows]
            else:
                position = self.positions[child]
                self.rescale.write(position, self.prepared.columns[position][rows], destination)
        return values

    def shares(self, node: Node) -> Floats:
        """Return a node's weights on its normalised children, which have their directions in them already."""
        signs = [
            1.0 if isinstance(child, Node) else self.rescale.width[self.positions[child]] for child in node.children
        ]
        return node.weights * np.sign(signs)

    def _drop_negatives(self, node: Node, values: Floats, rows: slice) -> None:
        """Stop at a negative value, unless its row has no index anyway."""
        negative = values < 0
        if not negative.any():
            return
        in_scored_rows = negative & self.prepared.scorable[rows]
        if in_scored_rows.any():
            position, row = np.argwhere(in_scored_rows)[0].tolist()
            raise self._negative_error(node, node.children[position], rows.start + row, values[position, row])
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
