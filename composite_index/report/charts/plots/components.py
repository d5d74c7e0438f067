"""Lays out the scree plot, and the plane of the first two components."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.phrases import cell_width
from composite_index.report.charts.plots.labels import LINE_INCHES, POINT_NAME_WIDTH, Labeller, folded_name, line_count
from composite_index.report.charts.plots.plot import (
    BLUE,
    BOTTOM_MARGIN,
    GREY,
    KEY_MARGIN,
    ORANGE,
    Dots,
    Line,
    Plot,
    number_axis,
    scatter,
    separate_lines,
    span_of,
)

SCREE_HEIGHT = 3.6
PLANE_HEIGHT = 5.0
LOADING_REACH = 0.8  # in a biplot, the longest loading goes this far towards the furthest score
# How many of the outermost points are named: fewer as there is less room between them.
NAMED_IN_A_SPARSE_PLOT = 30
NAMED_IN_A_DENSE_PLOT = 14
NAMED_IN_A_BIPLOT = 6
MOST_POINTS_IN_A_SPARSE_PLOT = 60
KEY_WIDTH = 76  # characters on a line, across the whole chart
MOST_KEY_LINES = 3  # for each name
TINY_SD = 1e-12  # keeps a component with no variance from dividing by zero


class Points(NamedTuple):
    """Rows in the plane."""

    scores: Floats  # a row for each point, and a column for each of the two components
    name_of: Callable[[int], str]


class Loadings(NamedTuple):
    """Indicators in the plane, as lines from its origin."""

    tips: Floats  # a row for each indicator, and a column for each of the two components
    names: Sequence[str]


def scree_plot(eigenvalues: Floats, count: int, mean: float) -> Plot:
    """The eigenvalues in order, with the first `count` filled and a line at their `mean`."""
    numbers = np.arange(1, len(eigenvalues) + 1)
    x = number_axis(*span_of(numbers), "Component", whole=True, most_ticks=10)
    plot = Plot(SCREE_HEIGHT, x, number_axis(0, span_of([0, eigenvalues[0]])[1], "Eigenvalue"), [])
    plot.rule_at_y(mean, GREY, 1, is_dashed=True)
    plot.marks.append(Line(numbers, eigenvalues, BLUE, 1.2))
    plot.marks.append(Dots(numbers[count:], eigenvalues[count:], BLUE, 6, is_hollow=True))
    plot.marks.append(Dots(numbers[:count], eigenvalues[:count], BLUE, 7))
    return plot


def _name_outermost(labeller: Labeller, points: Points, is_biplot: bool) -> None:
    scores = points.scores
    if is_biplot:
        count = NAMED_IN_A_BIPLOT
    elif len(scores) <= MOST_POINTS_IN_A_SPARSE_PLOT:
        count = NAMED_IN_A_SPARSE_PLOT
    else:
        count = NAMED_IN_A_DENSE_PLOT
    standardised = scores / (scores.std(axis=0) + TINY_SD)  # as the eye sees them, since each axis has its own scale
    for point in np.argsort(-np.hypot(*standardised.T), kind="stable")[:count]:
        labeller.add(points.name_of(point), scores[point, 0], scores[point, 1])


def needs_key(names: Sequence[str]) -> bool:
    """Whether some names are too long to stand beside their points, so that all get numbers and a key."""
    return max(map(cell_width, names)) > POINT_NAME_WIDTH


def _with_key(plot: Plot, names: Sequence[str]) -> tuple[Plot, list[str]]:
    """The plot with the names beneath it, and the number that stands for each."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    entries = [f"{number}. {name}" for number, name in zip(numbers, names, strict=True)]
    key = "\n".join(folded_name(entry, KEY_WIDTH, MOST_KEY_LINES) for entry in entries)
    room = LINE_INCHES * line_count(key) + 2 * KEY_MARGIN
    return plot._replace(height=plot.height + room, bottom=BOTTOM_MARGIN + room, key=key), numbers


def plane_plot(x_title: str, y_title: str, points: Points | None = None, loadings: Loadings | None = None) -> Plot:
    """The first two components, with scores as points, loadings as lines, or both."""
    scores = points.scores if points else np.empty((0, 2))
    tips = loadings.tips if loadings else np.empty((0, 2))
    if points and loadings:
        tips = tips * LOADING_REACH * np.abs(scores).max() / np.abs(tips).max()
    every_x, every_y = np.vstack([scores, tips, [0, 0]]).T
    x = number_axis(*span_of(every_x, 0.3 if loadings else 0.12), x_title)  # indicators' names need room at the sides
    plot = Plot(PLANE_HEIGHT, x, number_axis(*span_of(every_y, 0.08), y_title), [])
    tip_names = loadings.names if loadings else []
    if loadings and needs_key(tip_names):
        plot, tip_names = _with_key(plot, tip_names)

    plot.rule_at_y(0, GREY, 0.6)
    plot.rule_at_x(0, GREY, 0.6)
    if points:
        plot.marks.append(scatter(scores[:, 0], scores[:, 1]))
    if loadings:
        from_origin = np.array([0.0, 1.0])
        plot.marks.append(separate_lines(tips[:, :1] * from_origin, tips[:, 1:] * from_origin, ORANGE, 1, 0.7))
        plot.marks.append(scatter(tips[:, 0], tips[:, 1], ORANGE))
    labeller = Labeller(plot, scores, tips)
    for name, (tip_x, tip_y) in zip(tip_names, tips.tolist(), strict=True):
        labeller.add(name, tip_x, tip_y, ORANGE)
    if points:
        _name_outermost(labeller, points, is_biplot=loadings is not None)
    return plot
