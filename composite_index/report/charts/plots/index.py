"""Lays out an index's weights, the intervals of its ranks, and its trends."""

from collections.abc import Callable, Sequence

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.plots.labels import (
    AIR_BETWEEN_NAMES,
    LINE_INCHES,
    Labeller,
    line_count,
    margin_for,
    row_names,
    short_name,
)
from composite_index.report.charts.plots.plot import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE_GREY,
    Axis,
    Bars,
    Dots,
    Line,
    Plot,
    number_axis,
    separate_lines,
    span_of,
)

HEIGHT = 4.5
NAMED_ROWS_MARGINS = 1.1
RANK_TITLE = "Rank (1 is the highest index)"
TICKS_BESIDE_NAMES = 5  # the names may take half of the width

AXIS_CHARACTERS = 48  # that fit under the trends' lines
PERIOD_PADDING = 2  # characters between the names of two periods
LONGEST_PERIOD_NAME = 24  # two such still fit
TRENDS_STRETCH = 1.4  # the axis runs this far past the lines, to leave room for the regions' names
MOST_PERIODS_WITH_DOTS = 2  # with so few, a region may have a single point, which a line would not show
MOST_LINES_ALL_NAMED = 19  # of more, only the highest and the lowest are named


def _named_rows(names: Sequence[str], x: Axis) -> Plot:
    """An empty plot with a row for each name from the top down, at the ticks of y. A line of type is 1 high."""
    labels = row_names(names)
    heights = np.array([line_count(label) + AIR_BETWEEN_NAMES for label in labels])
    total = float(heights.sum())
    y = Axis(total + AIR_BETWEEN_NAMES, -AIR_BETWEEN_NAMES, np.cumsum(heights) - heights / 2, labels, is_named=True)
    plot = Plot(NAMED_ROWS_MARGINS + LINE_INCHES * total, x, y, [], margin_for(labels))
    for tick in x.ticks:
        plot.rule_at_x(float(tick), PALE_GREY, 0.8)
    return plot


def weights_plot(names: Sequence[str], weights: Floats) -> Plot:
    """A bar for each indicator, coloured by its sign."""
    plot = _named_rows(names, number_axis(*span_of([0, *weights]), "Weight", most_ticks=TICKS_BESIDE_NAMES))
    plot.marks.append(Bars(plot.y.ticks, weights, [BLUE if weight >= 0 else ORANGE for weight in weights]))
    plot.rule_at_x(0, INK, 0.8)
    return plot


def named_intervals_plot(ranks: Ints, best: Ints, worst: Ints, names: Sequence[str]) -> Plot:
    """For a few regions: a row for each, with its rank as a dot on its interval."""
    plot = _named_rows(names, number_axis(*span_of(np.concatenate([ranks, best, worst])), RANK_TITLE, whole=True))
    rows = np.column_stack([plot.y.ticks, plot.y.ticks])
    plot.marks.append(separate_lines(np.column_stack([best, worst]).astype(float), rows, BLUE, 4, 0.4))
    plot.marks.append(Dots(ranks, plot.y.ticks, BLUE, 6))
    return plot


def intervals_plot(ranks: Ints, best: Ints, worst: Ints) -> Plot:
    """For many regions: each interval as an upright line at its rank."""
    first, last = span_of(np.concatenate([ranks, best, worst]))
    x = number_axis(*span_of(ranks), RANK_TITLE, whole=True)
    plot = Plot(HEIGHT, x, number_axis(last, first, "Rank in the draws", whole=True), [])
    ends = np.column_stack([best, worst]).astype(float)
    plot.marks.append(separate_lines(ranks[:, np.newaxis].astype(float), ends, BLUE, 0.7, 0.5))
    plot.marks.append(Line(ranks, ranks, INK, 1))
    return plot


def _period_axis(periods: Sequence[str]) -> Axis:
    """Names as many periods as fit along the axis, at even steps."""
    names = [short_name(period, LONGEST_PERIOD_NAME) for period in periods]
    characters = len(names) * (max(map(len, names)) + PERIOD_PADDING)
    ticks = range(0, len(names), characters // AXIS_CHARACTERS + 1)
    return Axis(-0.03 * len(names), TRENDS_STRETCH * (len(names) - 1) + 0.3, ticks, [names[tick] for tick in ticks])


def trends_plot(periods: Sequence[str], lines: Floats, means: Floats, name_of: Callable[[int], str]) -> Plot:
    """`lines` has a row for each region, from the highest in the last period to the lowest."""
    plot = Plot(HEIGHT, _period_axis(periods), number_axis(*span_of(np.append(lines, means)), "Index"), [])
    positions = np.arange(len(periods), dtype=float)
    crowd = separate_lines(positions, lines, GREY, 0.6, 0.6)
    plot.marks.append(crowd)
    if len(periods) <= MOST_PERIODS_WITH_DOTS:
        plot.marks.append(Dots(crowd.x, crowd.y, GREY, 3, 0.6))
    named = list(range(len(lines))) if len(lines) <= MOST_LINES_ALL_NAMED else [0, len(lines) - 1]
    plot.marks.append(separate_lines(positions, lines[named], INK, 0.8, 1))
    plot.marks.extend([Line(positions, means, BLUE, 2.2), Dots(positions, means, BLUE, 5)])
    labeller = Labeller(plot)
    last_period = int(np.flatnonzero(~np.isnan(lines[0]))[-1])
    for line in named:
        labeller.add(name_of(line), last_period, lines[line, last_period])
    labeller.add("Mean", last_period, means[last_period], BLUE)
    return plot
