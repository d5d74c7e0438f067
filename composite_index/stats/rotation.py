"""Varimax rotation, with Kaiser's normalisation."""

from functools import cache
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.stats.eigen import Eigenanalysis, signs

_MAX_SWEEPS = 5000  # only a guard against an endless climb on a flat criterion
_EXACT_TOLERANCE = 1e-12  # of the criterion's slope; just above its rounding error
_GUIDED_TOLERANCE = 1e-3  # far below the sampling error that a resample is there to show
_NO_PULL = 1e-13  # outweighs rounding, which would otherwise pick the angle in a plane where all are as good
_NO_LOADING = 1e-12  # a variable's loadings this short are rounding, which normalising would blow up
_EQUAL_CRITERIA = 1e-10  # starts that end this close are at one optimum, so rounding mustn't choose between them
_VARIANCE_DECIMALS = 9  # likewise, components whose variances agree this far keep their order
_MAX_RANDOM_STARTS = 24  # they climb side by side, so on a small table this many cost little more than one
_RANDOM_START_WORK = 2e6  # starts * variables * components^2, which bounds the time of a sweep on a large one
_ONE_PLANE = 2  # components; their best angle has a closed form, so there is no local optimum


class Rotation(NamedTuple):
    """Rotated components, by falling variance. Both matrices are (variables, components)."""

    loadings: Floats
    coefficients: Floats  # z-scores times these are the unit-variance rotated scores

    @property
    def variances(self) -> Floats:
        """Each component's sum of squared loadings."""
        variances: Floats = (self.loadings**2).sum(axis=0)
        return variances


@cache
def _rounds(components: int) -> list[tuple[Ints, Ints]]:
    """Every pair of components once, in rounds of pairs that share none, as in a tournament."""
    seats = list(range(components + components % 2))  # with an odd number, whoever meets the extra seat sits out
    rounds = []
    for _ in range(len(seats) - 1):
        pairs = [(seats[seat], seats[-1 - seat]) for seat in range(len(seats) // 2)]
        left, right = np.array([pair for pair in pairs if max(pair) < components]).T
        rounds.append((left, right))
        seats.insert(1, seats.pop())
    return rounds


def _climb(loadings: Floats, tolerance: float) -> None:
    """Turns each plane by its best angle, in place, until none moves. `loadings` is (components, starts, variables).

    Kaiser's planar step can't stall on a symmetric pattern, as the usual SVD iteration can. With a plane's loadings
    as complex numbers z, the best angle is a quarter of the argument of its pull, sum(z^4) - sum(z^2)^2 / variables.
    """
    components, _, variables = loadings.shape
    for _ in range(_MAX_SWEEPS):
        largest_pull = 0.0
        for left, right in _rounds(components):
            plane = loadings[left] + 1j * loadings[right]
            squares = plane * plane
            pull = (squares * squares).sum(axis=2) - squares.sum(axis=2) ** 2 / variables
            angles = np.arctan2(pull.imag, pull.real + _NO_PULL) / 4
            plane *= np.exp(-1j * angles)[:, :, None]
            loadings[left], loadings[right] = plane.real, plane.imag
            # At a maximum the criterion is level and curves down.
            slope = np.abs(pull.imag).max() / variables
            upward_curve = (-pull.real).max() / variables
            largest_pull = max(largest_pull, slope, upward_curve)
        if largest_pull < tolerance:
            return


def _guided_start(normalised: Floats, guide: Floats) -> Floats:
    """The rotation that brings the loadings nearest to `guide` (Procrustes), as (1, components, components)."""
    components = normalised.shape[1]
    padded = np.pad(guide, ((0, 0), (0, components)))  # the guide may have kept fewer components, or more
    left, _, right = np.linalg.svd(normalised.T @ padded[:, :components])
    start: Floats = (left @ right)[None]
    return start


def _unguided_starts(normalised: Floats) -> Floats:
    """No rotation, and then fixed random ones since there are local optima, as (starts, components, components)."""
    components = normalised.shape[1]
    unrotated = np.eye(components)[None]
    random_starts = min(_MAX_RANDOM_STARTS, int(_RANDOM_START_WORK // (normalised.size * components)))
    if components == _ONE_PLANE or random_starts == 0:
        return unrotated
    noise = np.random.default_rng(0).normal(size=(random_starts, components, components))
    rotations, _ = np.linalg.qr(noise)
    return np.concatenate([unrotated, rotations])


def _best_rotation(loadings: Floats, guide: Floats | None) -> Floats:
    """The (components, components) rotation with the highest varimax criterion from any start."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    normalised = loadings / np.where(lengths > _NO_LOADING, lengths, np.inf)
    if guide is None:
        starts, tolerance = _unguided_starts(normalised), _EXACT_TOLERANCE
    else:
        starts, tolerance = _guided_start(normalised, guide), _GUIDED_TOLERANCE
    candidates = np.ascontiguousarray((normalised @ starts).transpose(2, 0, 1))
    _climb(candidates, tolerance)
    criteria = (candidates**2).var(axis=2).sum(axis=0)
    first_best = int(np.argmax(criteria > criteria.max() - _EQUAL_CRITERIA))
    rotated = candidates[:, first_best].T
    return np.linalg.lstsq(normalised, rotated, rcond=None)[0].astype(float)


def varimax(eigen: Eigenanalysis, count: int, guide: Floats | None = None) -> Rotation:
    """Rotates the first `count` components, or all that have any variance if those are fewer.

    A `guide` holds the rotated loadings of nearly the same table, as (variables, components). Starting there alone,
    with a looser tolerance, is what makes resampling affordable.
    """
    count = min(count, eigen.rank)
    loadings = eigen.loadings[:, :count]
    if count > 1:
        rotation = _best_rotation(loadings, guide)
        variances = ((loadings @ rotation) ** 2).sum(axis=0)
        rotation = rotation[:, np.argsort(-variances.round(_VARIANCE_DECIMALS), kind="stable")]
        rotation = rotation * signs(loadings @ rotation, eigen.names)
    else:
        rotation = np.eye(count)
    return Rotation(loadings @ rotation, eigen.coefficients(count) @ rotation)
