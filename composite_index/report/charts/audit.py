"""The charts of an audit: weight against influence, correlations by dimension, and Sobol's indices."""

from collections.abc import Mapping, Sequence

import numpy as np

from composite_index.analysis.audit import Audit, Part
from composite_index.analysis.findings import SILENT
from composite_index.arrays import Floats
from composite_index.report.charts.plots.audit import grouped_correlations_plot, influence_plot, sensitivity_plot
from composite_index.report.charts.plotted import Plotted
from composite_index.report.charts.selection import fitting_a_page
from composite_index.report.document import Chart

SHORT_NAME = 16  # characters


def _crowding(name: str) -> int:
    """All names that fit beside a dot count the same, so a short title wins over a code."""
    return max(len(name), SHORT_NAME)


def influence_chart(parts: Sequence[Part], titles: Mapping[str, str]) -> Chart:
    """Each part's share of the weight, against its correlation with the index."""
    parts = [part for part in parts if part.weight and not np.isnan(part.r_index)]
    weights, influences = np.array([(part.weight, part.r_index) for part in parts]).T
    is_dimension = np.array([part.is_dimension for part in parts])
    caption = (
        "A part that lies low and far to the right has much weight, but little say. Under the line it is nearly silent."
    )
    if is_dimension.any():
        caption += " Dimensions are orange, and indicators blue."
    names = [min(titles.get(part.name, part.name), part.name, key=_crowding) for part in parts]
    draw = Plotted(influence_plot(weights, influences, is_dimension, names, SILENT))
    return Chart("influence", "Weight against influence", caption, draw)


def grouped_correlations_chart(audit: Audit, titles: Mapping[str, str]) -> Chart:
    """A heat map of the directed indicators, with a frame around each dimension's own."""
    places = [place for place, part in enumerate(audit.parts) if not part.is_dimension]
    caption = "With the directions applied, so red shows two indicators that pull against each other."
    parts = [audit.parts[place] for place in places]
    names = [f"{part.parent}: {part.name}" if part.parent else titles.get(part.name, part.name) for part in parts]
    count = fitting_a_page(names, same_height=True)
    if count < len(places):
        caption += f" The first {count} of {len(places):,} indicators are drawn."
    places, parts, names = places[:count], parts[:count], names[:count]
    if any(part.parent for part in parts):
        caption += " Each frame is a dimension."
    correlation = audit.correlation[np.ix_(places, places)]
    draw = Plotted(grouped_correlations_plot(correlation, names, [part.parent for part in parts]))
    return Chart("correlations-by-dimension", "Correlations by dimension", caption, draw)


def sensitivity_chart(choices: Sequence[str], figures: Floats, level: float) -> Chart:
    """`figures` has a row for each choice: the first-order index with its two ends, and then the total one."""
    caption = f"Each choice's share of the variance in how far the ranks move, with {100 * level:g}% intervals."
    return Chart("sensitivity", "Sensitivity", caption, Plotted(sensitivity_plot(choices, figures)))
