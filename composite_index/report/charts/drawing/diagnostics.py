"""Draws the outlier plot, and the heat map of correlations."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.drawing.canvas import MOST_ROW_NAME_LINES, ROW_NAME_WIDTH, canvas, draw_dots
from composite_index.report.charts.drawing.labels import LABEL_SIZE, Labeller, folded_name, line_count
from composite_index.report.charts.drawing.style import INK, ORANGE

FEWEST_OUTLIERS_NAMED = 3  # the furthest rows are of interest even if none passes the limit
MOST_OUTLIERS_NAMED = 10  # as many as the report's table has
HEADROOM = 1.1  # the axis runs this far past the highest point, to leave room for its name

CELL_HEIGHT = 0.15  # a line of type
SMALLEST_MAP_HEIGHT = 3.2  # a few indicators get large cells
MAP_MARGINS = 1.5
MAP_BOTTOM_MARGIN = 1.1  # holds the colour bar
COLOUR_BAR_BOTTOM = 0.45
COLOUR_BAR_HEIGHT = 0.15
MOST_COLUMNS_ALL_NUMBERED = 15  # more numbers would run together
COLUMN_NUMBER_STEP = 5
NARROWEST_CELL_WITH_FIGURE = 0.36  # narrower cells can't hold "-0.00"
DARK_CORRELATION = 0.6  # past this, a cell is too dark for black type


def draw_outliers(row_numbers: Ints, distances: Floats, limit: float, name_of: Callable[[int], str]) -> Figure:
    """Each row's distance against its number, with a line at the `limit` and the furthest named."""
    figure, axes = canvas(height=3.6, x_title="Row", y_title="Mahalanobis distance")
    axes.axhline(limit, color=ORANGE, linestyle="--", linewidth=1)
    draw_dots(axes, row_numbers, distances)
    axes.set_ylim(0, HEADROOM * max(limit, distances.max()))
    axes.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    labeller = Labeller(axes)
    n_named = np.clip(np.sum(distances > limit), FEWEST_OUTLIERS_NAMED, MOST_OUTLIERS_NAMED)
    for point in np.argsort(-distances, kind="stable")[:n_named]:
        labeller.add(name_of(point), row_numbers[point], distances[point])
    return figure


def _number_columns(axes: Axes, count: int) -> None:
    if count <= MOST_COLUMNS_ALL_NUMBERED:
        numbers = list(range(1, count + 1))
    else:
        numbers = [1, *range(COLUMN_NUMBER_STEP, count + 1, COLUMN_NUMBER_STEP)]
    axes.set_xticks([number - 1 for number in numbers], list(map(str, numbers)), size=LABEL_SIZE)


def _write_figures(axes: Axes, correlation: Floats) -> None:
    for (row, column), value in np.ndenumerate(correlation):
        colour = "white" if abs(value) > DARK_CORRELATION else INK
        axes.text(column, row, f"{value:z.2f}", ha="center", va="center", size=8, color=colour)


def draw_correlations(correlation: Floats, names: Sequence[str]) -> Figure:
    """A heat map whose rows have a name and a number, and whose columns have the number alone."""
    count = len(names)
    folded = [folded_name(name, ROW_NAME_WIDTH, MOST_ROW_NAME_LINES) for name in names]
    labels = [f"{name} {number}" for number, name in enumerate(folded, 1)]
    height = MAP_MARGINS + max(SMALLEST_MAP_HEIGHT, CELL_HEIGHT * count * max(map(line_count, labels)))
    figure, axes = canvas(height, row_names=labels, bottom=MAP_BOTTOM_MARGIN)
    image = axes.imshow(correlation, cmap="RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="none")
    axes.set_yticks(range(count), labels, size=LABEL_SIZE)
    _number_columns(axes, count)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    frame = axes.get_position()
    if frame.width * figure.get_figwidth() / count >= NARROWEST_CELL_WITH_FIGURE:
        _write_figures(axes, correlation)
    bar_axes = figure.add_axes((frame.x0, COLOUR_BAR_BOTTOM / height, frame.width, COLOUR_BAR_HEIGHT / height))
    figure.colorbar(image, bar_axes, orientation="horizontal", ticks=[-1, -0.5, 0, 0.5, 1])
    return figure
