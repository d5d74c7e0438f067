"""Regression of a target on component scores. The scores are uncorrelated, so singular tables need no care."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.moments import Moments
from composite_index.stats.tails import beta_tail


class Regression(NamedTuple):
    mean: float  # the target's, which is the constant beside the components
    on_components: Floats
    errors: Floats  # their standard errors; NaN where no degrees of freedom are left
    p_values: Floats
    on_columns: Floats  # in the columns' own units
    intercept: float
    standardised: Floats
    r2_by_count: Floats  # with 1, 2, ... components, up to the rank
    adjusted_by_count: Floats


def regress(moments: Moments, eigen: Eigenanalysis, count: int) -> Regression:
    """`moments` holds the predictors and then the target; `eigen` is of the predictors."""
    rows, sds, variance = moments.rows, moments.sds[:-1], moments.covariance[-1, -1]
    count = min(count, eigen.rank)
    values, vectors = eigen.values[: eigen.rank], eigen.vectors[:, : eigen.rank] * (eigen.spreads / sds)[:, None]
    slopes = moments.covariance[-1, :-1] @ vectors / values
    r2 = np.minimum(np.cumsum(slopes**2 * values) / variance, 1.0)
    freedom = rows - 1.0 - np.arange(1, eigen.rank + 1)
    freedom[freedom < 1] = np.nan
    df = freedom[count - 1]
    errors = np.sqrt(variance * (1 - r2[count - 1]) / df / values[:count])
    p_values = [
        np.nan if np.isnan(df) else beta_tail(slope**2 / (slope**2 + df * error**2 or 1), 0.5, df / 2)
        for slope, error in zip(slopes, errors, strict=False)
    ]
    on_columns = vectors[:, :count] @ slopes[:count]
    return Regression(
        mean=float(moments.means[-1]),
        on_components=slopes[:count],
        errors=errors,
        p_values=np.array(p_values),
        on_columns=on_columns,
        intercept=float(moments.means[-1] - on_columns @ moments.means[:-1]),
        standardised=on_columns * sds / np.sqrt(variance),
        r2_by_count=r2,
        adjusted_by_count=1 - (1 - r2) * (rows - 1) / freedom,
    )
