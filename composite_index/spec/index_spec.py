"""The specification of an index: every choice that defines it, before any number is learned.

Columns are spelled as the table spells them.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from composite_index.stats.retention import Rule

MIN_INDICATORS = 2  # one alone has nothing to correlate with


class IndicatorSpec(NamedTuple):
    """A leaf of the tree."""

    name: str
    direction: int | None = None  # 1 or -1; None leaves it to be inferred
    weight: float = 1.0  # among its parent's children, where weights are given and not fitted
    per: str | None = None  # the column that it is divided by
    log: bool = False


class DimensionSpec(NamedTuple):
    """A node of the tree. Its children are the names of indicators, or further dimensions."""

    name: str | None  # None for the index itself
    children: tuple["str | DimensionSpec", ...]
    weight: float = 1.0  # among its parent's children

    def dimensions(self) -> Iterator["DimensionSpec"]:
        """Yield every dimension below this one, parents before their children."""
        for child in self.children:
            if isinstance(child, DimensionSpec):
                yield child
                yield from child.dimensions()


class ClassSpec(NamedTuple):
    """How the index is cut into classes."""

    n_classes: int
    rule: str
    names: tuple[str, ...] = ()


class DirectionGuess(NamedTuple):
    """What guessed directions rest on."""

    by_name: Mapping[str, int]  # for each name that was read: 1 if more is better, and -1 if it is worse
    high_is: str | None  # "better" or "worse" off; None if the names don't say


class IndexSpec(NamedTuple):
    """A tree of dimensions and indicators, with the choices that hold for all of it."""

    indicators: Mapping[str, IndicatorSpec]  # in the table's order
    root: DimensionSpec
    directions_declared: bool
    method: str  # weighs the nodes of indicators
    retention: Rule
    winsorize: float | None
    missing: str
    row_weight: str | None
    scale: str | tuple[float, float]  # raw, z, 0-100, or a mean and an sd
    classes: ClassSpec | None
    time: str | None
    base: str | None
    key: tuple[str, ...]
    omitted: frozenset[str] = frozenset()  # indicators that a refit gives no weight
    guess: DirectionGuess | None = None  # once directions that were not declared are settled

    @property
    def has_dimensions(self) -> bool:
        """Whether the index is made of sub-indices."""
        return any(self.root.dimensions())

    def can_do_without(self, name: str) -> bool:
        """Whether enough indicators would be left without this one, and no option would then name it in vain."""
        indicator = self.indicators[name]
        declared_negative = self.directions_declared and indicator.direction == -1
        is_named = declared_negative or indicator.log or indicator.per or self.has_dimensions or self.method == "given"
        return len(self.indicators) > MIN_INDICATORS and not is_named
