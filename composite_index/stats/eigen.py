"""The eigenanalysis, with signs and tied components settled the same way on every machine and column order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints

ROUNDING = 1e-9  # relative differences smaller than this are the solver's, not the data's
# The solver's error is of the order of variables * epsilon * the largest eigenvalue. This allows a few times that.
_SOLVER_ERROR_MARGIN = 8
# Where equal weights project onto a subspace no longer than this, rounding would set the projection's direction.
_SHORTEST_PROJECTION = 1e-6


@dataclass(frozen=True)
class Eigenanalysis:
    """The principal components of a correlation or covariance matrix."""

    names: tuple[str, ...]  # of the variables
    values: Floats  # (components,), largest first; exactly zero past the rank
    vectors: Floats  # (variables, components), with a unit eigenvector in each column
    spreads: Floats  # (variables,): the sds in the matrix analysed, so 1 for a correlation matrix

    @cached_property
    def proportion(self) -> Floats:
        """Each component's share of the total variance."""
        return self.values / float(self.values.sum())

    @cached_property
    def cumulative(self) -> Floats:
        """The share of the total variance in the first 1, 2, ... components."""
        return np.minimum(np.cumsum(self.proportion), 1.0)

    @cached_property
    def loadings(self) -> Floats:
        """The correlation of each variable with each component, as (variables, components)."""
        components = self.vectors.shape[1]
        return self.vectors * np.sqrt(self.values[:components]) / self.spreads[:, None]

    @property
    def rank(self) -> int:
        """The number of components that have any variance."""
        return int(np.count_nonzero(self.values))

    def coefficients(self, count: int) -> Floats:
        """The (variables, count) weights that give unit-variance scores from z-scores.

        They are zero for a component with no variance.
        """
        values = self.values[:count]
        divisors = np.where(values > 0, values, np.inf)
        return self.loadings[:, :count] * (self.spreads**2)[:, None] / divisors

    @cached_property
    def ties(self) -> list[slice]:
        """The runs of components with equal eigenvalues, whose vectors the data does not determine."""
        return _ties(self.values)


def _ties(values: Floats) -> list[slice]:
    """Runs of two or more equal eigenvalues above zero."""
    larger, smaller = values[:-1], values[1:]
    equals_next = (larger - smaller <= ROUNDING * smaller) & (smaller > 0)
    if not equals_next.any():
        return []
    edges = np.flatnonzero(np.diff(equals_next, prepend=False, append=False))
    return [slice(first, last + 1) for first, last in edges.reshape(-1, 2).tolist()]


def _order_by_name(names: Sequence[str]) -> Ints:
    return np.array(sorted(range(len(names)), key=names.__getitem__))


def _fixed_basis(basis: Floats, names: Sequence[str]) -> Floats:
    """One fixed basis of a tied subspace: the direction nearest equal weights first, then fixed arbitrary ones."""
    guides = np.empty(basis.shape)
    guides[_order_by_name(names)] = np.random.default_rng(0).normal(size=basis.shape)
    if np.linalg.norm(basis.sum(axis=0)) > _SHORTEST_PROJECTION:
        guides[:, 0] = 1.0
    rotation, _ = np.linalg.qr(basis.T @ guides)
    fixed: Floats = basis @ rotation
    return fixed


def signs(vectors: Floats, names: Sequence[str]) -> Floats:
    """For each column of `vectors`, (variables, components), the 1 or -1 that makes it sum above zero.

    If it sums to zero, its largest entry is made positive; of equally large ones, the first by name.
    """
    deciders: Floats = vectors.sum(axis=0)
    for component in np.flatnonzero(np.abs(deciders) < ROUNDING):
        entries = vectors[_order_by_name(names), component]
        sizes = np.abs(entries)
        first_largest = np.argmax(sizes > sizes.max() - ROUNDING)
        deciders[component] = entries[first_largest]
    return np.where(deciders < 0, -1.0, 1.0)


def _solve(matrix: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, largest first, and the eigenvectors as the solver gives them."""
    variances = matrix.diagonal()
    if np.ptp(variances) == 0:
        ascending, vectors = np.linalg.eigh(matrix)
    else:
        # The solver keeps the small eigenvalues' digits only if the large variances come first.
        order = np.argsort(-variances, kind="stable")
        ascending, vectors = np.linalg.eigh(matrix[order[:, None], order])
        vectors = vectors[np.argsort(order)]
    return ascending[::-1].copy(), vectors[:, ::-1]


def eigenanalysis(matrix: Floats, names: Sequence[str]) -> Eigenanalysis:
    """Analyses a (variables, variables) correlation or covariance matrix. The names settle signs and ties."""
    variances = matrix.diagonal()
    values, vectors = _solve(matrix)
    solver_error = len(values) * np.finfo(float).eps * _SOLVER_ERROR_MARGIN * values[0]
    # A covariance matrix can have real eigenvalues far below its largest, so its smallest variance bounds the cut.
    negligible = min(solver_error, ROUNDING * variances.min())
    values[values <= negligible] = 0.0
    for tie in _ties(values):
        vectors[:, tie] = _fixed_basis(vectors[:, tie], names)
    return Eigenanalysis(tuple(names), values, vectors * signs(vectors, names), np.sqrt(variances))
