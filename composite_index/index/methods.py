"""The weighting methods. Each turns an eigenanalysis into one signed weight per indicator."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.stats.eigen import ROUNDING, Eigenanalysis
from composite_index.stats.retention import Retention
from composite_index.stats.rotation import Rotation, varimax

FADE = 0.1  # under Kaiser's rule, a component counts in full once its eigenvalue is this far above 1


@dataclass(frozen=True)
class Ingredients:
    eigen: Eigenanalysis
    retention: Retention
    directions: Floats
    declared: bool
    given: Floats
    guide: Floats | None = None  # rotated loadings to start from

    @cached_property
    def rotation(self) -> Rotation:
        return varimax(self.eigen, self.retention.count, self.guide)

    def signs(self, components: Floats) -> Floats:
        """Declared directions turn each component their way; otherwise the printed sign stands."""
        return np.where(self.declared & (self.directions @ components < -ROUNDING), -1.0, 1.0)

    def directed(self, sizes: Floats) -> Floats:
        return self.directions * sizes / (float(sizes.sum()) or 1.0)


def loading_terms(of: Ingredients) -> Floats:
    """Each retained component's part in each indicator's weight, under the default method."""
    count, values = of.retention.count, of.eigen.values
    fades = np.minimum(1, (values[:count] - 1) / FADE) if of.retention.rule.name == "kaiser" else np.ones(count)
    fades[0] = 1.0
    sizes = np.abs(of.eigen.loadings[:, :count])
    for tie in of.eigen.ties:
        if kept := max(0, min(tie.stop, count) - tie.start):
            # Only the root sum of squares is the same in every basis of a tied subspace.
            whole = np.linalg.norm(of.eigen.loadings[:, tie], axis=1, keepdims=True)
            sizes[:, tie] = whole / np.sqrt(kept * (tie.stop - tie.start))
            fades[tie] = fades[tie.start]
    return sizes * fades * values[:count]


def _loadings(of: Ingredients) -> Floats:
    return of.directed(loading_terms(of).sum(axis=1))


def _scores(of: Ingredients) -> Floats:
    vectors, values = of.eigen.vectors[:, : of.retention.count], of.eigen.values[: of.retention.count]
    return vectors @ (of.signs(vectors) * values) / float(values.sum())


def _first(of: Ingredients) -> Floats:
    return of.eigen.vectors[:, 0] * of.signs(of.eigen.vectors[:, :1])


def _rotated(of: Ingredients) -> Floats:
    shares = of.rotation.variances / of.rotation.variances.sum()
    weights: Floats = of.rotation.coefficients @ (of.signs(of.rotation.loadings) * shares)
    return weights


def _oecd(of: Ingredients) -> Floats:
    return of.directed((of.rotation.loadings**2).max(axis=1))


def _equal(of: Ingredients) -> Floats:
    return of.directed(np.ones(len(of.directions)))


def _given(of: Ingredients) -> Floats:
    return of.directed(of.given)


class Method(NamedTuple):
    weigh: Callable[[Ingredients], Floats]
    formula: str
    signed_by_components: bool = False
    rotates: bool = False


_SUM_TO_ONE = "scaled so that the absolute weights sum to 1"
METHODS = {
    "loadings": Method(
        _loadings,
        "weight = direction x the sum, over the retained components, "
        f"of eigenvalue x |loading| (less for a component only just past Kaiser's cut), {_SUM_TO_ONE}",
    ),
    "scores": Method(
        _scores,
        "weight = the sum, over the retained components, of eigenvalue x eigenvector, "
        "divided by the sum of those eigenvalues",
        True,
    ),
    "first": Method(_first, "weight = the first eigenvector", True),
    "rotated": Method(
        _rotated,
        "weight = the sum, over the varimax components, "
        "of score coefficient x the component's share of the retained variance",
        True,
        True,
    ),
    "oecd": Method(_oecd, f"weight = direction x the largest squared varimax loading, {_SUM_TO_ONE}", rotates=True),
    "equal": Method(_equal, "weight = direction / the number of indicators"),
    "given": Method(_given, f"weight = direction x the weight in --weights, {_SUM_TO_ONE}"),
}
