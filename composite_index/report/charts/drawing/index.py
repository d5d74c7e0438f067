"""Draws an index's weights, the intervals of its ranks, and its trends."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.drawing.canvas import canvas, named_rows_canvas
from composite_index.report.charts.drawing.labels import Labeller, short_name
from composite_index.report.charts.drawing.style import BLUE, GREY, INK, ORANGE

RANK_TITLE = "Rank (1 is the highest index)"
RANK_TICKS = 7  # room for ranks of six digits

AXIS_CHARACTERS = 48  # that fit under the trends' lines
PERIOD_PADDING = 2  # characters between the names of two periods
LONGEST_PERIOD_NAME = 12
TRENDS_STRETCH = 1.4  # the axis runs this far past the lines, to leave room for the regions' names
MOST_PERIODS_WITH_DOTS = 2  # with so few, a region may have a single point, which a line would not show
MOST_LINES_ALL_NAMED = 19  # of more, only the highest and the lowest are named


def draw_weights(names: Sequence[str], weights: Floats) -> Figure:
    """A bar for each indicator, coloured by its sign."""
    figure, axes, rows = named_rows_canvas(names, "Weight")
    colours = [BLUE if weight >= 0 else ORANGE for weight in weights]
    axes.barh(rows, weights, height=1, color=colours)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.xaxis.set_major_locator(MaxNLocator(nbins=5))
    return figure


def draw_named_intervals(ranks: Ints, best: Ints, worst: Ints, names: Sequence[str]) -> Figure:
    """For a few regions: a row for each, with its rank as a dot on its interval."""
    figure, axes, rows = named_rows_canvas(names, RANK_TITLE)
    axes.hlines(rows, best, worst, color=BLUE, linewidth=4, alpha=0.4)
    axes.plot(ranks, rows, "o", color=BLUE, markersize=5)
    axes.xaxis.set_major_locator(MaxNLocator(RANK_TICKS, integer=True))
    return figure


def draw_intervals(ranks: Ints, best: Ints, worst: Ints) -> Figure:
    """For many regions: each interval as an upright line at its rank."""
    figure, axes = canvas(height=4.5, x_title=RANK_TITLE, y_title="Rank in the draws")
    axes.vlines(ranks, best, worst, color=BLUE, linewidth=0.7, alpha=0.5)
    axes.plot(ranks, ranks, color=INK, linewidth=1)
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(RANK_TICKS, integer=True))
    return figure


def _name_periods(axes: Axes, periods: Sequence[str]) -> None:
    """Names as many periods as fit along the axis, at even steps."""
    characters = len(periods) * (max(map(len, periods)) + PERIOD_PADDING)
    ticks = range(0, len(periods), characters // AXIS_CHARACTERS + 1)
    axes.set_xticks(ticks, [short_name(periods[tick], LONGEST_PERIOD_NAME) for tick in ticks])
    axes.set_xlim(-0.03 * len(periods), TRENDS_STRETCH * (len(periods) - 1) + 0.3)


def draw_trends(periods: Sequence[str], lines: Floats, means: Floats, name_of: Callable[[int], str]) -> Figure:
    """`lines` has a row for each region, from the highest in the last period to the lowest."""
    figure, axes = canvas(height=4.5, y_title="Index")
    positions = np.arange(len(periods))
    marker = "." if len(periods) <= MOST_PERIODS_WITH_DOTS else ""
    axes.plot(positions, lines.T, color=GREY, linewidth=0.6, alpha=0.6, marker=marker)
    axes.plot(positions, means, "o-", color=BLUE, linewidth=2.2, markersize=4)
    _name_periods(axes, periods)
    labeller = Labeller(axes)
    last_period = int(np.flatnonzero(~np.isnan(lines[0]))[-1])
    named = range(len(lines)) if len(lines) <= MOST_LINES_ALL_NAMED else (0, len(lines) - 1)
    for line in named:
        axes.plot(positions, lines[line], color=INK, linewidth=0.8)
        labeller.add(name_of(line), last_period, lines[line, last_period])
    labeller.add("Mean", last_period, means[last_period], BLUE)
    return figure
