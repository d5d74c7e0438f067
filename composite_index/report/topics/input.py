"""What was read, and what was done to it before the analysis."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from composite_index.analysis.components import Analysis
from composite_index.index.preparation import denominators_of, logged_names
from composite_index.index.sample import Sample, left_out_listing
from composite_index.index.scoring import Scores
from composite_index.index.steps import ShiftedLog, Step
from composite_index.phrases import counted, listing
from composite_index.report.document import ByName, Section, Topic
from composite_index.spec.index_spec import IndexSpec
from composite_index.table import Table

if TYPE_CHECKING:
    from composite_index.index.model_file import Origin

# Longer lists than in a message, since this is where a reader checks the roles of the columns.
MOST_INDICATORS_NAMED = 30
MOST_LABELS_NAMED = 20
DIAGONAL_TOLERANCE = 0.01  # a published correlation matrix may have only two decimals


def _table_section(table: Table, indicators: Sequence[str], rows_used: str, more_lines: Sequence[str]) -> Section:
    """`rows_used` ends the first sentence, as in "all were used"."""
    unused = table.unused
    lines = [
        f"Read {counted(table.rows, 'row')} from {table.source}; {rows_used}.",
        f"Indicators ({len(indicators):,}): {listing(indicators, MOST_INDICATORS_NAMED)}.",
        f"Labels: {listing(table.labels, MOST_LABELS_NAMED) or 'none, so the rows are numbered'}.",
    ]
    if unused:
        lines.append(f"Not used: {listing(unused)}.")
    data = {
        "source": table.source,
        "rows_read": table.rows,
        "labels": list(table.labels),
        "unused": unused,
        "notes": table.notes,
    }
    return Section("Data", Topic.INPUT, [*lines, *table.notes, *more_lines], data)


def read_section(table: Table) -> Section:
    """A table that was only read."""
    return _table_section(table, table.indicators, "all were written", []).with_data(indicators=table.indicators)


def _treatment_lines(steps: Sequence[Step], indicators: Sequence[str]) -> list[str]:
    """Which indicators became rates, and which became logs."""
    by_denominator: dict[str, list[str]] = {}
    for name, denominator in denominators_of(steps, indicators).items():
        by_denominator.setdefault(denominator, []).append(name)
    lines = [f"Divided by {denominator}: {listing(names)}." for denominator, names in by_denominator.items()]
    logged = logged_names(steps, indicators)
    if logged:
        lines.append(f"Natural logs of: {listing(logged)}.")
    for step in steps:
        if isinstance(step, ShiftedLog) and not np.isnan(step.origin).all():
            shifted = [name for name, origin in zip(indicators, step.origin, strict=True) if not np.isnan(origin)]
            lines.append(f"Too skewed to cap, so ln(value - lowest + 1% of the range): {listing(shifted)}.")
    return lines


def _preparation_lines(spec: IndexSpec, sample: Sample) -> list[str]:
    """A sentence for each thing that was done to the columns or the rows, in the order of the work."""
    prepared = sample.prepared
    lines = []
    if sample.left_out:
        lines.append(f"Left out: {left_out_listing(sample.left_out, MOST_INDICATORS_NAMED)}.")
    lines += _treatment_lines(prepared.steps, sample.names)
    cells = counted(sum(prepared.capped.values()), "cell")
    if isinstance(spec.winsorize, float):
        lines.append(f"Capped {cells} at the {spec.winsorize:g} and {1 - spec.winsorize:g} quantiles.")
    elif spec.winsorize:
        capped = listing(
            (f"{name} ({count})" for name, count in prepared.capped.items() if count), MOST_INDICATORS_NAMED
        )
        lines.append(f"Capped {cells} by JRC's rule for outliers{': ' if capped else ''}{capped}.")
    if prepared.filled is not None:
        within = f", within each {spec.fill_by}" if spec.fill_by else ""
        lines.append(f"Filled {counted(int(prepared.filled.sum()), 'cell')} by --missing {spec.missing}{within}.")
    if spec.missing == "available":
        lines.append(
            f"Each score rests on the parts that its row has, if they are at least {spec.min_coverage:.0%} of them. "
            "Each correlation rests on the rows that have both indicators."
        )
    unscored = np.flatnonzero(~prepared.scorable)
    if len(unscored):
        lines.append(f"Unscored for missing values ({len(unscored):,}): {sample.table.row_names(unscored)}.")
    if spec.row_weight:
        lines.append(
            f"Rows are weighted by {spec.row_weight}, except in caps, medians, ranges and ranks. "
            f"Tests use the effective sample size, {sample.effective_rows:,}."
        )
    return lines


def sample_section(spec: IndexSpec, sample: Sample) -> Section:
    """The table that was fitted on."""
    moments, names = sample.moments, sample.names
    rows_used = "all were used" if moments.rows == sample.table.rows else f"the fit used {moments.rows:,}"
    if spec.base:
        rows_used += f", those of {spec.base}"
    return _table_section(sample.table, names, rows_used, _preparation_lines(spec, sample)).with_data(
        rows_used=moments.rows,
        left_out=sample.left_out,
        means=ByName(names, moments.means),
        sds=ByName(names, moments.sds),
    )


def saved_model_section(scores: Scores, origin: "Origin", notes: Sequence[str]) -> Section:
    """The table that a saved model scored, and where that model came from."""
    lines = _treatment_lines(scores.model.steps, scores.model.names)
    lines.append(
        f"The model was fitted on {counted(origin.rows_used, 'row')} of {origin.input} by cindex {origin.cindex}."
    )
    lines += notes
    n_capped = sum(scores.prepared.capped.values())
    if n_capped:
        lines.append(f"The model's caps flattened {counted(n_capped, 'cell')}.")
    n_scored = int(np.count_nonzero(scores.prepared.scorable))
    section = _table_section(scores.table, scores.model.names, f"{n_scored:,} scored", lines)
    return section.with_data(rows_used=origin.rows_used, rows_scored=n_scored, model=origin._asdict())


def matrix_section(analysis: Analysis, source: str) -> Section:
    """The matrix that was read in place of a table."""
    names = analysis.names
    is_correlation = np.allclose(analysis.moments.covariance.diagonal(), 1, atol=DIAGONAL_TOLERANCE)
    kind = "correlation" if is_correlation else "covariance"
    lines = [
        f"Read a {kind} matrix of {counted(len(names), 'variable')} from {source}: "
        f"{listing(names, MOST_INDICATORS_NAMED)}."
    ]
    if kind == "covariance" and analysis.matrix != "covariance":
        lines.append("It was turned into correlations; --matrix covariance analyses it as it is.")
    return Section("Data", Topic.INPUT, lines, {"rows_used": analysis.moments.rows or None})
