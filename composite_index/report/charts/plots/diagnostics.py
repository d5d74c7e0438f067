"""Lays out the outlier plot, and the heat map of correlations."""

from collections.abc import Callable, Sequence

import numpy as np

from composite_index.arrays import Floats, Ints
from composite_index.report.charts.plots.labels import LINE_INCHES, Labeller, line_count, margin_for, row_names
from composite_index.report.charts.plots.plot import (
    INK,
    ORANGE,
    WHITE,
    Axis,
    Cells,
    Note,
    Plot,
    number_axis,
    scatter,
    span_of,
)

OUTLIERS_HEIGHT = 3.6
FEWEST_OUTLIERS_NAMED = 3  # the furthest rows are of interest even if none passes the limit
MOST_OUTLIERS_NAMED = 10  # as many as the report's table has
HEADROOM = 1.1  # the axis runs this far past the highest point, to leave room for its name

SMALLEST_MAP_HEIGHT = 3.2  # a few indicators get large cells
MAP_MARGINS = 1.5
MAP_BOTTOM_MARGIN = 1.1  # holds the colour bar
NARROWEST_NUMBERED_COLUMN = 0.2  # in narrower ones, the numbers would run together
COLUMN_NUMBER_STEP = 5
NARROWEST_CELL_WITH_FIGURE = 0.36  # narrower cells can't hold "-0.00"
DARK_CORRELATION = 0.6  # past this, a cell is too dark for black type


def outliers_plot(row_numbers: Ints, distances: Floats, limit: float, name_of: Callable[[int], str]) -> Plot:
    """Each row's distance against its number, with a line at the `limit` and the furthest named."""
    x = number_axis(*span_of(row_numbers), "Row", whole=True, most_ticks=6)
    plot = Plot(OUTLIERS_HEIGHT, x, number_axis(0, HEADROOM * max(limit, distances.max()), "Mahalanobis distance"), [])
    plot.rule_at_y(limit, ORANGE, 1, is_dashed=True)
    plot.marks.append(scatter(row_numbers, distances))
    labeller = Labeller(plot)
    n_named = np.clip(np.sum(distances > limit), FEWEST_OUTLIERS_NAMED, MOST_OUTLIERS_NAMED)
    for point in np.argsort(-distances, kind="stable")[:n_named]:
        labeller.add(name_of(point), row_numbers[point], distances[point])
    return plot


def _numbered_columns(count: int, step: int) -> Axis:
    numbers = sorted({1, *range(step, count + 1, step)})
    return Axis(-0.5, count - 0.5, [number - 1 for number in numbers], list(map(str, numbers)), is_named=True)


def correlations_plot(correlation: Floats, names: Sequence[str]) -> Plot:
    """A heat map whose rows have a name and a number, and whose columns have the number alone."""
    count = len(names)
    labels = [f"{name} ({number})" for number, name in enumerate(row_names(names), 1)]
    height = MAP_MARGINS + max(SMALLEST_MAP_HEIGHT, LINE_INCHES * count * max(map(line_count, labels)))
    rows = Axis(count - 0.5, -0.5, range(count), labels, is_named=True)
    plot = Plot(height, _numbered_columns(count, 1), rows, [Cells(correlation)], margin_for(labels), MAP_BOTTOM_MARGIN)
    cell_width = plot.inner_size[0] / count
    if cell_width < NARROWEST_NUMBERED_COLUMN:
        plot = plot._replace(x=_numbered_columns(count, COLUMN_NUMBER_STEP))
    if cell_width >= NARROWEST_CELL_WITH_FIGURE:
        for (row, column), value in np.ndenumerate(correlation):
            plot.marks.append(Note(column, row, f"{value:z.2f}", WHITE if abs(value) > DARK_CORRELATION else INK, 8))
    return plot
