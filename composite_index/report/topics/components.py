"""What was read, and the eigenanalysis as Minitab and SPSS print it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.analysis import Analysis
from composite_index.index.model import Treatment
from composite_index.index.sample import Sample
from composite_index.phrases import counted, listing
from composite_index.report.document import Bars, Grid, Item, Section
from composite_index.stats.eigen import Eigenanalysis
from composite_index.stats.retention import Retention, parallel_draws
from composite_index.stats.rotation import Rotation
from composite_index.table import Table

SALIENT = 0.4
_ALL_SHOWN = 20  # with more indicators than this, a page shows only the leading components
_NEAR = 0.05


def by_name(names: Iterable[str], values: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(names, np.ascontiguousarray(values) if isinstance(values, np.ndarray) else values, strict=True))


def component_names(count: int, prefix: str = "PC") -> list[str]:
    return [f"{prefix}{at + 1}" for at in range(count)]


def component_grid(names: Sequence[str], values: Floats, prefix: str = "PC", leading: int = _ALL_SHOWN) -> Grid:
    return Grid("Variable", names, component_names(values.shape[1], prefix), values, leading=leading)


def treatment_lines(treatments: Sequence[Treatment]) -> list[str]:
    lines = [
        f"Divided by {per}: {listing(each.name for each in treatments if each.per == per)}."
        for per in dict.fromkeys(each.per for each in treatments if each.per)
    ]
    logged = [each.name for each in treatments if each.log]
    return lines + [f"Natural logs of: {listing(logged)}."] * bool(logged)


def input_section(table: Table, names: Sequence[str], used: str, more: Sequence[str] = ()) -> Section:
    lines = [
        f"Read {counted(table.rows, 'row')} from {table.source}; {used}.",
        f"Indicators ({len(names):,}): {listing(names, 30)}.",
        f"Labels: {listing(table.labels, 20) or 'none, so the rows are numbered'}.",
    ]
    if table.unused:
        lines.append(f"Not used: {listing(table.unused)}.")
    return Section("Data", [*lines, *table.notes, *more], "input")


def sample_section(sample: Sample) -> Section:
    recipe, rows = sample.recipe, sample.moments.rows
    more = treatment_lines(sample.prepared.treatments)
    if sample.left_out:
        more.insert(0, f"Left out: {listing((f'{name} ({why})' for name, why in sample.left_out.items()), 30)}.")
    if recipe.winsorize:
        cells = counted(sum(sample.prepared.capped.values()), "cell")
        more.append(f"Capped {cells} at the {recipe.winsorize:g} and {1 - recipe.winsorize:g} quantiles.")
    if sample.prepared.filled is not None:
        more.append(f"Filled {counted(int(sample.prepared.filled.sum()), 'cell')} by --missing {recipe.missing}.")
    if len(unscored := np.flatnonzero(~sample.prepared.scorable)):
        more.append(f"Unscored for missing values ({len(unscored):,}): {sample.table.row_names(unscored)}.")
    if recipe.row_weight:
        more.append(
            f"Rows are weighted by {recipe.row_weight}, except in caps and medians. "
            f"Tests use the effective sample size, {sample.effective_rows:,}."
        )
    used = "all were used" if rows == sample.table.rows else f"the fit used {rows:,}"
    return input_section(sample.table, sample.names, used + (f", those of {recipe.base}" if recipe.base else ""), more)


def input_data(table: Table) -> dict[str, Any]:
    return {
        "source": table.source,
        "rows_read": table.rows,
        "labels": list(table.labels),
        "unused": table.unused,
        "notes": table.notes,
    }


def sample_data(sample: Sample) -> dict[str, Any]:
    return input_data(sample.table) | {
        "left_out": sample.left_out,
        "means": by_name(sample.names, sample.moments.means),
        "sds": by_name(sample.names, sample.moments.sds),
    }


def eigen_section(eigen: Eigenanalysis, count: int, matrix: str = "correlation", of: str = "") -> Section:
    total = len(eigen.values)
    leading = total if total <= _ALL_SHOWN else min(_ALL_SHOWN, max(8, count + 2))
    summary = np.array([eigen.values, eigen.proportion, eigen.cumulative])
    tiny = eigen.values[0] < 0.01  # a covariance matrix in small units
    items: list[Item] = [
        Grid(
            "",
            ["Eigenvalue", "Proportion", "Cumulative"],
            component_names(total),
            summary,
            [".4e" if tiny else ".4f", ".3f", ".3f"],
            True,
            leading,
        ),
        Bars(component_names(min(leading, 12)), eigen.values[: min(leading, 12)].tolist(), ".2f", True, count),
        "Eigenvectors, of unit length, as Minitab, Stata and R's prcomp print them:",
        component_grid(eigen.names, eigen.vectors, leading=leading),
    ]
    return Section(f"Eigenanalysis of the {matrix.capitalize()} Matrix{of}", items, "eigenanalysis")


def retention_lines(eigen: Eigenanalysis, retention: Retention) -> list[str]:
    rule, count, total = retention.rule, retention.count, len(eigen.values)
    cut = float(np.mean(eigen.spreads**2))
    why = {
        "kaiser": f"by Kaiser's rule (eigenvalue above {'1' if cut == 1 else f'the mean, {cut:.4g}'})",
        "variance": f"the fewest that reach {100 * rule.variance:g}% of the variance",
        "parallel": (
            f"by parallel analysis (eigenvalue above the 95th percentile of {parallel_draws(total)} random "
            f"tables; seed {rule.seed})"
        ),
    }.get(str(rule.name), "as asked" if count < total else "which is all of them")
    lines = [
        f"Kept {count} of {counted(total, 'component')}, {why}, with {eigen.cumulative[count - 1]:.1%} of the variance."
    ]
    if retention.cuts is not None:
        if eigen.values[0] <= retention.cuts[0] * (1 + 1e-9):
            lines.append("No component passes the rule; the first is kept all the same.")
        near = [
            at for at in (count - 1, count) if 0 < at < total and abs(eigen.values[at] / retention.cuts[at] - 1) < _NEAR
        ]
        lines += [
            f"A near call: PC{at + 1} was {'kept' if at < count else 'dropped'} at {eigen.values[at]:.4f}, "
            f"against a cut of {retention.cuts[at]:.4g}."
            for at in near
        ]
    elif rule.name == "variance":
        lines += [
            f"A near call: with {counted(at + 1, 'component')} the share is {eigen.cumulative[at]:.1%}."
            for at in (count - 2, count - 1)
            if 0 <= at < total - 1 and abs(eigen.cumulative[at] - rule.variance) < 0.01
        ]
    if ties := [f"PC{tie.start + 1} to PC{tie.stop}" for tie in eigen.ties if tie.start < count]:
        lines.append(
            f"Equal eigenvalues ({listing(ties)}): the data does not settle those components, "
            "so a fixed basis is shown."
        )
    return lines


def high_and_low(names: Sequence[str], values: Floats, floor: float = 0.0, most: int = 8) -> str:
    """`high on a, b; low on c`, by falling size."""
    order = np.argsort(-np.abs(values).round(12), kind="stable")
    sides = [
        (side, [names[at] for at in order if sign * values[at] > floor]) for side, sign in (("high", 1), ("low", -1))
    ]
    return "; ".join(f"{side} on {listing(chosen, most)}" for side, chosen in sides if chosen)


def salient_lines(names: Sequence[str], loadings: Floats, prefix: str = "PC") -> list[str]:
    return [
        f"{prefix}{at + 1}: {high_and_low(names, column, SALIENT, 6) or f'no loading reaches {SALIENT}'}."
        for at, column in enumerate(loadings.T[:10])
    ]


def loadings_section(eigen: Eigenanalysis, count: int, of: str = "") -> Section:
    loadings = eigen.loadings[:, :count]
    items: list[Item] = [
        "The correlation of each indicator with each retained component; SPSS prints it as the component matrix.",
        component_grid(eigen.names, loadings),
    ]
    return Section(f"Loadings{of}", [*items, *salient_lines(eigen.names, loadings)], "loadings")


def component_sections(
    eigen: Eigenanalysis, retention: Retention, matrix: str = "correlation", of: str = ""
) -> list[Section]:
    return [
        eigen_section(eigen, retention.count, matrix, of),
        Section(f"Components Kept{of}", retention_lines(eigen, retention), "eigenanalysis"),
        loadings_section(eigen, retention.count, of),
    ]


def rotation_section(names: Sequence[str], rotation: Rotation, of: str = "") -> Section:
    variances = rotation.variances
    summary = np.array([variances, variances / len(names), np.cumsum(variances) / len(names)])
    items: list[Item] = [
        "Varimax with Kaiser's normalisation; SPSS prints it as the rotated component matrix.",
        component_grid(names, rotation.loadings, "RC"),
        Grid(
            "",
            ["Variance", "Proportion", "Cumulative"],
            component_names(len(variances), "RC"),
            summary,
            [".4f", ".3f", ".3f"],
            True,
            _ALL_SHOWN,
        ),
        "Score coefficients of the rotated components:",
        component_grid(names, rotation.coefficients, "RC"),
    ]
    return Section(f"Rotated Loadings{of}", [*items, *salient_lines(names, rotation.loadings, "RC")], "loadings")


def rotation_data(names: Sequence[str], rotation: Rotation) -> dict[str, Any]:
    return {
        "rotated_loadings": by_name(names, rotation.loadings),
        "rotated_variances": rotation.variances,
        "rotated_score_coefficients": by_name(names, rotation.coefficients),
    }


def eigen_data(eigen: Eigenanalysis, count: int) -> dict[str, Any]:
    return {
        "indicators": eigen.names,
        "eigenvalues": eigen.values,
        "proportion": eigen.proportion,
        "cumulative": eigen.cumulative,
        "retained": count,
        "eigenvectors": by_name(eigen.names, eigen.vectors),
        "loadings": by_name(eigen.names, eigen.loadings),
    }


def analysis_data(analysis: Analysis) -> dict[str, Any]:
    return {
        "rows_used": analysis.moments.rows or None,
        "matrix": analysis.matrix,
        **eigen_data(analysis.eigen, analysis.retention.count),
        "retention": retention_lines(analysis.eigen, analysis.retention),
        **(sample_data(analysis.sample) if analysis.sample else {}),
    }
