"""The weighting methods. Each turns an eigenanalysis into one signed weight for each indicator.

To add one, name it among the choices of `method` in spec/options.py, and give it an entry in METHODS.
"""

from collections.abc import Callable, Iterable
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
class WeightingInputs:
    """All that a method may use, for the children of one node."""

    eigen: Eigenanalysis
    retention: Retention
    directions: Floats
    directions_declared: bool
    given_weights: Floats
    guide: Floats | None = None  # rotated loadings for varimax to start from
    correlation: Floats | None = None
    directed_values: Callable[[], Iterable[Floats]] = list  # of the fitted rows, before they are normalised
    row_weights: Callable[[], Floats | None] = lambda: None

    @cached_property
    def rotation(self) -> Rotation:
        """The varimax rotation of the retained components."""
        return varimax(self.eigen, self.retention.count, self.guide)

    def signs(self, components: Floats) -> Floats:
        """Return the sign that turns each component the declared way. With none declared, the printed sign stands."""
        opposed = self.directions @ components < -ROUNDING
        return np.where(self.directions_declared & opposed, -1.0, 1.0)

    def directed(self, sizes: Floats) -> Floats:
        """Return weights with these relative sizes and the indicators' directions, whose absolute values sum to 1."""
        return self.directions * sizes / (float(sizes.sum()) or 1.0)


def loading_terms(inputs: WeightingInputs) -> Floats:
    """Return each retained component's part in each indicator's weight, under the default method."""
    eigen, n_retained = inputs.eigen, inputs.retention.count
    eigenvalues = eigen.values[:n_retained]
    strengths = np.ones(n_retained)
    if inputs.retention.rule.name == "kaiser":
        strengths[1:] = np.minimum(1, (eigenvalues[1:] - 1) / FADE)
    sizes = np.abs(eigen.loadings[:, :n_retained])
    for tie in eigen.ties:
        n_kept = min(tie.stop, n_retained) - tie.start
        if n_kept > 0:
            # Only the root sum of squares is the same in every basis of a tied subspace.
            root_sum_of_squares = np.linalg.norm(eigen.loadings[:, tie], axis=1, keepdims=True)
            sizes[:, tie] = root_sum_of_squares / np.sqrt(n_kept * (tie.stop - tie.start))
            strengths[tie] = strengths[tie.start]
    return sizes * strengths * eigenvalues


def _loadings(inputs: WeightingInputs) -> Floats:
    return inputs.directed(loading_terms(inputs).sum(axis=1))


def _scores(inputs: WeightingInputs) -> Floats:
    n_retained = inputs.retention.count
    vectors, values = inputs.eigen.vectors[:, :n_retained], inputs.eigen.values[:n_retained]
    return vectors @ (inputs.signs(vectors) * values) / float(values.sum())


def _first(inputs: WeightingInputs) -> Floats:
    vectors = inputs.eigen.vectors
    return vectors[:, 0] * inputs.signs(vectors[:, :1])


def _rotated(inputs: WeightingInputs) -> Floats:
    rotation = inputs.rotation
    shares = rotation.variances / rotation.variances.sum()
    weights: Floats = rotation.coefficients @ (inputs.signs(rotation.loadings) * shares)
    return weights


def _oecd(inputs: WeightingInputs) -> Floats:
    return inputs.directed((inputs.rotation.loadings**2).max(axis=1))


def _equal(inputs: WeightingInputs) -> Floats:
    return inputs.directed(np.ones(len(inputs.directions)))


def _given(inputs: WeightingInputs) -> Floats:
    return inputs.directed(inputs.given_weights)


def _entropy(inputs: WeightingInputs) -> Floats:
    from composite_index.stats.dispersion import divergence

    row_weights = inputs.row_weights()
    return inputs.directed(np.array([divergence(values, row_weights) for values in inputs.directed_values()]))


def _dp2(inputs: WeightingInputs) -> Floats:
    from composite_index.stats.dispersion import dp2_factors

    assert inputs.correlation is not None
    directed = inputs.correlation * np.outer(inputs.directions, inputs.directions)
    return inputs.directions * dp2_factors(directed, inputs.eigen.names)


class Method(NamedTuple):
    """A way to weight, and what the rest of the program needs to know about it."""

    fit_weights: Callable[[WeightingInputs], Floats]
    formula: str  # for the report
    signed_by_components: bool = False  # a weight can come out against its indicator's direction
    sums_components: bool = False  # each retained component comes in with a sign of its own
    rotates: bool = False
    depends_on_basis: bool = True  # equal eigenvalues leave its weights undetermined


_SUM_TO_ONE = "scaled so that the absolute weights sum to 1"
METHODS = {
    "loadings": Method(
        _loadings,
        "weight = direction x the sum, over the retained components, "
        f"of eigenvalue x |loading| (less for a component only just past Kaiser's cut), {_SUM_TO_ONE}",
        depends_on_basis=False,
    ),
    "scores": Method(
        _scores,
        "weight = the sum, over the retained components, of eigenvalue x eigenvector, "
        "divided by the sum of those eigenvalues",
        signed_by_components=True,
        sums_components=True,
    ),
    "first": Method(_first, "weight = the first eigenvector", signed_by_components=True),
    "rotated": Method(
        _rotated,
        "weight = the sum, over the varimax components, "
        "of score coefficient x the component's share of the retained variance",
        signed_by_components=True,
        sums_components=True,
        rotates=True,
    ),
    "oecd": Method(_oecd, f"weight = direction x the largest squared varimax loading, {_SUM_TO_ONE}", rotates=True),
    "equal": Method(_equal, "weight = direction / the number of indicators", depends_on_basis=False),
    "given": Method(_given, f"weight = direction x the given weight, {_SUM_TO_ONE}", depends_on_basis=False),
    "entropy": Method(
        _entropy,
        f"weight = direction x (1 - the entropy of the values, scaled from 0 to 1), {_SUM_TO_ONE}",
        depends_on_basis=False,
    ),
    "dp2": Method(
        _dp2,
        "weight = direction x (1 - R^2 on the indicators that correlate more with the index)",
        depends_on_basis=False,
    ),
}
