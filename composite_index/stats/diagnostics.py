"""Whether a table suits a component analysis: KMO, Bartlett's test, alpha, collinear sets and outlying rows."""

import math
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.parallel import map_in_threads, one_blas_thread
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.moments import Columns, Moments, blocks, centred
from composite_index.stats.tails import beta_tail, chi2_tail


class Undefined(NamedTuple):
    reason: str


class Kmo(NamedTuple):
    overall: float
    each: Floats


class Bartlett(NamedTuple):
    chi2: float
    df: int
    p: float


def _singular(eigen: Eigenanalysis, rows: int | None) -> Undefined | None:
    if eigen.rank == len(eigen.values):
        return None
    if rows is not None and rows <= len(eigen.values):
        return Undefined("there are no more rows than indicators, so the correlation matrix is singular")
    return Undefined("some indicators are collinear, so the correlation matrix is singular")


def kmo(correlation: Floats, eigen: Eigenanalysis, rows: int | None) -> Kmo | Undefined:
    """The Kaiser-Meyer-Olkin measure. Here and below, `eigen` is of the correlation matrix."""
    if why := _singular(eigen, rows):
        return why
    root = eigen.vectors / np.sqrt(eigen.values)
    root /= np.linalg.norm(root, axis=1, keepdims=True)
    partial = root @ root.T
    shared, unique = (np.maximum(np.einsum("ij,ij->i", matrix, matrix) - 1, 0) for matrix in (correlation, partial))
    if shared.sum() < 1e-12:
        return Undefined("the indicators are uncorrelated")
    each = shared / np.where(shared > 1e-14, shared + unique, np.nan)
    return Kmo(float(shared.sum() / (shared.sum() + unique.sum())), each)


def bartlett(eigen: Eigenanalysis, rows: int | None) -> Bartlett | Undefined:
    if rows is None:
        return Undefined("it needs the sample size; add --observations N")
    if why := _singular(eigen, rows):
        return why
    variables = len(eigen.values)
    if rows <= variables:
        return Undefined("the sample size is no larger than the number of indicators")
    statistic = max(0.0, -(rows - 1 - (2 * variables + 5) / 6) * float(np.log(eigen.values).sum()))
    df = variables * (variables - 1) // 2
    return Bartlett(statistic, df, chi2_tail(statistic, df))


def cronbach_alpha(correlation: Floats, directions: Floats) -> float | Undefined:
    """Standardised alpha, once the negative indicators are reversed."""
    variables, variance = len(directions), float(directions @ correlation @ directions)
    if variance < 1e-9:
        return Undefined("the directed indicators cancel out")
    return variables / (variables - 1) * (1 - variables / variance)


def collinear_sets(eigen: Eigenanalysis) -> list[list[str]]:
    """Groups of variables that are bound by exact linear relations."""
    null = eigen.vectors[:, eigen.rank :]
    if not null.size:
        return []
    linked = np.abs(null @ null.T) > 1e-11  # the projector, unlike its basis, is the same from every solver
    unseen, sets = linked.diagonal().copy(), []
    while unseen.any():
        members = linked[unseen.argmax()]
        while (grown := linked[members].any(axis=0)).sum() > members.sum():
            members = grown
        sets.append([eigen.names[at] for at in np.flatnonzero(members)])
        unseen &= ~members
    return sets


def mahalanobis(columns: Columns, moments: Moments, eigen: Eigenanalysis) -> Floats:
    """Each row's distance from the centre, within the space that the data spans."""
    whitening = (eigen.coefficients(eigen.rank) / moments.sds[:, None]).T

    def distances(rows: slice) -> Floats:
        scores = whitening @ centred(columns, moments.means, rows)
        result: Floats = np.sqrt(np.einsum("ij,ij->j", scores, scores))
        return result

    with one_blas_thread():
        return np.concatenate(list(map_in_threads(distances, blocks(columns))))


def outlier_limit(rows: int, rank: int, level: float = 0.05) -> float | Undefined:
    """The distance that normal data passes anywhere in the table with probability `level`, at most (Wilks)."""
    if rows <= rank + 1:
        return Undefined("with so few rows for the indicators, every row is equally far from the centre")
    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if beta_tail(middle, rank / 2, (rows - rank - 1) / 2) > level / rows else (low, middle)
        )
    return (rows - 1) * math.sqrt(high / rows)
