"""Whether the table suits a component analysis: KMO, Bartlett's test, Cronbach's alpha and collinearity."""

import numpy as np

from composite_index.analysis.components import Analysis
from composite_index.phrases import counted, listing
from composite_index.report.document import ByName, Chart, Section, Topic
from composite_index.stats.diagnostics import Bartlett, Kmo, Undefined

# Kaiser's word for each tenth of KMO: under 0.5, the 0.5s, and so on to the 0.9s.
KAISERS_WORDS = ("unacceptable", "miserable", "mediocre", "middling", "meritorious", "marvellous")
UNACCEPTABLE_TENTH = 4  # the first word is for the 0.4s and anything lower
SMALLEST_P = 0.001  # that three decimals can show
# A table of shares can have hundreds of collinear sets. JSON has them all.
MOST_SETS_SHOWN = 8
MOST_NAMED_IN_A_SET = 12


def _kmo_line(kmo: Kmo | Undefined) -> str:
    if isinstance(kmo, Undefined):
        return f"KMO is undefined: {kmo.reason}."
    grade = int(np.clip(kmo.overall * 10 - UNACCEPTABLE_TENTH, 0, len(KAISERS_WORDS) - 1))
    return f'KMO is {kmo.overall:.3f} ("{KAISERS_WORDS[grade]}", in Kaiser\'s words).'


def _bartlett_line(bartlett: Bartlett | Undefined) -> str:
    if isinstance(bartlett, Undefined):
        return f"Bartlett's test is undefined: {bartlett.reason}."
    p_value = f"p < {SMALLEST_P}" if bartlett.p < SMALLEST_P else f"p = {bartlett.p:.3f}"
    return f"Bartlett's test of sphericity: chi-squared {bartlett.chi2:.3f}, df {bartlett.df}, {p_value}."


def _alpha_line(alpha: float | Undefined, negative: list[str]) -> str:
    if isinstance(alpha, Undefined):
        return f"Cronbach's alpha is undefined: {alpha.reason}."
    reversal = f" with {listing(negative)} reversed" if negative else ""
    return f"Cronbach's alpha, standardised, is {alpha:.3f}{reversal}."


def _collinearity_lines(analysis: Analysis) -> list[str]:
    n_rows, n_indicators = analysis.moments.rows, len(analysis.names)
    if 0 < n_rows <= n_indicators:  # a matrix of unknown sample size has 0 rows
        return [
            f"With {n_rows} rows for {n_indicators} indicators, only "
            f"{counted(analysis.eigen.rank, 'component')} can vary, and the indicators are collinear."
        ]
    sets = analysis.collinear
    lines = [
        f"Collinear, so that some follow exactly from the others: {listing(names, MOST_NAMED_IN_A_SET)}."
        for names in sets[:MOST_SETS_SHOWN]
    ]
    if len(sets) > MOST_SETS_SHOWN:
        lines.append(f"There are {len(sets) - MOST_SETS_SHOWN} more such sets; --report FILE.json has them all.")
    return lines


def adequacy_section(analysis: Analysis) -> Section:
    """The three statistics that reviewers ask for. In JSON one that is undefined is null, and `undefined` says why."""
    kmo, bartlett, alpha = analysis.kmo, analysis.bartlett, analysis.alpha
    # Correlations from different rows are made consistent at the price of a singular matrix, which shows no relation.
    is_repaired = analysis.spec.missing == "available" and isinstance(kmo, Undefined)
    if is_repaired:
        kmo = bartlett = Undefined("the correlations, each from the rows that have both indicators, are singular")
    elif analysis.spec.has_dummies:
        kmo = bartlett = Undefined("the 0/1 indicators of a column's categories always sum to 1")
    negative = [name for name, sign in zip(analysis.names, analysis.directions, strict=True) if sign < 0]
    lines = [_kmo_line(kmo), _bartlett_line(bartlett), _alpha_line(alpha, negative)]
    if not is_repaired and not analysis.spec.has_dummies:
        lines += _collinearity_lines(analysis)
    statistics = {"kmo": kmo, "bartlett": bartlett, "alpha": alpha}
    data = {
        "kmo": None if isinstance(kmo, Undefined) else kmo.overall,
        "kmo_by_indicator": None if isinstance(kmo, Undefined) else ByName(analysis.names, kmo.each),
        "bartlett": None if isinstance(bartlett, Undefined) else bartlett._asdict(),
        "alpha": None if isinstance(alpha, Undefined) else alpha,
        "undefined": {name: value.reason for name, value in statistics.items() if isinstance(value, Undefined)},
        "collinear": lambda: [] if is_repaired else analysis.collinear,  # slow for a wide, short table
    }

    def charts() -> list[Chart]:
        from composite_index.report.charts.diagnostics import diagnostic_charts

        return diagnostic_charts(analysis)

    return Section("Adequacy", Topic.DIAGNOSTICS, lines, data, charts, brief=lines[: len(statistics)])
