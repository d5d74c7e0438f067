"""Fits the weights and the scale at each node of the tree, from the leaves up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.errors import DataError
from composite_index.index.aggregation import AGGREGATORS, Bounds
from composite_index.index.climbing import Climb
from composite_index.index.methods import METHODS, Method, WeightingInputs
from composite_index.index.model import Node
from composite_index.index.sample import MIN_ROWS, Sample, measure
from composite_index.index.scales import Scale, fit_scale
from composite_index.index.scoring import SAME_WEIGHT
from composite_index.phrases import listing, quoted
from composite_index.spec.index_spec import DimensionSpec, IndexSpec
from composite_index.spec.recipe import NEEDS_POSITIVE, STATED_METHODS, subject_of
from composite_index.spec.recipe_kinds import AS_IT_IS, Z_SCORES
from composite_index.stats.eigen import eigenanalysis
from composite_index.stats.retention import retain

NO_VARIANCE = 1e-12  # of the variance that uncorrelated indicators would give; less than this is rounding
NO_RANGE = 1e-12  # of the size of the values

Child = str | Node


class NodeFit(NamedTuple):
    """A node, with the analysis of its children that its weights came from."""

    node: Node
    members: Ints  # the positions of its indicators in the sample; empty if any child is a dimension
    inputs: WeightingInputs

    @property
    def method(self) -> Method:
        """The method that was fitted."""
        assert self.node.method is not None
        return METHODS[self.node.method]


def fit_tree(
    spec: IndexSpec, sample: Sample, climb: Climb | None, guides: Sequence[NodeFit] = ()
) -> tuple[Node, list[NodeFit]]:
    """Return the weighted tree, and the fit of each node that is of indicators or has a method of its own.

    A sum of z-scores needs only the correlations. Any other tree is scored on the way, and `climb` keeps its values.
    `guides` are the nodes in a fit of nearly the same sample, for rotations to start from.
    """
    fitter = _TreeFitter(spec, sample, climb, guides)
    return fitter.fit_node(spec.root), fitter.node_fits


def index_sd(correlation: Floats, weights: Floats, name: str | None = None) -> float:
    """Return the standard deviation of a weighted sum of z-scores, which must have one."""
    variance = float(weights @ correlation @ weights)
    if variance <= NO_VARIANCE * float(weights @ weights):
        raise _same_for_all(name)
    return float(np.sqrt(variance))


def fitted_values(values: Floats, sample: Sample, name: str | None = None) -> tuple[Floats, Floats | None]:
    """Return a node's values in the fitted rows that have one, and the weights of those rows."""
    rows = sample.used & ~np.isnan(values)
    if np.count_nonzero(rows) < MIN_ROWS:
        raise DataError(f"{subject_of(name)} has a score in under three rows. Lower --min-coverage, or fill the gaps.")
    return values[rows], None if sample.weights is None else sample.weights[rows]


def _same_for_all(name: str | None) -> DataError:
    return DataError(
        f"{subject_of(name)} would be the same for every row, because its indicators cancel out or have no weight. "
        "Check the directions (--negative) and weights."
    )


def _name_of(child: Child) -> str:
    return child if isinstance(child, str) else str(child.name)


def _columns_of(children: Sequence[Child], sample: Sample, climb: Climb | None, normalised: bool) -> list[Floats]:
    """The values of a node's children, with each indicator running its own way."""
    prepared = sample.prepared
    columns = prepared.columns if normalised or prepared.unnormalised is None else prepared.unnormalised
    by_name: dict[str | None, Floats] = dict(zip(sample.names, columns, strict=True))
    sub_indices = climb.values if climb else {}
    return [sub_indices[child.name] if isinstance(child, Node) else by_name[child] for child in children]


class _TreeFitter:
    def __init__(self, spec: IndexSpec, sample: Sample, climb: Climb | None, guides: Sequence[NodeFit]) -> None:
        self.spec = spec
        self.sample = sample
        self.climb = climb
        self.guides = {guide.node.name: guide for guide in guides}
        self.positions = {name: position for position, name in enumerate(sample.names)}
        self.usable = self.positions.keys() - spec.omitted
        self.node_fits: list[NodeFit] = []

    def fit_node(self, dimension: DimensionSpec) -> Node:
        parts = [part for part in dimension.children if isinstance(part, DimensionSpec) or part in self.usable]
        if not parts:
            raise DataError(f"{subject_of(dimension.name)} has no usable indicator left. Give it another, or drop it.")
        children = tuple(self.fit_node(part) if isinstance(part, DimensionSpec) else part for part in parts)
        specs = [self.spec.indicators[part] if isinstance(part, str) else part for part in parts]
        directions = np.array([1 if isinstance(part, DimensionSpec) else part.direction for part in specs], float)
        given = np.array([1.0 if part.weight is None else part.weight for part in specs])

        method = self.spec.method_of(dimension)
        inputs = None
        if dimension.is_of_indicators or method not in STATED_METHODS:
            inputs = self._inputs(dimension, children, directions, given)
            weights = METHODS[method].fit_weights(inputs)
        else:
            sizes = given if method == "given" else np.ones(len(given))
            weights = directions * sizes / (float(sizes.sum()) or 1.0)
        if not weights.any():
            raise _same_for_all(dimension.name)

        node = Node(dimension.name, children, weights, dimension.aggregate or "mean", method)
        is_plain_sum = node.aggregator == "mean" and all(part.normalise == Z_SCORES for part in specs)
        if METHODS[method].signed_by_components and not is_plain_sum:
            node = _with_shares(node, directions, method)
        node = self._climbed(node, dimension, self.climb) if self.climb else self._standardised(node, inputs)
        if inputs:
            self.node_fits.append(NodeFit(node, self._members(dimension, children), inputs))
        return node

    def _members(self, dimension: DimensionSpec, children: Sequence[Child]) -> Ints:
        names = map(_name_of, children) if dimension.is_of_indicators else ()
        return np.array([self.positions[name] for name in names], np.int64)

    def _inputs(
        self, dimension: DimensionSpec, children: Sequence[Child], directions: Floats, given: Floats
    ) -> WeightingInputs:
        spec, sample = self.spec, self.sample
        names = list(map(_name_of, children))
        if dimension.is_of_indicators and names == sample.names:
            correlation, eigen = sample.moments.correlation, sample.eigen
        else:
            correlation = self._correlation(dimension, children)
            eigen = eigenanalysis(correlation, names)

        climb = self.climb

        # It must not hold the fitter, which holds it: the command never collects cycles, so each refit would leak.
        def directed_values() -> Iterator[Floats]:
            for values, direction in zip(
                _columns_of(children, sample, climb, normalised=False), directions, strict=True
            ):
                yield direction * values[sample.used]

        return WeightingInputs(
            eigen,
            retain(eigen, spec.retention_among(names), sample.effective_rows),
            directions=directions,
            # Only a plain sum of z-scores can keep a component's printed sign.
            directions_declared=spec.directions_declared or spec.has_dummies or not spec.is_sum_of_z,
            given_weights=given,
            guide=self._guide(dimension, names),
            correlation=correlation,
            directed_values=directed_values,
            row_weights=lambda: None if sample.weights is None else sample.weights[sample.used],
        )

    def _correlation(self, dimension: DimensionSpec, children: Sequence[Child]) -> Floats:
        sample = self.sample
        if dimension.is_of_indicators:
            members = self._members(dimension, children)
            return sample.moments.correlation[members[:, np.newaxis], members]
        return measure(
            self.spec, _columns_of(children, sample, self.climb, normalised=True), sample.used, sample.weights
        ).correlation

    def _guide(self, dimension: DimensionSpec, names: Sequence[str]) -> Floats | None:
        """The guiding fit's rotated loadings, for the children that this fit has."""
        if dimension.name not in self.guides or not METHODS[self.spec.method_of(dimension)].rotates:
            return None
        guide = self.guides[dimension.name].inputs
        rows = {name: row for row, name in enumerate(guide.eigen.names)}
        return guide.rotation.loadings[[rows[name] for name in names]]

    def _standardised(self, node: Node, inputs: WeightingInputs | None) -> Node:
        """A sub-index goes up with an sd of 1, so that its share of the index is the one that was asked for."""
        if node.name is None:
            return node
        moments = self.sample.moments
        if inputs is not None and inputs.correlation is not None and moments.observed is None:
            sd = index_sd(inputs.correlation, node.weights, node.name)
        else:
            sd = index_sd(moments.z_covariance, node.indicator_weights(self.positions), node.name)
        return node._replace(scale=Scale(spread=sd))

    def _climbed(self, node: Node, dimension: DimensionSpec, climb: Climb) -> Node:
        """The node with all that it learns from its rows' values, which `climb` then holds."""
        rule, normalisation = AGGREGATORS[node.aggregator], dimension.normalise or AS_IT_IS
        if rule.needs_bounds:
            ends = [self._ends(climb.children([child])[0]) for child in node.children]
            node = node._replace(bounds=Bounds(*np.array(ends).T[:, :, np.newaxis]))
        raw = climb.aggregate(node, restore_ties=normalisation.uses_ranks)
        if rule.is_zeroed_by_one:
            self._check_zeros(node, dimension, raw, climb)
        fitted, row_weights = fitted_values(raw, self.sample, node.name)
        if np.ptp(fitted) <= NO_RANGE * max(np.abs(fitted).max(), NO_RANGE) or _cancels_out(fitted, self.spec):
            raise _same_for_all(node.name)
        if normalisation.rule == "range" and self.sample.drawn_from is not None:
            fitted = np.array(self._ends(raw))
        node = node._replace(scale=fit_scale(normalisation, fitted, row_weights))
        climb.values[node.name] = node.scale.of(raw)
        return node

    def _ends(self, values: Floats) -> tuple[float, float]:
        spanned = values[self.sample.used if self.sample.drawn_from is None else self.sample.drawn_from]
        return float(np.fmin.reduce(spanned)), float(np.fmax.reduce(spanned))

    def _check_zeros(self, node: Node, dimension: DimensionSpec, raw: Floats, climb: Climb) -> None:
        """Refuse a zero that only says that its row is the lowest, since it would wipe out the row's other values."""
        rows = np.flatnonzero((raw == 0) & self.sample.prepared.scorable)
        if not len(rows):
            return
        parts = {part.name if isinstance(part, DimensionSpec) else part: part for part in dimension.children}
        for child, weight in zip(node.children, node.weights, strict=True):
            zeros = rows[climb.children([child])[0, rows] == 0]
            if len(zeros) and weight and self._zero_is_relative(parts[_name_of(child)]):
                raise DataError(
                    f"{self.sample.table.place(int(zeros[0]))}: {quoted(_name_of(child))} is zero only because this "
                    f"row is the lowest, and a {node.aggregator} mean would then ignore the rest of the row. "
                    "Start the range above zero, in the indicator sheet too if that names a rule, or set goalposts.",
                    {"normalise": NEEDS_POSITIVE[node.aggregator]},
                )

    def _zero_is_relative(self, part: str | DimensionSpec) -> bool:
        if isinstance(part, DimensionSpec):
            return part.normalise != AS_IT_IS or any(map(self._zero_is_relative, part.children))
        indicator = self.spec.indicators[part]
        bad_end = indicator.high if indicator.direction == -1 else indicator.low
        return indicator.normalise != AS_IT_IS and bad_end is None


def _cancels_out(fitted: Floats, spec: IndexSpec) -> bool:
    """Whether z-scores have left nothing but rounding, which is near zero and so has no size to be judged by."""
    return bool(np.ptp(fitted) <= NO_RANGE) and all(leaf.normalise != AS_IT_IS for leaf in spec.indicators.values())


def _with_shares(node: Node, directions: Floats, method: str) -> Node:
    """Outside a sum of z-scores, weights are shares: none is against its direction, and they sum to 1."""
    contrary = node.weights * directions < -SAME_WEIGHT
    if contrary.any():
        names = [_name_of(child) for child, is_contrary in zip(node.children, contrary, strict=True) if is_contrary]
        raise DataError(
            f"The method {method} gives {listing(map(quoted, names))} a weight against its direction, which only a "
            "mean of z-scores can take. Use a method that keeps to the directions.",
            {"method": "loadings"},
        )
    return node._replace(weights=node.weights / np.abs(node.weights).sum())
