"""The moments of a table with fewer rows than variables, which are held as the rows themselves."""

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.parallel import lazy
from composite_index.stats.moments import Moments, is_constant


class WideMoments(Moments):
    """A batch's moments. The components come from `root`, so the large matrix is only made if something asks for it."""

    root: Floats

    def __init__(self, rows: int, means: Floats, sds: Floats, root: Floats) -> None:
        vars(self).update(rows=rows, means=means, sds=sds, root=root)

    @lazy
    def covariance(self) -> Floats:
        """The covariances, (draws, variables, variables)."""
        scaled = self.root * self.sds[..., None]
        covariance: Floats = scaled @ scaled.swapaxes(1, 2)
        diagonal = np.arange(covariance.shape[-1])
        covariance[:, diagonal, diagonal] = self.sds**2
        return covariance


def wide_moments(columns: Floats, weights: Floats) -> tuple[WideMoments, Mask]:
    """Return each draw's moments, and the variables that vary in it. A constant one gets an sd of 1.

    `columns` is (variables, 1 or draws, rows) and `weights` is (draws, rows). A row with no weight may hold anything.
    """
    counts = np.count_nonzero(weights, axis=1)[:, None]
    drawn = np.argsort(weights == 0, axis=1, kind="stable")[:, : counts.max()]
    shares = np.take_along_axis(weights, drawn, axis=1) / weights.sum(axis=1, keepdims=True)
    drawn = np.where(shares > 0, drawn, drawn[:, :1])
    root = np.array([columns[:, draw % columns.shape[1]].take(rows, axis=1) for draw, rows in enumerate(drawn)])
    pivots = root[..., 0].copy()  # as in `moments_of`, so that a constant has a variance of exactly zero
    root -= pivots[..., None]
    shifts = (root @ shares[..., None])[..., 0]
    root -= shifts[..., None]
    root *= np.sqrt(shares * counts / (counts - 1))[:, None]
    sds = np.sqrt(np.einsum("dvr,dvr->dv", root, root))
    varies = ~is_constant(pivots + shifts, sds)
    sds[~varies] = 1.0
    root *= (varies / sds)[..., None]
    return WideMoments(int(counts.max()), pivots + shifts, sds, root), varies
