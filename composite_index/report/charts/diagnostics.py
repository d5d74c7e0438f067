"""The charts that check a table: its outlying rows, and its correlations."""

from collections.abc import Sequence

import numpy as np

from composite_index.analysis.components import Analysis
from composite_index.arrays import Floats
from composite_index.report.charts.plots.diagnostics import correlations_plot, outliers_plot
from composite_index.report.charts.plotted import Plotted
from composite_index.report.charts.selection import fitting_a_page, point_namer, thinned
from composite_index.report.document import Chart
from composite_index.stats.diagnostics import Undefined
from composite_index.table import Table


def _outliers_chart(table: Table, distances: Floats, limit: float) -> Chart:
    rows, thinning = thinned(distances)
    caption = (
        "Each row's Mahalanobis distance. "
        f"A normal table of this size passes the dashed line one time in twenty.{thinning}"
    )
    draw = Plotted(outliers_plot(rows + 1, distances[rows], limit, point_namer(table, rows)))
    return Chart("outliers", "Outlier plot", caption, draw)


def _correlations_chart(names: Sequence[str], correlation: Floats) -> Chart:
    caption = "Blue is positive and red negative."
    count = fitting_a_page(names, same_height=True)
    if count < len(names):
        caption += f" The first {count} of {len(names):,} indicators are drawn."
    draw = Plotted(correlations_plot(correlation[:count, :count], names[:count]))
    return Chart("correlations", "Correlations", caption, draw)


def diagnostic_charts(analysis: Analysis) -> list[Chart]:
    """The outlier plot, if there are rows and their distances tell anything, and the heat map of correlations."""
    charts = []
    # A row with a gap has no distance, and every row may have a gap.
    if analysis.sample and not isinstance(analysis.outlier_limit, Undefined) and np.isfinite(analysis.distances).any():
        charts.append(_outliers_chart(analysis.sample.table, analysis.distances, analysis.outlier_limit))
    charts.append(_correlations_chart(analysis.names, analysis.moments.correlation))
    return charts
