"""Empty figures with their margins, and the dots that several charts share."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.drawing.labels import LABEL_SIZE, folded_name, line_count, text_inches
from composite_index.report.charts.drawing.style import BLUE, PALE_GREY

WIDTH = 6.0  # the text of a printed page
# Margins are fixed, because a layout engine would draw everything twice and move the labels.
LEFT_MARGIN = 0.75  # numbers and the axis's title
RIGHT_MARGIN = 0.15
BOTTOM_MARGIN = 0.55
TOP_MARGIN = 0.35  # the chart's title
NAME_PADDING = 0.2

NAME_LINE_HEIGHT = 0.15  # a line of type
AIR_BETWEEN_NAMES = 0.4  # of a line
NAMED_ROWS_MARGINS = 1.1
ROW_NAME_WIDTH = 34  # characters on a line; with a number after them, these take half of the width
MOST_ROW_NAME_LINES = 5  # a survey's whole question fits

CROWDED_DOTS = 200  # from here on dots are small and faint, so that their density shows
MOST_VECTOR_DOTS = 800  # more are smaller as a bitmap than as shapes in an SVG


def canvas(
    height: float, x_title: str = "", y_title: str = "", row_names: Sequence[str] = (), bottom: float = BOTTOM_MARGIN
) -> tuple[Figure, Axes]:
    """A figure with one pair of axes, and with room on the left for any `row_names`."""
    left = LEFT_MARGIN
    if row_names:
        left = min(WIDTH / 2, max(map(text_inches, row_names)) + NAME_PADDING)
    figure = Figure(figsize=(WIDTH, height))
    share_of_width = 1 - (left + RIGHT_MARGIN) / WIDTH
    share_of_height = 1 - (bottom + TOP_MARGIN) / height
    axes = figure.add_axes((left / WIDTH, bottom / height, share_of_width, share_of_height))
    axes.set(xlabel=x_title, ylabel=y_title)
    return figure, axes


def named_rows_canvas(names: Sequence[str], x_title: str) -> tuple[Figure, Axes, Floats]:
    """A figure with a row for each name from the top down, and the y of each. A line of type is 1 high."""
    labels = [folded_name(name, ROW_NAME_WIDTH, MOST_ROW_NAME_LINES) for name in names]
    heights = np.array([line_count(label) + AIR_BETWEEN_NAMES for label in labels])
    middles = np.cumsum(heights) - heights / 2
    figure, axes = canvas(NAMED_ROWS_MARGINS + NAME_LINE_HEIGHT * heights.sum(), x_title, row_names=labels)
    axes.set_yticks(middles, labels, size=LABEL_SIZE)
    axes.set_ylim(heights.sum() + AIR_BETWEEN_NAMES, -AIR_BETWEEN_NAMES)
    axes.tick_params("y", length=0)
    axes.grid(axis="x", color=PALE_GREY)
    axes.set_axisbelow(True)
    return figure, axes, middles


def draw_dots(axes: Axes, x: Floats | Ints, y: Floats, colour: str = BLUE) -> None:
    """A scatter whose dots suit their number."""
    is_crowded = len(x) >= CROWDED_DOTS
    axes.plot(
        x,
        y,
        "o",
        markersize=2.5 if is_crowded else 4.5,
        alpha=0.4 if is_crowded else 0.85,
        color=colour,
        markeredgewidth=0,
        rasterized=len(x) > MOST_VECTOR_DOTS,
    )
