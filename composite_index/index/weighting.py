"""Fits the weights at each node of the tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.methods import METHODS, WeightingInputs
from composite_index.index.model import Node
from composite_index.index.sample import Sample
from composite_index.phrases import quoted
from composite_index.spec.index_spec import DimensionSpec, IndexSpec
from composite_index.stats.eigen import eigenanalysis
from composite_index.stats.retention import retain

NO_VARIANCE = 1e-12  # of the variance that uncorrelated indicators would give; less than this is rounding


class NodeFit(NamedTuple):
    """A node of indicators, with the analysis that its weights came from."""

    node: Node
    members: Ints  # the positions of its indicators in the sample
    inputs: WeightingInputs


def fit_tree(spec: IndexSpec, sample: Sample, guides: Sequence[NodeFit] = ()) -> tuple[Node, list[NodeFit]]:
    """Return the weighted tree, and the fit of each of its nodes of indicators.

    `guides` are those nodes in a fit of nearly the same sample, for rotations to start from.
    """
    fitter = _TreeFitter(spec, sample, guides)
    return fitter.fit_node(spec.root), fitter.node_fits


def index_sd(correlation: Floats, weights: Floats, name: str | None = None) -> float:
    """Return the standard deviation of a weighted sum of z-scores, which must have one."""
    variance = float(weights @ correlation @ weights)
    if variance <= NO_VARIANCE * float(weights @ weights):
        raise DataError(
            f"{_subject(name)} would be the same for every row, because its indicators cancel out or have no weight. "
            "Check the directions (--negative) and weights."
        )
    return float(np.sqrt(variance))


def _subject(name: str | None) -> str:
    return "The index" if name is None else f"Dimension {quoted(name)}"


class _TreeFitter:
    def __init__(self, spec: IndexSpec, sample: Sample, guides: Sequence[NodeFit]) -> None:
        self.spec = spec
        self.sample = sample
        self.guides = {guide.node.name: guide for guide in guides}
        self.positions = {name: position for position, name in enumerate(sample.names)}
        self.node_fits: list[NodeFit] = []

    def fit_node(self, dimension: DimensionSpec) -> Node:
        parts = [child for child in dimension.children if isinstance(child, DimensionSpec)]
        if not parts:
            return self.fit_indicators(dimension)
        total = sum(part.weight or 1 for part in parts)
        node = Node(
            dimension.name, tuple(map(self.fit_node, parts)), np.array([(part.weight or 1) / total for part in parts])
        )
        return self.standardised(node, self.sample.moments.correlation, node.indicator_weights(self.positions))

    def fit_indicators(self, dimension: DimensionSpec) -> Node:
        spec, sample = self.spec, self.sample
        usable = self.positions.keys() - spec.omitted
        names = [child for child in dimension.children if isinstance(child, str) and child in usable]
        if not names:
            raise DataError(f"{_subject(dimension.name)} has no usable indicator left. Give it another, or drop it.")
        members = np.array([self.positions[name] for name in names])
        if names == sample.names:
            correlation, eigen = sample.moments.correlation, sample.eigen
        else:
            correlation = sample.moments.correlation[members[:, np.newaxis], members]
            eigen = eigenanalysis(correlation, names)
        inputs = WeightingInputs(
            eigen,
            retain(eigen, spec.retention, sample.effective_rows),
            directions=np.array([spec.indicators[name].direction for name in names], float),
            directions_declared=spec.directions_declared,
            given_weights=np.array([spec.indicators[name].weight for name in names]),
            guide=self.guide(dimension.name, members),
        )
        weights = METHODS[spec.method].fit_weights(inputs)
        node = self.standardised(Node(dimension.name, tuple(names), weights), correlation, weights)
        self.node_fits.append(NodeFit(node, members, inputs))
        return node

    def guide(self, name: str | None, members: Ints) -> Floats | None:
        """The guiding fit's rotated loadings, for the indicators that this fit has."""
        if name not in self.guides or not METHODS[self.spec.method].rotates:
            return None
        guide = self.guides[name]
        rows = {member: row for row, member in enumerate(guide.members.tolist())}
        return guide.inputs.rotation.loadings[[rows[member] for member in members.tolist()]]

    @staticmethod
    def standardised(node: Node, correlation: Floats, weights: Floats) -> Node:
        """A sub-index goes up with an sd of 1, so that its share of the index is the one that was asked for."""
        if node.name is None:
            return node
        return node._replace(sd=index_sd(correlation, weights, node.name))
