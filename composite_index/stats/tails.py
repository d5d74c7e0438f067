"""Two tail probabilities. Importing scipy for them would double the time of a small run."""

import math

import numpy as np


def chi2_tail(statistic: float, df: int) -> float:
    """P(chi-squared > statistic). A whole df has a finite series."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    reach = 40 * math.sqrt(half) + 40  # terms further than this from the mode are below the smallest float
    first = df % 2 / 2 + max(0, math.floor(half - reach))
    orders = np.arange(first, min(df / 2 - 0.5, half + reach))
    logs = (orders * math.log(half) - half) - np.array([math.lgamma(order + 1) for order in orders])
    return min(1.0, float(np.exp(logs).sum()) + (math.erfc(math.sqrt(half)) if df % 2 else 0.0))


def beta_tail(x: float, a: float, b: float) -> float:
    """P(Beta(a, b) > x), by the continued fraction of Abramowitz and Stegun 26.5.8."""
    if x < (a + 1) / (a + b + 2) - 1e-12:
        return 1 - beta_tail(1 - x, b, a) if x > 0 else 1.0
    if x >= 1:
        return 0.0
    y, fraction = 1 - x, 1.0
    for m in range(200 + int(4 * math.sqrt(min(a, b))), 0, -1):
        fraction = 1 + m * (a - m) * y / ((b + 2 * m - 1) * (b + 2 * m)) / fraction
        fraction = 1 - (b + m - 1) * (a + b + m - 1) * y / ((b + 2 * m - 2) * (b + 2 * m - 1)) / fraction
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)
    return math.exp(front) / b / fraction
