"""The eigenanalysis, with signs and tied components settled the same way on every machine and column order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from composite_index.arrays import Floats, Ints

ROUNDING = 1e-9  # differences smaller than this share of the mean eigenvalue are the solver's, not the data's


@dataclass(frozen=True)
class Eigenanalysis:
    names: tuple[str, ...]
    values: Floats  # largest first
    vectors: Floats  # one unit eigenvector in each column
    spreads: Floats  # each variable's sd in the matrix analysed: 1 for a correlation matrix

    @cached_property
    def proportion(self) -> Floats:
        return self.values / float(self.values.sum())

    @cached_property
    def cumulative(self) -> Floats:
        return np.minimum(np.cumsum(self.proportion), 1.0)

    @cached_property
    def loadings(self) -> Floats:
        """The correlation of each variable with each component."""
        return self.vectors * np.sqrt(self.values[: self.vectors.shape[1]]) / self.spreads[:, None]

    @property
    def rank(self) -> int:
        return int(np.count_nonzero(self.values))

    def coefficients(self, count: int) -> Floats:
        """The weights that give unit-variance scores from z-scores; zero for a component with no variance."""
        values = self.values[:count]
        return self.loadings[:, :count] * (self.spreads**2)[:, None] / np.where(values > 0, values, np.inf)

    @cached_property
    def ties(self) -> list[slice]:
        return _ties(self.values)


def _ties(values: Floats) -> list[slice]:
    """Runs of two or more equal eigenvalues above zero."""
    equal = (values[:-1] - values[1:] <= ROUNDING * values[1:]) & (values[1:] > 0)
    if not equal.any():
        return []
    edges = np.flatnonzero(np.diff(equal, prepend=False, append=False))
    return [slice(start, stop + 1) for start, stop in edges.reshape(-1, 2).tolist()]


def _by_name(names: Sequence[str]) -> Ints:
    return np.array(sorted(range(len(names)), key=names.__getitem__))


def _settled(basis: Floats, names: Sequence[str]) -> Floats:
    """One fixed basis of a tied subspace: the direction nearest equal weights first, then fixed arbitrary ones."""
    guides = np.empty(basis.shape)
    guides[_by_name(names)] = np.random.default_rng(0).normal(size=basis.shape)
    if np.linalg.norm(basis.sum(axis=0)) > 1e-6:
        guides[:, 0] = 1.0
    settled: Floats = basis @ np.linalg.qr(basis.T @ guides)[0]
    return settled


def signs(vectors: Floats, names: Sequence[str]) -> Floats:
    """The sign that makes each column sum above zero; at zero, that makes its largest entry positive."""
    sums: Floats = vectors.sum(axis=0)
    for component in np.flatnonzero(np.abs(sums) < ROUNDING):
        entries = vectors[_by_name(names), component]
        sums[component] = entries[np.argmax(np.abs(entries) > np.abs(entries).max() - ROUNDING)]
    return np.where(sums < 0, -1.0, 1.0)


def eigenanalysis(matrix: Floats, names: Sequence[str]) -> Eigenanalysis:
    if np.ptp(matrix.diagonal()) == 0:
        ascending, vectors = np.linalg.eigh(matrix)
    else:  # the solver keeps the small eigenvalues' digits only if the large variances come first
        order = np.argsort(-matrix.diagonal(), kind="stable")
        ascending, vectors = np.linalg.eigh(matrix[order[:, None], order])
        vectors = vectors[np.argsort(order)]
    values, vectors = ascending[::-1].copy(), vectors[:, ::-1]
    # A covariance matrix can have real eigenvalues far below its largest, so its smallest variance bounds the cut.
    noise = min(len(values) * np.finfo(float).eps * 8 * values[0], ROUNDING * matrix.diagonal().min())
    values[values <= noise] = 0.0
    for tie in _ties(values):
        vectors[:, tie] = _settled(vectors[:, tie], names)
    return Eigenanalysis(tuple(names), values, vectors * signs(vectors, names), np.sqrt(matrix.diagonal()))
