"""How many components to keep."""

from dataclasses import dataclass

import numpy as np

from composite_index.arrays import Floats
from composite_index.errors import UsageError
from composite_index.stats.eigen import ROUNDING, Eigenanalysis

RULES = ("kaiser", "variance", "parallel", "all")
PARALLEL_LEVEL = 0.95


@dataclass(frozen=True)
class Rule:
    name: str | int = "kaiser"  # one of RULES, or a count
    variance: float = 0.8
    seed: int = 0


@dataclass(frozen=True)
class Retention:
    rule: Rule
    count: int
    cuts: Floats | None = None  # the value that each eigenvalue had to pass, under kaiser and parallel


def parallel_draws(variables: int) -> int:
    """Wide noise matrices cost more and their eigenvalues vary less, so they get fewer draws."""
    return int(np.clip(1e6 // variables**2, 20, 200))


def noise_eigenvalues(rows: int, spreads: Floats, correlation: bool, seed: int) -> Floats:
    """Horn's cuts: the 95th percentile of each eigenvalue among independent normal columns.

    Bartlett's decomposition draws the Wishart matrix directly, so the cost does not depend on the rows.
    """
    random, variables = np.random.default_rng(seed), len(spreads)
    width = min(variables, rows - 1)
    spreads = np.sort(spreads)[::-1]  # the same draws for any column order
    values = np.zeros((parallel_draws(variables), variables))
    for draw in values:
        factor = np.tril(random.normal(size=(variables, width)), -1)
        np.fill_diagonal(factor, np.sqrt(random.chisquare(rows - 1 - np.arange(width))))
        factor *= (1 / np.linalg.norm(factor, axis=1) if correlation else spreads / np.sqrt(rows - 1))[:, None]
        draw[:width] = np.linalg.eigvalsh(factor.T @ factor)[::-1]
    cuts: Floats = np.sort(values, axis=0)[int(np.ceil(PARALLEL_LEVEL * len(values))) - 1]
    return cuts


def retain(eigen: Eigenanalysis, rule: Rule, rows: int | None, noise: Floats | None = None) -> Retention:
    """Applies the rule. `noise` gives Horn's cuts where they have already been drawn."""
    variables = len(eigen.values)
    if isinstance(rule.name, int):
        return Retention(rule, min(rule.name, variables))
    if rule.name == "all":
        return Retention(rule, variables)
    if rule.name == "variance":
        return Retention(rule, min(variables, 1 + int(np.sum(eigen.cumulative < rule.variance - ROUNDING))))
    if rule.name == "kaiser":
        cuts = np.full(variables, np.mean(eigen.spreads**2))
    elif rows is None:
        raise UsageError("--retain parallel needs the sample size. Add --observations N.")
    elif noise is None:
        cuts = noise_eigenvalues(rows, eigen.spreads, bool(np.all(eigen.spreads == 1)), rule.seed)
    else:
        cuts = noise
    passing = np.append(eigen.values > cuts * (1 + ROUNDING), False)
    return Retention(rule, max(1, int(passing.argmin())), cuts)


def check_count(rule: Rule, variables: int) -> None:
    if isinstance(rule.name, int) and rule.name > variables:
        raise UsageError(f"--retain {rule.name}: there are only {variables} components. Ask for that many or fewer.")
