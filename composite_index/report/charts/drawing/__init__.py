"""Draws charts with matplotlib, which any import of this package loads. Lengths are in inches."""

from composite_index.report.charts.drawing.loading import load_matplotlib

load_matplotlib()
