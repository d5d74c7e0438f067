"""Paints a plot on a matplotlib figure."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from composite_index.report.charts.plots.plot import (
    BOTTOM_MARGIN,
    COLOUR_BAR_BOTTOM,
    COLOUR_BAR_HEIGHT,
    COLOUR_BAR_TICKS,
    KEY_MARGIN,
    LABEL_SIZE,
    ORANGE,
    WHITE,
    WIDTH,
    Bars,
    Cells,
    Dots,
    Line,
    Note,
    Plot,
)

MOST_VECTOR_DOTS = 800  # more are smaller as a bitmap than as shapes in an SVG
NOTE_BACKING = {"facecolor": WHITE, "alpha": 0.7, "edgecolor": "none", "pad": 0.3}


def _paint_line(axes: Axes, line: Line) -> None:
    style = "--" if line.is_dashed else "-"
    axes.plot(line.x, line.y, style, color=line.colour, linewidth=line.width, alpha=line.alpha, solid_capstyle="butt")


def _paint_dots(axes: Axes, dots: Dots) -> None:
    axes.plot(
        dots.x,
        dots.y,
        "o",
        markersize=dots.diameter,
        alpha=dots.alpha,
        color=dots.colour,
        markerfacecolor=WHITE if dots.is_hollow else dots.colour,
        markeredgewidth=1 if dots.is_hollow else 0,
        clip_on=False,
        rasterized=len(dots.x) > MOST_VECTOR_DOTS,
    )


def _paint_note(axes: Axes, note: Note) -> None:
    axes.annotate(
        note.text,
        (note.x, note.y),
        xytext=note.offset,
        textcoords="offset points",
        ha=note.align,
        va="center",
        size=note.size,
        color=note.colour,
        bbox=NOTE_BACKING if note.is_backed else None,
    )


def _paint_cells(figure: Figure, axes: Axes, cells: Cells) -> None:
    image = axes.imshow(cells.values, cmap="RdBu", vmin=-1, vmax=1, aspect="auto", interpolation="none")
    axes.spines[:].set_visible(False)
    frame, height = axes.get_position(), figure.get_figheight()
    bar_axes = figure.add_axes((frame.x0, COLOUR_BAR_BOTTOM / height, frame.width, COLOUR_BAR_HEIGHT / height))
    figure.colorbar(image, bar_axes, orientation="horizontal", ticks=COLOUR_BAR_TICKS)


def painted(plot: Plot) -> Figure:
    """Return the plot as a figure with one pair of axes, and a second for any colour bar."""
    figure = Figure(figsize=(WIDTH, plot.height))
    width, height = plot.inner_size
    axes = figure.add_axes((plot.left / WIDTH, plot.bottom / plot.height, width / WIDTH, height / plot.height))
    for mark in plot.marks:
        if isinstance(mark, Line):
            _paint_line(axes, mark)
        elif isinstance(mark, Dots):
            _paint_dots(axes, mark)
        elif isinstance(mark, Bars):
            axes.barh(mark.y, mark.lengths, height=1, color=mark.colours, zorder=2)  # level with the lines
        elif isinstance(mark, Cells):
            _paint_cells(figure, axes, mark)
        else:
            _paint_note(axes, mark)
    for axis, painted_axis in ((plot.x, axes.xaxis), (plot.y, axes.yaxis)):
        painted_axis.set_ticks(axis.ticks, axis.labels)
        painted_axis.set_label_text(axis.title)
        if axis.is_named:
            painted_axis.set_tick_params(length=0, labelsize=LABEL_SIZE)
    axes.set(xlim=(plot.x.start, plot.x.end), ylim=(plot.y.start, plot.y.end))
    if plot.key:
        top = (plot.bottom - BOTTOM_MARGIN - KEY_MARGIN) / plot.height
        figure.text(KEY_MARGIN / WIDTH, top, plot.key, va="top", size=LABEL_SIZE, color=ORANGE)
    return figure
