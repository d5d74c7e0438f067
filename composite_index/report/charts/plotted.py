"""Lets a plot stand where a chart's drawing function does."""

from typing import TYPE_CHECKING

from composite_index.report.charts.plots.plot import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Plotted:
    """A `Chart.draw` that the page can paint without calling it, and so without matplotlib."""

    def __init__(self, plot: Plot) -> None:
        self.plot = plot

    def __call__(self) -> "Figure":
        """Return the plot as a figure."""
        from composite_index.report.charts.drawing.painting import painted

        return painted(self.plot)
