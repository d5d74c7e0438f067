"""Two tail probabilities. Importing scipy for them would double the time of a small run."""

import math

import numpy as np

_SERIES_REACH = 40  # sds from the mode, plus as many terms; the terms beyond are too small to change the sum
_SWITCH_MARGIN = 1e-12  # without it, rounding could send x to its mirror image and back for ever
# The continued fraction needs a number of terms that grows as the root of its smaller parameter.
_MIN_TERMS = 200
_TERMS_PER_ROOT = 4


def chi2_tail(statistic: float, df: int) -> float:
    """P(chi-squared > statistic).

    A whole df has a finite series: the sum of exp(-h) h^k / k!, where h is half the statistic and k runs up to
    df / 2 - 1. For an odd df, k starts at 1/2, and a normal tail is added.
    """
    half = statistic / 2
    if half <= 0:
        return 1.0
    is_odd = df % 2 == 1
    lowest_order = 0.5 if is_odd else 0.0
    reach = _SERIES_REACH * math.sqrt(half) + _SERIES_REACH
    start = lowest_order + max(0, math.floor(half - reach))
    stop = min(df / 2 - 0.5, half + reach)
    orders = np.arange(start, stop)
    log_factorials = np.array([math.lgamma(order + 1) for order in orders])
    log_terms = (orders * math.log(half) - half) - log_factorials
    tail = float(np.exp(log_terms).sum())
    if is_odd:
        tail += math.erfc(math.sqrt(half))
    return min(1.0, tail)


def beta_tail(x: float, a: float, b: float) -> float:
    """P(Beta(a, b) > x), by the continued fraction of Abramowitz and Stegun 26.5.8."""
    if x <= 0:
        return 1.0
    if x < (a + 1) / (a + b + 2) - _SWITCH_MARGIN:  # the fraction is slow here, so take the other tail
        return 1 - beta_tail(1 - x, b, a)
    if x >= 1:
        return 0.0
    y = 1 - x
    terms = _MIN_TERMS + int(_TERMS_PER_ROOT * math.sqrt(min(a, b)))
    fraction = 1.0
    for m in range(terms, 0, -1):  # from the innermost term out
        even_term = m * (a - m) * y / ((b + 2 * m - 1) * (b + 2 * m))
        odd_term = (b + m - 1) * (a + b + m - 1) * y / ((b + 2 * m - 2) * (b + 2 * m - 1))
        fraction = 1 + even_term / fraction
        fraction = 1 - odd_term / fraction
    log_normaliser = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    log_factor = log_normaliser + a * math.log(x) + b * math.log1p(-x)
    return math.exp(log_factor) / b / fraction
