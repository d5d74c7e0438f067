"""Draws the charts of an audit."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from composite_index.arrays import Floats, Mask
from composite_index.report.charts.drawing.canvas import canvas, draw_dots
from composite_index.report.charts.drawing.diagnostics import draw_correlations
from composite_index.report.charts.drawing.labels import LABEL_SIZE, Labeller
from composite_index.report.charts.drawing.style import BLUE, GREY, INK, ORANGE, PALE_GREY

MOST_POINTS_NAMED = 14  # the dimensions, and then the least influential indicators
LOG_SPAN = 8  # weights that differ by more than this factor get a log axis
WEIGHT_MARGIN = 1.5  # as a factor; it leaves room for the names at the sides
INFLUENCE_MARGIN = 0.1
CHOICE_HEIGHT = 0.42  # inches, for two bars
CHOICES_MARGINS = 1.3
BAR_HEIGHT = 0.36  # of a choice's row


def draw_influence(
    weights: Floats, influences: Floats, is_dimension: Mask, names: Sequence[str], limit: float
) -> Figure:
    """A dot for each part, and a line at the `limit` under which it is silent."""
    figure, axes = canvas(4.2, "Share of the weight", "Correlation with the index")
    if weights.max() > LOG_SPAN * weights.min():
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlim(weights.min() / WEIGHT_MARGIN, weights.max() * WEIGHT_MARGIN)
    else:
        axes.set_xlim(0, weights.max() * WEIGHT_MARGIN)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    axes.set_ylim(min(0.0, influences.min()) - INFLUENCE_MARGIN, 1 + INFLUENCE_MARGIN)
    axes.axhline(limit, color=GREY, linestyle="--", linewidth=1)
    draw_dots(axes, weights[~is_dimension], influences[~is_dimension])
    draw_dots(axes, weights[is_dimension], influences[is_dimension], ORANGE)
    labeller = Labeller(axes)
    for point in np.lexsort((influences, ~is_dimension))[:MOST_POINTS_NAMED]:
        labeller.add(names[point], weights[point], influences[point])
    return figure


def draw_grouped_correlations(correlation: Floats, names: Sequence[str], groups: Sequence[str | None]) -> Figure:
    """The heat map, with a frame around each run of one group."""
    figure = draw_correlations(correlation, names)
    edge = -0.5  # of the first cell, whose middle is 0
    for group, members in groupby(groups):
        size = len(list(members))
        if group is not None:
            frame = Rectangle((edge, edge), size, size, fill=False, edgecolor=INK, linewidth=1.2, clip_on=False)
            figure.axes[0].add_patch(frame)
        edge += size
    return figure


def draw_sensitivity(choices: Sequence[str], figures: Floats) -> Figure:
    """Two bars for each choice, each with its interval."""
    figure, axes = canvas(CHOICES_MARGINS + CHOICE_HEIGHT * len(choices), "Share of the variance", row_names=choices)
    rows = np.arange(len(choices))
    first, total = np.hsplit(figures, 2)
    for title, (estimates, low, high), colour, side in (("Alone", first.T, BLUE, -1), ("In all", total.T, ORANGE, 1)):
        middles = rows + side * BAR_HEIGHT / 2
        axes.barh(middles, estimates, BAR_HEIGHT, color=colour, label=title)
        axes.hlines(middles, low, high, color=INK, linewidth=1)
    axes.set_yticks(rows, choices, size=LABEL_SIZE)
    axes.invert_yaxis()
    axes.tick_params("y", length=0)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.grid(axis="x", color=PALE_GREY)
    axes.set_axisbelow(True)
    axes.legend(loc="lower right", frameon=False, fontsize=LABEL_SIZE)
    return figure
