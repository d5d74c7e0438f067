"""The model: every number learned by a fit, which is all that scoring needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.aggregation import AGGREGATORS
from composite_index.index.preparation import denominators_of
from composite_index.index.steps import Step, ZScore


class Node(NamedTuple):
    """The index or one of its dimensions. Its children are the names of indicators, or further nodes."""

    name: str | None  # None for the index itself
    children: tuple["str | Node", ...]
    weights: Floats  # one for each child, signed
    aggregator: str = "mean"
    sd: float = 1.0  # the aggregate is divided by this, so that a sub-index goes up standardised

    def dimensions(self) -> Iterator["Node"]:
        """Yield every node below this one, parents before their children."""
        for child in self.children:
            if isinstance(child, Node):
                yield child
                yield from child.dimensions()

    @property
    def is_linear(self) -> bool:
        """Whether its value is a weighted sum of the normalised indicators."""
        return all(AGGREGATORS[node.aggregator].linear for node in (self, *self.dimensions()))

    def indicator_weights(self, positions: Mapping[str, int]) -> Floats:
        """Return a linear node's weight on each indicator, at the indicators' `positions`."""
        weights = np.zeros(len(positions))
        for child, weight in zip(self.children, self.weights.tolist(), strict=True):
            if isinstance(child, Node):
                weights += weight * child.indicator_weights(positions)
            else:
                weights[positions[child]] = weight
        return weights / self.sd


class Scale(NamedTuple):
    """The published scale: index = (raw - centre) / spread * new_spread + new_centre."""

    centre: float = 0.0
    spread: float = 1.0
    new_centre: float = 0.0
    new_spread: float = 1.0

    def of(self, raw: Floats) -> Floats:
        """Return raw scores on this scale."""
        if self == Scale():
            return raw
        return (raw - self.centre) / self.spread * self.new_spread + self.new_centre

    @property
    def factor(self) -> float:
        """Index points for each raw point."""
        return self.new_spread / self.spread

    @property
    def offset(self) -> float:
        """The index of a region that is at the mean on everything."""
        return self.new_centre - self.centre * self.factor


class Components(NamedTuple):
    """The principal components of all the indicators, for `--scores` and for the report of `apply`."""

    eigenvalues: Floats  # all of them
    eigenvectors: Floats  # indicators x retained components


@dataclass(frozen=True, eq=False)
class Model:
    """The fitted tree: steps for the indicators at its leaves, and weights and an aggregator at each node."""

    names: Sequence[str]  # the indicators, in the order of every array here
    steps: tuple[Step, ...]
    missing: str
    normalisation: ZScore  # the last step, kept apart because a weighted sum absorbs it
    root: Node
    components: Components | None  # a refit has no use for them
    scale: Scale = Scale()  # noqa: RUF009 (a tuple, so it can be shared)
    cuts: tuple[float, ...] = ()  # a score up to and including the first cut is in class 1
    class_names: tuple[str, ...] = ()
    time: str | None = None
    periods: tuple[str, ...] = ()  # those in the table that it was fitted to
    key: tuple[str, ...] = ()

    @cached_property
    def weights(self) -> Floats:
        """The raw index's weight on each indicator's z-score."""
        return self.weights_of(self.root)

    def weights_of(self, node: Node) -> Floats:
        """Return a node's weight on each indicator's z-score."""
        return node.indicator_weights({name: position for position, name in enumerate(self.names)})

    @property
    def dimensions(self) -> list[Node]:
        """The sub-indices, parents before their children."""
        return list(self.root.dimensions())

    @property
    def denominators(self) -> list[str]:
        """The columns that indicators are divided by."""
        return list(dict.fromkeys(denominators_of(self.steps, self.names).values()))
