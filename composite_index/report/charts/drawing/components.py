"""Draws the scree plot, and the plane of the first two components."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from composite_index.arrays import Floats
from composite_index.phrases import cell_width
from composite_index.report.charts.drawing.canvas import BOTTOM_MARGIN, NAME_LINE_HEIGHT, WIDTH, canvas, draw_dots
from composite_index.report.charts.drawing.labels import LABEL_SIZE, POINT_NAME_WIDTH, Labeller, folded_name, line_count
from composite_index.report.charts.drawing.style import BLUE, GREY, ORANGE

LOADING_REACH = 0.8  # in a biplot, the longest loading goes this far towards the furthest score
# How many of the outermost points are named: fewer as there is less room between them.
NAMED_IN_A_SPARSE_PLOT = 30
NAMED_IN_A_DENSE_PLOT = 14
NAMED_IN_A_BIPLOT = 6
MOST_POINTS_IN_A_SPARSE_PLOT = 60
PLANE_HEIGHT = 5.0
KEY_WIDTH = 76  # characters on a line, across the whole chart
KEY_MARGIN = 0.1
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


def draw_scree(eigenvalues: Floats, count: int, mean: float) -> Figure:
    """The eigenvalues in order, with the first `count` filled and a line at their `mean`."""
    figure, axes = canvas(height=3.6, x_title="Component", y_title="Eigenvalue")
    numbers = np.arange(1, len(eigenvalues) + 1)
    axes.axhline(mean, color=GREY, linestyle="--", linewidth=1)
    axes.plot(numbers, eigenvalues, "o-", color=BLUE, markerfacecolor="white", linewidth=1.2, clip_on=False)
    axes.plot(numbers[:count], eigenvalues[:count], "o", color=BLUE, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    return figure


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


def _plane_canvas(x_title: str, y_title: str, names: Sequence[str]) -> tuple[Figure, Axes, Sequence[str]]:
    """The empty plane, with any key beneath it, and what to write beside each indicator's point."""
    if not names or not needs_key(names):
        return *canvas(PLANE_HEIGHT, x_title, y_title), names
    numbers = [str(number) for number in range(1, len(names) + 1)]
    entries = [f"{number}. {name}" for number, name in zip(numbers, names, strict=True)]
    key = "\n".join(folded_name(entry, KEY_WIDTH, MOST_KEY_LINES) for entry in entries)
    key_height = NAME_LINE_HEIGHT * line_count(key) + KEY_MARGIN
    height = PLANE_HEIGHT + key_height
    figure, axes = canvas(height, x_title, y_title, bottom=BOTTOM_MARGIN + key_height)
    figure.text(KEY_MARGIN / WIDTH, key_height / height, key, va="top", size=LABEL_SIZE, color=ORANGE)
    return figure, axes, numbers


def draw_plane(x_title: str, y_title: str, points: Points | None = None, loadings: Loadings | None = None) -> Figure:
    """The first two components, with scores as points, loadings as lines, or both."""
    figure, axes, tip_names = _plane_canvas(x_title, y_title, loadings.names if loadings else ())
    axes.axhline(0, color=GREY, linewidth=0.6)
    axes.axvline(0, color=GREY, linewidth=0.6)
    dots = []
    if points:
        draw_dots(axes, points.scores[:, 0], points.scores[:, 1])
        dots.append(points.scores)
    if loadings:
        tips = loadings.tips
        if points:
            tips = tips * LOADING_REACH * np.abs(points.scores).max() / np.abs(tips).max()
        axes.add_collection(LineCollection([[(0, 0), tip] for tip in tips], colors=ORANGE, linewidths=1, alpha=0.7))
        draw_dots(axes, tips[:, 0], tips[:, 1], ORANGE)
        dots.append(tips)
    axes.margins(x=0.3 if loadings else 0.12, y=0.08)  # the indicators' names need room at the sides
    labeller = Labeller(axes, *dots)
    if loadings:
        for name, (x, y) in zip(tip_names, tips, strict=True):
            labeller.add(name, x, y, ORANGE)
    if points:
        _name_outermost(labeller, points, is_biplot=loadings is not None)
    return figure
