"""Varimax rotation, with Kaiser's normalisation."""

from functools import cache
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.stats.eigen import Eigenanalysis, signs

_MOST_SWEEPS = 5000


class Rotation(NamedTuple):
    loadings: Floats  # by falling variance
    coefficients: Floats  # z-scores times these are the unit-variance rotated scores

    @property
    def variances(self) -> Floats:
        variances: Floats = (self.loadings**2).sum(axis=0)
        return variances


@cache
def _rounds(components: int) -> list[tuple[Ints, Ints]]:
    """Every pair of components once, in rounds of pairs that share none, as in a tournament."""
    seats = list(range(components + components % 2))
    rounds = []
    for _ in range(len(seats) - 1):
        pairs = [(seats[i], seats[-1 - i]) for i in range(len(seats) // 2)]
        left, right = np.array([pair for pair in pairs if max(pair) < components]).T
        rounds.append((left, right))
        seats.insert(1, seats.pop())
    return rounds


def _climb(starts: Floats, tolerance: float) -> None:
    """Turns each plane by its best angle until none moves. `starts` is components x starts x variables.

    Kaiser's planar step can't stall on a symmetric pattern, as the usual SVD iteration can.
    """
    variables = starts.shape[2]
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for left, right in _rounds(len(starts)):
            plane = starts[left] + 1j * starts[right]
            squares = plane * plane
            pull = (squares * squares).sum(axis=2) - squares.sum(axis=2) ** 2 / variables
            angles = np.arctan2(pull.imag, pull.real + 1e-13) / 4  # a plane with no pull stays put
            plane *= np.exp(-1j * angles)[:, :, None]
            starts[left], starts[right] = plane.real, plane.imag
            largest = max(largest, np.abs(pull.imag).max() / variables, (-pull.real).max() / variables)
        if largest < tolerance:
            return


def varimax(eigen: Eigenanalysis, count: int, guide: Floats | None = None) -> Rotation:
    """Rotates the first `count` components.

    A `guide` is the solution for nearly the same table. Starting there alone, with a looser tolerance, is what makes
    resampling affordable.
    """
    count = min(count, eigen.rank)
    loadings = eigen.loadings[:, :count]
    turn: Floats = np.eye(count)
    if count > 1:
        lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
        unit = loadings / np.where(lengths > 1e-12, lengths, np.inf)
        turns = turn[None]
        if guide is not None:
            left, _, right = np.linalg.svd(unit.T @ np.pad(guide, ((0, 0), (0, count)))[:, :count])
            turns = (left @ right)[None]
        # The criterion has local optima, so fixed random starts compete with the unrotated one.
        elif extra := 0 if count == 2 else min(24, int(2e6 // (unit.size * count))):
            turns = np.concatenate(
                [turns, np.linalg.qr(np.random.default_rng(0).normal(size=(extra, count, count)))[0]]
            )
        starts = np.ascontiguousarray((unit @ turns).transpose(2, 0, 1))
        _climb(starts, 1e-12 if guide is None else 1e-3)
        criteria = (starts**2).var(axis=2).sum(axis=0)
        best = starts[:, int(np.argmax(criteria > criteria.max() - 1e-10))].T
        turn = np.linalg.lstsq(unit, best, rcond=None)[0].astype(float)
        turn = turn[:, np.argsort(-((loadings @ turn) ** 2).sum(axis=0).round(9), kind="stable")]
        turn = turn * signs(loadings @ turn, eigen.names)
    return Rotation(loadings @ turn, eigen.coefficients(count) @ turn)
