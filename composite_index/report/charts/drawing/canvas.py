"""Empty figures with their margins, and the dots that several charts share."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.drawing.labels import LABEL_SIZE, short_name, text_inches
from composite_index.report.charts.drawing.style import BLUE, PALE_GREY

WIDTH = 6.0  # the text of a printed page
# Margins are fixed, because a layout engine would draw everything twice and move the labels.
LEFT_MARGIN = 0.75  # numbers and the axis's title
RIGHT_MARGIN = 0.15
BOTTOM_MARGIN = 0.55
TOP_MARGIN = 0.35  # the chart's title
NAME_PADDING = 0.2

NAMED_ROW_HEIGHT = 0.21  # a line of type and a little air
NAMED_ROWS_MARGINS = 1.1
LONGEST_ROW_NAME = 36  # characters; these take half of the width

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


def named_rows_canvas(names: Sequence[str], x_title: str) -> tuple[Figure, Axes]:
    """A figure with a row for each name, at y = 0, 1, ... from the top down."""
    labels = [short_name(name, LONGEST_ROW_NAME) for name in names]
    figure, axes = canvas(NAMED_ROWS_MARGINS + NAMED_ROW_HEIGHT * len(labels), x_title, row_names=labels)
    axes.set_yticks(range(len(labels)), labels, size=LABEL_SIZE)
    axes.set_ylim(len(labels) - 0.4, -0.6)  # 0.6 of a row past each end
    axes.tick_params("y", length=0)
    axes.grid(axis="x", color=PALE_GREY)
    axes.set_axisbelow(True)
    return figure, axes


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
