"""Lays out the charts of an audit."""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from composite_index.arrays import Floats, Mask
from composite_index.report.charts.plots.diagnostics import correlations_plot
from composite_index.report.charts.plots.labels import Labeller, margin_for
from composite_index.report.charts.plots.plot import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE_GREY,
    Axis,
    Bars,
    Line,
    Note,
    Plot,
    number_axis,
    scatter,
    separate_lines,
    span_of,
)

INFLUENCE_HEIGHT = 4.2
WEIGHT_TITLE = "Share of the weight"
MOST_POINTS_NAMED = 14  # the dimensions, and then the least influential indicators
LOG_SPAN = 8  # weights that differ by more than this factor get a log axis
MOST_FINE_DECADES = 3  # over more, a log axis has room for the powers of ten only
WEIGHT_MARGIN = 1.5  # as a factor; it leaves room for the names at the sides
INFLUENCE_MARGIN = 0.1
BAR_INCHES = 0.15
CHOICE_HEIGHT = 2.8  # in bars: two, and some air
KEY_HEIGHT = 1.5  # in bars
CHOICES_MARGINS = 0.9


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _weight_axis(weights: Floats) -> tuple[Axis, Floats]:
    """The axis, and where each weight stands on it."""
    if weights.max() <= LOG_SPAN * weights.min():
        axis = number_axis(0, weights.max() * WEIGHT_MARGIN, WEIGHT_TITLE)
        return axis._replace(labels=[_percent(float(tick)) for tick in axis.ticks]), weights
    low, high = math.log10(weights.min() / WEIGHT_MARGIN), math.log10(weights.max() * WEIGHT_MARGIN)
    multiples = (1, 2, 5) if high - low <= MOST_FINE_DECADES else (1,)
    shares = [multiple * 10.0**power for power in range(math.floor(low), 1) for multiple in multiples]
    shares = [share for share in shares if low <= math.log10(share) <= high]
    return Axis(low, high, np.log10(shares), list(map(_percent, shares)), WEIGHT_TITLE), np.log10(weights)


def influence_plot(weights: Floats, influences: Floats, is_dimension: Mask, names: Sequence[str], limit: float) -> Plot:
    """A dot for each part, and a line at the `limit` under which it is silent."""
    x, positions = _weight_axis(weights)
    y = number_axis(min(0.0, influences.min()) - INFLUENCE_MARGIN, 1 + INFLUENCE_MARGIN, "Correlation with the index")
    plot = Plot(INFLUENCE_HEIGHT, x, y, [])
    plot.rule_at_y(limit, GREY, 1, is_dashed=True)
    plot.marks.append(scatter(positions[~is_dimension], influences[~is_dimension]))
    plot.marks.append(scatter(positions[is_dimension], influences[is_dimension], ORANGE))
    labeller = Labeller(plot)
    for point in np.lexsort((influences, ~is_dimension))[:MOST_POINTS_NAMED]:
        labeller.add(names[point], positions[point], influences[point])
    return plot


def grouped_correlations_plot(correlation: Floats, names: Sequence[str], groups: Sequence[str | None]) -> Plot:
    """The heat map, with a frame around each run of one group."""
    plot = correlations_plot(correlation, names)
    start = -0.5  # the edge of the first cell, whose middle is 0
    for group, members in groupby(groups):
        end = start + len(list(members))
        if group is not None:
            plot.marks.append(Line([start, end, end, start, start], [start, start, end, end, start], INK, 1.2))
        start = end
    return plot


def sensitivity_plot(choices: Sequence[str], figures: Floats) -> Plot:
    """Two bars for each choice, each with its interval."""
    rows = (np.arange(len(choices)) + 0.5) * CHOICE_HEIGHT
    x = number_axis(*span_of(np.append(figures, 0)), "Share of the variance")
    y = Axis(len(choices) * CHOICE_HEIGHT, -KEY_HEIGHT, rows, choices, is_named=True)
    plot = Plot(CHOICES_MARGINS + BAR_INCHES * (y.start - y.end), x, y, [], margin_for(choices))
    for tick in x.ticks:
        plot.rule_at_x(float(tick), PALE_GREY, 0.8)
    first, total = np.hsplit(figures, 2)
    for title, columns, colour, side in (("Alone", first, BLUE, -1), ("In all", total, ORANGE, 1)):
        middles = rows + side / 2
        plot.marks.append(Bars(middles, np.nan_to_num(columns[:, 0]), [colour] * len(choices)))
        plot.marks.append(separate_lines(columns[:, 1:], np.column_stack([middles, middles]), INK, 1, 1))
        across = x.start + (x.end - x.start) * (0.5 + side / 10)
        plot.marks.append(Note(across, -KEY_HEIGHT / 2, f"■ {title}", colour, is_backed=True))
    plot.rule_at_x(0, INK, 0.8)
    return plot
