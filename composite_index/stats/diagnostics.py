"""Whether a table suits a component analysis: KMO, Bartlett's test, alpha, collinear sets and outlying rows.

Throughout, `eigen` is the eigenanalysis of the correlation matrix, and `rows` is None if the sample size is unknown.
"""

import math
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.parallel import map_in_threads, one_blas_thread
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.moments import Columns, Moments, blocks, centred
from composite_index.stats.tails import beta_tail, chi2_tail

# A sum of squared correlations is taken with the diagonal's 1 and then without it, which leaves an error near 1e-16
# for each term. Below these limits, for one variable and for all together, KMO would be a ratio of such errors.
_UNCORRELATED_VARIABLE = 1e-14
_UNCORRELATED_TABLE = 1e-12
_NO_VARIANCE = 1e-9  # of a sum of z-scores; alpha divides by it, so it would only magnify rounding
_UNLINKED = 1e-11  # a projector's entries are at most 1, and the solver leaves its zeros well below this
_BISECTIONS = 50  # narrows the unit interval to 1e-15, about a float's precision


class Undefined(NamedTuple):
    """Stands in for a statistic that this table does not have. `reason` completes "X is undefined: ..."."""

    reason: str


class Kmo(NamedTuple):
    """The Kaiser-Meyer-Olkin measure, from 0 to 1, for the table and for each variable."""

    overall: float
    each: Floats  # (variables,); NaN for a variable that correlates with no other


class Bartlett(NamedTuple):
    """Bartlett's test of sphericity. A small `p` says that the variables are correlated."""

    chi2: float
    df: int
    p: float


def _why_singular(eigen: Eigenanalysis, rows: int | None) -> Undefined | None:
    variables = len(eigen.values)
    if eigen.rank == variables:
        return None
    if rows is not None and rows <= variables:
        return Undefined("there are no more rows than indicators, so the correlation matrix is singular")
    return Undefined("some indicators are collinear, so the correlation matrix is singular")


def _off_diagonal_squares(matrix: Floats) -> Floats:
    """Each row's sum of squares, without the 1 on the diagonal."""
    squares: Floats = np.maximum(np.einsum("ij,ij->i", matrix, matrix) - 1, 0)
    return squares


def kmo(correlation: Floats, eigen: Eigenanalysis, rows: int | None) -> Kmo | Undefined:
    """Compares the squares of `correlation`, (variables, variables), with those of the partial correlations."""
    if singular := _why_singular(eigen, rows):
        return singular
    # But for their signs, the partial correlations are the inverse of the matrix, scaled to a unit diagonal.
    inverse_root = eigen.vectors / np.sqrt(eigen.values)
    inverse_root /= np.linalg.norm(inverse_root, axis=1, keepdims=True)
    plain = _off_diagonal_squares(correlation)
    partial = _off_diagonal_squares(inverse_root @ inverse_root.T)
    if plain.sum() < _UNCORRELATED_TABLE:
        return Undefined("the indicators are uncorrelated")
    overall = float(plain.sum() / (plain.sum() + partial.sum()))
    by_variable = plain / np.where(plain > _UNCORRELATED_VARIABLE, plain + partial, np.nan)
    return Kmo(overall, by_variable)


def bartlett(eigen: Eigenanalysis, rows: int | None) -> Bartlett | Undefined:
    """Tests whether the correlation matrix could be the identity."""
    if rows is None:
        return Undefined("it needs the sample size; add --observations N")
    if singular := _why_singular(eigen, rows):
        return singular
    variables = len(eigen.values)
    if rows <= variables:
        return Undefined("the sample size is no larger than the number of indicators")
    log_determinant = float(np.log(eigen.values).sum())
    corrected_rows = rows - 1 - (2 * variables + 5) / 6
    statistic = max(0.0, -corrected_rows * log_determinant)
    df = variables * (variables - 1) // 2
    return Bartlett(statistic, df, chi2_tail(statistic, df))


def cronbach_alpha(correlation: Floats, directions: Floats) -> float | Undefined:
    """Standardised alpha, once the negative indicators are reversed. `directions` holds 1 or -1 for each."""
    variables = len(directions)
    variance_of_sum = float(directions @ correlation @ directions)
    if variance_of_sum < _NO_VARIANCE:
        return Undefined("the directed indicators cancel out")
    return variables / (variables - 1) * (1 - variables / variance_of_sum)


def _connected(linked: Mask, variable: int) -> Mask:
    """The variables that a chain of links joins to this one. `linked` is (variables, variables)."""
    members: Mask = linked[variable]
    while True:
        grown: Mask = np.logical_or.reduce(linked[members], axis=0)
        if grown.sum() <= members.sum():
            return members
        members = grown


def collinear_sets(eigen: Eigenanalysis) -> list[list[str]]:
    """Groups of variables that are bound by exact linear relations."""
    null_space = eigen.vectors[:, eigen.rank :]
    if not null_space.size:
        return []
    projector = null_space @ null_space.T  # unlike the basis, it is the same from every solver
    linked = np.abs(projector) > _UNLINKED
    ungrouped = linked.diagonal().copy()
    sets = []
    while ungrouped.any():
        members = _connected(linked, int(ungrouped.argmax()))
        sets.append([eigen.names[variable] for variable in np.flatnonzero(members)])
        ungrouped &= ~members
    return sets


def mahalanobis(columns: Columns, moments: Moments, eigen: Eigenanalysis) -> Floats:
    """Each row's distance from the centre, (rows,), within the space that the data spans."""
    whitening = (eigen.coefficients(eigen.rank) / moments.sds[:, None]).T

    def distances(rows: slice) -> Floats:
        scores = whitening @ centred(columns, moments.means, rows)
        lengths: Floats = np.sqrt(np.einsum("ij,ij->j", scores, scores))
        return lengths

    with one_blas_thread():
        return np.concatenate(list(map_in_threads(distances, blocks(columns))))


def outlier_limit(rows: int, rank: int, level: float = 0.05) -> float | Undefined:
    """The distance that normal data passes anywhere in the table with probability `level`, at most.

    For a distance d among n rows, n d^2 / (n - 1)^2 has a beta distribution (Wilks). Its quantile at Bonferroni's
    level / n is found by bisection.
    """
    if rows <= rank + 1:
        return Undefined("with so few rows for the indicators, every row is equally far from the centre")
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if beta_tail(middle, rank / 2, (rows - rank - 1) / 2) > level / rows:
            low = middle
        else:
            high = middle
    return (rows - 1) * math.sqrt(high / rows)
