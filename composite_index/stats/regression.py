"""Regression of a target on component scores. The scores are uncorrelated, so singular tables need no care."""

from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.moments import Moments
from composite_index.stats.tails import beta_tail


class Regression(NamedTuple):
    """One fit, given both on the components and on the columns that they are made of."""

    mean: float  # the target's, which is the constant beside the components
    on_components: Floats  # (count,)
    errors: Floats  # their standard errors; NaN where no degrees of freedom are left
    p_values: Floats  # of their two-sided t tests
    on_columns: Floats  # (predictors,), in the columns' own units
    intercept: float  # the constant beside the columns
    standardised: Floats  # (predictors,), in sds of the target for one sd of the predictor
    r2_by_count: Floats  # (rank,): with 1, 2, ... components
    adjusted_by_count: Floats  # the same, adjusted for the degrees of freedom


def _p_value(slope: float, error: float, df: float) -> float:
    """The two-sided t test. With t = slope / error, t^2 / (t^2 + df) is Beta(1/2, df/2)."""
    if np.isnan(df):
        return np.nan
    denominator = slope**2 + df * error**2
    if denominator == 0:  # a perfect fit, to which this component adds nothing
        return 1.0
    return beta_tail(slope**2 / denominator, 0.5, df / 2)


def regress(moments: Moments, eigen: Eigenanalysis, count: int) -> Regression:
    """Least squares on the first `count` components, or on all that have any variance if those are fewer.

    `moments` holds the predictors and then the target. `eigen` is of the predictors alone.
    """
    rank = eigen.rank
    count = min(count, rank)
    predictor_sds = moments.sds[:-1]
    target_variance = moments.covariance[-1, -1]
    target_covariances = moments.covariance[-1, :-1]

    # The centred columns times these weights are the scores, whose variances are the eigenvalues.
    score_weights = eigen.vectors[:, :rank] * (eigen.spreads / predictor_sds)[:, None]
    score_variances = eigen.values[:rank]
    slopes = target_covariances @ score_weights / score_variances
    r2_by_count = np.minimum(np.cumsum(slopes**2 * score_variances) / target_variance, 1.0)

    df_by_count = moments.rows - 1.0 - np.arange(1, rank + 1)
    df_by_count[df_by_count < 1] = np.nan
    df = df_by_count[count - 1]
    unexplained = target_variance * (1 - r2_by_count[count - 1])
    errors = np.sqrt(unexplained / df / score_variances[:count])

    on_components = slopes[:count]
    p_values = [_p_value(slope, error, df) for slope, error in zip(on_components, errors, strict=True)]
    on_columns = score_weights[:, :count] @ on_components
    return Regression(
        mean=float(moments.means[-1]),
        on_components=on_components,
        errors=errors,
        p_values=np.array(p_values),
        on_columns=on_columns,
        intercept=float(moments.means[-1] - on_columns @ moments.means[:-1]),
        standardised=on_columns * predictor_sds / np.sqrt(target_variance),
        r2_by_count=r2_by_count,
        adjusted_by_count=1 - (1 - r2_by_count) * (moments.rows - 1) / df_by_count,
    )
