"""The model: every number learned by a fit, which is all that scoring needs."""

from dataclasses import dataclass

import numpy as np

from composite_index.arrays import Floats


@dataclass(frozen=True)
class Treatment:
    """What is done to one column before it is standardised."""

    name: str
    per: str | None = None
    log: bool = False
    caps: tuple[float, float] | None = None
    fill: float | None = None


@dataclass(frozen=True)
class Dimension:
    name: str
    share: float  # of the index
    weights: dict[str, float]  # on z-scores; they give the standardised sub-index


@dataclass(frozen=True)
class Scale:
    """index = (raw - centre) / spread * new_spread + new_centre"""

    centre: float = 0.0
    spread: float = 1.0
    new_centre: float = 0.0
    new_spread: float = 1.0

    def of(self, raw: Floats) -> Floats:
        return raw if self == Scale() else (raw - self.centre) / self.spread * self.new_spread + self.new_centre

    @property
    def factor(self) -> float:
        return self.new_spread / self.spread

    @property
    def offset(self) -> float:
        """The index of a region that is at the mean on everything."""
        return self.new_centre - self.centre * self.factor


@dataclass(frozen=True, eq=False)
class Model:
    treatments: tuple[Treatment, ...]
    missing: str
    means: Floats
    sds: Floats
    weights: Floats
    eigenvalues: Floats
    eigenvectors: Floats  # of the retained components
    dimensions: tuple[Dimension, ...] = ()
    scale: Scale = Scale()
    cuts: tuple[float, ...] = ()  # a score up to and including the first cut is in class 1
    class_names: tuple[str, ...] = ()
    time: str | None = None
    periods: tuple[str, ...] = ()  # those in the table that it was fitted to
    key: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [treatment.name for treatment in self.treatments]

    @property
    def denominators(self) -> list[str]:
        return list(dict.fromkeys(treatment.per for treatment in self.treatments if treatment.per))

    def weights_of(self, dimension: Dimension) -> Floats:
        return np.array([dimension.weights.get(name, 0.0) for name in self.names])
