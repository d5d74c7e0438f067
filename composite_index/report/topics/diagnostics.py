"""Adequacy, outlying rows and the other checks that reviewers ask for; and the regression."""

from typing import Any

import numpy as np

from composite_index.arrays import Floats
from composite_index.index.advice import advice_on
from composite_index.index.analysis import Analysis
from composite_index.phrases import counted, listing
from composite_index.report.document import Cell, Grid, Item, Section
from composite_index.report.topics.components import by_name, component_grid, component_names
from composite_index.stats.diagnostics import Undefined
from composite_index.stats.regression import Regression

_KAISERS_WORDS = ("unacceptable", "miserable", "mediocre", "middling", "meritorious", "marvellous")


def _adequacy_lines(analysis: Analysis) -> list[str]:
    kmo, bartlett, alpha = analysis.kmo, analysis.bartlett, analysis.alpha
    lines = [
        f"KMO is undefined: {kmo.reason}."
        if isinstance(kmo, Undefined)
        else (
            f'KMO is {kmo.overall:.3f} ("{_KAISERS_WORDS[int(np.clip(kmo.overall * 10 - 4, 0, 5))]}", '
            "in Kaiser's words)."
        ),
        f"Bartlett's test is undefined: {bartlett.reason}."
        if isinstance(bartlett, Undefined)
        else f"Bartlett's test of sphericity: chi-squared {bartlett.chi2:.3f}, df {bartlett.df}, "
        + ("p < 0.001." if bartlett.p < 0.001 else f"p = {bartlett.p:.3f}."),
    ]
    reverse = [name for name, sign in zip(analysis.names, analysis.directions, strict=True) if sign < 0]
    lines.append(
        f"Cronbach's alpha is undefined: {alpha.reason}."
        if isinstance(alpha, Undefined)
        else f"Cronbach's alpha, standardised, is {alpha:.3f}{f' with {listing(reverse)} reversed' if reverse else ''}."
    )
    if 0 < analysis.moments.rows <= len(analysis.names):
        return [
            *lines,
            f"With {analysis.moments.rows} rows for {len(analysis.names)} indicators, only "
            f"{counted(analysis.eigen.rank, 'component')} can vary, and the indicators are collinear.",
        ]
    sets = analysis.collinear
    lines += [f"Collinear, so that some follow exactly from the others: {listing(names, 12)}." for names in sets[:8]]
    return lines + [f"There are {len(sets) - 8} more such sets; --report FILE.json has them all."] * (len(sets) > 8)


def adequacy_sections(analysis: Analysis) -> list[Section]:
    advice = advice_on(analysis.sample) if analysis.sample else []
    return [Section("Adequacy", _adequacy_lines(analysis), "diagnostics")] + [
        Section("Advice", advice, "diagnostics")
    ] * bool(advice)


def adequacy_data(analysis: Analysis) -> dict[str, Any]:
    kmo, bartlett, alpha = analysis.kmo, analysis.bartlett, analysis.alpha
    statistics = {"kmo": kmo, "bartlett": bartlett, "alpha": alpha}
    return {
        "kmo": None if isinstance(kmo, Undefined) else kmo.overall,
        "kmo_by_indicator": None if isinstance(kmo, Undefined) else by_name(analysis.names, kmo.each),
        "bartlett": None if isinstance(bartlett, Undefined) else bartlett._asdict(),
        "alpha": None if isinstance(alpha, Undefined) else alpha,
        "undefined": {name: value.reason for name, value in statistics.items() if isinstance(value, Undefined)},
        "collinear": analysis.collinear,
        "advice": advice_on(analysis.sample) if analysis.sample else [],
    }


def _square(analysis: Analysis, values: Floats, spec: str = ".3f") -> Grid:
    """Columns are numbered, since names would make the table many times as wide."""
    names = [f"{at + 1} {name}" for at, name in enumerate(analysis.names)]
    return Grid(
        "Variable", names, component_names(len(names), ""), values, spec, leading=20 if len(names) <= 20 else 10
    )


def _outlier_section(analysis: Analysis) -> Section:
    assert analysis.sample
    limit, rows = analysis.outlier_limit, analysis.outliers
    if isinstance(limit, Undefined):
        return Section("Outlying Rows", [f"Mahalanobis distances tell nothing: {limit.reason}."], "diagnostics")
    items: list[Item] = [
        f"Mahalanobis distances: {counted(len(rows), 'row')} past {limit:.2f}, "
        "which a normal table of this size passes one time in twenty."
    ]
    if len(rows):
        names = [analysis.sample.table.row_name(row) for row in rows[:10]]
        items.append(Grid("Furthest", names, ["Distance"], analysis.distances[rows[:10], None], ".2f"))
    return Section("Outlying Rows", items, "diagnostics")


def full_sections(analysis: Analysis, reproduced: bool) -> list[Section]:
    """What `pca` adds to the tables that `build` prints."""
    eigen, count, kmo = analysis.eigen, analysis.retention.count, analysis.kmo
    titles = {
        "kaiser": "Kaiser",
        "variance": f"Variance {100 * analysis.retention.rule.variance:g}%",
        "parallel": "Parallel analysis",
    }
    skipped = "needs --observations" if analysis.rows is None else "not run; see --retain"
    by_rule: list[list[Cell]] = [
        [kept, eigen.cumulative[kept - 1]] if kept else [skipped, None] for kept in analysis.by_rule.values()
    ]
    each = [analysis.communalities] + ([] if isinstance(kmo, Undefined) else [kmo.each])
    sections = [
        Section(
            "Score Coefficients",
            [
                "Z-scores times these give scores with a variance of 1; "
                "SPSS prints them as the component score coefficient matrix.",
                component_grid(eigen.names, eigen.coefficients(count)),
            ],
            "loadings",
        ),
        Section(
            "What Each Rule Would Keep",
            [Grid("Rule", list(titles.values()), ["Components", "Variance"], by_rule, ["d", ".1%"])],
            "eigenanalysis",
        ),
        Section(
            "Communalities",
            [Grid("Variable", eigen.names, ["Communality", "KMO"][: len(each)], np.array(each).T)],
            "diagnostics",
        ),
        Section("Correlation Matrix", [_square(analysis, analysis.moments.correlation)], "diagnostics"),
    ]
    if reproduced:
        sections += [
            Section(
                f"Reproduced {analysis.matrix.capitalize()} Matrix",
                [
                    f"From the {counted(count, 'retained component')} alone: the partition matrix.",
                    _square(analysis, analysis.reproduced),
                ],
                "diagnostics",
            ),
            Section(
                "Residuals",
                ["The observed matrix less the reproduced one.", _square(analysis, analysis.residuals)],
                "diagnostics",
            ),
        ]
    return sections + ([_outlier_section(analysis)] if analysis.sample else [])


def full_data(analysis: Analysis, reproduced: bool) -> dict[str, Any]:
    names = analysis.names
    data = {
        "score_coefficients": by_name(names, analysis.eigen.coefficients(analysis.retention.count)),
        "retained_by_rule": analysis.by_rule,
        "communalities": by_name(names, analysis.communalities),
        "correlation": by_name(names, analysis.moments.correlation),
    }
    if reproduced:
        data |= {"reproduced": by_name(names, analysis.reproduced), "residuals": by_name(names, analysis.residuals)}
    if analysis.sample:
        table = analysis.sample.table
        data["outliers"] = {
            "limit": None if isinstance(analysis.outlier_limit, Undefined) else analysis.outlier_limit,
            "count": len(analysis.outliers),
            "furthest": [
                {"row": table.row_name(row), "distance": analysis.distances[row]} for row in analysis.outliers[:100]
            ],
        }
    return data


def regression_sections(analysis: Analysis, regression: Regression, target: str) -> list[Section]:
    count = len(regression.on_components)
    with np.errstate(all="ignore"):
        t_values = regression.on_components / regression.errors
    on_components = np.vstack(
        [
            [regression.mean, np.nan, np.nan, np.nan],
            np.array(
                [
                    regression.on_components,
                    regression.errors,
                    np.where(np.isinf(t_values), np.nan, t_values),
                    regression.p_values,
                ]
            ).T,
        ]
    )
    on_columns = np.vstack(
        [[regression.intercept, np.nan], np.array([regression.on_columns, regression.standardised]).T]
    )
    shown = min(len(regression.r2_by_count), max(20, count))
    by_count = np.array([regression.r2_by_count, regression.adjusted_by_count]).T[:shown]
    items: list[Item] = [
        f"With {counted(count, 'component')}, R-squared is {regression.r2_by_count[count - 1]:.4f}.",
        Grid(
            "Term",
            ["Constant", *component_names(count)],
            ["Coef", "SE", "t", "p"],
            on_components,
            [".6g", ".4g", ".2f", ".3f"],
        ),
        "The same equation in the columns' own units, after any --per, --log and --winsorize:",
        Grid("Term", ["Constant", *analysis.names], ["Coef", "Standardised"], on_columns, [".6g", ".3f"]),
        Grid("Components", component_names(shown, ""), ["R-squared", "Adjusted"], by_count, ".4f"),
    ]
    if count < analysis.retention.count:
        items.append(f"The table is singular, so only the {counted(count, 'component')} with any variance took part.")
    return [Section(f"Regression of {target}", items, "weights")]


def regression_data(analysis: Analysis, regression: Regression, target: str) -> dict[str, Any]:
    names = component_names(len(regression.on_components))
    return {
        "target": target,
        "r2": regression.r2_by_count[len(names) - 1],
        "r2_by_components": regression.r2_by_count,
        "adjusted_r2_by_components": regression.adjusted_by_count,
        "target_mean": regression.mean,
        "component_coefficients": by_name(names, regression.on_components),
        "standard_errors": by_name(names, regression.errors),
        "p_values": by_name(names, regression.p_values),
        "intercept": regression.intercept,
        "coefficients": by_name(analysis.names, regression.on_columns),
        "standardised_coefficients": by_name(analysis.names, regression.standardised),
    }
