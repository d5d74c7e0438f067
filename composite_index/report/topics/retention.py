"""How many components were kept, why, and how close the call was."""

import numpy as np

from composite_index.analysis.components import Analysis
from composite_index.arrays import Floats
from composite_index.phrases import counted, listing
from composite_index.report.document import Section, Topic
from composite_index.report.grid import Cell, Grid
from composite_index.stats.eigen import ROUNDING, Eigenanalysis
from composite_index.stats.retention import Retention, parallel_draws

# Calls this close could go the other way with next year's data.
NEAR_CUT = 0.05  # an eigenvalue's distance from its cut, as a share of the cut
NEAR_VARIANCE = 0.01  # the cumulative share's distance from the one asked for


def _reason(eigen: Eigenanalysis, retention: Retention) -> str:
    """The rule, as a phrase."""
    rule, total = retention.rule, len(eigen.values)
    if rule.name == "kaiser":
        mean = float(np.mean(eigen.spreads**2))
        cut = "1" if mean == 1 else f"the mean, {mean:.4g}"
        return f"by Kaiser's rule (eigenvalue above {cut})"
    if rule.name == "variance":
        return f"the fewest that reach {100 * rule.variance:g}% of the variance"
    if rule.name == "parallel":
        return (
            f"by parallel analysis (eigenvalue above the 95th percentile of {parallel_draws(total)} random "
            f"tables; seed {rule.seed})"
        )
    return rule.reason if retention.count < total else "which is all of them"


def _near_calls_on_cuts(eigenvalues: Floats, cuts: Floats, count: int) -> list[str]:
    lines = []
    if eigenvalues[0] <= cuts[0] * (1 + ROUNDING):
        lines.append("No component passes the rule; the first is kept all the same.")
    for position, fate in ((count - 1, "kept"), (count, "dropped")):
        if not 0 < position < len(eigenvalues):  # the first is always kept
            continue
        eigenvalue, cut = eigenvalues[position], cuts[position]
        if abs(eigenvalue / cut - 1) < NEAR_CUT:
            lines.append(f"A near call: PC{position + 1} was {fate} at {eigenvalue:.4f}, against a cut of {cut:.4g}.")
    return lines


def _near_calls_on_variance(cumulative: Floats, wanted: float, count: int) -> list[str]:
    lines = []
    for n_components in (count - 1, count):
        if not 0 < n_components < len(cumulative):
            continue
        share = cumulative[n_components - 1]
        if abs(share - wanted) < NEAR_VARIANCE:
            lines.append(f"A near call: with {counted(n_components, 'component')} the share is {share:.1%}.")
    return lines


def retention_section(eigen: Eigenanalysis, retention: Retention) -> Section:
    """The components kept under the chosen rule, with any near calls and ties."""
    count = retention.count
    lines = [
        f"Kept {count} of {counted(len(eigen.values), 'component')}, {_reason(eigen, retention)}, "
        f"with {eigen.cumulative[count - 1]:.1%} of the variance."
    ]
    if retention.cuts is not None:
        lines += _near_calls_on_cuts(eigen.values, retention.cuts, count)
    elif retention.rule.name == "variance":
        lines += _near_calls_on_variance(eigen.cumulative, retention.rule.variance, count)
    ties = [f"PC{tie.start + 1} to PC{tie.stop}" for tie in eigen.ties if tie.start < count]
    if ties:
        lines.append(
            f"Equal eigenvalues ({listing(ties)}): the data does not settle those components, "
            "so a fixed basis is shown."
        )
    return Section("Components Kept", Topic.EIGENANALYSIS, lines, {"retention": lines}).only_in_full()


def rules_section(analysis: Analysis) -> Section:
    """How many components each of the rules would keep."""
    titles = {
        "kaiser": "Kaiser",
        "variance": f"Variance {100 * analysis.retention.rule.variance:g}%",
        "parallel": "Parallel analysis",
    }
    why_not_run = "needs --observations" if analysis.rows is None else "not run; see --retain"
    values: list[list[Cell]] = []
    for rule in titles:
        count = analysis.by_rule[rule]
        values.append([count, analysis.eigen.cumulative[count - 1]] if count else [why_not_run, None])
    grid = Grid("Rule", list(titles.values()), ["Components", "Variance"], values, ["d", ".1%"])
    return Section("What Each Rule Would Keep", Topic.EIGENANALYSIS, [grid], {"retained_by_rule": analysis.by_rule})
